//! When to keep a node that no path leads to.

use super::hidden_impls::hidden_impls;
use super::impls::{gate_of, Gate};
use super::index::{Id, Index, Role};
use crate::syntax::Token;

/// A rule keeps `node` once `gate` holds and `member`, if there is one, is in use.
pub struct Rule<'t> {
    pub node: Id,
    pub gate: Gate,
    pub member: Option<&'t str>,
}

/// Returns the rules for a node. Any one of them is enough to keep it.
pub fn rules_for<'t>(index: &Index<'t>, id: Id) -> Vec<Rule<'t>> {
    let node = &index.nodes[id];
    let rule = |mut gate: Gate, member| {
        gate.push(vec![node.crate_root]); // rustc does not link a crate that nothing names.
        Rule {
            node: id,
            gate,
            member,
        }
    };
    if matches!(node.role, Role::Opaque) || node.item.acts_unnamed() {
        return vec![rule(Gate::new(), None)];
    }
    let mut rules = Vec::new();
    for header in hidden_impls(index, id) {
        rules.push(rule(gate_of(index, node.module, &header), None));
    }
    if matches!(node.role, Role::Member) {
        let owner = match index.nodes[node.parent].item.impl_header() {
            Some(header) => gate_of(index, node.module, &header),
            None => vec![vec![node.parent]],
        };
        rules.push(rule(owner, node.item.name.map(Token::word)));
    } else if let Some(header) = node.item.impl_header().filter(|it| it.trait_path.is_some()) {
        rules.push(rule(gate_of(index, node.module, &header), None));
    }
    rules
}
