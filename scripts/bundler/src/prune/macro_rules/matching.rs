//! Matching a call's arguments against the pattern of a rule.
//!
//! A repetition takes as many rounds as it can, and gives none back. That is enough, because rustc
//! refuses a call in which a fragment could be read in two ways.

use std::ops::Range;

use super::fragments::{fragment_length, Fragment};
use super::parts::{token_length, Part, Repetition};
use super::CannotExpand;
use crate::syntax::{Kind, Token, Tokens};

/// What a pattern has matched, or one round of a repetition.
#[derive(Default)]
pub struct Matches<'t> {
    pub fragments: Vec<Fragment<'t>>,
    pub repetitions: Vec<Repeated<'t>>,
}

/// What a repetition has matched.
pub struct Repeated<'t> {
    /// The names of its variables, at any depth.
    pub names: Vec<&'t str>,
    pub rounds: Vec<Round<'t>>,
}

pub struct Round<'t> {
    pub matches: Matches<'t>,
    /// Its place in the text, without a separator.
    pub bytes: Range<usize>,
}

/// The tokens that are left after a match, or `None` if there is no match.
type Rest<'t> = Option<&'t [Token<'t>]>;

/// Tells whether `pattern` matches all of `tokens`, and adds its variables to `matches`.
pub fn match_all<'t>(
    pattern: &[Part<'t>],
    tokens: &'t [Token<'t>],
    matches: &mut Matches<'t>,
) -> Result<bool, CannotExpand> {
    let rest = match_start(pattern, tokens, matches)?;
    Ok(rest.is_some_and(<[Token]>::is_empty))
}

fn match_start<'t>(
    pattern: &[Part<'t>],
    mut tokens: &'t [Token<'t>],
    matches: &mut Matches<'t>,
) -> Result<Rest<'t>, CannotExpand> {
    for part in pattern {
        let Some(rest) = match_part(part, tokens, matches)? else {
            return Ok(None);
        };
        tokens = rest;
    }
    Ok(Some(tokens))
}

fn match_part<'t>(
    part: &Part<'t>,
    tokens: &'t [Token<'t>],
    matches: &mut Matches<'t>,
) -> Result<Rest<'t>, CannotExpand> {
    match part {
        Part::Plain(expected) => Ok(match_token(expected, tokens)),
        Part::Group(group, pattern) => {
            let is_match = tokens.word(0) == group.word()
                && tokens[0].kind == Kind::Group
                && match_all(pattern, tokens.inner(0), matches)?;
            Ok(is_match.then(|| &tokens[1..]))
        }
        Part::Variable(variable) => {
            let Some(length) = fragment_length(variable.kind, tokens)? else {
                return Ok(None);
            };
            let (taken, rest) = tokens.split_at_checked(length).ok_or(CannotExpand)?;
            matches.fragments.push(Fragment {
                name: variable.name,
                kind: variable.kind,
                tokens: taken,
            });
            Ok(Some(rest))
        }
        Part::Repetition(repetition) => match_repetition(repetition, tokens, matches),
    }
}

fn match_token<'t>(expected: &[Token], tokens: &'t [Token<'t>]) -> Rest<'t> {
    let (token, rest) = tokens.split_at(token_length(tokens));
    let expected_words = expected.iter().map(Token::word);
    let is_match = token.iter().map(Token::word).eq(expected_words);
    is_match.then_some(rest)
}

fn match_repetition<'t>(
    repetition: &Repetition<'t>,
    mut tokens: &'t [Token<'t>],
    matches: &mut Matches<'t>,
) -> Result<Rest<'t>, CannotExpand> {
    let mut rounds = Vec::new();
    let mut next_start = Some(tokens);
    while let Some(start) = next_start {
        let mut matches = Matches::default();
        let rest = match_start(&repetition.parts, start, &mut matches)?;
        let Some(rest) = rest.filter(|rest| rest.len() < tokens.len()) else {
            break;
        };
        let bytes = start[..start.len() - rest.len()].range();
        rounds.push(Round { matches, bytes });
        tokens = rest;
        next_start = match repetition.separator {
            _ if repetition.operator == "?" => None,
            [] => Some(tokens),
            separator => match_token(separator, tokens),
        };
    }
    if rounds.is_empty() && repetition.operator == "+" {
        return Ok(None);
    }
    let names = repetition.names.clone();
    matches.repetitions.push(Repeated { names, rounds });
    Ok(Some(tokens))
}
