//! The command `stress`.

use std::fs;

use anyhow::{bail, Context, Result};

use super::trial::Trial;
use super::Status;
use crate::cli::Stress;
use crate::judging::{Judgement, Method, Verdict};
use crate::limits::Limits;
use crate::project::{Problem, Project};
use crate::report::{self, Progress};
use crate::run::{Job, Program, Runner};
use crate::samples::Case;

const MAX_SIZE: u64 = 100;

pub fn stress(project: &Project, options: &Stress) -> Result<Status> {
    let Stress {
        cases, seed, run, ..
    } = options;
    let problem = match project.problem(&options.name) {
        // With nothing to build, the name only says where to save a failure.
        Err(_) if run.command.is_some() && run.settings.generator.is_some() => {
            Problem::without_solution(&options.name)
        }
        problem => problem?,
    };
    let trial = Trial::new(project, problem, run)?;
    let mut source = Source::of(&trial)?;
    let Some(mut judge) = Trial::judges(project, &[&trial])
        .next()
        .transpose()?
        .flatten()
    else {
        return Ok(Status::Failed);
    };

    let name = trial.title();
    for index in 0..*cases {
        let position = format!("{name}: case {} of {cases}", index + 1);
        let progress = Progress::start(&position);
        let (seed, size) = (case_seed(*seed, index), case_size(index, *cases));
        let case = source.case(seed, size)?;
        let judgement = judge
            .judge(&case)
            .with_context(|| format!("on the generator's `{seed} {size}`"))?;
        drop(progress);
        if judgement.verdict != Verdict::Accepted {
            let case_name = format!("seed-{seed}-size-{size}");
            let mut text = format!(
                "{position} failed\n{}",
                report::case_line(&case_name, 0, &judgement)
            );
            text += &report::block("input", case.input.as_bytes());
            if let Some(answer) = case.answer.as_ref().filter(|_| source.reference.is_some()) {
                text += &report::block("reference's output", answer.as_bytes());
            }
            if judgement.run.dialogue.is_none() {
                text += &report::block("program's output", &judgement.run.stdout);
            }
            text += &report::fault(&judgement);
            text += &save(project, &format!("stress/{name}/{case_name}"), &case)?;
            report::print(&(text + &trial.rerun(None)))?;
            return Ok(Status::Failed);
        }
    }
    report::print(&format!(
        "{name}: {cases} of {cases} passed (seed {seed})\n"
    ))?;
    Ok(Status::Passed)
}

/// Runs with neighbouring seeds share no case.
fn case_seed(seed: u64, index: u32) -> u64 {
    seed.wrapping_mul(1_000_003).wrapping_add(index.into())
}

/// Grows from 0, and is the greatest for the last fifth: some mistakes show only at the limits.
fn case_size(index: u32, cases: u32) -> u64 {
    let growing_cases = (u64::from(cases) * 4 / 5).max(1);
    (u64::from(index) * MAX_SIZE / growing_cases).min(MAX_SIZE)
}

/// Where the cases come from.
struct Source {
    runner: Runner,
    generator: Program,
    reference: Option<Program>,
    /// The answer without a reference. A checker always gets a file for it.
    no_answer: Option<String>,
}

impl Source {
    fn of(trial: &Trial) -> Result<Self> {
        let example = |role, setting| {
            let path = (trial.project)
                .build_example(&trial.problem, role)
                .with_context(|| format!("no --{setting} is given"))?;
            anyhow::Ok(Program::executable(&path))
        };
        let generator = match &trial.settings.generator {
            Some(command) => command.program("generator")?,
            None => example("generate", "generator")?,
        };
        let reference = match (&trial.settings.reference, &trial.method) {
            (Some(command), _) => Some(command.without_arguments("reference")?),
            (None, Method::Interactor(_)) => None,
            (None, Method::Checker(_)) if trial.problem.example("reference").is_err() => None,
            (None, _) => Some(example("reference", "reference")?),
        };
        Ok(Self {
            runner: Runner::start()?,
            generator,
            reference,
            no_answer: matches!(trial.method, Method::Checker(_)).then(String::new),
        })
    }

    fn case(&mut self, seed: u64, size: u64) -> Result<Case> {
        let generator = self
            .generator
            .with_arguments([seed.to_string(), size.to_string()]);
        let input = self
            .output_of(generator, "")
            .with_context(|| format!("the generator failed on `{seed} {size}`"))?;
        let answer = self
            .reference
            .clone()
            .map(|reference| self.output_of(reference, &input))
            .transpose();
        let answer = answer
            .with_context(|| format!("the reference failed on the generator's `{seed} {size}`"))?;
        Ok(Case {
            input,
            answer: answer.or(self.no_answer.clone()),
        })
    }

    fn output_of(&mut self, program: Program, input: &str) -> Result<String> {
        let limits = Limits::HELPER;
        let run = self.runner.run(&Job::new(program, limits), input)?;
        let Some(verdict) = Verdict::fault_in(&run, limits) else {
            return String::from_utf8(run.stdout).context("its output is not UTF-8");
        };
        let (code, input) = (verdict.code(), report::block("input", input.as_bytes()));
        bail!(
            "{code}\n{input}{}",
            report::fault(&Judgement {
                verdict,
                run,
                limits
            })
            .trim_end()
        )
    }
}

/// Saves the case as a sample under `target/`, and returns the line that says so.
fn save(project: &Project, name: &str, case: &Case) -> Result<String> {
    let input = project.output(&format!("{name}.in"));
    let write = || {
        fs::create_dir_all(input.with_file_name(""))?;
        fs::write(&input, &case.input)?;
        (case.answer.iter()).try_for_each(|answer| fs::write(input.with_extension("out"), answer))
    };
    write().with_context(|| format!("cannot write {}", input.display()))?;
    let answer = if case.answer.is_some() {
        " and .out"
    } else {
        ""
    };
    Ok(format!("  saved: {}{answer}\n", input.display()))
}
