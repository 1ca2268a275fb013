//! Runs a case again to explain what happened. Such a run never changes a verdict.
//!
//! To locate a panic or an overflow, the very text of the bundle is compiled without optimisation,
//! so that its backtrace has every call.

use std::env;
use std::sync::Arc;

use bundler::{recompile, Checks};

use super::excerpt::Detail;
use super::panics::Panic;
use super::positions::{Position, Positions};
use crate::cli::LineEnds;
use crate::files::shortened;
use crate::judge::{Judge, Setup, UNOPTIMISED_STACK_FACTOR};
use crate::plan::{BuildPlan, Case, Limits, Project};
use crate::prepare::building;

/// Unoptimised code is slow, so it gets this much more time.
const EXTRA_SECONDS: f64 = 10.0;
/// To print a backtrace can take this much memory.
const BACKTRACE_MEGABYTES: f64 = 256.0;

/// What is needed to run a program again.
pub struct SecondRun<'a> {
    pub project: &'a Project,
    pub plan: &'a BuildPlan<'a>,
    /// The setup of the first run.
    pub setup: Setup<'a>,
    /// The positions of the program's bundle. A `--command` has none.
    pub positions: Option<Positions<'a>>,
}

/// A build of the bundle with overflow checks, ready to run cases.
pub struct OverflowFinder<'a> {
    judge: Judge<'a>,
    positions: Positions<'a>,
}

impl<'a> SecondRun<'a> {
    /// Tells whether the program is a bundle, and `panic` names no place in the solution itself.
    pub fn is_in_library(&self, panic: &Panic) -> bool {
        match (self.positions, panic.position()) {
            (Some(positions), Some(position)) => !positions.is_in_solution(position),
            (Some(_), None) => true,
            (None, _) => false,
        }
    }

    /// Reports the solution's call behind a library's `panic` on `case`, or the user's frames if
    /// `RUST_BACKTRACE` is set. Returns `None` if there is nothing to add to the panic.
    pub fn locate(&self, case: &Arc<Case>, panic: &Panic, detail: Detail) -> Option<String> {
        let wants_backtrace = env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        if !wants_backtrace && !self.is_in_library(panic) {
            return None;
        }
        let start = || self.tracing_judge(self.plan.options.checks);
        let mut judge = building(self.project, "for a second run", start)?;
        let traced = panic_on(&mut judge, case).filter(|it| it.position() == panic.position());
        let Some(traced) = traced else {
            return Some("  a second run, to locate the panic, did not panic there\n".to_owned());
        };
        if wants_backtrace {
            return self.backtrace(&traced, detail);
        }
        let positions = self.positions?;
        let call = traced
            .positions()
            .find(|&it| positions.is_in_solution(it))?;
        let heading = "in a second run, the solution led to it at";
        Some(detail.block(heading, positions.describe(call).as_bytes()))
    }

    /// Builds the bundle with overflow checks. Returns `None` if the first run had them already, if
    /// there is no bundle, or if the build fails.
    pub fn overflow_finder(&self) -> Option<OverflowFinder<'a>> {
        if self.plan.options.checks != Checks::Off {
            return None;
        }
        Some(OverflowFinder {
            positions: self.positions?,
            judge: self.tracing_judge(Checks::Overflow)?,
        })
    }

    /// Tells whether the program, which has failed on `case` with CRLF, does not fail with LF.
    pub fn passes_with_lf(&self, case: &Arc<Case>) -> bool {
        let setup = Setup {
            line_ends: LineEnds::Lf,
            ..self.setup.clone()
        };
        let judgement = Judge::new(setup).and_then(|mut judge| judge.judge(case));
        judgement.is_ok_and(|it| !it.verdict.is_failure())
    }

    /// Makes a judge whose program prints a backtrace when it panics.
    fn tracing_judge(&self, checks: Checks) -> Option<Judge<'a>> {
        // The full backtrace is needed, because the short one ends after 100 frames.
        let variable = ("RUST_BACKTRACE".to_owned(), "full".to_owned());
        let mut setup = self.setup.clone();
        setup.program = setup.program.with_variables(&[variable]);
        if let Some(Positions { bundle, .. }) = self.positions {
            let solution = self.plan.problem.solution()?;
            let executable = recompile(solution, &self.plan.options, bundle, checks).ok()?;
            setup.program.executable = executable.into();
        }
        setup.stack_bytes = setup.stack_bytes.saturating_mul(UNOPTIMISED_STACK_FACTOR);
        let megabytes = setup.limits.megabytes * UNOPTIMISED_STACK_FACTOR as f64;
        setup.limits = Limits {
            seconds: setup.limits.seconds + EXTRA_SECONDS,
            megabytes: megabytes + BACKTRACE_MEGABYTES,
        };
        Judge::new(setup).ok()
    }

    /// Shows the calls that led to `panic`, if it has any beside its own place.
    fn backtrace(&self, panic: &Panic, detail: Detail) -> Option<String> {
        let mut lines = String::new();
        for frame in panic.callers() {
            let place = match (self.positions, Position::first_in(&frame.place)) {
                (Some(positions), Some(position)) => positions.describe(position),
                _ => shortened(&frame.place).display().to_string(),
            };
            lines += &format!("{place} in {}\n", frame.function);
        }
        let heading = "the calls that led to it, from a second run's backtrace";
        (!lines.is_empty()).then(|| detail.block(heading, lines.as_bytes()))
    }
}

impl OverflowFinder<'_> {
    /// Runs `case`. If arithmetic overflows, returns one line that says how and where.
    pub fn find(&mut self, case: &Arc<Case>) -> Option<String> {
        let panic = panic_on(&mut self.judge, case)?;
        let cause = panic.overflow()?;
        let innermost = panic.positions().next()?;
        let mut line = format!("{cause} at {}", self.positions.describe(innermost));
        let call = panic
            .positions()
            .find(|&it| self.positions.is_in_solution(it));
        if let Some(call) = call.filter(|&call| call != innermost) {
            line += &format!(", called at {}", self.positions.describe(call));
        }
        Some(line)
    }
}

/// Runs `case`, and returns the program's panic if it has one.
fn panic_on(judge: &mut Judge, case: &Arc<Case>) -> Option<Panic> {
    Panic::in_stderr(&judge.judge(case).ok()?.run.stderr)
}
