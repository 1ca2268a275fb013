//! When an impl matters. Nothing names an impl, so it stays while its type and its trait do.

use super::index::{Id, Index, Node};
use super::macro_calls::Expansions;
use crate::syntax::{ImplHeader, Item, ItemKind, Kind, Token, Tokens};

/// Holds when each inner list has a live node.
pub type Gate = Vec<Vec<Id>>;

/// Aliases of aliases are followed this far; a longer chain counts as a type from `std`.
const MAX_ALIAS_DEPTH: usize = 8;

/// The gate of an impl in `module`. In a macro, `arguments` are what its metavariables can be.
pub fn gate_of(index: &Index, module: Id, header: &ImplHeader, arguments: &[&str]) -> Gate {
    // Not the generic arguments: rustc can infer those from this very impl.
    let gate: Gate = header
        .heads()
        .filter_map(|head| definitions(index, module, head, header.parameters, 0))
        .collect();
    if !gate.is_empty() {
        return gate;
    }
    // By the orphan rule, one of the crate's own types or traits is somewhere in the header.
    let mut paths: Vec<Vec<&str>> = arguments.iter().map(|&name| vec![name]).collect();
    for part in header.heads() {
        paths_within(part, &mut paths);
    }
    let mut types: Vec<Id> = paths
        .iter()
        .flat_map(|path| index.resolve(module, path).targets)
        .collect();
    let kind = |&id: &Id| index.nodes[id].item.kind;
    // Through an alias, or a path that a macro puts together, it could be any type.
    if types
        .iter()
        .any(|id| matches!(kind(id), ItemKind::Alias | ItemKind::Module))
    {
        return Gate::new();
    }
    types.retain(|id| {
        !matches!(
            kind(id),
            ItemKind::Function | ItemKind::Constant | ItemKind::MacroRules
        )
    });
    if types.is_empty() {
        Gate::new()
    } else {
        vec![types]
    }
}

/// The gates of the impls that hide in a node: in a function's body, or behind a macro call.
/// They act on the whole program, wherever they stand.
pub fn gates_within<'t>(index: &Index<'t>, node: &Node<'t>) -> Vec<Gate> {
    let mut expansions = Expansions::default();
    let mut blocks: Vec<&[Token]> = Vec::new();
    for tokens in &node.own_tokens {
        expansions.add_calls_within(index, node.module, tokens);
        blocks.extend(tokens.iter().map(|token| &token.inner[..]));
    }
    // One rule at a time: in another rule, the same metavariable can stand for any type.
    let headers = blocks
        .iter()
        .chain(&expansions.bodies)
        .flat_map(|block| outward_impls(block));
    headers
        .map(|header| gate_of(index, node.module, &header, &expansions.arguments))
        .collect()
}

/// The impls in `block` that concern no type or trait which the block itself declares.
fn outward_impls<'t>(block: &'t [Token<'t>]) -> Vec<ImplHeader<'t>> {
    let mut items = Vec::new();
    items_within(block, &mut items);
    let is_declared = |token: &Token| items.iter().any(|item| item.word() == token.word());
    let headers = items.iter().filter_map(Item::impl_header);
    headers
        .filter(|header| !header.heads().flatten().any(is_declared))
        .collect()
}

/// The impls, types and traits at any depth.
fn items_within<'t>(tokens: &'t [Token<'t>], found: &mut Vec<Item<'t>>) {
    for (at, token) in tokens.iter().enumerate() {
        items_within(&token.inner, found);
        let is_impl_trait_type = matches!(
            tokens.word_before(at),
            "->" | ":" | "&" | "<" | "," | "=" | "mut"
        ) || at > 0 && tokens[at - 1].kind == Kind::Lifetime;
        if matches!(token.text, "impl" | "struct" | "enum" | "trait") && !is_impl_trait_type {
            found.extend(Item::starting(&tokens[at..]));
        }
    }
}

fn paths_within<'t>(tokens: &'t [Token<'t>], paths: &mut Vec<Vec<&'t str>>) {
    for (at, token) in tokens.iter().enumerate() {
        paths_within(&token.inner, paths);
        if token.kind == Kind::Name && tokens.word(at + 1) != "::" {
            paths.push(tokens.path_ending_at(at));
        }
    }
}

/// The definitions of a type's outermost name, if they are certainly in the bundle.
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
    if is_parameter
        || found.may_be_foreign
        || found.module_level_length < path.len()
        || depth > MAX_ALIAS_DEPTH
    {
        return None;
    }
    let mut types = Vec::new();
    for id in found.targets {
        let Node { item, module, .. } = &index.nodes[id];
        match item.kind {
            ItemKind::Type | ItemKind::Trait => types.push(id),
            ItemKind::Alias => {
                let (parameters, aliased) = item.alias_parts()?;
                types.extend(definitions(index, *module, aliased, parameters, depth + 1)?);
            }
            // It only might define this name.
            ItemKind::MacroCall | ItemKind::Other => return None,
            _ => {}
        }
    }
    (!types.is_empty()).then_some(types)
}
