//! The one path from a case to a verdict.

mod compare;
mod subject;
mod verdict;

use std::time::Duration;

use anyhow::{anyhow, Error, Result};

pub use compare::{Comparison, Difference};
pub use subject::Subject;
pub use verdict::{Judgement, Mistake, Verdict};

use crate::limits::Limits;
use crate::report;
use crate::run::{Dialogue, Interactor, Job, Program, Run, Runner, Speaker, Usage};
use crate::samples::Case;

/// What a checker or an interactor gets beyond the program's time limit.
const EXTRA_SECONDS: f64 = 10.0;

/// How long an interactor must stay silent to count as waiting for the program.
const SILENCE: Duration = Duration::from_secs(2);

/// How a problem is judged. Checkers and interactors follow testlib's convention.
pub enum Method {
    Compare(Comparison),
    Checker(Program),
    Interactor(Program),
}

impl Method {
    pub fn can_judge(&self, case: &Case) -> bool {
        case.answer.is_some() || matches!(self, Self::Interactor(_))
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
    /// If the checker or the interactor is broken, which says nothing about the program.
    pub fn judge(&mut self, case: &Case) -> Result<Judgement> {
        let mut job = self.job(case)?;
        let mut run = self.runner.run(&job, &case.input)?;
        let verdict = match (
            Verdict::fault_in(&run, self.limits),
            self.method,
            &case.answer,
        ) {
            (fault, Method::Interactor(_), _) => self.hear_interactor(fault, &run, &job, case)?,
            (Some(fault), ..) => fault,
            (None, _, None) => Verdict::NoAnswer,
            (None, Method::Checker(checker), _) => self.ask_checker(checker, case, &run.stdout)?,
            (None, Method::Compare(comparison), Some(answer)) => {
                comparison.verdict(answer.as_bytes(), &run.stdout)
            }
        };
        // The same panic in Cargo's build has the real path and line.
        if verdict != Verdict::Accepted && !run.stderr.panic.is_empty() {
            if let Some(program) = self.subject.built_by_cargo() {
                job.program = program;
                let stderr = self.runner.run(&job, &case.input)?.stderr;
                if !stderr.panic.is_empty() {
                    run.stderr = stderr;
                }
            }
        }
        self.subject.name_the_file(&mut run.stderr);
        Ok(Judgement {
            verdict,
            run,
            limits: self.limits,
        })
    }

    fn job(&self, case: &Case) -> Result<Job> {
        let mut job = Job::new(self.subject.program.clone(), self.limits);
        job.output_limit = job
            .output_limit
            .max(2 * case.answer.as_ref().map_or(0, String::len));
        if let Method::Interactor(interactor) = self.method {
            job.interactor = Some(Interactor {
                program: interactor.with_arguments(self.runner.files(case, b"")?),
                patience: Duration::from_secs_f64(EXTRA_SECONDS),
                sees_the_end: true,
            });
        }
        Ok(job)
    }

    fn ask_checker(&mut self, checker: &Program, case: &Case, output: &[u8]) -> Result<Verdict> {
        let limits = Limits {
            seconds: self.limits.seconds + EXTRA_SECONDS,
            ..Limits::HELPER
        };
        let checker = checker.with_arguments(self.runner.files(case, output)?);
        let run = self.runner.run(&Job::new(checker, limits), "")?;
        let said = [run.stdout, run.stderr.end].concat();
        opinion("checker", &run.usage, &said).ok_or_else(|| broken("checker", &run.usage, &said))
    }

    /// Whichever side hung up first cannot have failed because of the other's leaving.
    fn hear_interactor(
        &mut self,
        fault: Option<Verdict>,
        run: &Run,
        job: &Job,
        case: &Case,
    ) -> Result<Verdict> {
        let dialogue = run.dialogue.as_ref().expect("the job has an interactor");
        let (usage, said) = (&dialogue.usage, &dialogue.stderr);
        let left_first = dialogue.first_to_leave == Speaker::Interactor && !usage.was_stopped;
        match (fault, opinion("interactor", usage, said)) {
            (_, None) if left_first => Err(broken("interactor", usage, said)),
            (Some(Verdict::RuntimeError), Some(rejection @ Verdict::WrongAnswer(_)))
                if left_first =>
            {
                Ok(rejection)
            }
            (Some(verdict), _) | (None, Some(verdict)) => Ok(verdict),
            (None, None) if self.was_left_waiting(dialogue, job, case)? => {
                Ok(Verdict::WrongAnswer(Mistake::EndedEarly))
            }
            (None, None) => Err(broken("interactor", usage, said)),
        }
    }

    /// Whether an interactor that failed after the program's end was waiting for more from it.
    fn was_left_waiting(&mut self, dialogue: &Dialogue, job: &Job, case: &Case) -> Result<bool> {
        if dialogue.usage.was_stopped {
            return Ok(dialogue
                .end
                .back()
                .is_none_or(|(speaker, _)| *speaker == Speaker::Interactor));
        }
        // Once more, with its input kept open: a broken one fails again, and a sound one waits.
        let mut job = job.clone();
        for interactor in job.interactor.iter_mut() {
            (interactor.patience, interactor.sees_the_end) = (SILENCE, false);
        }
        let dialogue = self.runner.run(&job, &case.input)?.dialogue;
        Ok(dialogue.is_some_and(|dialogue| dialogue.usage.was_stopped))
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

fn broken(role: &str, usage: &Usage, said: &[u8]) -> Error {
    let ending = match usage.was_stopped {
        true => format!("it ran out of time or memory after {:.0?}", usage.wall_time),
        false => format!("it ended with {}", usage.status()),
    };
    let said = report::last_block("it printed", said);
    anyhow!("the {role} is broken: {ending}\n{}", said.trim_end())
}
