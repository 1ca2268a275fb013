//! When an impl matters. Nothing names an impl, so it stays while its type and its trait do.

use std::collections::BTreeSet;

use super::index::{Id, Index, Node, Role};
use super::macro_calls::Expansions;
use crate::syntax::{ImplHeader, Item, ItemKind, Kind, Token, Tokens};

/// Holds when each inner list has a live node.
pub type Gate = Vec<Vec<Id>>;

/// Aliases of aliases are followed this far; a longer chain counts as a type from `std`.
const MAX_ALIAS_DEPTH: usize = 8;

/// The types and traits that need no import.
const PRELUDE: &str = "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize \
    Box Option Result String Vec AsMut AsRef Clone Copy Default DoubleEndedIterator Drop Eq \
    ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator \
    Iterator Ord PartialEq PartialOrd Send Sized Sync ToOwned ToString TryFrom TryInto Unpin";

/// The gate of an impl in `module`. In a macro, `arguments` are the definitions that its
/// metavariables can stand for.
pub fn gate_of(index: &Index, module: Id, header: &ImplHeader, arguments: &[Id]) -> Gate {
    // Not the generic arguments: rustc can infer those from this very impl.
    let gate: Gate = header
        .heads()
        .filter_map(|head| definitions(index, module, head, header.parameters, 0))
        .collect();
    if !gate.is_empty() {
        return gate;
    }
    // By the orphan rule, one of the crate's own types or traits is somewhere in the header.
    let mut paths: Vec<Vec<&str>> = Vec::new();
    for part in header.heads() {
        paths_within(part, &mut paths);
    }
    let mut types: Vec<Id> = paths
        .iter()
        .flat_map(|path| index.resolve(module, path).targets)
        .chain(arguments.iter().copied())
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
    let blocks = blocks.iter().chain(&expansions.bodies);
    let headers: Vec<ImplHeader> = blocks.flat_map(|block| outward_impls(block)).collect();
    // A call can have many thousands of both, so the arguments are resolved once for all impls.
    let names = expansions.arguments.iter().filter(|_| !headers.is_empty());
    let arguments: BTreeSet<Id> = names
        .flat_map(|&name| index.resolve(node.module, &[name]).targets)
        .collect();
    let arguments = Vec::from_iter(arguments);
    headers
        .iter()
        .map(|header| gate_of(index, node.module, header, &arguments))
        .collect()
}

/// The impls in `block` that concern no type or trait which the block itself declares.
fn outward_impls<'t>(block: &'t [Token<'t>]) -> Vec<ImplHeader<'t>> {
    let mut items = Vec::new();
    items_within(block, &mut items);
    let declared: BTreeSet<&str> = items.iter().map(Item::word).collect();
    let is_declared = |token: &Token| declared.contains(token.word());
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
    if is_parameter || found.may_be_foreign || found.may_be_member || depth > MAX_ALIAS_DEPTH {
        return None;
    }
    // A macro call is bound to all of its arguments, of which some may be types from `std`.
    let is_open_glob = |&id: &Id| index.is_glob(id) && index.may_define_any_name(id);
    let may_be_from_std =
        PRELUDE.split(' ').any(|name| name == first) || found.needs.iter().any(is_open_glob);
    let mut types = Vec::new();
    for id in found.targets {
        let (item, role) = (&index.nodes[id].item, &index.nodes[id].role);
        match item.kind {
            ItemKind::Type | ItemKind::Trait => types.push(id),
            ItemKind::Alias => {
                let (parameters, aliased) = item.alias_parts()?;
                let module = index.nodes[id].module;
                types.extend(definitions(index, module, aliased, parameters, depth + 1)?);
            }
            ItemKind::MacroCall if !may_be_from_std && !matches!(role, Role::Opaque) => {
                types.push(id)
            }
            ItemKind::MacroCall | ItemKind::Other => return None,
            _ => {}
        }
    }
    (!types.is_empty()).then_some(types)
}
