//! The parts of an `impl` or `type` header.

use super::items::{Item, ItemKind};
use super::tokens::{Token, Tokens};

pub struct ImplHeader<'t> {
    /// With their angle brackets.
    pub parameters: &'t [Token<'t>],
    pub trait_path: Option<&'t [Token<'t>]>,
    pub self_type: &'t [Token<'t>],
}

impl<'t> ImplHeader<'t> {
    /// The trait, if there is one, and the type.
    pub fn heads(&self) -> impl Iterator<Item = &'t [Token<'t>]> {
        self.trait_path.into_iter().chain([self.self_type])
    }
}

impl<'t> Item<'t> {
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

    /// The parameters and the right-hand side of a `type` item.
    pub fn alias_parts(&self) -> Option<(&'t [Token<'t>], &'t [Token<'t>])> {
        let (parameters, rest) = split_parameters(self.from_keyword.get(2..)?);
        (rest.word(0) == "=").then(|| (parameters, &rest[1..]))
    }
}

/// Splits off a leading `<..>`.
fn split_parameters<'t>(tokens: &'t [Token<'t>]) -> (&'t [Token<'t>], &'t [Token<'t>]) {
    let mut depth = 0;
    let is_outside = |token: &Token| {
        let was_outside = depth == 0;
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        was_outside && (depth == 0 || token.start != tokens[0].start)
    };
    tokens.split_at(tokens.iter().position(is_outside).unwrap_or(tokens.len()))
}
