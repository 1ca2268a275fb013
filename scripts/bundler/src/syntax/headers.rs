//! The parts of an `impl` or `type` header.

use super::items::{Item, ItemKind};
use super::tokens::{Token, Tokens};

/// What stands between `impl` and its `where` or its body.
pub struct ImplHeader<'t> {
    /// The generic parameters, with their angle brackets.
    pub parameters: &'t [Token<'t>],
    pub trait_path: Option<&'t [Token<'t>]>,
    pub self_type: &'t [Token<'t>],
}

impl<'t> ImplHeader<'t> {
    /// Returns the trait, if there is one, and the type.
    pub fn heads(&self) -> impl Iterator<Item = &'t [Token<'t>]> {
        self.trait_path.into_iter().chain([self.self_type])
    }
}

impl<'t> Item<'t> {
    /// Returns its header, if it is an `impl`.
    pub fn impl_header(&self) -> Option<ImplHeader<'t>> {
        if self.kind != ItemKind::Impl {
            return None;
        }
        let header = self.from_keyword.get(1..self.from_keyword.len() - 1)?;
        let header = header.split(|token| token.text == "where").next()?;
        let (parameters, rest) = split_parameters(header);
        // `for<'a>` is a binder, but `for <T as Trait>::Type` is a type.
        let is_binder = |at: usize| rest.word(at + 1) == "<" && rest.word(at + 2).starts_with('\'');
        let is_divider = |&at: &usize| rest.word(at) == "for" && !is_binder(at);
        Some(match (0..rest.len()).find(is_divider) {
            Some(at) => ImplHeader {
                parameters,
                trait_path: Some(&rest[..at]),
                self_type: &rest[at + 1..],
            },
            None => ImplHeader {
                parameters,
                trait_path: None,
                self_type: rest,
            },
        })
    }

    /// Returns the parameters and the right-hand side of a `type` item, if it has that side.
    pub fn alias_parts(&self) -> Option<(&'t [Token<'t>], &'t [Token<'t>])> {
        let (parameters, rest) = split_parameters(self.from_keyword.get(2..)?);
        if rest.word(0) != "=" {
            return None;
        }
        Some((parameters, &rest[1..]))
    }
}

/// Splits off a leading `<..>`.
fn split_parameters<'t>(tokens: &'t [Token<'t>]) -> (&'t [Token<'t>], &'t [Token<'t>]) {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "<" => depth += 1,
            _ if at == 0 => return tokens.split_at(0),
            ">" if depth == 1 => return tokens.split_at(at + 1),
            ">" => depth -= 1,
            _ => {}
        }
    }
    tokens.split_at(tokens.len())
}
