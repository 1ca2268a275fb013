//! Stage 4: what happened, in words.

mod cases;
mod excerpt;
mod mismatch;
mod positions;
mod samples;
mod stderr;
mod stress;
mod tally;

use anyhow::{Error, Result};
use bundler::{Checks, Rejection, Verification};

pub use excerpt::one_line;
pub use positions::with_real_positions;
pub use samples::lack_of;
pub use tally::Tally;

use crate::cli::{Invocation, Protocol};
use crate::judge::{Broken, Judgement, Verdict};
use crate::plan::{Helper, Method, Plan, Problem, Project, Strictness, Validator};
use crate::prepare::{building, Prepared};
use crate::terminal::{self, coloured, print};
use excerpt::{visible, Detail};

/// The report on one plan.
pub struct Reporter<'a, Cases> {
    pub project: &'a Project,
    pub invocation: &'a Invocation,
    pub plan: &'a Plan<'a, Cases>,
    pub prepared: &'a Prepared,
}

impl<Cases> Reporter<'_, Cases> {
    pub fn header(&self) -> Result<()> {
        let (label, build) = (self.label(), &self.plan.build);
        let mut subject = self.plan.command.as_ref().map(|it| it.name().to_owned());
        if let Some((bundle, path)) = &self.prepared.bundle {
            subject = Some(path.display().to_string());
            let own = build
                .problem
                .solution()
                .map(|it| it.edition(&build.options));
            if let Some(edition) = Some(bundle.edition).filter(|&it| Some(it) != own) {
                print(&format!(
                    "{label}: a library needs edition {edition}, so choose that on the judge\n"
                ))?;
            }
        }
        let subject = visible(subject.unwrap_or_default().as_bytes());
        let title = build.page.title.as_ref().filter(|it| !it.is_empty());
        let title = title.map(|it| format!(" for {}", one_line(it)));
        let way = way_of(&self.plan.method).map(|it| format!(", judged by {it}"));
        let (title, way) = (title.unwrap_or_default(), way.unwrap_or_default());
        let doubt = match build.options.verification {
            Verification::Compare => "",
            _ => "; not compared with Cargo's build",
        };
        print(&format!(
            "{label}: {subject} (limits: {}){title}{way}{doubt}\n",
            build.limits
        ))
    }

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
        cases::fault(judgement, self.plan.build.limits, self.detail()) + &self.stderr(judgement)
    }

    /// What follows the failures. The compiler's warnings often name the bug.
    fn afterword(&self, has_wrong_answer: bool) -> String {
        let lacks_checks =
            self.plan.bundled().is_some() && self.plan.build.options.checks == Checks::Off;
        let hint = match has_wrong_answer && lacks_checks {
            true => "  An overflow is silent here, as on the judge: `--debug` finds it.\n",
            false => "",
        };
        let ask = || self.plan.bundled()?.warnings(&self.plan.build.options).ok();
        match building(self.project, "asking for warnings", ask) {
            Some(it) if !it.is_empty() => format!("{hint}\nThe compiler's warnings:\n{it}\n\n"),
            _ => hint.to_owned(),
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

/// `None` for the default.
fn way_of(method: &Method<Helper>) -> Option<String> {
    let named = |Validator {
                     helper, protocol, ..
                 }: &Validator<Helper>| {
        let kind = if *protocol == Protocol::Kattis {
            "Kattis "
        } else {
            ""
        };
        format!("the {kind}{} {}", helper.role, one_line(helper.name()))
    };
    match method {
        Method::Compare(comparison) => {
            let case = if comparison.ignores_case {
                ", ignoring case"
            } else {
                ""
            };
            match comparison.strictness {
                Strictness::Lines => comparison.ignores_case.then(|| format!("lines{case}")),
                Strictness::Tokens => Some(format!("tokens{case}")),
                Strictness::TokensWithin(error) => {
                    Some(format!("tokens with a tolerance of {error:?}{case}"))
                }
            }
        }
        Method::Checker(checker) => Some(named(checker)),
        Method::Interactor {
            interactor,
            checker,
        } => Some(Vec::from_iter([interactor].into_iter().chain(checker).map(named)).join(" and ")),
    }
}

/// `None` after reporting CE.
pub fn unless_rejected<T>(
    built: Result<T>,
    problem: &Problem,
    call: &Invocation,
) -> Result<Option<T>> {
    match built {
        Err(error) if error.is::<Rejection>() => {
            let (label, rerun) = (problem.label(), call.rerun(problem.name(), None));
            let code = coloured("CE", false);
            print(&format!("{label}  {code}  {error:#}\n{rerun}\n")).map(|()| None)
        }
        built => built.map(Some),
    }
}

pub fn error(error: &Error) {
    let printed = |it: &Broken| Detail::Brief.last_block("it printed", &it.printed);
    let printed = error.downcast_ref().map(printed).unwrap_or_default();
    terminal::to_stderr(&format!("error: {error:#}\n{printed}"));
}
