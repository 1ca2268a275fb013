//! A running interactor, and the pipes between it and the program.

use std::io::{self, PipeReader, PipeWriter};
use std::process::Command;
use std::thread::Scope;
use std::time::Instant;

use anyhow::Result;

use super::protocol::{Dialogue, Interactor, Speaker, Wiring};
use super::started::{joined, Started, Worker};
use super::streams::Relay;
use crate::limits::Limits;

pub struct Partner<'scope> {
    pub started: Started<'scope>,
    plan: &'scope Interactor,
    relay: &'scope Relay,
    relaying: Option<Worker<'scope, bool>>,
    _kept_open: Option<PipeWriter>,
}

/// The supervisor's ends of the pipes around a program that has an interactor.
#[derive(Default)]
pub struct Pipes {
    /// A copy of the program's stdin, if the interactor writes straight into that.
    pub unread: Option<PipeReader>,
    /// Otherwise, where to relay what the program says.
    pub to_interactor: Option<PipeWriter>,
}

impl<'scope> Partner<'scope> {
    /// Also connects `program` to it.
    pub fn start(
        scope: &'scope Scope<'scope, '_>,
        plan: &'scope Interactor,
        program: &mut Command,
        relay: &'scope Relay,
        limit: usize,
    ) -> Result<(Self, Pipes)> {
        let ((its_stdin, to_it), (programs_stdin, to_program)) = (io::pipe()?, io::pipe()?);
        let _kept_open = (!plan.sees_the_end).then(|| to_it.try_clone());
        let (mut pipes, mut unread, mut relaying) = (Pipes::default(), None, None);
        let mut command = plan.program.command();
        if plan.wiring == Wiring::Direct {
            pipes.unread = Some(programs_stdin.try_clone()?);
            unread = Some(its_stdin.try_clone()?);
            program.stdout(to_it);
            command.stdout(to_program);
        } else {
            pipes.to_interactor = Some(to_it);
            let (says, its_stdout) = io::pipe()?;
            let pass_on = move || relay.pass_on(Speaker::Interactor, says, &to_program, limit);
            relaying = Some(scope.spawn(pass_on));
            command.stdout(its_stdout);
        }
        program.stdin(programs_stdin);
        command.stdin(its_stdin);
        let partner = Self {
            _kept_open: _kept_open.transpose()?,
            started: Started::new(scope, command, unread, Limits::HELPER)?,
            plan,
            relay,
            relaying,
        };
        Ok((partner, pipes))
    }

    /// Whether the run is to be broken off, because its dialogue has become long.
    pub fn has_talked_enough(&self) -> bool {
        self.plan.wiring == Wiring::RelayedWhileShort
            && self.relay.with_transcript(|it| it.has_lost_turns)
    }

    /// Ends it, now that the program has ended. Call the result once no stray holds a pipe.
    pub fn finish(
        self,
        may_go_on: impl Fn() -> bool,
    ) -> impl FnOnce(bool) -> io::Result<Dialogue> + 'scope {
        let (ended, patience) = (Instant::now(), self.plan.patience);
        let (usage, stderr) = self
            .started
            .finish(|_| may_go_on() && ended.elapsed() < patience);
        move |is_long| {
            self.relaying.map(joined).transpose()?;
            Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                transcript: self.relay.with_transcript(std::mem::take),
                is_long,
            })
        }
    }
}
