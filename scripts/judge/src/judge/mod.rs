//! Stage 3: a case runs once, and that run gives the verdict. Nothing is printed.

mod compare;
mod interaction;
mod run;
mod stress;
mod verdict;

use anyhow::Result;

pub use compare::Mismatch;
pub use run::{hard_stack_limit, supervise, Dialogue, Run, Speaker, Stderr, KEPT_BYTES};
pub use stress::{CaseKey, StressTest};
pub use verdict::{Broken, Judgement, Mistake, Verdict};

use crate::plan::{Case, HelperRole, Limits, Method};
use crate::prepare::{Prepared, Program};
use run::{Job, Runner, Usage, EXTRA_SECONDS};

pub struct Judge<'a> {
    prepared: &'a Prepared,
    limits: Limits,
    runner: Runner,
}

impl<'a> Judge<'a> {
    pub fn new(prepared: &'a Prepared, limits: Limits) -> Result<Self> {
        let runner = Runner::start()?;
        Ok(Self {
            prepared,
            limits,
            runner,
        })
    }

    /// # Errors
    /// [`Broken`] if the checker or the interactor is, which says nothing about the program.
    pub fn judge(&mut self, case: &Case) -> Result<Judgement> {
        let limits = self.limits;
        let run = self.run(Job::new(self.prepared.program.clone(), limits), case)?;
        let verdict = match (Verdict::fault_in(&run, limits), &run.dialogue) {
            (fault, Some(dialogue)) => interaction::verdict(fault, dialogue)?,
            (fault, None) => fault.unwrap_or(Verdict::Accepted),
        };
        let verdict = match verdict {
            Verdict::Accepted => self.judge_output(case, &run.stdout)?,
            other => other,
        };
        let case = case.clone();
        Ok(Judgement { case, verdict, run })
    }

    /// What `program` says when it runs `case` with a backtrace, for which it gets time and memory.
    pub fn trace(&mut self, program: Program, case: &Case) -> Result<Stderr> {
        let limits = Limits {
            seconds: self.limits.seconds + 1.0,
            megabytes: self.limits.megabytes + 256.0,
        };
        let job = Job {
            has_backtrace: true,
            ..Job::new(program, limits)
        };
        Ok(self.run(job, case)?.stderr)
    }

    /// After a dialogue, the run's output is what the interactor wrote to its output file.
    fn run(&mut self, mut job: Job, case: &Case) -> Result<Run> {
        job.output_limit = (job.output_limit).max(2 * case.answer.as_ref().map_or(0, String::len));
        let Method::Interactor { interactor, .. } = &self.prepared.method else {
            return self.runner.run(&job, &case.input);
        };
        job.interactor = Some(interactor.with_arguments(self.runner.files(case, b"")?));
        let run = self.runner.run(&job, "")?;
        Ok(Run {
            stdout: self.runner.output_file(),
            ..run
        })
    }

    fn judge_output(&mut self, case: &Case, output: &[u8]) -> Result<Verdict> {
        let method = &self.prepared.method;
        match (method, method.checker(), &case.answer) {
            (.., None) if method.needs_answer() => Ok(Verdict::NoAnswer),
            (_, Some(checker), _) => self.ask_checker(checker, case, output),
            (&Method::Compare(comparison), _, Some(answer)) => {
                Ok(compare::verdict(comparison, answer.as_bytes(), output))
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
        Ok(opinion(
            HelperRole::Checker,
            &run.usage,
            &[run.stdout, run.stderr.end].concat(),
        )?)
    }
}

/// By testlib's exit statuses. 2 is its presentation error, and 3 its own failure.
fn opinion(role: HelperRole, usage: &Usage, said: &[u8]) -> Result<Verdict, Broken> {
    let text = said.to_vec();
    match usage.status().code().filter(|_| !usage.was_stopped) {
        Some(0) => Ok(Verdict::Accepted),
        Some(1 | 2) => Ok(Verdict::WrongAnswer(Mistake::Reported { role, text })),
        _ => Err(Broken::new(role, usage, text)),
    }
}
