//! Keeping the nodes that live code needs without a path to them: impls and their members, the
//! names of open modules, and the traits whose methods are called.

use std::collections::{HashMap, HashSet};

use super::follow::Usage;
use super::{Liveness, Marker, OpenModule};
use crate::prune::index::{Id, Place};
use crate::prune::rules::Rule;
use crate::prune::traits::Offer;
use crate::syntax::ItemKind;

impl<'t> Marker<'t, '_> {
    pub(super) fn apply_rules(&mut self, rules: &[Rule]) {
        for rule in rules {
            if self.is_dead(rule.node) && self.holds(rule) {
                self.keep(rule.node, Liveness::Live);
            }
        }
    }

    /// Tells whether the gate of `rule` holds, and its member, if it has one, is in use.
    fn holds(&self, rule: &Rule) -> bool {
        let is_in_trait = self.index.kind(self.index.nodes[rule.node].parent) == ItemKind::Trait;
        let is_used =
            |name| self.members.contains(name) || is_in_trait && self.overrides.contains(name);
        let has_live_node = |ids: &Vec<Id>| ids.iter().any(|&id| !self.is_dead(id));
        rule.gate.iter().all(has_live_node) && rule.member.is_none_or(is_used)
    }

    /// Keeps each item of an open module whose name occurs anywhere in live code.
    pub(super) fn search_open_modules(&mut self) {
        let index = self.index;
        for open in self.open_modules.clone() {
            let sources = index.sources[open.module].iter();
            for (&name, ids) in sources.flat_map(|source| &index.scopes[source].named) {
                // Crates are in no crate's scope. They only stand beside the solution's names.
                let is_crate = ids.iter().all(|id| index.library_roots.contains(id));
                if !is_crate && self.words.contains(name) && self.searched.insert((open, name)) {
                    let path = ["self", name];
                    let found = index.resolve(open.module, &path);
                    self.keep_resolved(Place::anywhere_in(open.user), &path, found, Usage::Open);
                }
            }
            // Nothing has an empty name, so this finds only the globs that might define any name.
            self.keep_all(index.resolve(open.module, &["self", ""]).needs);
        }
    }

    /// Keeps the traits and imports whose `offers` may serve a member that live code uses.
    pub(super) fn keep_traits_in_scope(&mut self, offers: &HashMap<Id, Offer>) {
        let mut kept = Vec::new();
        for (&module, used) in &self.members_by_module {
            let user = module;
            kept.extend(self.serving(OpenModule { module, user }, used, offers));
        }
        for &open in &self.open_modules {
            kept.extend(self.serving(open, &self.members, offers));
        }
        for (id, liveness) in kept {
            self.keep(id, liveness);
        }
    }

    /// Returns the traits and imports that `module` can see and that may supply one of the members
    /// `used`, and the globs on the way to them. Each comes with the liveness that it gets.
    fn serving(
        &self,
        OpenModule { module, user }: OpenModule,
        used: &HashSet<&'t str>,
        offers: &HashMap<Id, Offer>,
    ) -> Vec<(Id, Liveness)> {
        let index = self.index;
        let witness = self.witness_for(user);
        let mut serving = Vec::new();
        for (&id, offer) in offers {
            let is_in_scope = index.sources[module].binary_search(&index.nodes[id].module);
            if is_in_scope.is_ok()
                && index.is_visible(id, module)
                && offer.meets(used)
                && witness.is_none_or(|it| it.allows(index, id, offer, used))
            {
                let liveness = match offer {
                    Offer::Members(_) => Liveness::Live,
                    Offer::Unknown => Liveness::InDoubt,
                };
                serving.push((id, liveness));
            }
        }
        let ids = Vec::from_iter(serving.iter().map(|&(id, _)| id));
        for glob in index.globs_towards(module, &ids) {
            serving.push((glob, Liveness::InDoubt));
        }
        serving
    }
}
