//! What a name or a path can refer to.
//!
//! Shadowing is worked out only between modules. Otherwise a lookup gives every candidate, the
//! marker keeps them all, and so rustc picks in the bundle the one that it picked before.

use std::slice;

use super::index::{Id, Index, Role, ROOT};
use crate::syntax::ItemKind::{self, Alias, Constant, Function, MacroRules, Module, Trait, Type};

/// What a path has been found to mean.
#[derive(Default)]
pub struct Resolution {
    /// Every node that the path needs: its targets, and the modules and imports on the way.
    pub needs: Vec<Id>,
    /// The definitions that the last segment can mean.
    pub targets: Vec<Id>,
    /// Whether a segment can be a member of a type or a trait, and not an item of a module.
    pub may_be_member: bool,
    /// Whether the last segment can be an import from `std`.
    pub may_be_foreign: bool,
}

impl Index<'_> {
    /// Fills `targets` and `sources`. Imports depend on each other, so it repeats until done.
    pub fn link_imports(&mut self) {
        while std::mem::take(&mut self.has_unlinked_names) {
            self.sources = self.ids().map(|id| self.find_sources(id)).collect();
            for id in self.ids() {
                for target in self.resolve_import(id).targets {
                    if !self.targets[id].contains(&target) {
                        self.targets[id].push(target);
                        self.has_unlinked_names = true;
                    }
                }
            }
            self.known_ways.get_mut().clear();
        }
    }

    /// Resolves the path of the node `id`. Nothing is found unless that is an import from within
    /// the bundle.
    pub fn resolve_import(&self, id: Id) -> Resolution {
        match &self.nodes[id].role {
            Role::Import(import) if import.leading_colons.is_none() => {
                self.resolve_at(self.place_of(id), &import.words())
            }
            _ => Resolution::default(),
        }
    }

    /// Resolves `path` in the module `from`. It finds a macro only if that is exported or imported.
    pub fn resolve(&self, from: Id, path: &[&str]) -> Resolution {
        let mut found = Resolution {
            targets: vec![from],
            ..Resolution::default()
        };
        for (at, &segment) in path.iter().enumerate() {
            let is_last = at + 1 == path.len();
            let (modules, others): (Vec<Id>, Vec<Id>) =
                found.targets.iter().partition(|&&id| self.is_module(id));
            found.may_be_member |= modules.is_empty() || !others.is_empty() || found.may_be_foreign;
            let bindings: Vec<Id> = match segment {
                "crate" | "$crate" => vec![ROOT],
                "self" => modules,
                "super" => modules.iter().map(|&id| self.nodes[id].parent).collect(),
                _ => {
                    let look_up =
                        |&module| self.look_up(module, segment, is_last, &mut found.needs);
                    modules.iter().flat_map(look_up).collect()
                }
            };
            found.may_be_foreign = bindings.iter().any(|id| self.meanings(id).is_empty());
            let meanings = bindings.iter().flat_map(|id| self.meanings(id));
            found.targets = meanings.copied().collect();
            found.targets.sort_unstable();
            found.targets.dedup();
            found.needs.extend(bindings);
        }
        found
    }

    /// Tells whether `name` is neither that of a node nor a keyword that starts a path.
    pub fn is_unbound(&self, name: &str) -> bool {
        !self.bound_names.contains(name) && !matches!(name, "crate" | "$crate" | "self" | "super")
    }

    /// Returns the definitions behind a binding: an import's targets, or else the node itself.
    pub fn meanings<'a>(&'a self, binding: &'a Id) -> &'a [Id] {
        match self.nodes[*binding].role {
            Role::Import(_) => &self.targets[*binding],
            _ => slice::from_ref(binding),
        }
    }

    /// Tells whether there are definitions behind `binding`, and all of them pass `test`.
    pub fn means_only(&self, binding: &Id, test: impl Fn(Id) -> bool) -> bool {
        let meanings = self.meanings(binding);
        !meanings.is_empty() && meanings.iter().copied().all(test)
    }

    /// Tells whether the module `from` may name the node `id`. Any `pub(..)` counts as `pub`.
    pub fn is_visible(&self, id: Id, from: Id) -> bool {
        let node = &self.nodes[id];
        let has_no_visibility = matches!(
            node.item.kind,
            ItemKind::MacroCall | MacroRules | ItemKind::Other
        );
        has_no_visibility
            || node.item.is_public()
            || self.ancestors(from).any(|it| it == node.module)
    }

    /// Returns the definitions and imports of `name` that `module` can see, and adds to `needs` the
    /// globs through which it sees them. `is_last` says whether the name ends its path.
    fn look_up(&self, module: Id, name: &str, is_last: bool, needs: &mut Vec<Id>) -> Vec<Id> {
        let is_value = |id: Id| matches!(self.kind(id), Function | Constant | MacroRules);
        let can_start_path = |id: &Id| !self.means_only(id, is_value);
        // If the module itself has a module or a type of this name, no opaque node can define a
        // second one.
        let mut own = self.bindings_in(module, name);
        let is_settled = (!is_last || name.starts_with(char::is_uppercase))
            && own.any(|id| can_start_path(id) && self.is_visible(*id, module));
        let may_define_it =
            |&id: &Id| self.may_define_any_name(id) && (!is_settled || self.is_glob(id));

        let mut bindings = Vec::new();
        for &source in &self.sources[module] {
            let named = self.bindings_in(source, name);
            bindings.extend(named.filter(|id| is_last || can_start_path(id)));
            let unnamed = self.scopes[&source].unnamed.iter().copied();
            bindings.extend(unnamed.filter(may_define_it));
        }
        bindings.retain(|&id| self.is_visible(id, module));
        self.remove_hidden(module, &mut bindings);

        needs.extend(self.globs_towards(module, &bindings));
        // A glob that may define any name is needed, but says nothing about what the name means.
        needs.extend(bindings.extract_if(.., |&mut id| self.is_glob(id)));
        bindings
    }

    fn bindings_in(&self, module: Id, name: &str) -> slice::Iter<'_, Id> {
        let bindings = self.scopes[&module].named.get(name);
        bindings.map_or([].iter(), |it| it.iter())
    }

    /// Removes the `bindings` that come through a glob and that a name of `module` itself shadows.
    /// For example, the user's own `Graph` shadows the one from `use some_crate::*`.
    fn remove_hidden(&self, module: Id, bindings: &mut Vec<Id>) {
        let is_type = |id: Id| matches!(self.kind(id), Alias | Module | Trait | Type);
        let is_macro = |id: Id| self.kind(id) == MacroRules;
        let is_own = |id: Id| self.nodes[id].module == module;
        let is_certain = |id: Id| is_own(id) && !self.is_conditional(id);
        if bindings.iter().any(|&id| is_type(id) && is_certain(id)) {
            bindings.retain(|id| is_own(*id) || !self.means_only(id, is_type));
        }
        let imports_macro = |id: &Id| !is_macro(*id) && self.means_only(id, is_macro);
        if bindings
            .iter()
            .any(|id| imports_macro(id) && is_certain(*id))
        {
            bindings.retain(|id| is_own(*id) || !imports_macro(id));
        }
    }
}
