//! The walk at `use` and `extern crate`.

use super::Walk;
use crate::relocate::scope::Scope;
use crate::syntax::{imports, Import, Item, Tokens};

impl<'a> Walk<'a> {
    pub(super) fn use_tree(&mut self, item: &Item<'a>, scope: &Scope<'a>) {
        let leaves = imports(item);
        let same_start = |a: &Import, b: &Import| {
            a.path.first().map(|it| it.start) == b.path.first().map(|it| it.start)
        };
        for leaves in leaves.chunk_by(same_start) {
            let Import {
                path,
                leading_colons,
                ..
            } = &leaves[0];
            let Some(first) = path.first() else { continue };
            let is_lone_name = path.len() == 1 && !leaves[0].is_glob();
            let new_name = self.path_start(*leading_colons, first, true, scope);
            match new_name {
                None if is_lone_name => self.macro_name(first, scope),
                // `use a::{self}` must still bring in the name `a`.
                Some(new_name) if new_name != first.word() => {
                    let binds_start = |leaf: &&Import| {
                        leaf.path.len() == 1 && leaf.rename.is_none() && !leaf.is_glob()
                    };
                    for leaf in leaves.iter().filter(binds_start) {
                        self.edits
                            .insert(leaf.last.end(), format!(" as {}", first.text));
                    }
                }
                _ => {}
            }
        }
    }

    /// The name that an `extern crate` item declares, and the path that it stands for.
    pub(super) fn extern_crate_path(&self, item: &Item<'a>) -> (&'a str, String) {
        let path = match item.word() {
            "self" => self.own.path(),
            // `alloc` is part of `std`, under the same paths.
            "alloc" => "::std".to_owned(),
            name => self
                .crate_paths
                .get(name)
                .cloned()
                .unwrap_or_else(|| format!("::{name}")),
        };
        (item.rest.word(item.rest.len() - 2), path)
    }

    /// Turns `extern crate` into `use`.
    pub(super) fn extern_crate(&mut self, item: &Item<'a>, scope: &Scope) {
        let (name, path) = self.extern_crate_path(item);
        let is_module_itself = path.strip_prefix("crate::") == Some(name);
        if is_module_itself && self.own.is_solution() && scope.site.is_in_crate_root {
            self.edits.remove(item.tokens.range());
            return;
        }
        for pair in item
            .tokens
            .windows(2)
            .filter(|pair| pair.inner(1).word(0) == "macro_use")
        {
            self.edits.remove(pair.range());
        }
        self.edits
            .replace(item.rest.range(), format!("use {path} as {name};"));
    }
}
