//! Stage 3: a case runs once, and that run gives the verdict. Nothing is printed.

mod compare;
mod interaction;
mod protocol;
mod run;
mod stress;
mod verdict;
mod workplace;

use std::mem;

use anyhow::Result;

pub use compare::{significant_lines, Mismatch, Spot};
#[cfg(feature = "watch")]
pub use run::this_tool;
pub use run::{
    end_as, hard_stack_limit, set_stack, spawn_dependent, supervise, Dialogue, Run, Speaker,
    Stderr, KEPT_BYTES,
};
pub use stress::{CaseKey, StressTest};
pub use verdict::{Broken, Judgement, Mistake, Verdict};

use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Limits, Method, Validator};
use crate::prepare::{Prepared, Program};
use protocol::{acceptance, opinion, ValidatorFiles};
use run::{Job, Runner, EXTRA_SECONDS};

const MAX_PASSES: u32 = 100;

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

    /// Each pass that a validator asks for has the limits to itself.
    pub fn judge(&mut self, case: &Case) -> Result<Judgement> {
        let files = ValidatorFiles::empty_in(&self.runner.folder)?;
        let mut judgement = self.judge_pass(case, &files)?;
        for number in 2.. {
            let Some(input) = files.take_next_pass()? else {
                break;
            };
            let reason = match judgement.verdict {
                Verdict::Accepted if number <= MAX_PASSES => {
                    let (before, answer) = (judgement.run.usage, case.answer.clone());
                    judgement = self.judge_pass(&Case { input, answer }, &files)?;
                    let usage = &mut judgement.run.usage;
                    usage.cpu_time = usage.cpu_time.max(before.cpu_time);
                    usage.peak_bytes = usage.peak_bytes.max(before.peak_bytes);
                    let pass = mem::replace(&mut judgement.case, case.clone());
                    judgement.later_pass = Some((number, pass.input));
                    continue;
                }
                Verdict::Accepted => format!("it asks for more than {MAX_PASSES} passes"),
                Verdict::WrongAnswer(Mistake::Reported { .. }) => {
                    "it rejects, and yet leaves nextpass.in".into()
                }
                _ => break,
            };
            let broken = Broken::because(&format!("the validator is broken: {reason}"));
            judgement.verdict = Verdict::Unjudged(broken);
        }
        Ok(judgement)
    }

    fn judge_pass(&mut self, case: &Case, files: &ValidatorFiles) -> Result<Judgement> {
        let limits = self.limits;
        let run = self.run(Job::new(self.prepared.program.clone(), limits), case, files)?;
        let fault = Verdict::fault_in(&run, limits);
        let lack = run.missing_file.clone().map(Mistake::NoFile);
        let verdict = match (&self.prepared.method, &run.dialogue) {
            (Method::Interactor { interactor, .. }, Some(dialogue)) => {
                interaction::verdict(fault, dialogue, interactor.protocol)
            }
            _ => (fault.or(lack.map(Verdict::WrongAnswer))).unwrap_or(Verdict::Accepted),
        };
        let (verdict, checkers_words) = match verdict {
            Verdict::Accepted => self.judge_output(case, &run.stdout, files)?,
            other => (other, Vec::new()),
        };
        Ok(Judgement {
            case: case.clone(),
            later_pass: None,
            verdict,
            run,
            checkers_words,
        })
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
        let files = ValidatorFiles::empty_in(&self.runner.folder)?;
        Ok(self.run(job, case, &files)?.stderr)
    }

    /// After a dialogue, the run's output is what the interactor wrote to its output file.
    fn run(&mut self, mut job: Job, case: &Case, files: &ValidatorFiles) -> Result<Run> {
        job.output_limit = (job.output_limit).max(2 * case.answer.as_ref().map_or(0, String::len));
        let Method::Interactor { interactor, .. } = &self.prepared.method else {
            return self.run_program(job, &case.input);
        };
        job.interactor = Some((
            files.call(interactor, case, None)?,
            acceptance(interactor.protocol),
        ));
        let mut run = self.run_program(job, "")?;
        run.stdout = files.output();
        if let Some(dialogue) = &mut run.dialogue {
            dialogue.stderr.extend(files.message());
        }
        Ok(run)
    }

    /// A `--command` stays in the caller's folder, unless it has named files.
    fn run_program(&mut self, job: Job, input: &str) -> Result<Run> {
        let Prepared { files, bundle, .. } = self.prepared;
        let stdin = if files.input.is_some() { "" } else { input };
        match bundle.is_some() || files.are_used() {
            true => self.runner.run_among(files, job, input, stdin),
            false => self.runner.run(&job, input.as_bytes()),
        }
    }

    /// The verdict, and all that a checker said.
    fn judge_output(
        &mut self,
        case: &Case,
        output: &[u8],
        files: &ValidatorFiles,
    ) -> Result<(Verdict, Vec<u8>)> {
        let method = &self.prepared.method;
        let verdict = match (method, method.checker(), &case.answer) {
            (.., None) if method.needs_answer() => Verdict::NoAnswer,
            (_, Some(checker), _) => return self.ask_checker(checker, case, output, files),
            (&Method::Compare(comparison), _, Some(answer)) => {
                compare::verdict(comparison, answer.as_bytes(), output)
            }
            _ => Verdict::Accepted,
        };
        Ok((verdict, Vec::new()))
    }

    fn ask_checker(
        &mut self,
        checker: &Validator<Program>,
        case: &Case,
        output: &[u8],
        files: &ValidatorFiles,
    ) -> Result<(Verdict, Vec<u8>)> {
        let limits = Limits {
            seconds: self.limits.seconds + EXTRA_SECONDS,
            ..Limits::HELPER
        };
        let job = Job::of_helper(files.call(checker, case, Some(output))?, limits);
        let stdin = if checker.protocol == Protocol::Kattis {
            output
        } else {
            b""
        };
        let run = self.runner.run(&job, stdin)?;
        let mut said = [run.stdout, run.stderr.end, files.message()];
        for text in said
            .iter_mut()
            .filter(|it| !it.is_empty() && !it.ends_with(b"\n"))
        {
            text.push(b'\n');
        }
        let said = said.concat();
        let verdict = opinion(HelperRole::Checker, checker.protocol, &run.usage, &said);
        Ok((verdict, said))
    }
}
