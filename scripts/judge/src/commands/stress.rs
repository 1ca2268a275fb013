//! `scripts/stress.sh`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};

use super::Status;
use crate::cli::{CompilerOptions, Stress};
use crate::compiler::Compiler;
use crate::examples::build_examples;
use crate::limits::Limits;
use crate::project::{shortened, Project};
use crate::report::{self, CommandLine, Progress};
use crate::run::{Program, Runner};
use crate::samples::Sample;
use crate::submission::Submission;
use crate::verdict::{judge, Judgement, Verdict};

const MAX_SIZE: u64 = 100;

/// A reference is plain, not fast.
const HELPER_LIMITS: Limits = Limits {
    seconds: 30.0,
    megabytes: 2048.0,
};

pub fn stress(project: &Project, options: &Stress) -> Result<Status> {
    let Stress {
        name,
        cases,
        seed,
        run: run_options,
    } = options;
    let solution = project.workspace.solution(name)?;
    let limits = Limits::of(Some(solution.package))?
        .overridden(run_options.time_limit, run_options.memory_limit);
    let [generator, reference] = build_examples(project, solution, ["generate", "reference"])?;
    let rerun = CommandLine::new(&project.script("stress.sh"))
        .word(Some(name))
        .run_options(run_options)
        .option("--cases", Some(cases))
        .option("--seed", Some(seed));
    let program = match &run_options.command {
        Some(command) => Program::shell(command)?,
        None => {
            let compiler = Compiler::new(project, &CompilerOptions::default(), false)?;
            match Submission::make(project, solution, Some(&compiler)) {
                Ok(submission) => submission.program(),
                Err(error) => {
                    report::print(&format!(
                        "{}  rerun: {rerun}\n",
                        report::compile_error_line(name, &error)
                    ))?;
                    return Ok(Status::Failed);
                }
            }
        }
    };

    let mut runner = Runner::start()?;
    for index in 0..*cases {
        let position = format!("{name}: case {} of {cases}", index + 1);
        let progress = Progress::start(&position);
        let sample = generate(
            &mut runner,
            &generator,
            &reference,
            case_seed(*seed, index),
            case_size(index, *cases),
        )?;
        let judgement = judge(&mut runner, &program, &sample, limits)?;
        drop(progress);
        if judgement.verdict != Verdict::Accepted {
            let saved = save(project, name, &sample)?;
            let details = describe(&sample, &judgement);
            report::print(&format!(
                "{position} failed\n{details}  saved: {} and .out\n  rerun: {rerun}\n",
                saved.display()
            ))?;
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

fn generate(
    runner: &mut Runner,
    generator: &Path,
    reference: &Path,
    seed: u64,
    size: u64,
) -> Result<Sample> {
    let input = helper_output(
        runner,
        &Program::executable(generator, &[seed.to_string(), size.to_string()]),
        "",
    );
    let input = input.with_context(|| format!("the generator failed on `{seed} {size}`"))?;
    let answer = helper_output(runner, &Program::executable(reference, &[]), &input);
    let answer = answer
        .with_context(|| format!("the reference failed on the generator's `{seed} {size}`"))?;
    Ok(Sample {
        name: format!("seed-{seed}-size-{size}"),
        input,
        answer,
    })
}

fn helper_output(runner: &mut Runner, program: &Program, input: &str) -> Result<String> {
    let run = runner.run(program, input.as_bytes(), 0, HELPER_LIMITS)?;
    if let Some(verdict) = Verdict::fault_in(&run, HELPER_LIMITS) {
        let code = verdict.code();
        let judgement = Judgement {
            verdict,
            run,
            limits: HELPER_LIMITS,
        };
        bail!(
            "{code}\n{}",
            report::explanation(input, &judgement).trim_end()
        );
    }
    String::from_utf8(run.stdout).context("its output is not UTF-8")
}

fn describe(sample: &Sample, judgement: &Judgement) -> String {
    report::case_line(&sample.name, 0, judgement)
        + &report::block("input", sample.input.as_bytes())
        + &report::block("reference's output", sample.answer.as_bytes())
        + &report::block("program's output", &judgement.run.stdout)
        + &report::fault(judgement)
}

/// Returns the path of the `.in` file.
fn save(project: &Project, name: &str, sample: &Sample) -> Result<PathBuf> {
    let input = project
        .output_folder(&format!("stress/{name}"))?
        .join(format!("{}.in", sample.name));
    for (path, text) in [
        (&input, &sample.input),
        (&input.with_extension("out"), &sample.answer),
    ] {
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(shortened(input))
}
