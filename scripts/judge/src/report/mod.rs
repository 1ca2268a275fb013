//! Stage 4: what happened, in words.

mod cases;
mod excerpt;
mod header;
mod mismatch;
mod positions;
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
pub use positions::{ends_in_position, with_real_positions};
pub use samples::lack_of;
pub use tally::Tally;

use crate::cli::Invocation;
use crate::judge::{Broken, Judgement, Mistake, Verdict};
use crate::plan::{BuildPlan, Case, Places, Plan, Project};
use crate::prepare::{building, Prepared};
use crate::terminal::{self, coloured, print};
use excerpt::Detail;

/// The report on one plan.
pub struct Reporter<'a, Cases> {
    pub project: &'a Project,
    pub invocation: &'a Invocation,
    pub plan: &'a Plan<'a, Cases>,
    pub prepared: &'a Prepared,
}

impl<Cases> Reporter<'_, Cases> {
    /// An interactor that writes a file leaves the last word to a checker.
    pub fn doubt_about(&self, Judgement { verdict, run, .. }: &Judgement) {
        let has_checker = self.plan.method.checker().is_some();
        let is_unjudged = run.dialogue.is_some() && !has_checker && !run.stdout.is_empty();
        if *verdict == Verdict::Accepted && is_unjudged {
            terminal::warning(&format!(
                "{}: the interactor wrote to its output file, which nothing judges: \
                 a `checker` may be missing beside `interactor`",
                self.label()
            ));
        }
    }

    fn cause(&self, judgement: &Judgement) -> String {
        let (build, detail) = (&self.plan.build, self.detail());
        let mut text = cases::fault(judgement, build.limits, detail);
        if let Verdict::WrongAnswer(Mistake::Differs(it)) = &judgement.verdict {
            let file = Places::of(self.project, &build.problem).problem_file();
            text += &mismatch::hint(it, file).unwrap_or_default();
        }
        text + &self.stderr(judgement)
    }

    /// What follows the failures. The compiler's warnings often name the bug.
    fn afterword(&self, first_wrong: Option<&(String, Case)>) -> String {
        let overflow = first_wrong.and_then(|(name, case)| self.overflow(name, case));
        let hint = overflow.unwrap_or_default();
        let ask = || self.plan.bundled()?.warnings(&self.plan.build.options).ok();
        match building(self.project, "asking for warnings", ask) {
            Some(it) if !it.is_empty() => format!("{hint}\nThe compiler's warnings:\n{it}\n\n"),
            _ => hint,
        }
    }

    fn detail(&self) -> Detail {
        match self.plan.is_verbose {
            true => Detail::Whole,
            false => Detail::Brief,
        }
    }

    pub fn label(&self) -> &str {
        self.plan.build.problem.label()
    }
}

pub fn rejection(plan: &BuildPlan, error: &Error, rerun: &str) -> Result<()> {
    let (label, code) = (plan.problem.label(), coloured("CE", false));
    let assumed = assumptions(plan, None);
    print(&format!(
        "{label}: {assumed}\n{label}  {code}  {error:#}\n{rerun}"
    ))
}

pub fn not_handed_on(label: &str, reason: &str) -> Result<()> {
    print(&format!("{label}: on-pass is not run, because {reason}\n"))
}

pub fn error(error: &Error) {
    let printed = |it: &Broken| Detail::Brief.last_block("it printed", &it.printed);
    let printed = error.downcast_ref().map(printed).unwrap_or_default();
    terminal::to_stderr(&format!("error: {error:#}\n{printed}"));
}
