//! The search from the solution to everything that it can reach.
//!
//! The marker keeps a node, reads its tokens, and follows each mention there to more nodes. When
//! that finds nothing new, it looks at the nodes that no path leads to, and starts again.

mod follow;
mod unnamed;

use std::collections::{HashMap, HashSet};

use super::imports::Witness;
use super::index::{Id, Index, Place, Role};
use super::mentions::{mentions, Context, Mention};
use super::rounds::can_lose_dead_rounds;
use super::rules::{rules_for, Rule};
use super::traits::offers;
use crate::syntax::Token;

/// Whether a node stays, and why.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Liveness {
    Dead,
    /// It stays only because it might be a trait whose methods are called.
    InDoubt,
    Live,
}

/// Returns the liveness of each node of `index`, given the `roots`, which stay in any case.
pub fn mark<'t>(
    index: &Index<'t>,
    roots: impl Iterator<Item = Id>,
    witness: Option<&Witness>,
) -> Vec<Liveness> {
    let mut marker = Marker::new(index, witness);
    roots.for_each(|id| marker.keep(id, Liveness::Live));
    let undecided = index.ids().filter(|&id| marker.is_dead(id));
    let rules: Vec<Rule> = undecided.flat_map(|id| rules_for(index, id)).collect();
    let offers = offers(index);
    loop {
        while let Some((place, mention)) = marker.pending.pop() {
            marker.follow(place, mention);
        }
        let progress = marker.progress();
        let is_settled = |it: &Marker| it.pending.is_empty() && it.progress() == progress;
        marker.follow_crates_as_arguments();
        marker.apply_rules(&rules);
        marker.search_open_modules();
        marker.keep_traits_in_scope(&offers);
        if is_settled(&marker) {
            marker.keep_rounds_that_cannot_go();
        }
        if is_settled(&marker) {
            return marker.liveness;
        }
    }
}

struct Marker<'t, 'i> {
    index: &'i Index<'t>,
    witness: Option<&'i Witness<'i>>,
    known_macros: HashSet<&'t str>,
    liveness: Vec<Liveness>,
    /// The mentions that are yet to be followed.
    pending: Vec<(Place, Mention<'t>)>,
    /// All mentions that have ever been pending.
    seen: HashSet<(Place, Mention<'t>)>,
    /// The traits that are kept whole, because a `dyn` type names them.
    objects: HashSet<Id>,
    /// Each macro whose rules have been read, with the place of its call.
    read_macros: HashSet<(Place, Id)>,
    /// Every name in live code.
    words: HashSet<&'t str>,
    /// Every name that live code uses as a member of a type or a trait.
    members: HashSet<&'t str>,
    members_by_module: HashMap<Id, HashSet<&'t str>>,
    /// The names of the functions in live impls of traits.
    overrides: HashSet<&'t str>,
    open_modules: HashSet<OpenModule>,
    /// The names that have been looked up in each open module.
    searched: HashSet<(OpenModule, &'t str)>,
    /// The names of crates that are passed to a macro, each with the place of the call.
    crates_as_arguments: Vec<(Place, &'t str)>,
}

/// A module whose names the code in `user` can use in ways that no path shows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OpenModule {
    module: Id,
    user: Id,
}

impl<'t, 'i> Marker<'t, 'i> {
    fn new(index: &'i Index<'t>, witness: Option<&'i Witness<'i>>) -> Self {
        Self {
            index,
            witness,
            known_macros: index.names_of_known_macros(),
            liveness: vec![Liveness::Dead; index.nodes.len()],
            pending: Vec::new(),
            seen: HashSet::new(),
            objects: HashSet::new(),
            read_macros: HashSet::new(),
            words: HashSet::new(),
            members: HashSet::new(),
            members_by_module: HashMap::new(),
            overrides: HashSet::new(),
            open_modules: HashSet::new(),
            searched: HashSet::new(),
            crates_as_arguments: Vec::new(),
        }
    }

    /// Returns a number that grows whenever a node is kept or a module is opened.
    fn progress(&self) -> usize {
        let kept = self.index.ids().filter(|&id| !self.is_dead(id));
        kept.count() + self.open_modules.len()
    }

    fn is_dead(&self, id: Id) -> bool {
        self.liveness[id] == Liveness::Dead
    }

    /// Keeps a node and the nodes that it needs, such as its parent, and queues its mentions.
    fn keep(&mut self, id: Id, liveness: Liveness) {
        let was_dead = self.is_dead(id);
        self.liveness[id] = self.liveness[id].max(liveness);
        if !was_dead {
            return;
        }
        let index = self.index;
        let node = &index.nodes[id];
        self.keep(node.parent, Liveness::Live);
        self.keep_all(node.maker);
        // Of all that a macro call makes, only a round can be cut out.
        let products = node.products.iter().copied();
        self.keep_all(products.filter(|&product| !index.is_round(product)));
        match &node.role {
            Role::Import(_) => self.keep_all(index.resolve_import(id).needs),
            Role::MacroCall(call) => self.keep_all(call.needs.iter().copied()),
            _ => {}
        }
        for tokens in &node.own_tokens {
            self.read(index.place_of(id), tokens, Context::Header);
        }
    }

    fn keep_all(&mut self, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.keep(id, Liveness::Live);
        }
    }

    /// Queues those mentions in `tokens` that are new for `place`.
    fn read(&mut self, place: Place, tokens: &'t [Token<'t>], context: Context) {
        for mut mention in mentions(tokens, context, &self.index.macro_names) {
            // All names that are not defined anywhere lead to the same globs and opaque nodes, and
            // a large macro call has many thousands of them. So the empty name stands for them all.
            if matches!(mention, Mention::Argument(it) if self.index.is_unbound(it)) {
                mention = Mention::Argument("");
            }
            // Only a macro's meaning depends on the node. Any other name is looked up just once
            // for its module, which matters in a crate with many globs.
            let name = mention.possible_macro();
            let place = if name.is_some_and(|name| self.known_macros.contains(name)) {
                place
            } else {
                Place::anywhere_in(place.module)
            };
            if self.seen.insert((place, mention.clone())) {
                self.pending.push((place, mention));
            }
        }
    }

    /// Keeps all rounds of each live macro call whose meaning would change if its dead rounds were
    /// cut.
    fn keep_rounds_that_cannot_go(&mut self) {
        let index = self.index;
        for id in index.written_ids() {
            if !self.is_dead(id) && !can_lose_dead_rounds(index, id, &self.liveness) {
                self.keep_all(index.nodes[id].products.iter().copied());
            }
        }
    }

    /// Returns the witness if `module` is in the user's code, since it knows only the calls made
    /// there.
    fn witness_for(&self, module: Id) -> Option<&'i Witness<'i>> {
        self.witness.filter(|_| self.index.is_ours(module))
    }
}
