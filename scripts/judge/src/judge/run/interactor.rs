//! A running interactor. Its dialogue with the program passes through the supervisor, so that a
//! failure can show it.

use std::io::{self, PipeReader};
use std::process::Command;
use std::thread::Scope;
use std::time::Instant;

use anyhow::Result;

use super::messages::{Dialogue, Speaker, Transcript, EXTRA_SECONDS};
use super::relay::Channel;
use super::started::{joined, Started};
use crate::plan::Limits;
use crate::prepare::Program;

pub struct Interactor<'scope> {
    pub started: Started<'scope>,
}

impl<'scope> Interactor<'scope> {
    /// Also returns the channels between it and `program`, its own first.
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        interactor: &Program,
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
        Ok((Self { started }, channels))
    }

    /// Ends it, now that the program has ended. Call the result once no stray holds a pipe.
    pub fn finish(
        self,
        may_go_on: impl Fn() -> bool,
    ) -> impl FnOnce(Transcript) -> io::Result<Dialogue> + 'scope {
        let ended = Instant::now();
        let (usage, stderr) =
            (self.started).finish(|_| may_go_on() && ended.elapsed().as_secs_f64() < EXTRA_SECONDS);
        move |transcript| {
            Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                transcript,
            })
        }
    }
}
