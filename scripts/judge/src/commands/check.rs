//! The command `check`.

use anyhow::{bail, ensure, Context, Result};

use super::on_pass::{Offer, Parcel};
use super::{Call, Status};
use crate::cli::CheckArgs;
use crate::judge::{Judge, Setup};
use crate::plan::{BuildPlan, Plan, Samples};
use crate::prepare::{prepare_all, Prepared};
use crate::report::{self, Reporter, Tally};
use crate::terminal;

pub fn check(call: &Call, flags: &CheckArgs) -> Result<Status> {
    check_and(call, flags, |plan, offer| {
        match (plan.on_pass(), offer.parcel, offer.obstacle) {
            (Some(command), Some(parcel), None) => {
                parcel.hand_to(command, &call.project.workspace)?
            }
            (Some(_), _, Some(reason)) => report::not_handed_on(plan.problem.label(), &reason)?,
            _ => {}
        }
        terminal::print("\n")
    })
}

/// `conclude` gets what became of each problem that could be planned.
pub fn check_and(
    call: &Call,
    flags: &CheckArgs,
    mut conclude: impl FnMut(&BuildPlan, Offer) -> Result<()>,
) -> Result<Status> {
    let problems = call.project.problems_to_check(flags)?;
    let (plans, mut status) = call.plan_each(&problems, |problem| {
        let plan = Plan::to_check(&call.project, problem, flags)?;
        terminal::warnings(&plan.build.warnings);
        let is_skipped = plan.cases.list.is_empty() && !flags.is_particular();
        if is_skipped && flags.case.is_none() {
            let (name, lack) = (problem.label(), report::lack_of(&plan.cases));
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
        let bundle = prepared.as_ref().ok().and_then(|it| it.bundle.as_ref());
        let parcel = bundle.map(|(bundle, path)| Parcel::new(&plan.build, bundle, path));
        let judged = Status::of(&plan.build.problem, judge_all(call, plan, prepared))?;
        let offer = Offer::new(parcel, judged, &plan.build, flags, is_alone);
        let concluded = conclude(&plan.build, offer).map(|()| judged);
        status = status.max(Status::of(&plan.build.problem, concluded)?);
    }
    Ok(status)
}

/// Judges and reports all samples of one plan.
fn judge_all(call: &Call, plan: &Plan<Samples>, prepared: Result<Prepared>) -> Result<Status> {
    let prepared = call.unless_rejected(prepared, &plan.build)?;
    let reporter = prepared.as_ref().map(|it| call.reporter(plan, it));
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
