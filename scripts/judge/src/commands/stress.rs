//! The command `stress`.

use std::collections::HashSet;
use std::slice;

use anyhow::{ensure, Context, Result};
use bundler::hash_of;

use super::{Call, Status};
use crate::cli::StressArgs;
use crate::judge::{CaseKey, Judge, Judgement, StressTest};
use crate::plan::{Generation, Plan};
use crate::prepare::{build_helper, prepare_all};
use crate::report::{Reporter, Tally};
use crate::terminal::{self, print, Progress};

/// The further cases among which a shorter failure is looked for.
const SHRINKING_CASES: u32 = 200;

/// Fewer cases may all be the same by chance.
const ENOUGH_TO_DIFFER: u32 = 10;

pub fn stress(call: &Call, flags: &StressArgs) -> Result<Status> {
    let project = &call.project;
    // With nothing to build, the name only says where to save a failure.
    let problem = project.problem(&flags.name, flags.judging.command.is_some())?;
    let plan = Plan::to_stress(project, &problem, flags)?;
    terminal::warnings(&plan.build.warnings);

    let build = |helper| build_helper(project, &plan, helper);
    let generator = build(&plan.cases.generator)?;
    let reference = plan.cases.reference.as_ref().map(build).transpose()?;
    let prepared = prepare_all(project, &call.bundles, slice::from_ref(&plan)).remove(0);
    let Some(prepared) = call.unless_rejected(prepared, &plan.build)? else {
        return Ok(Status::Failed);
    };
    let judge = Judge::new(&prepared, plan.build.limits)?;
    let test = StressTest {
        judge,
        generator,
        reference,
    };
    judge_all(test, &call.reporter(&plan, &prepared), flags)
}

fn judge_all(
    mut test: StressTest,
    reporter: &Reporter<Generation>,
    flags: &StressArgs,
) -> Result<Status> {
    reporter.opening()?;
    let (name, cases, seed) = (reporter.label(), flags.cases, flags.seed);
    let (mut tally, mut inputs) = (Tally::default(), HashSet::new());
    for (number, key) in (1..).zip(CaseKey::series(seed, 0, cases, flags.max_size)) {
        let position = format!("{name}: case {number} of {cases}");
        let progress = Progress::start(&position);
        let mut case = test.generate(key)?;
        let judgement = test.judge(&mut case);
        drop(progress);
        let judgement = judgement.or_else(|error| reporter.unjudged(key, &case).and(Err(error)));
        let judgement = judgement.with_context(|| format!("on {key}"))?;
        reporter.doubt_about(&judgement);
        tally.count(&key.to_string(), &judgement);
        inputs.insert(hash_of(&case.input));
        if let Err(broken) = judgement.verdict.ensure_judged() {
            reporter.failure(key, &judgement)?;
            return Err(broken).context(format!("on {key}"));
        } else if judgement.verdict.is_failure() {
            print(&format!("{position} failed\n"))?;
            let (key, judgement) = shrink(&mut test, (key, judgement), flags);
            return reporter.failure(key, &judgement).map(|()| Status::Failed);
        }
    }
    ensure!(
        inputs.len() > 1 || cases < ENOUGH_TO_DIFFER,
        "the generator is broken: all {cases} cases were the same; it gets SEED and SIZE as arguments"
    );
    reporter
        .success(&tally, seed, inputs.len())
        .map(|()| Status::Passed)
}

/// The shortest of `first` and the failures among further cases of its size and smaller.
fn shrink(
    test: &mut StressTest,
    first: (CaseKey, Judgement),
    flags: &StressArgs,
) -> (CaseKey, Judgement) {
    let keys = CaseKey::series(flags.seed, flags.cases, SHRINKING_CASES, first.0.size);
    let mut shortest = first;
    for (step, mut key) in keys.enumerate() {
        let _progress = Progress::start(&format!("a shorter one: {step} of {SHRINKING_CASES}"));
        key.size = key.size.min(shortest.0.size);
        match test.shorter(key, &shortest.1) {
            Ok(failure) => shortest = failure.map_or(shortest, |it| (key, it)),
            Err(error) => {
                terminal::warning(&format!("the search for a shorter case ends: {error:#}"));
                break;
            }
        }
    }
    shortest
}
