//! A program against an interactor.
//!
//! The dialogue passes through the supervisor, so that a failure can show it. That doubles the time
//! of an exchange, so a long one is broken off and starts again over plain pipes. If that run
//! fails, one more through the supervisor tells what was said.

use std::time::Duration;

use anyhow::Result;

use super::{opinion, Broken, Judge, Mistake, Verdict, EXTRA_SECONDS};
use crate::run::{Dialogue, Interactor, Job, Program, Run, Speaker, Wiring};
use crate::samples::Case;

/// How long an interactor must stay silent to count as waiting for the program.
const SILENCE: Duration = Duration::from_secs(2);

/// How much longer a program may take while its dialogue is relayed.
const RELAY_SLOWDOWN: f64 = 3.0;

impl Judge<'_> {
    /// Leaves in `job` how to run the case again.
    pub(super) fn interact(
        &mut self,
        interactor: &Program,
        job: &mut Job,
        case: &Case,
    ) -> Result<(Verdict, Run)> {
        let mut run = self.run_wired(Wiring::RelayedWhileShort, interactor, job, case)?;
        let was_long = dialogue_of(&mut run).is_long;
        if was_long {
            run = self.run_wired(Wiring::Direct, interactor, job, case)?;
        }
        let fault = Verdict::fault_in(&run, self.limits);
        let dialogue = dialogue_of(&mut run);
        if was_long && (fault.is_some() || !dialogue.usage.status().success()) {
            if fault != Some(Verdict::TimeLimitExceeded) {
                job.limits.seconds *= RELAY_SLOWDOWN;
            }
            let mut again = self.run_wired(Wiring::Relayed, interactor, job, case)?;
            dialogue.transcript = std::mem::take(&mut dialogue_of(&mut again).transcript);
        }
        dialogue.is_long = was_long;
        let verdict = self.hear_interactor(fault, dialogue, job, case)?;
        Ok((verdict, run))
    }

    /// The run's output is what the interactor wrote to its output file.
    fn run_wired(
        &mut self,
        wiring: Wiring,
        interactor: &Program,
        job: &mut Job,
        case: &Case,
    ) -> Result<Run> {
        job.interactor = Some(Interactor {
            program: interactor.with_arguments(self.runner.files(case, b"")?),
            patience: Duration::from_secs_f64(EXTRA_SECONDS),
            sees_the_end: true,
            wiring,
        });
        let mut run = self.runner.run(job, &case.input)?;
        run.stdout = self.runner.output_file();
        Ok(run)
    }

    /// Whichever side hung up first cannot have failed because of the other's leaving.
    fn hear_interactor(
        &mut self,
        fault: Option<Verdict>,
        dialogue: &Dialogue,
        job: &Job,
        case: &Case,
    ) -> Result<Verdict> {
        let (usage, said) = (&dialogue.usage, &dialogue.stderr);
        let left_first =
            dialogue.transcript.first_to_leave == Some(Speaker::Interactor) && !usage.was_stopped;
        let broken = || Err(Broken::error("interactor", usage, said));
        match (fault, opinion("interactor", usage, said)) {
            (_, None) if left_first => broken(),
            (Some(Verdict::RuntimeError), Some(rejection @ Verdict::WrongAnswer(_)))
                if left_first =>
            {
                Ok(rejection)
            }
            (Some(verdict), _) | (None, Some(verdict)) => Ok(verdict),
            (None, None) if self.was_left_waiting(dialogue, job, case)? => {
                Ok(Verdict::WrongAnswer(Mistake::EndedEarly))
            }
            (None, None) => broken(),
        }
    }

    /// Whether an interactor that failed after the program's end was waiting for more from it.
    fn was_left_waiting(&mut self, dialogue: &Dialogue, job: &Job, case: &Case) -> Result<bool> {
        if dialogue.usage.was_stopped {
            let last = dialogue.transcript.turns.back();
            return Ok(last.is_none_or(|(speaker, _)| *speaker == Speaker::Interactor));
        }
        // Once more, with its input kept open: a broken one fails again, and a sound one waits.
        let mut job = job.clone();
        for interactor in job.interactor.iter_mut() {
            (interactor.patience, interactor.sees_the_end) = (SILENCE, false);
        }
        Ok(dialogue_of(&mut self.runner.run(&job, &case.input)?)
            .usage
            .was_stopped)
    }
}

fn dialogue_of(run: &mut Run) -> &mut Dialogue {
    run.dialogue.as_mut().expect("the job has an interactor")
}
