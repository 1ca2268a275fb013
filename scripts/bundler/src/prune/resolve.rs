//! What a name or a path can refer to.
//!
//! Shadowing is worked out only between modules. Otherwise a lookup gives every candidate, the
//! marker keeps them all, and so rustc picks in the bundle the one that it picked before.

use std::collections::BTreeSet;

use super::index::{Id, Index, Role, ROOT};
use crate::syntax::ItemKind;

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

impl<'t> Index<'t> {
    /// Fills `targets` and `sources`. Imports depend on each other, so it repeats until done.
    pub fn link_imports(&mut self) {
        self.targets.resize(self.nodes.len(), Vec::new());
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            self.sources = self.ids().map(|id| self.find_sources(id)).collect();
            for id in self.ids() {
                let Role::Import(import) = &self.nodes[id].role else {
                    continue;
                };
                let found = match import.leading_colons {
                    Some(_) => Vec::new(),
                    None => self.resolve(self.nodes[id].module, &import.words()).targets,
                };
                let targets = &mut self.targets[id];
                for target in found {
                    if !targets.contains(&target) {
                        targets.push(target);
                        has_changed = true;
                    }
                }
            }
        }
    }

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
            let mut bindings: Vec<Id> = match segment {
                "crate" | "$crate" => vec![ROOT],
                "self" => modules,
                "super" => modules.iter().map(|&id| self.nodes[id].parent).collect(),
                _ => {
                    let look_up =
                        |&module| self.look_up(module, segment, is_last, &mut found.needs);
                    modules.iter().flat_map(look_up).collect()
                }
            };
            if path.len() == 1 {
                bindings.extend(self.textual_macros_named(from, segment));
            }
            found.may_be_foreign = bindings.iter().any(|&id| self.meanings(&id).is_empty());
            found.targets = bindings
                .iter()
                .flat_map(|id| self.meanings(id))
                .copied()
                .collect();
            found.targets.sort_unstable();
            found.targets.dedup();
            found.needs.extend(bindings);
        }
        found
    }

    pub fn textual_macros_named(&self, module: Id, name: &str) -> Vec<Id> {
        let macros = self
            .textual_macros
            .get(&(self.nodes[module].crate_root, name));
        macros.cloned().unwrap_or_default()
    }

    /// The definitions behind a binding: an import's targets, or else the node itself.
    pub fn meanings<'a>(&'a self, binding: &'a Id) -> &'a [Id] {
        match self.nodes[*binding].role {
            Role::Import(_) => &self.targets[*binding],
            _ => std::slice::from_ref(binding),
        }
    }

    /// The definitions and imports of `name` in sight of `module`.
    fn look_up(&self, module: Id, name: &str, is_last: bool, needs: &mut Vec<Id>) -> Vec<Id> {
        let can_start_path = |id: &Id| {
            use ItemKind::{Constant, Function, MacroRules};
            let is_value =
                |&id: &Id| matches!(self.nodes[id].item.kind, Function | Constant | MacroRules);
            self.meanings(id).is_empty() || !self.meanings(id).iter().all(is_value)
        };
        // A module or a type has no namesake that a macro call could have made.
        let mut own = self.scopes[&module].named.get(name).into_iter().flatten();
        let is_settled = (!is_last || name.starts_with(char::is_uppercase))
            && own.any(|id| can_start_path(id) && self.is_visible(*id, module));
        let may_define_it =
            |id: Id| self.may_define_any_name(id) && (!is_settled || self.is_glob(id));
        let mut bindings = Vec::new();
        for source in &self.sources[module] {
            let scope = &self.scopes[source];
            let named = scope
                .named
                .get(name)
                .into_iter()
                .flatten()
                .filter(|id| is_last || can_start_path(id));
            let candidates = named.chain(scope.unnamed.iter().filter(|&&id| may_define_it(id)));
            bindings.extend(candidates.filter(|&&id| self.is_visible(id, module)));
        }
        // The user's `prelude` or `Graph` hides that of a crate which it imports whole.
        let is_type = |&id: &Id| {
            use ItemKind::{Alias, Module, Trait, Type};
            matches!(self.nodes[id].item.kind, Alias | Module | Trait | Type)
        };
        let shadows = |id: &Id| is_type(id) && self.nodes[*id].parent == module;
        let is_certain = |&id: &Id| self.nodes[id].item.attribute("cfg").is_none();
        if bindings.iter().any(|id| shadows(id) && is_certain(id)) {
            let is_hidden =
                |id: &Id| !self.meanings(id).is_empty() && self.meanings(id).iter().all(is_type);
            bindings.retain(|id| shadows(id) || self.nodes[*id].module == module || !is_hidden(id));
        }
        needs.extend(self.globs_towards(module, &bindings));
        // Such a glob is needed for any name, and says nothing about what the name means.
        needs.extend(bindings.iter().filter(|&&id| self.is_glob(id)));
        bindings.retain(|&id| !self.is_glob(id));
        bindings
    }

    fn find_sources(&self, module: Id) -> Vec<Id> {
        let mut pending = Vec::from_iter(self.is_module(module).then_some(module));
        let mut sources = BTreeSet::new();
        while let Some(source) = pending.pop() {
            if sources.insert(source) {
                pending.extend(self.module_globs(source).map(|(_, target)| target));
            }
        }
        Vec::from_iter(sources)
    }

    /// The globs through which `module` can see any of `bindings`.
    pub fn globs_towards(&self, module: Id, bindings: &[Id]) -> Vec<Id> {
        // An exported macro is bound in the root, wherever it stands.
        let home = |&id: &Id| {
            if self.nodes[id].item.kind == ItemKind::MacroRules {
                ROOT
            } else {
                self.nodes[id].module
            }
        };
        let homes: BTreeSet<Id> = bindings
            .iter()
            .map(home)
            .filter(|&home| home != module)
            .collect();
        if homes.is_empty() {
            return Vec::new();
        }
        let globs_in = |&from: &Id| {
            self.module_globs(from)
                .map(move |(glob, to)| (glob, from, to))
        };
        let globs = Vec::from_iter(self.sources[module].iter().flat_map(globs_in));
        let (mut needed, mut passed) = (Vec::new(), vec![module]);
        for at in 0.. {
            let Some(&source) = passed.get(at) else {
                break;
            };
            // A way that only comes back here, as by `use super::*`, leads nowhere.
            let mut leads_home = homes.clone();
            leads_home.remove(&source);
            loop {
                let is_step = |&&(_, from, to): &&(Id, Id, Id)| {
                    from != source
                        && from != module
                        && leads_home.contains(&to)
                        && !leads_home.contains(&from)
                };
                let further = Vec::from_iter(globs.iter().filter(is_step).map(|it| it.1));
                if further.is_empty() {
                    break;
                }
                leads_home.extend(further);
            }
            for &(glob, _, to) in globs
                .iter()
                .filter(|it| it.1 == source && leads_home.contains(&it.2))
            {
                needed.push(glob);
                passed.extend((!passed.contains(&to)).then_some(to));
            }
        }
        needed
    }

    /// Any `pub(..)` counts as `pub`.
    pub fn is_visible(&self, id: Id, from: Id) -> bool {
        let node = &self.nodes[id];
        let has_no_visibility = matches!(
            node.item.kind,
            ItemKind::MacroCall | ItemKind::MacroRules | ItemKind::Other
        );
        has_no_visibility
            || node.item.is_public()
            || self.ancestors(from).any(|it| it == node.module)
    }

    /// True of an opaque node, and of a glob over an enum or a module of `std`.
    pub fn may_define_any_name(&self, unnamed: Id) -> bool {
        let targets = self.meanings(&unnamed);
        targets.is_empty()
            || !targets.iter().all(|&target| {
                self.is_module(target) || self.nodes[target].item.kind == ItemKind::Function
            })
    }

    pub fn is_glob(&self, id: Id) -> bool {
        matches!(&self.nodes[id].role, Role::Import(import) if import.is_glob())
    }

    /// Each glob in `module`, with a module that it imports from.
    fn module_globs(&self, module: Id) -> impl Iterator<Item = (Id, Id)> + '_ {
        self.scopes[&module].unnamed.iter().flat_map(|glob| {
            let modules = self
                .meanings(glob)
                .iter()
                .filter(|&&target| self.is_module(target));
            modules.map(|&target| (*glob, target))
        })
    }
}
