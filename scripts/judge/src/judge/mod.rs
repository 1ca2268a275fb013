//! Stage 3: a case runs once, and that run gives the verdict. Nothing is printed.

mod compare;
mod interaction;
mod protocol;
mod run;
mod setup;
mod stress;
mod verdict;
mod workplace;

use std::sync::Arc;

use anyhow::Result;

pub use compare::{rows, Deviation, Line, Mismatch, Row};
#[cfg(feature = "watch")]
pub use run::this_tool;
pub use run::{
    end_as, hard_stack_limit, set_stack, spawn_dependent, supervise, Dialogue, Run, Runner,
    Speaker, Stderr, Stop, Usage, KEPT_BYTES,
};
pub use setup::{Setup, UNOPTIMISED_STACK_FACTOR};
pub use stress::{Attempt, CaseKey, StressTest};
pub use verdict::{Broken, Judgement, LaterPass, Mistake, Verdict};

use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Limits, Method, Validator};
use crate::prepare::Program;
use protocol::{accepting_status, verdict_of_validator, ValidatorFiles};
use run::{Input, InteractorJob, Job, EXTRA_SECONDS};

/// A validator that asks for more passes than this is broken.
const MAX_PASSES: u32 = 100;

/// Judges one program on one case after another.
pub struct Judge<'a> {
    setup: Setup<'a>,
    runner: Runner,
}

impl<'a> Judge<'a> {
    pub fn new(setup: Setup<'a>) -> Result<Self> {
        let runner = Runner::start()?;
        Ok(Self { setup, runner })
    }

    /// Runs the program on `case`, and again for each further pass that one of Kattis's validators
    /// asks for. Each pass has the limits to itself.
    pub fn judge(&mut self, case: &Arc<Case>) -> Result<Judgement> {
        let files = ValidatorFiles::within(&self.runner.folder);
        if matches!(self.setup.method, Method::Compare(_)) {
            return self.judge_pass(case, &files);
        }
        files.clear()?;
        let mut judgement = self.judge_pass(case, &files)?;
        let mut number = 1;
        while let Some(input) = files.take_next_pass()? {
            number += 1;
            if let Some(complaint) = complaint_about_pass(number, &judgement.verdict) {
                let broken = Broken::because(format!("the validator is broken: {complaint}"));
                judgement.verdict = Verdict::Unjudged(broken);
            }
            if judgement.verdict != Verdict::Accepted {
                break;
            }

            let pass = Arc::new(Case {
                input: input.clone(),
                answer: case.answer.clone(),
            });
            let earlier = judgement.run.usage;
            judgement = self.judge_pass(&pass, &files)?;
            let usage = &mut judgement.run.usage;
            usage.raise_to(earlier.cpu_time, earlier.peak_bytes);
            judgement.case = Arc::clone(case);
            judgement.later_pass = Some(LaterPass { number, input });
        }
        Ok(judgement)
    }

    /// Runs the program once, and judges that run.
    fn judge_pass(&mut self, case: &Arc<Case>, files: &ValidatorFiles) -> Result<Judgement> {
        let run = self.run(case, files)?;
        let mut judgement = Judgement {
            case: Arc::clone(case),
            later_pass: None,
            verdict: self.verdict_on_ending(&run),
            run,
            checkers_words: Vec::new(),
            largest_deviation: None,
        };
        if judgement.verdict == Verdict::Accepted {
            self.judge_output(&mut judgement, files)?;
        }
        Ok(judgement)
    }

    /// Runs the program on `case`, with its interactor if it has one.
    fn run(&mut self, case: &Case, files: &ValidatorFiles) -> Result<Run> {
        let setup = &self.setup;
        let mut job = Job::new(setup.program.clone(), setup.limits, setup.stack_bytes);
        let answer_bytes = case.answer.as_ref().map_or(0, String::len);
        job.output_limit = job.output_limit.max(2 * answer_bytes);
        let Method::Interactor { interactor, .. } = setup.method else {
            let input = Input {
                text: case.input.as_bytes(),
                line_ends: setup.line_ends,
            };
            return self.run_program(job, input);
        };

        job.interactor = Some(InteractorJob {
            program: files.call(interactor, case, None)?,
            limits: self.limits_of_validator(),
            accepting_status: accepting_status(interactor.protocol),
        });
        let mut run = self.run_program(job, Input::EMPTY)?;
        run.stdout = files.output();
        if let Some(dialogue) = &mut run.dialogue {
            dialogue.stderr.extend(files.message());
        }
        Ok(run)
    }

