//! Rewrites `use` and `extern crate` items.

use super::macros::MacroUse;
use super::{Context, Rewriter};
use crate::relocate::SOLUTION;
use crate::syntax::{imports, Import, Item, Tokens};

impl<'a> Rewriter<'a> {
    /// Rewrites the start of each path in a `use`. Several leaves can share one start.
    pub(super) fn use_tree(&mut self, item: &Item<'a>, context: Context) {
        let leaves = imports(item);
        let start = |leaf: &Import| leaf.path.first().map(|token| token.start);
        let is_lone_name = |leaf: &&Import| leaf.path.len() == 1 && !leaf.is_glob();
        for leaves in leaves.chunk_by(|one, next| start(one) == start(next)) {
            let Some(first) = leaves[0].path.first() else {
                continue;
            };
            let new_name = self.path_start(leaves[0].leading_colons, first, true, context);
            for leaf in leaves.iter().filter(is_lone_name) {
                self.link(first.word());
                match &new_name {
                    None => self.macro_name(first, context),
                    // `use a::{self}` must still bring in the name `a`.
                    Some(new_name) if new_name != first.word() && leaf.rename.is_none() => {
                        let rename = format!(" as {}", first.text);
                        self.edits.insert(leaf.last.end(), rename);
                    }
                    Some(_) => {}
                }
            }
        }
    }

    /// Notes an `extern crate` in the root. It holds for the whole crate, so it is read ahead of
    /// the walk.
    pub(super) fn root_extern_crate(&mut self, item: &Item<'a>) {
        if !matches!(item.crate_alias(), "std" | "core") && !self.stays_as_it_is(item) {
            let path = self.extern_crate_path(item);
            self.crate_paths.insert(item.crate_alias(), path);
        }
        let dependency = self.krate.dependencies.get(item.word());
        let Some((attribute, &index)) = item.attribute("macro_use").zip(dependency) else {
            return;
        };
        let library = &self.survey.crates[index];
        if !library.is_provided {
            self.macro_uses.push(MacroUse {
                krate: index,
                chosen: attribute.inner(1),
            });
        } else if !self.stays_as_it_is(item) {
            let item = format!("#[macro_use]\nextern crate {} as _;\n", library.name());
            self.for_the_root.push(item);
        }
    }

    /// Turns `extern crate` into `use`.
    pub(super) fn extern_crate(&mut self, item: &Item<'a>, context: Context) {
        self.link(item.word());
        if self.stays_as_it_is(item) {
            return;
        }
        let name = item.crate_alias();
        let path = self.extern_crate_path(item);
        if self.is_beside_modules(context) && path.strip_prefix("crate::") == Some(name) {
            self.edits.remove(item.tokens.range());
            return;
        }
        for attribute in item.tokens.windows(2) {
            if attribute.inner(1).word(0) == "macro_use" {
                self.edits.remove(attribute.range());
            }
        }
        let import = format!("use {path} as {name};");
        self.edits.replace(item.from_keyword.range(), import);
    }

    /// Returns the path in the bundle of the crate that an `extern crate` names.
    fn extern_crate_path(&self, item: &Item<'a>) -> String {
        match (item.word(), self.krate.dependencies.get(item.word())) {
            (_, Some(&index)) => self.survey.addresses[index].path.clone(),
            ("self", _) => self.address.path.clone(),
            // `alloc` is part of `std`, under the same paths.
            ("alloc", _) => "::std".to_owned(),
            (name, _) => format!("::{name}"),
        }
    }

    /// Tells whether `item` is the solution's, and names a crate that the judge has by that name.
    fn stays_as_it_is(&self, item: &Item) -> bool {
        let dependency = self.krate.dependencies.get(item.word());
        self.index == SOLUTION && dependency.is_some_and(|&to| self.judge_has_as(to, item.word()))
    }

    /// Notes that this crate names another as a whole, if `name` is that of a dependency.
    fn link(&mut self, name: &str) {
        self.links.extend(self.krate.dependencies.get(name));
    }
}
