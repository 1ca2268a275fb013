//! A running interactor. Its dialogue with the program passes through the supervisor, so that a
//! failure can show it.

use std::io::{self, PipeWriter};
use std::process::Command;
use std::thread::Scope;
use std::time::Instant;

use anyhow::Result;

use super::messages::{Dialogue, Speaker, EXTRA_SECONDS};
use super::started::{joined, Started, Worker};
use super::streams::Relay;
use crate::plan::Limits;
use crate::prepare::Program;

pub struct Interactor<'scope> {
    pub started: Started<'scope>,
    relay: &'scope Relay,
    relaying: Worker<'scope, bool>,
}

impl<'scope> Interactor<'scope> {
    /// Also lets `program` hear it, and returns the pipe to which the program's words must go.
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        interactor: &Program,
        program: &mut Command,
        relay: &'scope Relay,
        limit: usize,
    ) -> Result<(Self, PipeWriter)> {
        let ((its_stdin, to_it), (programs_stdin, to_program)) = (io::pipe()?, io::pipe()?);
        let ((says, its_stdout), mut command) = (io::pipe()?, interactor.command());
        program.stdin(programs_stdin);
        command.stdin(its_stdin).stdout(its_stdout);
        let interactor = Self {
            started: Started::new(scope, command, Limits::HELPER)?,
            relay,
            relaying: scope
                .spawn(move || relay.pass_on(Speaker::Interactor, says, &to_program, limit)),
        };
        Ok((interactor, to_it))
    }

    /// Ends it, now that the program has ended. Call the result once no stray holds a pipe.
    pub fn finish(
        self,
        may_go_on: impl Fn() -> bool,
    ) -> impl FnOnce() -> io::Result<Dialogue> + 'scope {
        let ended = Instant::now();
        let (usage, stderr) =
            (self.started).finish(|_| may_go_on() && ended.elapsed().as_secs_f64() < EXTRA_SECONDS);
        move || {
            joined(self.relaying)?;
            Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                transcript: self.relay.with_transcript(std::mem::take),
            })
        }
    }
}
