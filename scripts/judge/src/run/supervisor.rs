//! The process that starts each program, watches it, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread::{self, Scope};
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;

use super::processes::{kill_strays, resident_bytes, Tree};
use super::protocol::{Dialogue, Interactor, Job, Run, Speaker, Wiring, STDIN_FILE, STDOUT_FILE};
use super::started::{joined, Ending, Started, Task};
use super::streams::{each_chunk, Relay};
use crate::limits::Limits;

static JUDGE_IS_GONE: AtomicBool = AtomicBool::new(false);

/// Makes a desk `within` a folder and says where. Then takes jobs from stdin, and replies on stdout.
pub fn supervise(within: &Path) -> Result<()> {
    let desk = tempfile::tempdir_in(within).context("cannot make a temporary folder")?;
    for name in [STDIN_FILE, STDOUT_FILE] {
        File::create_new(desk.path().join(name))?;
    }
    reply(&desk.path().as_os_str())?;
    let (sender, jobs) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(line);
        }
        JUDGE_IS_GONE.store(true, Ordering::Relaxed);
    });
    jobs.iter()
        .try_for_each(|line| reply(&run(&serde_json::from_str(&line)?, desk.path())?))
}

fn reply(value: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(value)?)?)
}

fn run(job: &Job, desk: &Path) -> Result<Run> {
    let mut stdout_file = &File::options().write(true).open(desk.join(STDOUT_FILE))?;
    let (relay, limit) = (&Relay::default(), job.output_limit);
    let is_long = || relay.with_transcript(|it| it.has_lost_turns);
    let is_wanted = || !JUDGE_IS_GONE.load(Ordering::Relaxed);
    thread::scope(|scope| {
        let (says, stdout) = io::pipe()?;
        let mut command = job.program.command();
        if !job.has_backtrace {
            command.env_remove("RUST_BACKTRACE");
        }
        // Without an interactor stdin is a file, as on most judges: the program need not read it.
        command
            .stdin(File::open(desk.join(STDIN_FILE))?)
            .stdout(stdout);
        let start = |plan| Partner::start(scope, plan, &mut command, relay, limit);
        let (partner, pipes) = job.interactor.as_ref().map(start).transpose()?.unzip();
        let Pipes {
            unread,
            to_interactor,
        } = pipes.unwrap_or_default();
        let others = partner.as_ref().map(|it| it.started.tree);
        let program = Started::new(scope, command, unread, job.limits)
            .inspect_err(|_| others.into_iter().for_each(Tree::kill_group))?;

        let stop = program.stop.clone();
        let output = scope.spawn(move || {
            let is_within_limit = match &to_interactor {
                Some(pipe) => relay.pass_on(Speaker::Program, &says, pipe, limit),
                None => each_chunk(&says, limit, |chunk| stdout_file.write_all(chunk)),
            };
            if !matches!(is_within_limit, Ok(true)) {
                let _ = stop.send(());
            }
            // A program that prints too much is killed. A closed pipe would make it fail first.
            is_within_limit.map(|is_within_limit| (is_within_limit, says))
        });
        let must_be_short = job
            .interactor
            .iter()
            .any(|it| it.wiring == Wiring::RelayedWhileShort);
        let (mut peak, mut was_broken_off) = (0, false);
        let (usage, stderr) = program.finish(|time| {
            peak = resident_bytes(others, peak).max(peak);
            was_broken_off = must_be_short && is_long();
            job.limits.allow_time(time)
                && job.limits.allow_memory(peak)
                && !was_broken_off
                && is_wanted()
        });
        let was_stopped = usage.as_ref().is_ok_and(|usage| usage.was_stopped);
        let ended = Instant::now();
        let partner = partner.map(|it| {
            let is_patient = |_| !was_stopped && ended.elapsed() < it.plan.patience && is_wanted();
            (it.started.finish(is_patient), it.relaying)
        });
        kill_strays();

        let (is_within_limit, _) = joined(output)?;
        let mut usage = usage?;
        // The kernel's figure misses no spike, but is for one process. Ours is for them all.
        usage.peak_bytes = usage.peak_bytes.max(peak);
        let dialogue = |((usage, stderr), relaying): (Ending, Option<Task<bool>>)| {
            relaying.map(joined).transpose()?;
            io::Result::Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                transcript: relay.with_transcript(std::mem::take),
                is_long: was_broken_off,
            })
        };
        Ok(Run {
            usage,
            stdout_bytes: stdout_file.stream_position()? as usize,
            stdout: Vec::new(),
            exceeded_output_limit: (!is_within_limit).then_some(limit),
            stderr: joined(stderr)?,
            dialogue: partner.map(dialogue).transpose()?,
        })
    })
}

/// A running interactor.
struct Partner<'scope> {
    started: Started<'scope>,
    plan: &'scope Interactor,
    relaying: Option<Task<'scope, bool>>,
    _kept_open: Option<PipeWriter>,
}

/// The supervisor's ends of the pipes around a program that has an interactor.
#[derive(Default)]
struct Pipes {
    unread: Option<PipeReader>,
    /// Where to relay what the program says.
    to_interactor: Option<PipeWriter>,
}

impl<'scope> Partner<'scope> {
    /// Also connects `program` to it.
    fn start(
        scope: &'scope Scope<'scope, '_>,
        plan: &'scope Interactor,
        program: &mut Command,
        relay: &'scope Relay,
        limit: usize,
    ) -> Result<(Self, Pipes)> {
        let ((its_stdin, to_it), (programs_stdin, to_program)) = (io::pipe()?, io::pipe()?);
        let _kept_open = (!plan.sees_the_end)
            .then(|| to_it.try_clone())
            .transpose()?;
        let (mut pipes, mut unread, mut relaying) = (Pipes::default(), None, None);
        let its_stdout = if plan.wiring == Wiring::Direct {
            (pipes.unread, unread) = (
                Some(programs_stdin.try_clone()?),
                Some(its_stdin.try_clone()?),
            );
            program.stdout(to_it);
            Stdio::from(to_program)
        } else {
            pipes.to_interactor = Some(to_it);
            let (says, its_stdout) = io::pipe()?;
            let pass_on = move || relay.pass_on(Speaker::Interactor, says, &to_program, limit);
            relaying = Some(scope.spawn(pass_on));
            its_stdout.into()
        };
        program.stdin(programs_stdin);
        let mut command = plan.program.command();
        command.stdin(its_stdin).stdout(its_stdout);
        let started = Started::new(scope, command, unread, Limits::HELPER)?;
        Ok((
            Self {
                started,
                plan,
                relaying,
                _kept_open,
            },
            pipes,
        ))
    }
}
