//! The ways to make a bundle, from the best to the last resort, and the loop that tries them.

use std::collections::HashMap;

use anyhow::Result;
use cargo_metadata::Edition;

use crate::blame::refusal;
use crate::draft::{on_a_large_stack, Draft, Pruning, Recipe};
use crate::rejection::Rejection;
use crate::verify::{Agreement, Outcome, Verifier};
use crate::write::{Part, Text};

/// Of somebody else's crate, unless the source limit is higher.
const MAX_CRATE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attempt {
    pub recipe: Recipe,
    /// Whether a text that is over the source limit stays as it is.
    pub is_readable: bool,
    pub edition: Edition,
}

pub struct Trial {
    pub attempt: Attempt,
    pub text: Text,
    pub outcome: Outcome,
}

impl Attempt {
    /// Every way, in order. The earlier of `editions` is preferred.
    pub fn all(draft: &Draft, editions: &[Edition]) -> Vec<Self> {
        let smallest = Recipe {
            keeps_idle_traits: false,
            ..Recipe::plain(Pruning::AllLibraries)
        };
        let prunings = [
            Pruning::AllLibraries,
            Pruning::OutsideLibraries,
            Pruning::Off,
        ];
        let mut attempts = Vec::new();
        for plain in prunings.map(Recipe::plain) {
            let can_be_smaller = plain.pruning == smallest.pruning && draft.knows_calls();
            for is_readable in [false, true] {
                for recipe in can_be_smaller
                    .then_some(smallest)
                    .into_iter()
                    .chain([plain])
                {
                    for &edition in editions {
                        attempts.extend([None, Some(edition)].map(|migrated_to| Self {
                            recipe: Recipe {
                                migrated_to,
                                ..recipe
                            },
                            is_readable,
                            edition,
                        }));
                    }
                }
            }
        }
        attempts
    }

    /// Whether it costs bytes, which the user should hear of.
    pub fn is_fallback(&self) -> bool {
        self.recipe.pruning != Pruning::AllLibraries || self.is_readable
    }
}

/// Tries `attempts` until one holds, or until no other can do better. Returns all that it tried.
pub fn first_that_holds(
    attempts: &[Attempt],
    texts: &mut Texts,
    verifier: &Verifier,
) -> Result<Vec<Trial>> {
    let mut trials: Vec<Trial> = Vec::new();
    for &attempt in attempts {
        let text = match texts.of(attempt) {
            // Less pruning can reach a crate that cannot be inlined, and is then no way out.
            Err(error)
                if error.is::<Rejection>() && (attempt.is_fallback() || !trials.is_empty()) =>
            {
                continue
            }
            text => text?,
        };
        let is_same =
            |it: &Trial| it.attempt.edition == attempt.edition && it.text.parts == text.parts;
        if trials.iter().any(is_same) {
            continue;
        }
        let outcome = verifier.verify(&text, attempt.edition)?;
        let is_last = match &outcome {
            Outcome::Compiles(it) => !matches!(it.comparison, Agreement::Differs(_)),
            Outcome::Fails(_) => verifier.errors_under_cargo()?.is_some(),
        };
        trials.push(Trial {
            attempt,
            text,
            outcome,
        });
        if is_last {
            break;
        }
    }
    Ok(trials)
}

/// The text of each attempt. What several attempts share is made once.
pub struct Texts<'a> {
    draft: &'a Draft<'a>,
    made: HashMap<Recipe, Text>,
    /// Those that are over the source limit.
    compacted: HashMap<Recipe, Text>,
}

impl<'a> Texts<'a> {
    pub fn new(draft: &'a Draft<'a>) -> Self {
        Self {
            draft,
            made: HashMap::new(),
            compacted: HashMap::new(),
        }
    }

    pub fn of(&mut self, attempt: Attempt) -> Result<Text> {
        let text = self.readable(attempt.recipe)?;
        if attempt.is_readable || text.source().len() <= self.draft.options.source_limit {
            return Ok(text);
        }
        let key = attempt.recipe;
        if !self.compacted.contains_key(&key) {
            self.compacted.insert(key, self.compact(&text)?);
        }
        Ok(self.compacted[&key].clone())
    }

    fn readable(&mut self, recipe: Recipe) -> Result<Text> {
        if let Some(text) = self.made.get(&recipe) {
            return Ok(text.clone());
        }
        let text = match recipe.migrated_to {
            Some(edition) => {
                let plain = self.readable(Recipe {
                    migrated_to: None,
                    ..recipe
                })?;
                self.draft.migrated(&plain, recipe, edition)?
            }
            None => self.draft.text(recipe)?,
        };
        self.made.insert(recipe, text.clone());
        Ok(text)
    }

    fn compact(&self, text: &Text) -> Result<Text> {
        let (crates, limit) = (&self.draft.crates, self.draft.options.source_limit);
        let compacted = on_a_large_stack(|| text.compacted())?;
        let is_hopeless = |part: &&Part| {
            !crates[part.krate].is_ours && part.text.len() > MAX_CRATE_BYTES.max(limit)
        };
        let Some(Part { krate, text: left }) = compacted.parts.iter().find(is_hopeless) else {
            return Ok(compacted);
        };
        let bytes = left.len();
        let problem = format!("{bytes} bytes of it are left, which is more than any judge takes");
        let message = refusal(crates, *krate, &problem, &text.origin.read);
        Err(Rejection::error(message))
    }
}
