//! Where `stress` gets its cases from: a generator, and perhaps a reference.

use anyhow::{bail, Context, Result};

use super::trial::Trial;
use crate::judging::{Judgement, Method, Verdict};
use crate::limits::Limits;
use crate::report;
use crate::run::{Job, Program, Runner};
use crate::samples::Case;

/// The generator's arguments.
#[derive(Clone, Copy)]
pub struct Roll {
    pub seed: u64,
    pub size: u64,
}

pub struct Source {
    runner: Runner,
    generator: Program,
    reference: Option<Program>,
    /// The answer without a reference. A checker always gets a file for it.
    no_answer: Option<String>,
}

impl Source {
    pub fn of(trial: &Trial) -> Result<Self> {
        let (helpers, settings) = (trial.helpers(), &trial.settings);
        let example = |role| {
            let executable = trial.project.build_example(&trial.problem, role)?;
            anyhow::Ok(Program::executable(&executable))
        };
        let generator = match &settings.generator {
            Some(setting) => helpers.program("generator", setting)?,
            None => example("generate").context("no --generator is given")?,
        };
        let has_example = trial.problem.example("reference").is_ok();
        let reference = match &settings.reference {
            Some(setting) => Some(helpers.without_arguments("reference", setting)?),
            None if has_example && trial.method.needs_answer() => Some(example("reference")?),
            None => None,
        };
        if let (None, Method::Compare(_)) = (&reference, &trial.method) {
            let note = "there is no reference, so only RE, TLE and MLE are looked for";
            report::print(&format!("{}: {note}\n", trial.title()))?;
        }
        Ok(Self {
            runner: Runner::start()?,
            generator,
            reference,
            no_answer: trial.method.checker().map(|_| String::new()),
        })
    }

    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn input(&mut self, Roll { seed, size }: Roll) -> Result<String> {
        let generator = (self.generator).with_arguments([seed.to_string(), size.to_string()]);
        let input = self.output_of(generator, "");
        input.with_context(|| format!("the generator failed on `{seed} {size}`"))
    }

    pub fn case(&mut self, Roll { seed, size }: Roll, input: String) -> Result<Case> {
        let answer = match self.reference.clone() {
            Some(reference) => Some(self.output_of(reference, &input).with_context(|| {
                format!("the reference failed on the generator's `{seed} {size}`")
            })?),
            None => self.no_answer.clone(),
        };
        Ok(Case { input, answer })
    }

    fn output_of(&mut self, program: Program, input: &str) -> Result<String> {
        let limits = Limits::HELPER;
        let run = self.runner.run(&Job::new(program, limits), input)?;
        let Some(verdict) = Verdict::fault_in(&run, limits) else {
            return String::from_utf8(run.stdout).context("its output is not UTF-8");
        };
        let advice = match verdict {
            Verdict::RuntimeError => "",
            _ => "  `--max-size N` keeps the cases smaller",
        };
        let (code, input) = (verdict.code(), report::block("input", input.as_bytes()));
        let fault = report::fault(&Judgement {
            verdict,
            run,
            limits,
        });
        bail!("{}", format!("{code}\n{input}{fault}{advice}").trim_end())
    }
}
