//! Decides when an impl is needed. No path names an impl, so it stays if its type and its trait do.

use super::index::{Id, Index};
use crate::syntax::{ImplHeader, ItemKind, Kind, Token, Tokens};

/// A condition on the nodes. It holds when each inner list has a live node.
pub type Gate = Vec<Vec<Id>>;

/// Aliases of aliases are followed this far; a longer chain counts as a type from `std`.
const MAX_ALIAS_DEPTH: usize = 8;

/// Returns the condition under which an impl in `module` is needed. An empty gate always holds.
pub fn gate_of(index: &Index, module: Id, header: &ImplHeader) -> Gate {
    // Generic arguments do not count, because rustc can infer those from this very impl.
    let gate: Gate = header
        .heads()
        .filter_map(|head| definitions(index, module, head, header.parameters, 0))
        .collect();
    if !gate.is_empty() {
        return gate;
    }
    // By the orphan rule, one of the crate's own types or traits is somewhere in the header.
    let mut paths: Vec<Vec<&str>> = Vec::new();
    for head in header.heads() {
        paths_within(head, &mut paths);
    }
    let mut types = Vec::new();
    for path in paths {
        // Through a macro's variable or an alias, it could be any type.
        if path.iter().any(|it| it.starts_with('$') && *it != "$crate") {
            return Gate::new();
        }
        for id in index.resolve(module, &path).targets {
            match index.kind(id) {
                ItemKind::Alias | ItemKind::Module => return Gate::new(),
                ItemKind::Function | ItemKind::Constant | ItemKind::MacroRules => {}
                _ => types.push(id),
            }
        }
    }
    if types.is_empty() {
        Gate::new()
    } else {
        vec![types]
    }
}

fn paths_within<'t>(tokens: &'t [Token<'t>], paths: &mut Vec<Vec<&'t str>>) {
    for (at, token) in tokens.iter().enumerate() {
        paths_within(&token.inner, paths);
        if token.is_name_like() && tokens.word(at + 1) != "::" {
            paths.push(tokens.path_ending_at(at));
        }
    }
}

/// Returns the definitions of the outermost name in a type, or `None` unless they are certainly in
/// the bundle. `parameters` are the generic parameters in scope, and `depth` counts the aliases
/// that have led here.
fn definitions(
    index: &Index,
    module: Id,
    tokens: &[Token],
    parameters: &[Token],
    depth: usize,
) -> Option<Vec<Id>> {
    let is_prefix =
        |token: &Token| token.kind == Kind::Lifetime || matches!(token.text, "&" | "mut" | "dyn");
    let start = tokens.iter().position(|token| !is_prefix(token))?;
    let path = tokens.path_starting_at(start);
    let first = *path.first()?;
    let is_parameter = (0..parameters.len())
        .any(|at| parameters.word(at) == first && matches!(parameters.word_before(at), "<" | ","));
    let found = index.resolve(module, &path);
    if is_parameter || found.may_be_foreign || found.may_be_member || depth > MAX_ALIAS_DEPTH {
        return None;
    }
    let mut types = Vec::new();
    for id in found.targets {
        let node = &index.nodes[id];
        match node.item.kind {
            ItemKind::Type | ItemKind::Trait => types.push(id),
            ItemKind::Alias => {
                let (parameters, aliased) = node.item.alias_parts()?;
                let behind = definitions(index, node.module, aliased, parameters, depth + 1)?;
                types.extend(behind);
            }
            ItemKind::MacroCall | ItemKind::Other => return None,
            _ => {}
        }
    }
    (!types.is_empty()).then_some(types)
}
