//! The one path from a case to a verdict.

mod compare;
mod interaction;
mod subject;
mod verdict;

use std::env;

use anyhow::Result;

pub use compare::{Comparison, Difference, Unit};
pub use subject::Subject;
pub use verdict::{Broken, Judgement, Mistake, Verdict};

use crate::limits::Limits;
use crate::run::{Job, Program, Run, Runner, Usage};
use crate::samples::Case;

/// What a checker gets beyond the program's time limit, and an interactor after the program's end.
const EXTRA_SECONDS: f64 = 10.0;

/// How a problem is judged. Checkers and interactors are called as testlib's are.
pub enum Method {
    Compare(Comparison),
    Checker(Program),
    /// If the interactor accepts, the checker judges what it wrote to its output file.
    Interactor {
        interactor: Program,
        checker: Option<Program>,
    },
}

impl Method {
    pub fn needs_answer(&self) -> bool {
        !matches!(self, Self::Interactor { checker: None, .. })
    }

    pub fn checker(&self) -> Option<&Program> {
        match self {
            Self::Compare(_) => None,
            Self::Checker(checker) => Some(checker),
            Self::Interactor { checker, .. } => checker.as_ref(),
        }
    }
}

pub struct Judge<'a> {
    pub subject: Subject<'a>,
    method: &'a Method,
    limits: Limits,
    runner: Runner,
}

impl<'a> Judge<'a> {
    pub fn new(subject: Subject<'a>, method: &'a Method, limits: Limits) -> Result<Self> {
        Ok(Self {
            subject,
            method,
            limits,
            runner: Runner::start()?,
        })
    }

    /// # Errors
    /// [`Broken`] if the checker or the interactor is, which says nothing about the program.
    pub fn judge(&mut self, case: &Case) -> Result<Judgement> {
        let mut job = Job::new(self.subject.program.clone(), self.limits);
        job.output_limit = (job.output_limit).max(2 * case.answer.as_ref().map_or(0, String::len));
        let (fault, mut run) = if let Method::Interactor { interactor, .. } = self.method {
            let (verdict, run) = self.interact(interactor, &mut job, case)?;
            (Some(verdict).filter(|it| *it != Verdict::Accepted), run)
        } else {
            let run = self.runner.run(&job, &case.input)?;
            (Verdict::fault_in(&run, self.limits), run)
        };
        let verdict = fault.map_or_else(|| self.judge_output(case, &run.stdout), Ok)?;
        if verdict != Verdict::Accepted && !run.stderr.panic.is_empty() {
            self.locate_panic(job, case, &mut run)?;
        }
        self.subject.name_the_file(&mut run.stderr);
        Ok(Judgement {
            verdict,
            run,
            limits: self.limits,
        })
    }

    fn judge_output(&mut self, case: &Case, output: &[u8]) -> Result<Verdict> {
        match (self.method, self.method.checker(), &case.answer) {
            (.., None) if self.method.needs_answer() => Ok(Verdict::NoAnswer),
            (_, Some(checker), _) => self.ask_checker(checker, case, output),
            (Method::Compare(comparison), _, Some(answer)) => {
                Ok(comparison.verdict(answer.as_bytes(), output))
            }
            _ => Ok(Verdict::Accepted),
        }
    }

    fn ask_checker(&mut self, checker: &Program, case: &Case, output: &[u8]) -> Result<Verdict> {
        let limits = Limits {
            seconds: self.limits.seconds + EXTRA_SECONDS,
            ..Limits::HELPER
        };
        let checker = checker.with_arguments(self.runner.files(case, output)?);
        let run = self.runner.run(&Job::new(checker, limits), "")?;
        let said = [run.stdout, run.stderr.end].concat();
        opinion("checker", &run.usage, &said)
            .ok_or_else(|| Broken::error("checker", &run.usage, &said))
    }

    /// Runs the case again. The same panic in Cargo's build has the real path and line, and here a
    /// backtrace can take its time and memory without changing the verdict.
    fn locate_panic(&mut self, mut job: Job, case: &Case, run: &mut Run) -> Result<()> {
        job.has_backtrace = env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
        match self.subject.built_by_cargo() {
            Some(program) => job.program = program,
            None if job.has_backtrace => {}
            None => return Ok(()),
        }
        if job.has_backtrace {
            job.limits.seconds += 1.0;
            job.limits.megabytes += 256.0;
        }
        let stderr = self.runner.run(&job, &case.input)?.stderr;
        if !stderr.panic.is_empty() {
            run.stderr = stderr;
        }
        Ok(())
    }
}

/// testlib's exit statuses. 2 is its presentation error, and 3 its own failure.
fn opinion(role: &'static str, usage: &Usage, said: &[u8]) -> Option<Verdict> {
    match usage.status().code().filter(|_| !usage.was_stopped)? {
        0 => Some(Verdict::Accepted),
        1 | 2 => Some(Verdict::WrongAnswer(Mistake::Reported {
            role,
            text: said.to_vec(),
        })),
        _ => None,
    }
}
