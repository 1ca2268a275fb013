//! Code under a `cfg` that is left to the judge. What rustc finds here says nothing about it.

use std::collections::HashSet;

use super::items::{attribute_at, macro_definitions, Item};
use super::tokens::{Kind, Token, Tokens};

/// The names in such code, and in the macros that it may call.
pub fn conditional_names<'t>(tokens: &'t [Token<'t>]) -> HashSet<&'t str> {
    let mut names = HashSet::new();
    collect(tokens, &mut names);
    if !names.is_empty() {
        for definition in macro_definitions(tokens) {
            names.extend(names_in(definition.content()));
        }
    }
    names
}

fn collect<'t>(tokens: &'t [Token<'t>], names: &mut HashSet<&'t str>) {
    for (at, token) in tokens.iter().enumerate() {
        collect(&token.inner, names);
        let is_cfg = |it: &&[Token]| matches!(it.inner(it.len() - 1).word(0), "cfg" | "cfg_attr");
        let Some(attribute) = attribute_at(tokens, at).filter(is_cfg) else {
            continue;
        };
        let rest = &tokens[at..];
        names.extend(names_in(match Item::starting(rest) {
            _ if attribute.word(1) == "!" => rest,
            Some(item) => item.tokens,
            None => rest.split(|it| it.text == ";").next().unwrap_or(rest),
        }));
    }
}

fn names_in<'t>(tokens: &'t [Token<'t>]) -> impl Iterator<Item = &'t str> {
    let all = tokens.flattened().into_iter();
    all.filter(|it| it.kind == Kind::Name).map(Token::word)
}
