//! The ways by which glob imports bring names into a module.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use super::index::{Id, Index, Role, ROOT};
use crate::syntax::ItemKind;

/// A glob in the module `from` that imports the names of the module `to`.
struct Step {
    glob: Id,
    from: Id,
    to: Id,
}

/// The cache of [`Index::globs_towards`], keyed by the importing module and the modules that it
/// must reach. Many names share an answer, and each answer is slow in a crate with many globs.
pub type KnownWays = RefCell<HashMap<(Id, BTreeSet<Id>), Vec<Id>>>;

impl<'t> Index<'t> {
    pub fn is_glob(&self, id: Id) -> bool {
        matches!(&self.nodes[id].role, Role::Import(import) if import.is_glob())
    }

    /// Tells whether `unnamed`, a glob or an opaque node, may bring in names that are not known.
    /// That is so for an opaque node, and for a glob over an enum or a module of `std`.
    pub fn may_define_any_name(&self, unnamed: Id) -> bool {
        let is_known = |id: Id| self.is_module(id) || self.kind(id) == ItemKind::Function;
        !self.means_only(&unnamed, is_known)
    }

    /// Returns `module` and the modules whose names its globs bring in, directly or not. For any
    /// other node it returns nothing.
    pub fn find_sources(&self, module: Id) -> Vec<Id> {
        if !self.is_module(module) {
            return Vec::new();
        }
        let mut pending = vec![module];
        let mut sources = BTreeSet::new();
        while let Some(source) = pending.pop() {
            if sources.insert(source) {
                pending.extend(self.steps_from(source).map(|step| step.to));
            }
        }
        Vec::from_iter(sources)
    }

    /// Returns the globs through which `module` can see any of `bindings`.
    pub fn globs_towards(&self, module: Id, bindings: &[Id]) -> Vec<Id> {
        let mut goals: BTreeSet<Id> = bindings.iter().map(|&id| self.bound_in(id)).collect();
        goals.remove(&module);
        if goals.is_empty() {
            return Vec::new();
        }
        let mut known_ways = self.known_ways.borrow_mut();
        let entry = known_ways.entry((module, goals));
        let globs = entry.or_insert_with_key(|(_, goals)| self.find_ways(module, goals));
        globs.clone()
    }

    /// Returns the globs on the ways from `module` to any of the modules `goals`.
    fn find_ways(&self, module: Id, goals: &BTreeSet<Id>) -> Vec<Id> {
        let sources = self.sources[module].iter();
        let steps = Vec::from_iter(sources.flat_map(|&source| self.steps_from(source)));
        let mut needed = Vec::new();
        let mut visited = BTreeSet::from([module]);
        let mut pending = vec![module];
        while let Some(source) = pending.pop() {
            // A way that only comes back here, as by `use super::*`, leads nowhere.
            let useful = modules_leading_to(goals, &steps, [source, module]);
            for step in &steps {
                if step.from == source && useful.contains(&step.to) {
                    needed.push(step.glob);
                    if visited.insert(step.to) {
                        pending.push(step.to);
                    }
                }
            }
        }
        needed
    }

    /// Returns the module that has the name of `binding`. An exported macro has it in the root,
    /// wherever it stands.
    fn bound_in(&self, binding: Id) -> Id {
        if self.kind(binding) == ItemKind::MacroRules {
            ROOT
        } else {
            self.nodes[binding].module
        }
    }

    fn steps_from(&self, from: Id) -> impl Iterator<Item = Step> + use<'_, 't> {
        self.scopes[&from].unnamed.iter().flat_map(move |id| {
            let glob = *id;
            let modules = self.meanings(id).iter().filter(|&&to| self.is_module(to));
            modules.map(move |&to| Step { glob, from, to })
        })
    }
}

/// Returns the `goals` and the modules from which `steps` lead to one, on ways that pass none of
/// `avoided`.
fn modules_leading_to(goals: &BTreeSet<Id>, steps: &[Step], avoided: [Id; 2]) -> BTreeSet<Id> {
    let mut leading = goals.clone();
    leading.retain(|module| !avoided.contains(module));
    loop {
        let known = leading.len();
        for step in steps {
            if leading.contains(&step.to) && !avoided.contains(&step.from) {
                leading.insert(step.from);
            }
        }
        if leading.len() == known {
            return leading;
        }
    }
}
