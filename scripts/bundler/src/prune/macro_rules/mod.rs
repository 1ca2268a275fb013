//! Expanding a call of a `macro_rules!` macro, to see what it defines and what it uses.
//!
//! An expansion is only read, and never goes into the bundle, so hygiene does not matter here.
//! Stable rustc cannot be asked for it. Its tokens keep the offsets at which they were written.
//!
//! A **round** is one pass through a repetition: `m!(A, B)` has two rounds of `$($t:ty),*`.

mod fragments;
mod matching;
mod parts;
#[cfg(test)]
mod tests;
mod transcribe;

use std::ops::Range;

use typed_arena::Arena;

use crate::syntax::{items, ItemKind, Kind, Token, Tokens};
use matching::{match_all, Matches, Repeated};
use parts::{parts_of, Part, Side};
pub use transcribe::Budget;
use transcribe::{transcribe, Variables};

/// Calls within calls are followed as deep as rustc follows them by default.
pub const MAX_DEPTH: usize = 128;

/// Owns the tokens that expansions make, so that they last as long as those of the text.
pub type TokenStore<'t> = Arena<Vec<Token<'t>>>;

/// A macro has syntax that is not known here, or its expansion is too large.
#[derive(Debug)]
pub struct CannotExpand;

/// The rule that a call uses, with what its pattern has matched.
pub struct MatchedRule<'t> {
    /// The right-hand side of the rule.
    body: &'t Token<'t>,
    matches: Matches<'t>,
    store: &'t TokenStore<'t>,
}

/// An expansion in pieces, each of which is a list of whole items.
pub struct SplitExpansion<'t> {
    /// The bytes of each round in the call's arguments.
    pub rounds: Vec<Range<usize>>,
    pub pieces: Vec<Piece<'t>>,
}

/// A part of an expansion.
pub struct Piece<'t> {
    /// The index of the only round that it depends on, if it depends on any.
    pub round: Option<usize>,
    pub tokens: &'t [Token<'t>],
}

/// Returns the first of a macro's `rules` that matches `arguments`, if any does.
pub fn matching_rule<'t>(
    rules: &'t [Token<'t>],
    arguments: &'t [Token<'t>],
    store: &'t TokenStore<'t>,
) -> Result<Option<MatchedRule<'t>>, CannotExpand> {
    let arguments = with_doc_attributes(arguments, store);
    for rule in rules.split(|token| token.text == ";") {
        let [pattern, _arrow, body] = rule else {
            continue;
        };
        let pattern = parts_of(&pattern.inner, Side::Pattern)?;
        let mut matches = Matches::default();
        if match_all(&pattern, arguments, &mut matches)? {
            return Ok(Some(MatchedRule {
                body,
                matches,
                store,
            }));
        }
    }
    Ok(None)
}

impl<'t> MatchedRule<'t> {
    /// Returns the offset of the rule's right-hand side, which tells it from every other rule.
    pub fn offset(&self) -> usize {
        self.body.start
    }

    /// Returns the tokens that the call stands for. The calls among them are not expanded.
    pub fn expand(&self, budget: &mut Budget) -> Result<&'t [Token<'t>], CannotExpand> {
        let body = parts_of(&self.body.inner, Side::Body)?;
        let tokens = transcribe(&body, &Variables::of(&self.matches), budget)?;
        Ok(self.store.alloc(tokens))
    }

    /// Returns the expansion in pieces, if the pattern has a repetition whose rounds each give
    /// items of their own. A round can then be taken out of the call without changing the rest.
    pub fn expand_by_rounds(&self, budget: &mut Budget) -> Option<SplitExpansion<'t>> {
        let body = parts_of(&self.body.inner, Side::Body).ok()?;
        let repetitions = self.matches.repetitions.iter();
        repetitions
            .filter(|repeated| repeated.rounds.len() > 1)
            .find_map(|repeated| self.split_by(repeated, &body, budget))
    }

    /// Expands `body` in pieces, or returns `None` if the rounds of `repeated` are not independent.
    fn split_by(
        &self,
        repeated: &Repeated<'t>,
        body: &[Part<'t>],
        budget: &mut Budget,
    ) -> Option<SplitExpansion<'t>> {
        let variables = Variables::of(&self.matches);
        let is_fixed = |part: &Part| !part.uses_any(&repeated.names);
        let mut pieces = Vec::new();
        for parts in body.chunk_by(|one, next| is_fixed(one) && is_fixed(next)) {
            if is_fixed(&parts[0]) {
                let tokens = self.whole_items(parts, &variables, budget)?;
                let round = None;
                pieces.push(Piece { round, tokens });
                continue;
            }
            let [Part::Repetition(repetition)] = parts else {
                return None;
            };
            if !repetition.separator.is_empty() || variables.repeated_in(repetition).len() > 1 {
                return None;
            }
            for round in 0..repeated.rounds.len() {
                let variables = variables.in_round(&[repeated], round);
                let tokens = self.whole_items(&repetition.parts, &variables, budget)?;
                let round = Some(round);
                pieces.push(Piece { round, tokens });
            }
        }
        let rounds = repeated.rounds.iter().map(|round| round.bytes.clone());
        Some(SplitExpansion {
            rounds: rounds.collect(),
            pieces,
        })
    }

    /// Transcribes `parts`, or returns `None` if they give anything but whole items.
    fn whole_items(
        &self,
        parts: &[Part<'t>],
        variables: &Variables<'_, 't>,
        budget: &mut Budget,
    ) -> Option<&'t [Token<'t>]> {
        let tokens = transcribe(parts, variables, budget).ok()?;
        if items(&tokens).iter().any(|it| it.kind == ItemKind::Other) {
            return None;
        }
        Some(self.store.alloc(tokens))
    }
}

/// Copies `tokens`, and leaves out those at any depth for which `is_kept` is false.
pub fn copy_if<'t>(tokens: &[Token<'t>], is_kept: &dyn Fn(&Token) -> bool) -> Vec<Token<'t>> {
    let kept = tokens.iter().filter(|token| is_kept(token));
    kept.map(|token| with_content(token, copy_if(&token.inner, is_kept)))
        .collect()
}

fn copy<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    copy_if(tokens, &|_| true)
}

fn with_content<'t>(token: &Token<'t>, inner: Vec<Token<'t>>) -> Token<'t> {
    Token { inner, ..*token }
}

/// Returns `arguments` as a pattern sees them: with `#[doc = ""]` for each doc comment.
fn with_doc_attributes<'t>(
    arguments: &'t [Token<'t>],
    store: &'t TokenStore<'t>,
) -> &'t [Token<'t>] {
    let all = arguments.flattened();
    if all.iter().any(|token| token.kind == Kind::DocComment) {
        store.alloc(replace_doc_comments(arguments))
    } else {
        arguments
    }
}

fn replace_doc_comments<'t>(tokens: &[Token<'t>]) -> Vec<Token<'t>> {
    let mut replaced = Vec::new();
    for token in tokens {
        if token.kind != Kind::DocComment {
            replaced.push(with_content(token, replace_doc_comments(&token.inner)));
            continue;
        }
        let made = |kind, text| Token {
            kind,
            text,
            start: token.start,
            inner: Vec::new(),
        };
        let content = vec![
            made(Kind::Name, "doc"),
            made(Kind::Punct, "="),
            made(Kind::Literal, "\"\""),
        ];
        replaced.push(made(Kind::Punct, "#"));
        if token.text[2..].starts_with('!') {
            replaced.push(made(Kind::Punct, "!"));
        }
        replaced.push(with_content(&made(Kind::Group, "[]"), content));
    }
    replaced
}
