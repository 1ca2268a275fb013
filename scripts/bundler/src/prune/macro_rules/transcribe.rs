//! Writing out the body of a rule, with the fragments in place of its variables.

use std::ptr;

use super::fragments::{unsealed, Fragment};
use super::matching::{Matches, Repeated};
use super::parts::{Part, Repetition};
use super::{copy, with_content, CannotExpand};
use crate::syntax::{Token, Tokens};

/// How many more tokens one call may give, with all of the calls that it leads to.
pub struct Budget {
    tokens: usize,
}

impl Default for Budget {
    /// A macro can double its input at each step, so there must be a limit. This one is far more
    /// than a judge takes.
    fn default() -> Self {
        Self { tokens: 500_000 }
    }
}

impl Budget {
    fn spend(&mut self, tokens: usize) -> Result<(), CannotExpand> {
        let left = self.tokens.checked_sub(tokens);
        self.tokens = left.unwrap_or(0);
        left.map(drop).ok_or(CannotExpand)
    }
}

/// What the variables stand for at one place in a body.
#[derive(Clone, Default)]
pub struct Variables<'m, 't> {
    fragments: Vec<&'m Fragment<'t>>,
    /// The matched repetitions that the body has not entered yet. Their variables can be used only
    /// inside a repetition.
    repetitions: Vec<&'m Repeated<'t>>,
}

impl<'m, 't> Variables<'m, 't> {
    pub fn of(matches: &'m Matches<'t>) -> Self {
        let mut variables = Self::default();
        variables.add(matches);
        variables
    }

    /// Returns the repetitions of the pattern whose variables a `repetition` of the body uses.
    pub fn repeated_in(&self, repetition: &Repetition) -> Vec<&'m Repeated<'t>> {
        let is_used = |it: &&Repeated| it.names.iter().any(|name| repetition.names.contains(name));
        self.repetitions.iter().copied().filter(is_used).collect()
    }

    /// Returns the variables inside one `round` of all of `entered`.
    pub fn in_round(&self, entered: &[&'m Repeated<'t>], round: usize) -> Self {
        let mut inside = self.clone();
        for &repeated in entered {
            inside.repetitions.retain(|&it| !ptr::eq(it, repeated));
            inside.add(&repeated.rounds[round].matches);
        }
        inside
    }

    fn add(&mut self, matches: &'m Matches<'t>) {
        self.fragments.extend(&matches.fragments);
        self.repetitions.extend(&matches.repetitions);
    }
}

/// Returns the tokens that the `parts` of a body stand for.
pub fn transcribe<'t>(
    parts: &[Part<'t>],
    variables: &Variables<'_, 't>,
    budget: &mut Budget,
) -> Result<Vec<Token<'t>>, CannotExpand> {
    Ok(unsealed(with_sealed_fragments(parts, variables, budget)?))
}

fn with_sealed_fragments<'t>(
    parts: &[Part<'t>],
    variables: &Variables<'_, 't>,
    budget: &mut Budget,
) -> Result<Vec<Token<'t>>, CannotExpand> {
    budget.spend(parts.len())?;
    let mut tokens = Vec::with_capacity(parts.len());
    for part in parts {
        match part {
            Part::Plain(plain) => tokens.extend(plain.iter().map(|it| with_content(it, vec![]))),
            Part::Group(group, parts) => {
                let content = with_sealed_fragments(parts, variables, budget)?;
                tokens.push(with_content(group, content));
            }
            Part::Variable(variable) => {
                let mut fragments = variables.fragments.iter();
                if let Some(fragment) = fragments.find(|it| it.name == variable.name) {
                    budget.spend(fragment.tokens.flattened().len())?;
                    tokens.extend(fragment.sealed());
                } else {
                    // The variable belongs to a macro that this one defines.
                    tokens.extend(copy(variable.tokens));
                }
            }
            Part::Repetition(repetition) => tokens.extend(repeat(repetition, variables, budget)?),
        }
    }
    Ok(tokens)
}

fn repeat<'t>(
    repetition: &Repetition<'t>,
    variables: &Variables<'_, 't>,
    budget: &mut Budget,
) -> Result<Vec<Token<'t>>, CannotExpand> {
    let entered = variables.repeated_in(repetition);
    let rounds = entered.first().ok_or(CannotExpand)?.rounds.len();
    if entered.iter().any(|other| other.rounds.len() != rounds) {
        return Err(CannotExpand);
    }
    let mut tokens = Vec::new();
    for round in 0..rounds {
        if round > 0 {
            tokens.extend(copy(repetition.separator));
        }
        let inside = variables.in_round(&entered, round);
        tokens.extend(with_sealed_fragments(&repetition.parts, &inside, budget)?);
    }
    Ok(tokens)
}
