//! The command `check`.

use std::time::Duration;

use anyhow::{bail, ensure, Result};

use super::trial::Trial;
use super::Status;
use crate::cli::Check;
use crate::judging::{Judge, Verdict};
use crate::project::{Problem, Project};
use crate::report;
use crate::samples::{self, Sample};

pub fn check(project: &Project, options: &Check) -> Result<Status> {
    let mut status = Status::Passed;
    let mut suites = Vec::new();
    for problem in problems(project, options)? {
        let suite = samples_of(project, &problem, options).and_then(|samples| match samples[..] {
            [] => Ok(None),
            _ => Ok(Some((Trial::new(project, problem, &options.run)?, samples))),
        });
        match suite {
            Ok(suite) => suites.extend(suite),
            Err(error) => status = status.max(Status::reporting(&error)),
        }
    }
    match &options.case {
        _ if !suites.is_empty() || status == Status::Broken => {}
        Some(case) => bail!("no solution has a case named {case:?}"),
        None => bail!("there is no case to judge"),
    }

    let trials: Vec<&Trial> = suites.iter().map(|(trial, _)| trial).collect();
    for ((trial, samples), judge) in suites.iter().zip(Trial::judges(project, &trials)) {
        let judged = judge
            .and_then(|judge| judge.map_or(Ok(Status::Failed), |it| judge_all(trial, samples, it)));
        status = status.max(match judged {
            Err(error) if !report::is_closed_output(&error) => {
                Status::reporting(&error.context(trial.title().to_owned()))
            }
            judged => judged?,
        });
    }
    Ok(status)
}

fn problems<'a>(project: &'a Project, options: &Check) -> Result<Vec<Problem<'a>>> {
    if options.run.command.is_none() {
        let problems = project.problems(&options.names)?;
        ensure!(
            options.samples.is_none() || !options.names.is_empty() || problems.len() == 1,
            "--samples needs a NAME or --command, to tell what to judge"
        );
        return Ok(problems);
    }
    if options.names.is_empty() {
        ensure!(
            options.samples.is_some(),
            "--command needs a NAME or --samples, to tell which cases to run"
        );
        return Ok(vec![Problem::without_solution("")]);
    }
    let problem = |name: &String| {
        let samples_only = Problem::without_solution(name);
        match project.problem(name) {
            Err(_) if project.samples_folder(&samples_only).is_dir() => Ok(samples_only),
            problem => problem,
        }
    };
    options.names.iter().map(problem).collect()
}

/// Having none is an error only if the caller asked for this problem in particular.
fn samples_of(project: &Project, problem: &Problem, options: &Check) -> Result<Vec<Sample>> {
    let folder = (options.samples.clone()).unwrap_or_else(|| project.samples_folder(problem));
    let found = samples::find(&folder, options.case.as_deref())?;
    let (shown, others) = (folder.display(), report::names(&found.others));
    let is_asked_for = !options.names.is_empty() || options.samples.is_some();
    if !found.samples.is_empty() {
        if !others.is_empty() {
            let note =
                format!("{shown} has cases of its own, so these were passed over: {others}\n");
            report::print(&note)?;
        }
        if !found.strays.is_empty() {
            let strays = report::names(&found.strays);
            report::print(&format!(
                "{shown} has files that make no case, and were passed over: {strays}\n"
            ))?;
        }
        return Ok(found.samples);
    }
    let mut lack = format!("no samples in {folder:?}");
    if !others.is_empty() {
        lack += &format!(", only {others}");
    }
    match &options.case {
        Some(case) if is_asked_for => bail!("{folder:?} has no case named {case:?}"),
        None if is_asked_for => bail!("{lack}: add CASE.in and CASE.out there"),
        Some(_) => {}
        None => report::print(&format!("{}: skipped, {lack}\n\n", problem.name))?,
    }
    Ok(Vec::new())
}

fn judge_all(trial: &Trial, samples: &[Sample], mut judge: Judge) -> Result<Status> {
    let (title, limits) = (trial.title(), trial.settings.limits());
    let subject = report::visible(judge.subject.name.as_bytes());
    report::print(&format!("{title}: {subject} (limits: {limits})\n"))?;
    let widths = samples.iter().map(|sample| sample.name.chars().count());
    let (width, total) = (widths.max().unwrap_or(0), samples.len());
    let (mut status, mut passed, mut slowest) = (Status::Passed, 0, (Duration::ZERO, ""));
    for sample in samples {
        let case = sample.read()?;
        let judgement = trial.judge(&mut judge, &case)?;
        let is_accepted = judgement.verdict == Verdict::Accepted;
        let mut text = report::case_line(&sample.name, width, &judgement);
        if !is_accepted || report::is_verbose() {
            text += &(report::case_texts(&case, &judgement) + &report::fault(&judgement));
        }
        if is_accepted {
            passed += 1;
        } else {
            text += &trial.rerun(Some(&sample.name));
            status = status.max(Status::Failed);
        }
        report::print(&text)?;
        if trial.method.needs_answer() && case.answer.is_none() {
            status = Status::reporting(&sample.lack_of_answer());
        }
        slowest = slowest.max((judgement.run.usage.wall_time, &sample.name));
    }
    if passed < total {
        report::print(&trial.compiler_warnings())?;
    }
    let time = report::milliseconds(slowest.0);
    let case = report::visible(slowest.1.as_bytes());
    let summary = format!("{title}: {passed} of {total} passed; slowest: {case}, {time}\n\n");
    report::print(&summary)?;
    Ok(status)
}
