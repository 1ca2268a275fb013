//! Tries one generated case: it runs the generator, the reference and the program.

use std::sync::Arc;

use anyhow::{Context, Error, Result};
use bundler::hash_of;

use super::{CaseKey, StressTest};
use crate::judge::run::{Input, Job, Runner};
use crate::judge::{Broken, Judge, Judgement, Usage, Verdict};
use crate::plan::{Case, HelperRole, Limits};
use crate::prepare::Program;

/// What became of a generated case.
pub enum Attempt {
    /// Nothing was found wrong. The texts are not kept, since many such results may be waiting.
    Passed {
        usage: Usage,
        input_hash: u64,
        /// Whether an interactor wrote to its output file.
        has_interactors_file: bool,
    },
    /// The program failed, or its checker or interactor is broken.
    Failed(Box<Judgement>),
    /// The input was longer than wanted, so nothing ran on it.
    TooLong,
    /// The case could not be judged, most likely because the reference failed.
    NotJudged { case: Arc<Case>, error: Error },
    /// The generator failed.
    NotGenerated(Error),
}

/// Tries cases one after another, with a supervisor of its own.
pub struct Tester<'a> {
    test: &'a StressTest<'a>,
    judge: Judge<'a>,
}

impl<'a> Tester<'a> {
    pub fn new(test: &'a StressTest<'a>) -> Result<Self> {
        let judge = Judge::new(test.setup.clone())?;
        Ok(Self { test, judge })
    }

    pub fn runner(&self) -> &Runner {
        &self.judge.runner
    }

    /// Generates the case of `key`, and judges it if its input has fewer than `shorter_than` bytes.
    pub fn attempt(&mut self, key: CaseKey, shorter_than: usize) -> Attempt {
        let mut case = match self.generate(key) {
            Ok(case) => case,
            Err(error) => return Attempt::NotGenerated(error),
        };
        if case.input.len() >= shorter_than {
            return Attempt::TooLong;
        }
        let answered = self.add_answer(&mut case);
        let case = Arc::new(case);
        match answered.and_then(|()| self.judge.judge(&case)) {
            Err(error) => Attempt::NotJudged { case, error },
            Ok(judgement) if judgement.verdict.is_failure() => Attempt::Failed(Box::new(judgement)),
            Ok(judgement) => Attempt::Passed {
                usage: judgement.run.usage,
                input_hash: hash_of(&case.input),
                has_interactors_file: judgement.has_interactors_file(),
            },
        }
    }

    /// Returns the case of `key`, without an answer.
    fn generate(&mut self, CaseKey { seed, size }: CaseKey) -> Result<Case> {
        let arguments = [seed.to_string(), size.to_string()];
        let generator = self.test.generator.with_arguments(arguments);
        let input = self.output_of(HelperRole::Generator, generator, "");
        Ok(Case {
            input: input.with_context(|| format!("for `{seed} {size}`"))?,
            answer: None,
        })
    }

    /// Gives `case` the answer of the reference, if there is one.
    fn add_answer(&mut self, case: &mut Case) -> Result<()> {
        if let Some(reference) = self.test.reference.clone() {
            case.answer = Some(self.output_of(HelperRole::Reference, reference, &case.input)?);
        }
        Ok(())
    }

    /// Runs a helper, and returns what it printed.
    fn output_of(&mut self, role: HelperRole, helper: Program, input: &str) -> Result<String> {
        let job = Job::of_helper(helper, Limits::HELPER);
        let input = Input::unchanged(input.as_bytes());
        let files = self.test.setup.files;
        let runner = &mut self.judge.runner;
        let run = if role == HelperRole::Reference && files.are_used() {
            // A reference may use the named files, as the solution does, or stdin and stdout.
            runner.run_in_fresh_folder(job, files, input, input)?
        } else {
            runner.run(&job, input)?
        };

        let Some(fault) = Verdict::fault_in(&run, Limits::HELPER) else {
            let text = String::from_utf8(run.stdout);
            return text.with_context(|| format!("the {role}'s output is not UTF-8"));
        };
        let mut broken = Broken::new(role, &run.usage, run.stderr.end);
        if fault != Verdict::RuntimeError {
            let advice = format!("{}: `--max-size N` keeps the cases smaller", fault.code());
            broken = broken.with_hint(&advice);
        }
        Err(broken.into())
    }
}
