//! Taking rounds out of a macro call, so that `impl_monoid!(Sum, Min, Max)` can lose `Min`.

use std::ops::Range;

use super::index::{Id, Index, Role};
use super::macro_rules::{copy_if, matching_rule};
use super::mark::Liveness;
use crate::syntax::{Token, Tokens};

/// Returns the bytes to remove from `call` for its dead rounds and their separators, in order.
pub fn bytes_of_dead_rounds(index: &Index, call: Id, liveness: &[Liveness]) -> Vec<Range<usize>> {
    let mut removals = Vec::new();
    let mut last_live_end = None;
    // From the first to the last of the dead rounds since the last live one.
    let mut dead: Option<Range<usize>> = None;
    for &id in &index.nodes[call].products {
        let Role::Round(bytes) = &index.nodes[id].role else {
            continue;
        };
        if liveness[id] == Liveness::Dead {
            dead.get_or_insert(bytes.clone()).end = bytes.end;
        } else {
            removals.extend(dead.take().map(|dead| dead.start..bytes.start));
            last_live_end = Some(bytes.end);
        }
    }
    // At the end, it is the separator before the dead rounds that goes with them.
    removals.extend(dead.map(|dead| last_live_end.unwrap_or(dead.start)..dead.end));
    removals
}

/// Tells whether `call` makes the same live items without its dead rounds. It may not, because
/// fewer arguments can match another rule, or none.
pub fn can_lose_dead_rounds(index: &Index, call: Id, liveness: &[Liveness]) -> bool {
    let node = &index.nodes[call];
    let removals = bytes_of_dead_rounds(index, call, liveness);
    let Role::MacroCall(expanded) = &node.role else {
        return true;
    };
    if removals.is_empty() {
        return true;
    }
    let is_kept = |token: &Token| {
        let next = removals.partition_point(|bytes| bytes.end <= token.start);
        removals.get(next).is_none_or(|it| token.start < it.start)
    };
    let store = index.token_store;
    let arguments = &*store.alloc(copy_if(node.item.content(), &is_kept));
    let rules = index.nodes[expanded.macros[0]].item.content();
    let Ok(Some(rule)) = matching_rule(rules, arguments, store) else {
        return false;
    };
    if rule.offset() == expanded.rule {
        return true;
    }
    // Many macros have a rule for one type, and another that calls it for each type of a list.
    only_live_product(index, call, liveness).is_some_and(|inner_call| {
        let inner_call = &index.nodes[inner_call];
        matches!(&inner_call.role, Role::MacroCall(inner) if inner.rule == rule.offset())
            && inner_call.item.attributes().next().is_none()
            && words(inner_call.item.content()) == words(arguments)
    })
}

/// Returns the item that `call` makes, if there is just one apart from those of its dead rounds.
fn only_live_product(index: &Index, call: Id, liveness: &[Liveness]) -> Option<Id> {
    let products = index.nodes[call].products.iter();
    let live = Vec::from_iter(
        products
            .copied()
            .filter(|&id| liveness[id] != Liveness::Dead),
    );
    let [round] = live[..] else {
        return None;
    };
    match index.nodes[round].products[..] {
        [product] if index.is_round(round) => Some(product),
        _ => None,
    }
}

/// Returns the tokens that are not groups, at any depth.
fn words<'t>(tokens: &'t [Token<'t>]) -> Vec<&'t str> {
    let all = tokens.flattened().into_iter();
    let leaves = all.filter(|token| token.inner.is_empty());
    leaves.map(Token::word).collect()
}
