//! From attempts to one checked text: which to try, which to take, and what to say about it.

use std::path::PathBuf;

use anyhow::{Error, Result};
use cargo_metadata::Edition;

use crate::attempts::{first_that_holds, Attempt, Texts, Trial};
use crate::blame;
use crate::draft::{Draft, Pruning};
use crate::rejection::Rejection;
use crate::verify::{Agreement, Compiled, Outcome, References, Verifier};
use crate::write::Text;

/// The more judges have it, the earlier.
const EDITIONS: [Edition; 4] = [
    Edition::E2021,
    Edition::E2024,
    Edition::E2018,
    Edition::E2015,
];

pub struct Chosen {
    pub text: Text,
    pub edition: Edition,
    pub executable: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub differs: bool,
}

pub struct Search<'a> {
    draft: &'a Draft<'a>,
    texts: Texts<'a>,
    verifier: Verifier<'a>,
}

impl<'a> Search<'a> {
    pub fn new(
        draft: &'a Draft<'a>,
        texts: Texts<'a>,
        references: &'a References<'a>,
    ) -> Result<Self> {
        let verifier = Verifier::new(draft, references)?;
        Ok(Self {
            draft,
            texts,
            verifier,
        })
    }

    /// `smallest` is the text of the first attempt.
    pub fn choose(mut self, smallest: &Text) -> Result<Chosen> {
        let options = &self.draft.options;
        let mut editions = vec![self.draft.solution.edition(options)];
        let newest = self.editions_in(smallest).max();
        editions.extend(newest.filter(|&it| it > editions[0] && options.edition.is_none()));

        let trials = self.try_in_order(Attempt::all(self.draft, &editions), smallest)?;
        let Some((trial, compiled)) = best_of(&trials) else {
            return Err(self.rejection(&trials, &editions)?);
        };
        let mut warnings = Vec::new();
        if trial.attempt.is_fallback() {
            warnings.push(fallback(&trials[0], trial));
        }
        match &compiled.comparison {
            Agreement::Same => {}
            Agreement::Differs(how) => {
                let advice = self.edition_that_works(smallest, &editions)?;
                warnings.push(format!(
                    "the bundle differs from Cargo's build {how}{advice}"
                ));
            }
            Agreement::Impossible(why) => {
                warnings.push(format!(
                    "the bundle could not be compared with Cargo's build: {why}"
                ));
            }
        }
        warnings.extend(compiled.variables.iter().map(|name| {
            format!(
                "the bundle reads the variable {name} as it is compiled. The judge has another \
                 value or none, and then `env!` does not compile: write the value out"
            )
        }));
        Ok(Chosen {
            text: trial.text.clone(),
            edition: trial.attempt.edition,
            executable: Some(compiled.executable.clone()),
            warnings,
            differs: matches!(compiled.comparison, Agreement::Differs(_)),
        })
    }

    /// Most edits leave the pruned libraries as they are. If those needed another edition or a
    /// migration before, that attempt goes first, which saves a compilation that would fail again.
    fn try_in_order(&mut self, all: Vec<Attempt>, smallest: &Text) -> Result<Vec<Trial>> {
        let libraries = Vec::from_iter(smallest.parts.iter().filter(|part| part.krate != 0));
        let hint = self.verifier.entry_for((libraries, &all));
        let held_before = self
            .verifier
            .cache
            .read(&hint)
            .and_then(|at: usize| all.get(at));
        let mut attempts = all.clone();
        attempts.sort_by_key(|it| Some(it) != held_before);

        let trials = first_that_holds(&attempts, &mut self.texts, &self.verifier)?;
        if let [_, .., last] = &trials[..] {
            // Whether idle traits are needed depends on the solution, which the hint does not know.
            let is_smallest =
                last.attempt.recipe.keeps_idle_traits == all[0].recipe.keeps_idle_traits;
            if last.outcome.agrees() && !last.attempt.is_fallback() && is_smallest {
                let position = all.iter().position(|&it| it == last.attempt);
                self.verifier.cache.store(&hint, &position)?;
            }
        }
        Ok(trials)
    }

    /// Why none of `trials` compiles.
    fn rejection(&mut self, trials: &[Trial], editions: &[Edition]) -> Result<Error> {
        if let Some(errors) = self.verifier.errors_under_cargo()? {
            return Ok(Rejection::does_not_compile(&errors));
        }
        // The last of these is migrated and readable, so its errors are the ones that remain.
        let is_pruned =
            |it: &Attempt| it.recipe.pruning == Pruning::AllLibraries && it.edition == editions[0];
        let trial = trials.iter().rfind(|it| is_pruned(&it.attempt));
        let Trial { text, outcome, .. } = trial.unwrap_or(&trials[0]);
        let Outcome::Fails(message) = outcome else {
            unreachable!("none compiles")
        };
        let failure = blame::failure(&self.draft.crates, text, editions[0], message)?;
        Ok(Rejection::error(
            failure + &self.edition_that_works(text, editions)?,
        ))
    }

    /// A line of advice, if the bundle holds in an edition that was not `tried`.
    fn edition_that_works(&mut self, text: &Text, tried: &[Edition]) -> Result<String> {
        let (oldest, newest) = (self.editions_in(text).min(), self.editions_in(text).max());
        let mut others = EDITIONS.to_vec();
        others.retain(|it| !tried.contains(it) && (oldest..=newest).contains(&Some(*it)));
        let mut attempts = Attempt::all(self.draft, &others);
        attempts.retain(|attempt| !attempt.is_fallback());
        let trials = first_that_holds(&attempts, &mut self.texts, &self.verifier)?;
        let works = trials.last().filter(|trial| trial.outcome.agrees());
        Ok(works.map_or(String::new(), |Trial { attempt, .. }| {
            format!(
                "\n  If the judge has it, `--edition {}` works.",
                attempt.edition
            )
        }))
    }

    fn editions_in<'t>(&'t self, text: &'t Text) -> impl Iterator<Item = Edition> + 't {
        (text.parts.iter()).map(|part| self.draft.crates[part.krate].target.edition)
    }
}

/// One that agrees, or else the smallest that compiles. If both differ, a migrated text is nearer
/// to its sources than a plain one.
fn best_of(trials: &[Trial]) -> Option<(&Trial, &Compiled)> {
    let compiled = trials.iter().filter_map(|trial| match &trial.outcome {
        Outcome::Compiles(compiled) => Some((trial, compiled)),
        Outcome::Fails(_) => None,
    });
    compiled.min_by_key(|&(trial, _)| {
        let (attempt, differs) = (trial.attempt, !trial.outcome.agrees());
        let size = (attempt.recipe.pruning, attempt.is_readable);
        (
            differs,
            size,
            attempt.edition,
            attempt.recipe.migrated_to.is_none(),
        )
    })
}

fn fallback(first: &Trial, chosen: &Trial) -> String {
    let fault = match first.outcome {
        Outcome::Fails(_) => "does not compile",
        Outcome::Compiles(_) => "does not do the same as the sources",
    };
    let kind = match chosen.attempt.recipe.pruning {
        Pruning::AllLibraries => "that is not compacted",
        Pruning::OutsideLibraries => "with the workspace's libraries whole",
        Pruning::Off => "with all libraries whole",
    };
    format!("the smallest file {fault}; falling back to one {kind}")
}
