//! Stage 4: says what happened. It may run a case again to explain it, but never changes a verdict.

mod afterword;
mod cases;
mod difference;
mod excerpt;
mod header;
mod hints;
mod panics;
mod positions;
mod running;
mod samples;
mod second_run;
mod stderr;
mod stress;
mod tally;

use anyhow::{Error, Result};

#[cfg(feature = "watch")]
pub use excerpt::names;
pub use excerpt::one_line;
pub use header::assumptions;
pub use positions::{ends_in_position, Positions};
pub use running::call_behind_panic;
pub use samples::{advice_without_samples, lack_of};
pub use second_run::SecondRun;
pub use tally::{Maxima, Tally};

use crate::cli::Invocation;
use crate::judge::{Broken, Judgement, Setup};
use crate::plan::{BuildPlan, Plan, Project};
use crate::prepare::Prepared;
use crate::terminal::{self, coloured, print};
use difference::Difference;
use excerpt::Detail;

/// Writes the report on one plan.
pub struct Reporter<'a, Cases> {
    pub project: &'a Project,
    pub invocation: &'a Invocation,
    pub plan: &'a Plan<'a, Cases>,
    pub prepared: &'a Prepared,
}

impl<'a, Cases> Reporter<'a, Cases> {
    /// Returns the name with which the report's lines start.
    pub fn label(&self) -> &str {
        self.plan.build.problem.label()
    }

    /// Warns that nothing judges the file that an interactor has written, unless a checker does.
    pub fn warn_of_missing_checker(&self) {
        if self.plan.method.checker().is_none() {
            terminal::warning(&format!(
                "{}: the interactor wrote to its output file, which nothing judges: \
                 a `checker` may be missing beside `interactor`",
                self.label()
            ));
        }
    }

    /// Shows the input and the output of a case. If `answers_name` is given, it also shows the
    /// answer under that heading.
    fn texts(&self, judgement: &Judgement, answers_name: Option<&str>) -> String {
        let detail = self.detail();
        if let (Some(mismatch), Some(answers_name)) = (judgement.verdict.mismatch(), answers_name) {
            let difference = Difference {
                judgement,
                mismatch,
                answers_name,
                detail,
            };
            return difference.show();
        }
        let mut text = cases::input(judgement, detail) + &cases::output(judgement, detail);
        if let (Some(answer), Some(name)) = (&judgement.case.answer, answers_name) {
            text += &detail.block(name, answer.as_bytes());
        }
        text
    }

    /// Gives the reason for the verdict on a case, any hint, and the program's stderr.
    fn explanation(&self, judgement: &Judgement) -> String {
        let mut text = cases::reason(judgement, &self.setup(), self.detail());
        if let Some(mismatch) = judgement.verdict.mismatch() {
            text += &self.hint(mismatch);
        }
        text + &self.stderr(judgement)
    }

    fn detail(&self) -> Detail {
        if self.plan.is_verbose {
            Detail::Whole
        } else {
            Detail::Brief
        }
    }

    fn setup(&self) -> Setup<'a> {
        Setup::new(self.prepared, &self.plan.build)
    }

    /// Returns what translates the program's positions, if it is a bundle.
    fn positions(&self) -> Option<Positions<'a>> {
        let (bundle, path) = self.prepared.bundle.as_ref()?;
        Some(Positions { bundle, path })
    }

    fn second_run(&self) -> SecondRun<'a> {
        SecondRun {
            project: self.project,
            plan: &self.plan.build,
            setup: self.setup(),
            positions: self.positions(),
        }
    }
}

/// Reports a CE.
pub fn rejection(plan: &BuildPlan, error: &Error, rerun: &str) -> Result<()> {
    let label = plan.problem.label();
    let code = coloured("CE", false);
    let assumed = assumptions(plan, None);
    print(&format!(
        "{label}: {assumed}\n{label}  {code}  {error:#}\n{rerun}"
    ))
}

/// Says why the `on-pass` command does not run.
pub fn not_handed_on(label: &str, reason: &str) -> Result<()> {
    print(&format!("{label}: on-pass is not run, because {reason}\n"))
}

/// Prints an `error` to stderr, with the last words of a helper that has caused it.
pub fn error(error: &Error) {
    let printed = |it: &Broken| Detail::Brief.last_block("it printed", &it.printed);
    let printed = error.downcast_ref().map(printed).unwrap_or_default();
    terminal::to_stderr(&format!("error: {error:#}\n{printed}"));
}
