//! The search from the solution to everything that it can reach.

use std::collections::{HashMap, HashSet};

use super::imports::Witness;
use super::index::{Id, Index, Role};
use super::mentions::{mentions, Mention, Position};
use super::resolve::Resolution;
use super::rules::{rules_for, Rule};
use super::traits::{offers, Offer};
use crate::syntax::{ItemKind, Token, Tokens};

/// Why a node stays.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    Dead,
    /// Only because it might be a trait whose methods are called.
    InDoubt,
    Live,
}

/// The liveness of each node of `index`, given the nodes that stay in any case.
pub fn mark(
    index: &Index,
    roots: impl Iterator<Item = Id>,
    witness: Option<&Witness>,
) -> Vec<Liveness> {
    let mut marker = Marker {
        index,
        witness,
        liveness: vec![Liveness::Dead; index.nodes.len()],
        pending: Vec::new(),
        seen: HashSet::new(),
        objects: HashSet::new(),
        expanded: HashSet::new(),
        words: HashSet::new(),
        members: HashSet::new(),
        members_by_module: HashMap::new(),
        overrides: HashSet::new(),
        open_modules: HashSet::new(),
        searched: HashSet::new(),
        crates_as_arguments: Vec::new(),
    };
    roots.for_each(|id| marker.keep(id, Liveness::Live));
    let rules: Vec<Rule> = index.ids().flat_map(|id| rules_for(index, id)).collect();
    let offers = offers(index);
    loop {
        while let Some((module, mention)) = marker.pending.pop() {
            marker.follow(module, mention);
        }
        let progress = marker.progress();
        marker.follow_crates_as_arguments();
        marker.apply_rules(&rules);
        marker.search_open_modules();
        marker.keep_traits_in_scope(&offers);
        if marker.pending.is_empty() && marker.progress() == progress {
            return marker.liveness;
        }
    }
}

