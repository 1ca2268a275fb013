//! Generated cases, and the search for a short one that fails.

use std::fmt;

use anyhow::{Context, Result};

use super::run::Job;
use super::{Broken, Judge, Judgement, Verdict};
use crate::plan::{Case, HelperRole, Limits};
use crate::prepare::Program;

/// The generator's arguments.
#[derive(Clone, Copy)]
pub struct CaseKey {
    pub seed: u64,
    pub size: u64,
}

pub struct StressTest<'a> {
    pub judge: Judge<'a>,
    pub generator: Program,
    pub reference: Option<Program>,
}

impl StressTest<'_> {
    /// The case, without its answer.
    pub fn generate(&mut self, CaseKey { seed, size }: CaseKey) -> Result<Case> {
        let generator = (self.generator).with_arguments([seed.to_string(), size.to_string()]);
        let input = self.output_of(HelperRole::Generator, generator, "");
        let input = input.with_context(|| format!("for `{seed} {size}`"))?;
        let answer = None;
        Ok(Case { input, answer })
    }

    /// Gives the case its answer first.
    pub fn judge(&mut self, case: &mut Case) -> Result<Judgement> {
        if let Some(reference) = self.reference.clone() {
            case.answer = Some(self.output_of(HelperRole::Reference, reference, &case.input)?);
        }
        self.judge.judge(case)
    }

    /// The judgement on a case, if that fails and is shorter than the one of `failure`.
    pub fn shorter(&mut self, key: CaseKey, failure: &Judgement) -> Result<Option<Judgement>> {
        let mut case = self.generate(key)?;
        if case.input.len() >= failure.case.input.len() {
            return Ok(None);
        }
        let judgement = self.judge(&mut case)?;
        judgement.verdict.ensure_judged()?;
        Ok(Some(judgement).filter(|it| it.verdict.is_failure()))
    }

    fn output_of(&mut self, role: HelperRole, program: Program, input: &str) -> Result<String> {
        let job = Job::of_helper(program, Limits::HELPER);
        let (runner, files) = (&mut self.judge.runner, &self.judge.prepared.files);
        // A reference may use the named files, as the solution does, or stdin and stdout.
        let run = match role == HelperRole::Reference && files.are_used() {
            true => runner.run_among(files, job, input, input)?,
            false => runner.run(&job, input.as_bytes())?,
        };
        let Some(fault) = Verdict::fault_in(&run, Limits::HELPER) else {
            let text = String::from_utf8(run.stdout);
            return text.with_context(|| format!("the {role}'s output is not UTF-8"));
        };
        let broken = Broken::new(role, &run.usage, run.stderr.end);
        let advice = format!("{}: `--max-size N` keeps the cases smaller", fault.code());
        match fault {
            Verdict::RuntimeError => Err(broken.into()),
            _ => Err(broken.with_hint(&advice).into()),
        }
    }
}

impl CaseKey {
    /// The keys of `count` cases, after the `skipped` first ones of `seed`. The size grows from 0,
    /// and is the `greatest` for the last fifth: some mistakes show only at the limits.
    pub fn series(
        seed: u64,
        skipped: u32,
        count: u32,
        greatest: u64,
    ) -> impl Iterator<Item = Self> {
        // Runs with neighbouring seeds share no case.
        let first = seed.wrapping_mul(1_000_003).wrapping_add(skipped.into());
        let growing = u128::from(count) * 4 / 5;
        (0..count).map(move |index| Self {
            seed: first.wrapping_add(index.into()),
            size: match u128::from(index) {
                index if index >= growing => greatest,
                index => (index * u128::from(greatest) / growing) as u64,
            },
        })
    }
}

impl fmt::Display for CaseKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed-{}-size-{}", self.seed, self.size)
    }
}
