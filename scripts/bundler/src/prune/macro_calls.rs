//! Adding to the index the items that macro calls make.
//!
//! Such an item is a node like any other, so the same rules decide whether it is needed. It cannot
//! be cut out by itself, though. If it stays, so does its call, with all else that the call makes.

use std::ops::Range;

use super::build::Home;
use super::index::{ExpandedCall, Id, Index, Role, ROOT};
use super::macro_rules::{matching_rule, Budget, CannotExpand, Piece, SplitExpansion, MAX_DEPTH};
use super::resolve::Resolution;
use crate::syntax::{items, macro_definitions, Item, ItemKind, Tokens};

impl<'t> Index<'t> {
    /// Expands every call that stands among items. Imports lead to macros, whose calls define
    /// names, to which other imports lead. So this repeats until it finds nothing new.
    pub(super) fn expand_macro_calls(&mut self) {
        let mut calls = self.calls_among(self.ids());
        while self.has_unlinked_names && !calls.is_empty() {
            self.link_imports();
            let mut unresolved = Vec::new();
            for call in calls {
                self.expand_call(call, &mut Budget::default(), &mut unresolved);
            }
            calls = unresolved;
        }
        for call in calls {
            self.leave_unexpanded(call);
        }
    }

    fn calls_among(&self, ids: Range<Id>) -> Vec<Id> {
        let is_call = |&id: &Id| self.kind(id) == ItemKind::MacroCall && !self.is_round(id);
        ids.filter(is_call).collect()
    }

    /// Expands `call`, and the calls that it makes. Those whose macro is not known yet are added to
    /// `unresolved`.
    fn expand_call(&mut self, call: Id, budget: &mut Budget, unresolved: &mut Vec<Id>) {
        let path = macro_path(&self.nodes[call].item);
        let mut found = self.resolve_macro(self.place_of(call), &path);
        found.targets.retain(|&id| self.defines_macro(id, &path));
        if found.targets.is_empty() || found.may_be_foreign {
            unresolved.push(call);
            return;
        }
        let first_product = self.nodes.len();
        if self.add_expansion(call, found, budget).is_err() {
            self.leave_unexpanded(call);
        }
        for inner_call in self.calls_among(first_product..self.nodes.len()) {
            self.expand_call(inner_call, budget, unresolved);
        }
    }

    /// Adds the items that `call` makes with each of the macros that were `found` for it.
    fn add_expansion(
        &mut self,
        call: Id,
        found: Resolution,
        budget: &mut Budget,
    ) -> Result<(), CannotExpand> {
        let item = self.nodes[call].item;
        let macros = found.targets;
        let is_readable = |&id: &Id| self.kind(id) == ItemKind::MacroRules;
        if !macros.iter().all(is_readable) || self.with_makers(call).count() > MAX_DEPTH {
            return Err(CannotExpand);
        }
        let mut rules = Vec::new();
        for &id in &macros {
            let all_rules = self.nodes[id].item.content();
            rules.extend(matching_rule(all_rules, item.content(), self.token_store)?);
        }
        let first_rule = rules.first().ok_or(CannotExpand)?;

        let can_lose_rounds = macros.len() == 1 && self.nodes[call].maker.is_none();
        let split = can_lose_rounds.then(|| first_rule.expand_by_rounds(budget));
        let expansion = match split.flatten() {
            Some(expansion) => expansion,
            None => {
                let mut pieces = Vec::new();
                for rule in &rules {
                    let tokens = rule.expand(budget)?;
                    let round = None;
                    pieces.push(Piece { round, tokens });
                }
                let rounds = Vec::new();
                SplitExpansion { rounds, pieces }
            }
        };

        self.nodes[call].own_tokens = vec![item.attribute_tokens()];
        self.nodes[call].role = Role::MacroCall(ExpandedCall {
            macros,
            needs: found.needs,
            rule: first_rule.offset(),
        });
        self.add_products(call, expansion);
        Ok(())
    }

    /// Adds a node for each round and each item of the `expansion` of `call`.
    fn add_products(&mut self, call: Id, expansion: SplitExpansion<'t>) {
        let item = self.nodes[call].item;
        let home = Home::for_products_of(self, call);
        let mut rounds = Vec::new();
        for bytes in expansion.rounds {
            rounds.push(self.add_node(Role::Round(bytes), item, home, &[]));
        }
        for piece in expansion.pieces {
            let maker = Some(piece.round.map_or(call, |round| rounds[round]));
            let home = Home { maker, ..home };
            for product in items(piece.tokens) {
                if self.is_module(home.parent) {
                    self.add_item(product, home);
                } else {
                    self.add_node(Role::Member, product, home, product.tokens);
                }
            }
        }
    }

    /// Binds the names that `call` may define, when its expansion is not known.
    fn leave_unexpanded(&mut self, call: Id) {
        let item = self.nodes[call].item;
        let module = self.nodes[call].module;
        if matches!(self.nodes[call].role, Role::Member) {
            return;
        }
        if macro_path(&item).last() == Some(&"thread_local") {
            for pair in item.content().windows(2) {
                if pair.word(0) == "static" {
                    self.bind(module, Some(pair.word(1)), call);
                }
            }
            return;
        }
        self.nodes[call].role = Role::Opaque;
        self.bind(module, None, call);
        for definition in macro_definitions(item.content()) {
            self.define_macro(definition.word(), call);
            self.bind(ROOT, Some(definition.word()), call); // In case it is exported.
        }
    }
}

/// Returns the path before the `!` of a macro call.
fn macro_path<'t>(call: &Item<'t>) -> Vec<&'t str> {
    let tokens = call.from_keyword.iter();
    let path = tokens.take_while(|token| token.text != "!");
    let segments = path.filter(|token| token.is_name_like());
    segments.map(|segment| segment.word()).collect()
}