    /// Runs `job` in the right folder, with `input` in its input file or else on stdin.
    fn run_program(&mut self, job: Job, input: Input) -> Result<Run> {
        let files = self.setup.files;
        if !self.setup.has_fresh_folder {
            return self.runner.run(&job, input);
        }
        let stdin = if files.input.is_some() {
            Input::EMPTY
        } else {
            input
        };
        self.runner.run_in_fresh_folder(job, files, input, stdin)
    }

    /// Judges how the program and any interactor ended. `Accepted` means that the output decides.
    fn verdict_on_ending(&self, run: &Run) -> Verdict {
        let fault = Verdict::fault_in(run, self.setup.limits);
        if let (Method::Interactor { interactor, .. }, Some(dialogue)) =
            (self.setup.method, &run.dialogue)
        {
            return interaction::verdict(&run.usage, fault, dialogue, interactor.protocol);
        }
        match (fault, &run.missing_file) {
            (Some(fault), _) => fault,
            (None, Some(name)) => Verdict::WrongAnswer(Mistake::NoFile(name.clone())),
            (None, None) => Verdict::Accepted,
        }
    }

    /// Completes the `judgement` on a program that has ended well, by judging its output.
    fn judge_output(&mut self, judgement: &mut Judgement, files: &ValidatorFiles) -> Result<()> {
        let method = self.setup.method;
        let answer = judgement.case.answer.as_ref();
        if answer.is_none() && method.needs_answer() {
            judgement.verdict = Verdict::NoAnswer;
        } else if let Some(checker) = method.checker() {
            self.ask_checker(checker, judgement, files)?;
        } else if let (&Method::Compare(comparison), Some(answer)) = (method, answer) {
            match compare::compare(comparison, answer.as_bytes(), &judgement.run.stdout) {
                Ok(deviation) => judgement.largest_deviation = deviation,
                Err(mistake) => judgement.verdict = Verdict::WrongAnswer(mistake),
            }
        }
        Ok(())
    }

    /// Runs the `checker`, and puts its verdict and its words into `judgement`.
    fn ask_checker(
        &mut self,
        checker: &Validator<Program>,
        judgement: &mut Judgement,
        files: &ValidatorFiles,
    ) -> Result<()> {
        let output = &judgement.run.stdout;
        let call = files.call(checker, &judgement.case, Some(output))?;
        let stdin = match checker.protocol {
            Protocol::Kattis => Input::unchanged(output),
            Protocol::Testlib => Input::EMPTY,
        };
        let job = Job::of_helper(call, self.limits_of_validator());
        let run = self.runner.run(&job, stdin)?;

        let mut words = Vec::new();
        for text in [run.stdout, run.stderr.end, files.message()] {
            words.extend(text);
            if !words.is_empty() && !words.ends_with(b"\n") {
                words.push(b'\n');
            }
        }
        judgement.verdict =
            verdict_of_validator(HelperRole::Checker, checker.protocol, &run.usage, &words);
        judgement.checkers_words = words;
        Ok(())
    }

    fn limits_of_validator(&self) -> Limits {
        Limits {
            seconds: self.setup.limits.seconds + EXTRA_SECONDS,
            ..Limits::HELPER
        }
    }
}

/// Returns what is wrong with a validator that asks for pass `number` after `verdict`, or `None` if
/// it is not at fault.
fn complaint_about_pass(number: u32, verdict: &Verdict) -> Option<String> {
    match verdict {
        Verdict::Accepted if number > MAX_PASSES => {
            Some(format!("it asks for more than {MAX_PASSES} passes"))
        }
        Verdict::WrongAnswer(Mistake::Reported { .. }) => {
            Some("it rejects, and yet leaves nextpass.in".to_owned())
        }
        _ => None,
    }
}
