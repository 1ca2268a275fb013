//! Finds the impls inside a node: in a function's body, or in the expansion of a macro call there.
//! They act on the whole program, wherever they stand.

use std::collections::HashSet;

use super::index::{Id, Index, Place};
use super::macro_rules::{matching_rule, Budget, CannotExpand, MAX_DEPTH};
use super::macro_scope::LocalMacros;
use crate::syntax::{ImplHeader, Item, ItemKind, Kind, Token, Tokens};

/// Returns the impls within a node, except those for a type or a trait that the node itself
/// declares.
pub fn hidden_impls<'t>(index: &Index<'t>, id: Id) -> Vec<ImplHeader<'t>> {
    let node = &index.nodes[id];
    let mut search = Search {
        index,
        place: index.place_of(id),
        local_macros: LocalMacros::default(),
        budget: Budget::default(),
        depth: 0,
        is_in_rules: false,
        read_macros: HashSet::new(),
        items: Vec::new(),
    };
    for tokens in &node.own_tokens {
        search.walk(tokens);
    }
    let mut items = search.items;
    items.retain(|item| item.from_keyword.as_ptr() != node.item.from_keyword.as_ptr());

    let names = items.iter().filter_map(|item| item.name);
    let names = names.filter(|name| name.kind == Kind::Name);
    let declared: HashSet<&str> = names.map(Token::word).collect();
    let is_declared = |token: &Token| declared.contains(token.word());
    let headers = items.iter().filter_map(Item::impl_header);
    headers
        .filter(|header| !header.heads().flatten().any(is_declared))
        .collect()
}

struct Search<'t, 'i> {
    index: &'i Index<'t>,
    place: Place,
    local_macros: LocalMacros<'t>,
    budget: Budget,
    /// The number of expansions around the tokens that are being walked.
    depth: usize,
    /// Whether those tokens are a macro's rules, where a call has no real arguments to expand.
    is_in_rules: bool,
    /// The offsets of the macros whose rules have been walked.
    read_macros: HashSet<usize>,
    /// The impls, types and traits that have been found.
    items: Vec<Item<'t>>,
}

impl<'t> Search<'t, '_> {
    fn walk(&mut self, tokens: &'t [Token<'t>]) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some(definition) = self.local_macros.define(tokens, at) {
                at += definition.tokens.len();
                continue;
            }
            if tokens.is_macro_call(at) {
                self.walk_call(&tokens.path_ending_at(at), tokens.inner(at + 2));
                at += 3;
                continue;
            }
            if token.kind == Kind::Group {
                let state = self.local_macros.enter_block();
                self.walk(&token.inner);
                self.local_macros.leave_block(state);
            } else if starts_item(tokens, at) {
                self.items.extend(Item::starting(&tokens[at..]));
            }
            at += 1;
        }
    }

    /// Walks what a call expands to. If that is not known, walks its arguments and all the rules.
    fn walk_call(&mut self, path: &[&str], arguments: &'t [Token<'t>]) {
        let macros = self.macros_for(path);
        if let Ok(expansions) = self.expand(&macros, arguments) {
            self.depth += 1;
            expansions.into_iter().for_each(|tokens| self.walk(tokens));
            self.depth -= 1;
            return;
        }
        self.walk(arguments);
        let was_in_rules = std::mem::replace(&mut self.is_in_rules, true);
        for definition in macros {
            if self.read_macros.insert(definition.tokens.range().start) {
                self.walk(definition.content());
            }
        }
        self.is_in_rules = was_in_rules;
    }

    /// Returns the definitions that a call of `path` can mean here.
    fn macros_for(&self, path: &[&str]) -> Vec<Item<'t>> {
        let index = self.index;
        let mut macros = self.local_macros.meanings(path);
        let may_be_defined = path.last().is_some_and(|it| index.macro_names.contains(it));
        if may_be_defined && !self.local_macros.hides(path) {
            let targets = index.resolve_macro(self.place, path).targets;
            let items = targets.into_iter().map(|id| index.nodes[id].item);
            macros.extend(items.filter(|item| item.kind == ItemKind::MacroRules));
        }
        macros
    }

    fn expand(
        &mut self,
        macros: &[Item<'t>],
        arguments: &'t [Token<'t>],
    ) -> Result<Vec<&'t [Token<'t>]>, CannotExpand> {
        if macros.is_empty() || self.is_in_rules || self.depth == MAX_DEPTH {
            return Err(CannotExpand);
        }
        let mut expansions = Vec::new();
        for definition in macros {
            let rule = matching_rule(definition.content(), arguments, self.index.token_store)?;
            expansions.push(rule.ok_or(CannotExpand)?.expand(&mut self.budget)?);
        }
        Ok(expansions)
    }
}

/// Tells whether an impl, a type or a trait starts at `at`. `impl Trait` as a type does not count.
fn starts_item(tokens: &[Token], at: usize) -> bool {
    if !matches!(tokens[at].text, "impl" | "struct" | "enum" | "trait") {
        return false;
    }
    let follows_lifetime = at > 0 && tokens[at - 1].kind == Kind::Lifetime;
    let is_in_a_type = matches!(
        tokens.word_before(at),
        "->" | ":" | "&" | "<" | "," | "=" | "mut"
    );
    !follows_lifetime && !is_in_a_type
}
