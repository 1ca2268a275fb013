//! `scripts/check.sh`

use std::time::Duration;

use anyhow::{bail, ensure, Result};
use bundler::Solution;

use super::Status;
use crate::cli::Check;
use crate::compiler::Compiler;
use crate::limits::Limits;
use crate::project::Project;
use crate::report::{self, CommandLine};
use crate::run::{Program, Runner};
use crate::samples::{read_samples, Sample};
use crate::submission::Submission;
use crate::verdict::{judge, Verdict};

/// What a NAME stands for. With `--command` there need be no solution, nor even a name.
#[derive(Clone, Copy)]
struct Problem<'a> {
    name: Option<&'a str>,
    solution: Option<Solution<'a>>,
}

/// A problem that is ready to be judged.
struct Suite<'a> {
    problem: Problem<'a>,
    samples: Vec<Sample>,
    limits: Limits,
    /// This call, narrowed to the problem.
    rerun: CommandLine,
}

pub fn check(project: &Project, options: &Check) -> Result<Status> {
    let mut status = Status::Passed;
    let mut suites = Vec::new();
    for problem in problems(project, options)? {
        match Suite::prepare(project, problem, options) {
            Ok(suite) => suites.extend(suite),
            Err(error) => {
                report::error(&error);
                status = Status::Broken;
            }
        }
    }
    if suites.is_empty() {
        match &options.case {
            _ if status == Status::Broken => return Ok(status),
            Some(case) => bail!("no solution has a case named {case:?}"),
            None => bail!("there is no case to judge"),
        }
    }

    if let Some(command) = &options.run.command {
        let program = Program::shell(command)?;
        for suite in &suites {
            status = status.max(suite.judge(&program, &report::visible(command.as_bytes()))?);
        }
        return Ok(status);
    }
    // Everything is built first, so that no compiler competes with a timed run.
    let compiler = Compiler::new(project, &options.compiler, options.debug)?;
    let solutions: Vec<Solution> = suites
        .iter()
        .filter_map(|suite| suite.problem.solution)
        .collect();
    for (suite, made) in
        suites
            .iter()
            .zip(Submission::make_all(project, &solutions, Some(&compiler)))
    {
        status = status.max(match made {
            Ok(submission) => {
                suite.judge(&submission.program(), &submission.path.to_string_lossy())?
            }
            Err(error) => {
                let line = report::compile_error_line(suite.title(), &error);
                report::print(&format!("{line}  rerun: {}\n\n", suite.rerun))?;
                Status::Failed
            }
        });
    }
    Ok(status)
}

fn problems<'a>(project: &'a Project, options: &'a Check) -> Result<Vec<Problem<'a>>> {
    let of_solution = |solution: Solution<'a>| Problem {
        name: Some(solution.name()),
        solution: Some(solution),
    };
    if options.run.command.is_none() {
        let solutions = project.solutions(&options.names)?;
        let is_clear =
            options.samples.is_none() || !options.names.is_empty() || solutions.len() == 1;
        ensure!(
            is_clear,
            "--samples needs a NAME or --command, to tell what to judge"
        );
        return Ok(solutions.into_iter().map(of_solution).collect());
    }
    let is_compiler_set = options.compiler.rustc.is_some() || options.compiler.edition.is_some();
    ensure!(
        !is_compiler_set,
        "--rustc and --edition are for bundles, and cannot go with --command"
    );
    if options.names.is_empty() {
        ensure!(
            options.samples.is_some(),
            "--command needs a NAME or --samples, to tell which cases to run"
        );
        return Ok(vec![Problem {
            name: None,
            solution: None,
        }]);
    }
    let problem = |name: &'a String| match project.workspace.solution(name) {
        Err(_) if project.samples_folder(name).is_dir() => Ok(Problem {
            name: Some(name),
            solution: None,
        }),
        solution => solution.map(of_solution),
    };
    options.names.iter().map(problem).collect()
}

impl<'a> Suite<'a> {
    /// `None` if the problem has nothing to run, and the caller did not ask for it in particular.
    fn prepare(project: &Project, problem: Problem<'a>, options: &Check) -> Result<Option<Self>> {
        let name = problem.name.unwrap_or_default();
        let folder = options
            .samples
            .clone()
            .unwrap_or_else(|| project.samples_folder(name));
        let samples = read_samples(&folder, options.case.as_deref())?;
        if samples.is_empty() {
            let is_asked_for = !options.names.is_empty() || options.samples.is_some();
            match &options.case {
                Some(case) if is_asked_for => bail!("{folder:?} has no case named {case:?}"),
                None if is_asked_for => {
                    bail!("no samples in {folder:?}: add CASE.in and CASE.out there")
                }
                Some(_) => {}
                None => report::print(&format!(
                    "{name}: skipped, no samples in {}\n\n",
                    folder.display()
                ))?,
            }
            return Ok(None);
        }
        let limits = Limits::of(problem.solution.map(|solution| solution.package))?;
        let rerun = CommandLine::new(&project.script("check.sh"))
            .word(problem.name)
            .word(options.debug.then_some("--debug"))
            .option(
                "--samples",
                options.samples.as_ref().map(|path| path.display()),
            )
            .option(
                "--rustc",
                options.compiler.rustc.as_ref().map(|path| path.display()),
            )
            .option("--edition", options.compiler.edition.as_ref())
            .run_options(&options.run);
        let limits = limits.overridden(options.run.time_limit, options.run.memory_limit);
        Ok(Some(Self {
            problem,
            samples,
            limits,
            rerun,
        }))
    }

    fn title(&self) -> &str {
        self.problem.name.unwrap_or("samples")
    }

    fn judge(&self, program: &Program, program_name: &str) -> Result<Status> {
        let title = self.title();
        report::print(&format!(
            "{title}: {program_name} (limits: {})\n",
            self.limits
        ))?;
        let width = self
            .samples
            .iter()
            .map(|sample| sample.name.chars().count())
            .max()
            .unwrap_or(0);
        let mut runner = Runner::start()?;
        let (mut passed, mut slowest) = (0, (Duration::ZERO, ""));
        for sample in &self.samples {
            let judgement = judge(&mut runner, program, sample, self.limits)?;
            let mut text = report::case_line(&sample.name, width, &judgement);
            if judgement.verdict == Verdict::Accepted {
                passed += 1;
            } else {
                text += &report::explanation(&sample.input, &judgement);
                text += &format!(
                    "  rerun: {}\n",
                    self.rerun.clone().option("--case", Some(&sample.name))
                );
            }
            report::print(&text)?;
            slowest = slowest.max((judgement.run.usage.wall_time, &sample.name));
        }
        let (total, time, case) = (
            self.samples.len(),
            report::milliseconds(slowest.0),
            report::visible(slowest.1.as_bytes()),
        );
        report::print(&format!(
            "{title}: {passed} of {total} passed; slowest: {case}, {time}\n\n"
        ))?;
        Ok(if passed == total {
            Status::Passed
        } else {
            Status::Failed
        })
    }
}
