//! The command `stress`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::source::{Roll, Source};
use super::trial::Trial;
use super::Status;
use crate::cli::Stress;
use crate::invocation::quoted;
use crate::judging::{Judge, Judgement, Verdict};
use crate::project::{Problem, Project};
use crate::report::{self, Progress};
use crate::samples::Case;

/// It stands for the statement's largest case.
const MAX_SIZE: u64 = 100;

/// The further cases among which a shorter failure is looked for.
const SHRINKING_CASES: u32 = 200;

struct Failure {
    roll: Roll,
    case: Case,
    judgement: Judgement,
}

struct Hunt<'a> {
    trial: &'a Trial<'a>,
    source: Source,
    judge: Judge<'a>,
    seed: u64,
}

pub fn stress(project: &Project, options: &Stress) -> Result<Status> {
    let &Stress {
        cases,
        seed,
        max_size,
        ref run,
        ..
    } = options;
    let problem = match project.problem(&options.name) {
        // With nothing to build, the name only says where to save a failure.
        Err(_) if run.command.is_some() && run.settings.generator.is_some() => {
            Problem::without_solution(&options.name)
        }
        problem => problem?,
    };
    let trial = &Trial::new(project, problem, run)?;
    let source = Source::of(trial)?;
    let Some(judge) = Trial::judges(project, &[trial])
        .next()
        .transpose()?
        .flatten()
    else {
        return Ok(Status::Failed);
    };
    let (mut hunt, name) = (
        Hunt {
            trial,
            source,
            judge,
            seed,
        },
        trial.title(),
    );
    for index in 0..cases {
        let position = format!("{name}: case {} of {cases}", index + 1);
        let progress = Progress::start(&position);
        let size = growing_size(index, cases, max_size.min(MAX_SIZE));
        let failure = hunt.try_case(index.into(), size, usize::MAX)?;
        drop(progress);
        if let Some(failure) = failure {
            report::print(&format!("{position} failed\n"))?;
            let failure = hunt.shrink(failure, cases.into());
            report::print(&hunt.report(&failure)?)?;
            return Ok(Status::Failed);
        }
    }
    report::print(&format!(
        "{name}: {cases} of {cases} passed (seed {seed})\n"
    ))?;
    Ok(Status::Passed)
}

/// Grows from 0, and is the `greatest` for the last fifth: some mistakes show only at the limits.
fn growing_size(index: u32, cases: u32, greatest: u64) -> u64 {
    let growing_cases = (u64::from(cases) * 4 / 5).max(1);
    (u64::from(index) * greatest / growing_cases).min(greatest)
}

impl Hunt<'_> {
    /// A case is judged only if its input has fewer than `bytes`.
    fn try_case(&mut self, index: u64, size: u64, bytes: usize) -> Result<Option<Failure>> {
        // Runs with neighbouring seeds share no case.
        let seed = self.seed.wrapping_mul(1_000_003).wrapping_add(index);
        let roll = Roll { seed, size };
        let input = self.source.input(roll)?;
        if input.len() >= bytes {
            return Ok(None);
        }
        let case = self.source.case(roll, input)?;
        let judgement = self.trial.judge(&mut self.judge, &case);
        let judgement = judgement.with_context(|| format!("on the generator's `{seed} {size}`"))?;
        let has_failed = !matches!(judgement.verdict, Verdict::Accepted | Verdict::NoAnswer);
        Ok(has_failed.then_some(Failure {
            roll,
            case,
            judgement,
        }))
    }

    /// The shortest failure among `first` and further cases of its size and smaller.
    fn shrink(&mut self, first: Failure, unused_index: u64) -> Failure {
        let (greatest, mut shortest) = (first.roll.size, first);
        for step in 0..SHRINKING_CASES {
            let _progress = Progress::start(&format!("a shorter one: {step} of {SHRINKING_CASES}"));
            let size = growing_size(step, SHRINKING_CASES, greatest).min(shortest.roll.size);
            match self.try_case(
                unused_index + u64::from(step),
                size,
                shortest.case.input.len(),
            ) {
                Ok(failure) => shortest = failure.unwrap_or(shortest),
                Err(error) => {
                    report::warning(&format!("the search for a shorter case ends: {error:#}"));
                    break;
                }
            }
        }
        shortest
    }

    /// Saves the failure as a sample, and tells about it.
    fn report(
        &self,
        Failure {
            roll,
            case,
            judgement,
        }: &Failure,
    ) -> Result<String> {
        let Trial {
            project, problem, ..
        } = self.trial;
        let name = format!("seed-{}-size-{}", roll.seed, roll.size);
        let mut text = report::case_line(&name, 0, judgement);
        text += &report::block("input", case.input.as_bytes());
        if let Some(answer) = case.answer.as_ref().filter(|_| self.source.has_reference()) {
            text += &report::block("reference's output", answer.as_bytes());
        }
        if judgement.run.dialogue.is_none() {
            text += &report::block("program's output", &judgement.run.stdout);
        }
        text += &report::fault(judgement);

        let folder = project.output(&format!("stress/{}", self.trial.title()));
        let files = save(&folder, &name, case)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let answer = if files.len() > 1 { " and .out" } else { "" };
        text += &format!("  saved: {}{answer}\n", files[0].display());
        let solution = problem.solution.map(|_| &*problem.name);
        text += &project.invocation.replay(solution, &folder, &name);
        let samples = quoted([project.samples_folder(problem).display()]);
        let files = quoted(files.iter().map(|file| file.display()));
        text += &format!("  keep:  mkdir -p {samples} && cp {files} {samples}\n");
        Ok(text + &self.trial.compiler_warnings())
    }
}

/// Returns the files: the input, and any answer.
fn save(folder: &Path, name: &str, case: &Case) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let mut files = Vec::new();
    for (extension, text) in [("in", Some(&case.input)), ("out", case.answer.as_ref())] {
        if let Some(text) = text {
            let file = folder.join(format!("{name}.{extension}"));
            fs::write(&file, text)?;
            files.push(file);
        }
    }
    Ok(files)
}
