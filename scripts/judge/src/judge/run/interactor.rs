//! A running interactor. Its dialogue with the program passes through the supervisor, so that a
//! failure can show it.

use std::io::{self, PipeReader};
use std::process::Command;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::census::Gauge;
use super::messages::{Dialogue, Speaker, Transcript, EXTRA_SECONDS};
use super::relay::Channel;
use super::started::{joined, Started};
use crate::plan::Limits;
use crate::prepare::Program;

pub struct Interactor<'scope> {
    pub started: Started<'scope>,
    /// The exit status by which it accepts.
    acceptance: i32,
}

impl<'scope> Interactor<'scope> {
    /// Also returns the channels between it and `program`, its own first.
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        (interactor, acceptance): &(Program, i32),
        program: &mut Command,
        program_says: &PipeReader,
    ) -> Result<(Self, [Channel; 2])> {
        let ((its_stdin, to_it), (programs_stdin, to_program)) = (io::pipe()?, io::pipe()?);
        let ((says, its_stdout), mut command) = (io::pipe()?, interactor.command());
        program.stdin(programs_stdin);
        command.stdin(its_stdin).stdout(its_stdout);
        let channels = [
            Channel::new(Speaker::Interactor, says, to_program)?,
            Channel::new(Speaker::Program, program_says.try_clone()?, to_it)?,
        ];
        let started = Started::new(scope, command, Limits::HELPER)?;
        Ok((
            Self {
                started,
                acceptance: *acceptance,
            },
            channels,
        ))
    }

    /// Whether it has ended without accepting, so that nothing that the program does can matter.
    pub fn has_given_up(&self) -> bool {
        (self.started.status.get()).is_some_and(|it| it.code() != Some(self.acceptance))
    }

    /// The result waits until it has dealt with all that it was told, and tells whether it ended.
    pub fn ends_unprompted(&self) -> impl FnOnce() -> bool + Send {
        let (root, status) = (self.started.tree.root(), self.started.status.clone());
        move || {
            let (start, mut gauge, mut naps) = (Instant::now(), Gauge::default(), 0);
            // One look can fall between two of its processes that take turns.
            while naps < 3 && status.get().is_none() && start.elapsed() < Duration::from_secs(1) {
                thread::sleep(Duration::from_millis(1));
                naps = if gauge.is_asleep(root) { naps + 1 } else { 0 };
            }
            status.get().is_some()
        }
    }

    /// Ends it, now that the program has ended. Call the result once no stray holds a pipe.
    pub fn finish(
        self,
        may_go_on: impl Fn() -> bool,
    ) -> impl FnOnce(Transcript) -> io::Result<Dialogue> + 'scope {
        let mut seconds = 0.0;
        let (usage, stderr) = self.started.finish(|interval| {
            seconds += interval.as_secs_f64();
            may_go_on() && seconds < EXTRA_SECONDS
        });
        move |transcript| {
            Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                transcript,
            })
        }
    }
}