struct Marker<'t, 'i> {
    index: &'i Index<'t>,
    witness: Option<&'i Witness<'i>>,
    liveness: Vec<Liveness>,
    /// Mentions to follow, each with the module that it is read in.
    pending: Vec<(Id, Mention<'t>)>,
    seen: HashSet<(Id, Mention<'t>)>,
    /// The traits that are kept whole.
    objects: HashSet<Id>,
    /// A module, and a macro that has been read as if it stood there.
    expanded: HashSet<(Id, Id)>,
    /// Every name in live code.
    words: HashSet<&'t str>,
    members: HashSet<&'t str>,
    members_by_module: HashMap<Id, HashSet<&'t str>>,
    overrides: HashSet<&'t str>,
    /// A module, and another whose names it can use in ways that no path shows.
    open_modules: HashSet<(Id, Id)>,
    /// Each such pair, with a name that has been looked up for it.
    searched: HashSet<(Id, Id, &'t str)>,
    /// A module, and the name of a crate's root that it passes to a macro.
    crates_as_arguments: Vec<(Id, &'t str)>,
}

impl<'t> Marker<'t, '_> {
    fn progress(&self) -> (usize, usize) {
        let live = self.liveness.iter().filter(|&&it| it != Liveness::Dead);
        (live.count(), self.open_modules.len())
    }

    fn keep(&mut self, id: Id, liveness: Liveness) {
        let before = self.liveness[id];
        self.liveness[id] = before.max(liveness);
        if before != Liveness::Dead {
            return;
        }
        let node = &self.index.nodes[id];
        self.keep(node.parent, Liveness::Live);
        match &node.role {
            Role::Import(import) if import.leading_colons.is_none() => {
                for need in self.index.resolve(node.module, &import.words()).needs {
                    self.keep(need, Liveness::Live);
                }
            }
            _ => node
                .own_tokens
                .iter()
                .for_each(|tokens| self.read(node.module, tokens, Position::Header)),
        }
    }

    fn read(&mut self, module: Id, tokens: &'t [Token<'t>], position: Position) {
        for mention in mentions(tokens, position, &self.index.macro_names) {
            if self.seen.insert((module, mention.clone())) {
                self.pending.push((module, mention));
            }
        }
    }

    fn follow(&mut self, module: Id, mention: Mention<'t>) {
        match mention {
            Mention::Path(path) => self.follow_path(module, &path, false),
            Mention::OpenPath(path) => self.follow_path(module, &path, true),
            Mention::Argument(name) => {
                let targets = self.index.resolve(module, &[name]).targets;
                let is_crate = targets
                    .iter()
                    .any(|&id| self.index.nodes[id].crate_root == id);
                self.crates_as_arguments
                    .extend(is_crate.then_some((module, name)));
                self.follow_path(module, &[name], !is_crate);
            }
            Mention::Object(path) => self.keep_whole(module, &path),
            Mention::PathFromArgument => {}
            Mention::Member(name) => self.use_member(module, name),
            Mention::Override(name) => drop(self.overrides.insert(name)),
            Mention::Captured(name) => {
                let mut names = self
                    .index
                    .scopes
                    .values()
                    .filter_map(|it| it.named.get_key_value(&*name));
                if let Some((&name, _)) = names.next() {
                    self.follow_path(module, &[name], false);
                }
            }
            Mention::NestedModule => {
                self.open_modules
                    .extend(self.index.ancestors(module).map(|it| (module, it)));
            }
        }
    }

    /// A vtable has every method of its trait and of the supertraits, called or not.
    fn keep_whole(&mut self, module: Id, path: &[&'t str]) {
        let index = self.index;
        for id in index.resolve(module, path).targets {
            let node = &index.nodes[id];
            if node.item.kind != ItemKind::Trait || !self.objects.insert(id) {
                continue;
            }
            let members =
                (id + 1..index.nodes.len()).take_while(|&it| index.nodes[it].parent == id);
            members.for_each(|member| self.keep(member, Liveness::Live));
            let header = node.own_tokens[0];
            for at in (0..header.len()).filter(|&at| matches!(header.word_before(at), ":" | "+")) {
                self.keep_whole(node.module, &header.path_starting_at(at));
            }
        }
    }

    /// In `input! { num: usize }` the name is a variable, because that macro makes no path of it.
    fn follow_crates_as_arguments(&mut self) {
        let is_path = |it: &mut (Id, &str)| self.seen.contains(&(it.0, Mention::PathFromArgument));
        for (module, name) in Vec::from_iter(self.crates_as_arguments.extract_if(.., is_path)) {
            self.follow_path(module, &[name], true);
        }
    }

    fn follow_path(&mut self, module: Id, path: &[&'t str], opens: bool) {
        let mut found = self.index.resolve(module, path);
        if path.len() == 1 && !opens {
            found.needs.retain(|&id| !self.index.is_module(id)); // A lone name is a variable.
        }
        let witness = self.witness.filter(|_| self.index.is_ours(module));
        if matches!((witness, path), (Some(it), [name]) if it.rules_out(self.index, name, &found.targets))
        {
            return;
        }
        self.words.extend(path);
        // What looks like a module may be a type of the same name, such as `f64` or a parameter.
        for name in path.iter().skip(1) {
            self.use_member(module, name);
        }
        self.keep_resolved(
            module,
            path.last().copied().unwrap_or_default(),
            found,
            opens,
        );
    }

    fn keep_resolved(&mut self, module: Id, name: &str, found: Resolution, opens: bool) {
        for id in found.needs {
            self.keep(id, Liveness::Live);
        }
        for id in found.targets {
            self.reach(module, name, id, opens);
        }
    }

    fn use_member(&mut self, module: Id, name: &'t str) {
        self.words.insert(name);
        self.members.insert(name);
        self.members_by_module
            .entry(module)
            .or_default()
            .insert(name);
    }

    /// Code in `module` refers to the definition `target` by `name`.
    fn reach(&mut self, module: Id, name: &str, target: Id, opens: bool) {
        let node = &self.index.nodes[target];
        let macro_text = match node.role {
            Role::Module => return self.open_modules.extend(opens.then_some((module, target))),
            // Every name leads to an opaque node, so it is read only if it defines this macro.
            Role::Opaque
                if self
                    .index
                    .textual_macros_named(target, name)
                    .contains(&target) =>
            {
                node.item.from_keyword
            }
            _ if node.item.kind == ItemKind::MacroRules => node.item.content(),
            _ => return,
        };
        // The names in a macro mean what they mean where it is called.
        if self.expanded.insert((module, target)) {
            self.read(module, macro_text, Position::MacroRules);
        }
    }

    fn apply_rules(&mut self, rules: &[Rule]) {
        for Rule { node, gate, member } in rules {
            let is_in_trait =
                self.index.nodes[self.index.nodes[*node].parent].item.kind == ItemKind::Trait;
            let is_used =
                |name| self.members.contains(name) || is_in_trait && self.overrides.contains(name);
            let is_open = || {
                gate.iter()
                    .all(|any| any.iter().any(|&id| self.liveness[id] != Liveness::Dead))
            };
            if self.liveness[*node] == Liveness::Dead && is_open() && member.is_none_or(is_used) {
                self.keep(*node, Liveness::Live);
            }
        }
    }

    /// In an open module, any name that live code has anywhere counts as used.
    fn search_open_modules(&mut self) {
        for (module, open) in self.open_modules.clone() {
            for source in &self.index.sources[open] {
                for (&name, ids) in &self.index.scopes[source].named {
                    // Crates are in no crate's scope. They only stand beside the solution's names.
                    let is_crate = ids.iter().all(|id| self.index.library_roots.contains(id));
                    if !is_crate
                        && self.words.contains(name)
                        && self.searched.insert((module, open, name))
                    {
                        let found = self.index.resolve(open, &["self", name]);
                        self.keep_resolved(module, name, found, true);
                    }
                }
            }
            // Nothing has an empty name, so this finds only the globs that might define any name.
            for id in self.index.resolve(open, &["self", ""]).needs {
                self.keep(id, Liveness::Live);
            }
        }
    }

    fn keep_traits_in_scope(&mut self, offers: &HashMap<Id, Offer>) {
        let index = self.index;
        let in_modules = self
            .members_by_module
            .iter()
            .map(|(&module, used)| (module, module, used));
        let in_open_modules = self
            .open_modules
            .iter()
            .map(|&(user, open)| (user, open, &self.members));
        let mut kept = Vec::new();
        for (user, module, used) in in_modules.chain(in_open_modules) {
            let sources = &index.sources[module];
            let witness = self.witness.filter(|_| index.is_ours(user));
            let mut wanted = Vec::new();
            for (&id, offer) in offers {
                if sources.binary_search(&index.nodes[id].module).is_ok()
                    && index.is_visible(id, module)
                    && offer.meets(used)
                    && witness.is_none_or(|it| it.allows(index, id, offer, used))
                {
                    let is_certain = matches!(offer, Offer::Members(_));
                    kept.push((
                        id,
                        if is_certain {
                            Liveness::Live
                        } else {
                            Liveness::InDoubt
                        },
                    ));
                    wanted.push(id);
                }
            }
            kept.extend(
                index
                    .globs_towards(module, &wanted)
                    .into_iter()
                    .map(|id| (id, Liveness::InDoubt)),
            );
        }
        kept.into_iter()
            .for_each(|(id, liveness)| self.keep(id, liveness));
    }
}
