//! The command `stress`.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{slice, thread};

use anyhow::{ensure, Context, Result};

use super::{Call, Status};
use crate::cli::StressArgs;
use crate::judge::{Attempt, CaseKey, Judgement, Setup, StressTest};
use crate::plan::{Code, Generation, Plan};
use crate::prepare::{build_helper, prepare_all};
use crate::report::{Maxima, Reporter};
use crate::terminal::{self, print};

/// A shorter failure is looked for among this many further cases.
const SHRINKING_CASES: u32 = 200;

/// Fewer cases than this may all be the same by chance.
const ENOUGH_TO_DIFFER: u32 = 10;

/// With more jobs than this, a case could wait for a core until its wall-clock limit.
const MAX_JOBS_PER_CORE: usize = 8;

/// A case on which the program has failed.
struct Failure {
    key: CaseKey,
    judgement: Box<Judgement>,
}

/// Statistics on the cases that have passed.
#[derive(Default)]
struct Passed {
    count: u32,
    maxima: Maxima,
    input_hashes: HashSet<u64>,
    has_interactors_file: bool,
}

/// Judges a solution on generated cases, and reports the shortest failure that it finds.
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
    let setup = Setup::new(&prepared, &plan.build);
    let test = StressTest {
        jobs: number_of_jobs(&plan, &setup, flags),
        setup,
        generator,
        reference,
    };
    judge_all(&test, &call.reporter(&plan, &prepared), flags)
}

/// Decides how many cases may run at once. A `--command` that runs in the caller's folder may use
/// files there, so it runs alone. So does a helper that is a shell command, unless `--jobs` is
/// given.
fn number_of_jobs(plan: &Plan<Generation>, setup: &Setup, flags: &StressArgs) -> usize {
    if !setup.has_fresh_folder {
        if flags.jobs.is_some_and(|jobs| jobs > 1) {
            terminal::warning(
                "a --command may use files in its folder, so it runs one case at a time",
            );
        }
        return 1;
    }
    let cores = thread::available_parallelism().map_or(1, usize::from);
    if let Some(jobs) = flags.jobs {
        return usize::from(jobs).min(MAX_JOBS_PER_CORE * cores);
    }
    let mut helpers = vec![&plan.cases.generator];
    helpers.extend(&plan.cases.reference);
    helpers.extend(plan.method.validators().map(|it| &it.helper));
    if helpers.iter().any(|it| matches!(it.code, Code::Shell)) {
        return 1;
    }
    cores
}

/// Runs the cases and prints the report. A helper that fails is an error.
fn judge_all(
    test: &StressTest,
    reporter: &Reporter<Generation>,
    flags: &StressArgs,
) -> Result<Status> {
    reporter.opening()?;
    let label = reporter.label();
    let cases = flags.cases;
    let (passed, end) = pass_cases(test, label, flags)?;
    if passed.has_interactors_file {
        reporter.warn_of_missing_checker();
    }

    match end {
        Some((key, Attempt::Failed(judgement))) => {
            if let Err(broken) = judgement.verdict.ensure_judged() {
                reporter.failure(key, &judgement)?;
                return Err(broken).context(format!("on {key}"));
            }
            let number = passed.count + 1;
            print(&format!("{label}: case {number} of {cases} failed\n"))?;
            let shortest = shrink(test, Failure { key, judgement }, flags);
            reporter.failure(shortest.key, &shortest.judgement)?;
            Ok(Status::Failed)
        }
        Some((key, Attempt::NotJudged { case, error })) => {
            reporter.unjudged(key, &case)?;
            Err(error.context(format!("on {key}")))
        }
        Some((_, Attempt::NotGenerated(error))) => Err(error),
        _ => {
            let distinct = passed.input_hashes.len();
            ensure!(
                distinct > 1 || cases < ENOUGH_TO_DIFFER,
                "the generator is broken: all {cases} cases were the same; \
                 it gets SEED and SIZE as arguments"
            );
            reporter.success(flags, &passed.maxima, distinct)?;
            Ok(Status::Passed)
        }
    }
}

/// Judges the cases in order. Returns those that passed, and the first that did not, if any.
fn pass_cases(
    test: &StressTest,
    label: &str,
    flags: &StressArgs,
) -> Result<(Passed, Option<(CaseKey, Attempt)>)> {
    let cases = flags.cases;
    let keys = CaseKey::series(flags.seed, 0, cases, flags.max_size);
    let done = AtomicU32::new(0);
    let status = || {
        let done = done.load(Ordering::Relaxed);
        format!(
            "{label}: {done} of {cases} cases, with --jobs {}",
            test.jobs
        )
    };
    terminal::showing(status, || {
        test.try_cases(keys, usize::MAX, |attempts| {
            let mut passed = Passed::default();
            for (key, attempt) in attempts {
                let Attempt::Passed {
                    usage,
                    input_hash,
                    has_interactors_file,
                } = attempt
                else {
                    return (passed, Some((key, attempt)));
                };
                passed.count += 1;
                passed.maxima.note(&key.to_string(), &usage);
                passed.input_hashes.insert(input_hash);
                passed.has_interactors_file |= has_interactors_file;
                done.store(passed.count, Ordering::Relaxed);
            }
            (passed, None)
        })
    })
}

/// Returns the shortest of `first` and the failures among further cases of its size and smaller.
fn shrink(test: &StressTest, first: Failure, flags: &StressArgs) -> Failure {
    let mut keys = CaseKey::series(flags.seed, flags.cases, SHRINKING_CASES, first.key.size);
    let mut shortest = first;
    let tried = AtomicU32::new(0);
    let status = || {
        let tried = tried.load(Ordering::Relaxed);
        format!("a shorter one: {tried} of {SHRINKING_CASES}")
    };
    let search = || {
        while let Some(shorter) = next_shorter(test, &mut keys, &shortest, &tried)? {
            shortest = shorter;
        }
        anyhow::Ok(())
    };
    if let Err(error) = terminal::showing(status, search) {
        terminal::warning(&format!("the search for a shorter case ends: {error:#}"));
    }
    shortest
}

/// Goes through `keys` up to the first failure that is shorter than `known`, and returns that.
/// No case gets a greater size than `known` has. Each is counted in `tried`.
fn next_shorter(
    test: &StressTest,
    keys: &mut (impl ExactSizeIterator<Item = CaseKey> + Clone + Send),
    known: &Failure,
    tried: &AtomicU32,
) -> Result<Option<Failure>> {
    let greatest_size = known.key.size;
    let capped_keys = keys.clone().map(move |key| CaseKey {
        size: key.size.min(greatest_size),
        ..key
    });
    test.try_cases(capped_keys, known.judgement.case.input.len(), |attempts| {
        for (key, attempt) in attempts {
            keys.next();
            tried.fetch_add(1, Ordering::Relaxed);
            match attempt {
                Attempt::Passed { .. } | Attempt::TooLong => {}
                Attempt::Failed(judgement) => {
                    judgement.verdict.ensure_judged()?;
                    return Ok(Some(Failure { key, judgement }));
                }
                Attempt::NotJudged { error, .. } | Attempt::NotGenerated(error) => {
                    return Err(error)
                }
            }
        }
        Ok(None)
    })?
}
