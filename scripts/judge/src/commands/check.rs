//! The command `check`.

use anyhow::{bail, ensure, Context, Result};

use super::on_pass::{Offer, Submission};
use super::{Call, Status};
use crate::cli::CheckArgs;
use crate::judge::{Judge, Setup};
use crate::plan::{Plan, Samples};
use crate::prepare::{prepare_all, Prepared};
use crate::report::{self, Reporter, Tally};
use crate::terminal;

/// What became of one solution.
pub struct Checked {
    pub status: Status,
    pub offer: Offer,
    /// What was run. It is `None` after a CE, or if a helper could not be built.
    #[cfg_attr(not(feature = "watch"), expect(dead_code))]
    pub prepared: Option<Prepared>,
}

/// Judges each solution on its samples, and hands on a single one that passes.
pub fn check(call: &Call, flags: &CheckArgs) -> Result<Status> {
    let problems = call.project.problems_to_check(flags)?;
    let (plans, mut status) = call.plan_each(&problems, |problem| {
        let plan = Plan::to_check(&call.project, problem, flags)?;
        terminal::warnings(&plan.build.warnings);
        let is_skipped = plan.cases.list.is_empty() && !flags.names_what_to_judge();
        if is_skipped && flags.case.is_none() {
            let name = problem.label();
            let lack = report::lack_of(&plan.cases);
            terminal::print(&format!("{name}: skipped, {lack}\n\n"))?;
        }
        Ok((!is_skipped).then_some(plan))
    });
    match &flags.case {
        _ if !plans.is_empty() || status == Status::Broken => {}
        Some(case) => bail!("no solution has a case named {case:?}"),
        None => bail!("there is no case to judge"),
    }

    let is_alone = plans.len() == 1 && status == Status::Passed;
    let prepared = prepare_all(&call.project, &call.bundles, &plans);
    for (plan, prepared) in plans.iter().zip(prepared) {
        let mut checked = judge_and_offer(call, plan, prepared, flags)?;
        if !is_alone {
            checked.offer.hold_back("the call is for several solutions");
        }
        let concluded = conclude(call, &checked.offer).map(|()| checked.status);
        status = status.max(Status::of(&plan.build.problem, concluded)?);
    }
    Ok(status)
}

/// Judges one solution and reports on it. Only a closed stdout is an error.
pub fn judge_and_offer(
    call: &Call,
    plan: &Plan<Samples>,
    prepared: Result<Prepared>,
    flags: &CheckArgs,
) -> Result<Checked> {
    let problem = &plan.build.problem;
    let (prepared, status) = match call.unless_rejected(prepared, &plan.build) {
        Ok(prepared) => {
            let judged = judge_all(call, plan, prepared.as_ref());
            (prepared, Status::of(problem, judged)?)
        }
        Err(error) => (None, Status::of(problem, Err(error))?),
    };
    let bundle = prepared.as_ref().and_then(|it| it.bundle.as_ref());
    let submission = bundle.map(|(bundle, path)| Submission::new(&plan.build, bundle, path));
    Ok(Checked {
        status,
        offer: Offer::new(&plan.build, submission, status, flags),
        prepared,
    })
}

/// Runs `on-pass` if it is set, or says why not.
fn conclude(call: &Call, offer: &Offer) -> Result<()> {
    match (&offer.command, &offer.obstacle) {
        (None, _) => {}
        (Some(_), Some(reason)) => report::not_handed_on(&offer.label, reason)?,
        (Some(_), None) => terminal::print(&offer.hand_on(&call.project.workspace)?)?,
    }
    terminal::print("\n")
}

/// Runs every sample. `prepared` is `None` after a CE.
fn judge_all(call: &Call, plan: &Plan<Samples>, prepared: Option<&Prepared>) -> Result<Status> {
    let reporter = prepared.map(|it| call.reporter(plan, it));
    // Even without samples there is a file to submit, and an edition to choose.
    reporter.iter().try_for_each(Reporter::header)?;
    let samples = &plan.cases;
    ensure!(
        !samples.list.is_empty(),
        "{}: {}",
        report::lack_of(samples),
        report::advice_without_samples(plan)
    );
    let Some(reporter) = reporter else {
        return Ok(Status::Failed);
    };
    reporter.passed_over()?;

    let mut judge = Judge::new(Setup::new(reporter.prepared, &plan.build))?;
    let mut tally = Tally::default();
    for sample in &samples.list {
        let judgement = judge.judge(&sample.read()?.into())?;
        tally.count(&sample.name, &judgement);
        reporter.sample(&sample.name, &judgement)?;
        (judgement.verdict.ensure_judged()).with_context(|| format!("on {}", sample.name))?;
    }
    reporter.summary(&tally)?;

    if tally.has_failures() {
        Ok(Status::Failed)
    } else if tally.passed > 0 {
        Ok(Status::Passed)
    } else {
        // No case has an answer, so nothing is known about the solution.
        let has_checker = plan.method.checker().is_some();
        Ok(Status::reporting(
            &samples.list[0].lack_of_answer(has_checker),
        ))
    }
}
