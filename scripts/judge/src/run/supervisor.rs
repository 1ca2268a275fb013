//! The process that starts each program, watches it, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, PipeReader, Seek, Write};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;

use super::processes::{kill_strays, resident_bytes, Tree};
use super::protocol::{Dialogue, Job, Run, Speaker, Stderr, Usage, STDIN_FILE, STDOUT_FILE};
use super::streams::{each_chunk, read_stderr, Transcript};
use super::Program;
use crate::limits::Limits;

/// A program that allocates without end gets this long to overshoot.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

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
    let (transcript, limit) = (&Transcript::default(), job.output_limit);
    thread::scope(|scope| {
        // Without an interactor stdin is a file, as on most judges: the program need not read it.
        let mut stdin = Stdio::from(File::open(desk.join(STDIN_FILE))?);
        let (mut interactor, mut to_interactor) = (None, None);
        if let Some(plan) = &job.interactor {
            let ((its_stdin, to_it), (programs_stdin, to_program)) = (io::pipe()?, io::pipe()?);
            let (started, says) =
                Started::new(scope, &plan.program, its_stdin.into(), Limits::HELPER)?;
            scope.spawn(move || transcript.relay(Speaker::Interactor, says, &to_program, limit));
            let kept_open = (!plan.sees_the_end)
                .then(|| to_it.try_clone())
                .transpose()?;
            (stdin, to_interactor) = (programs_stdin.into(), Some(to_it));
            interactor = Some((started, plan.patience, kept_open));
        }
        let others = interactor.as_ref().map(|(started, ..)| started.tree);
        let (program, says) = Started::new(scope, &job.program, stdin, job.limits)
            .inspect_err(|_| others.into_iter().for_each(Tree::kill_group))?;

        let stop = program.stop.clone();
        let output = scope.spawn(move || {
            let is_within_limit = match &to_interactor {
                Some(pipe) => transcript.relay(Speaker::Program, &says, pipe, limit),
                None => each_chunk(&says, limit, |chunk| stdout_file.write_all(chunk)),
            };
            if !matches!(is_within_limit, Ok(true)) {
                let _ = stop.send(());
            }
            // A program that prints too much is killed. A closed pipe would make it fail first.
            is_within_limit.map(|is_within_limit| (is_within_limit, says))
        });
        let mut peak = 0;
        let (usage, stderr) = program.finish(|time| {
            peak = resident_bytes(others, peak).max(peak);
            job.limits.allow_time(time) && job.limits.allow_memory(peak)
        });
        let was_stopped = usage.as_ref().is_ok_and(|usage| usage.was_stopped);
        let ended = Instant::now();
        let interactor = interactor.map(|(started, patience, _kept_open)| {
            started.finish(|_| !was_stopped && ended.elapsed() < patience)
        });
        kill_strays();

        let (is_within_limit, _) = joined(output)?;
        let mut usage = usage?;
        // The kernel's figure misses no spike, but is for one process. Ours is for them all.
        usage.peak_bytes = usage.peak_bytes.max(peak);
        let dialogue = |(usage, stderr): Ending| {
            io::Result::Ok(Dialogue {
                usage: usage?,
                stderr: joined(stderr)?.end,
                end: transcript.turns.lock().expect("no holder panics").clone(),
                first_to_leave: *transcript.first_to_leave.wait(),
            })
        };
        Ok(Run {
            usage,
            stdout_bytes: stdout_file.stream_position()? as usize,
            stdout: Vec::new(),
            exceeded_output_limit: (!is_within_limit).then_some(limit),
            stderr: joined(stderr)?,
            dialogue: interactor.map(dialogue).transpose()?,
        })
    })
}

/// A running program.
struct Started<'scope> {
    tree: Tree,
    start: Instant,
    /// Ends the watch: the program has exited, or has printed too much.
    stop: Sender<()>,
    stops: Receiver<()>,
    waiter: Task<'scope, Usage>,
    stderr: Task<'scope, Stderr>,
}

type Task<'scope, T> = ScopedJoinHandle<'scope, io::Result<T>>;

/// Stderr is complete only when every process that holds it is gone.
type Ending<'scope> = (io::Result<Usage>, Task<'scope, Stderr>);

impl<'scope> Started<'scope> {
    /// Also returns the program's stdout.
    fn new(
        scope: &'scope Scope<'scope, '_>,
        program: &Program,
        stdin: Stdio,
        limits: Limits,
    ) -> Result<(Self, PipeReader)> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let mut command = program.command();
        command.stdin(stdin).stdout(stdout_end).stderr(stderr_end);
        let (name, start) = (command.get_program().to_owned(), Instant::now());
        let tree = Tree::spawn(command, limits.bytes())
            .with_context(|| format!("cannot start {name:?}"))?;
        let (stop, stops) = mpsc::channel();
        let exited = stop.clone();
        let waiter = scope.spawn(move || {
            let (ending, wall_time) = (tree.wait_for_root(), start.elapsed());
            let _ = exited.send(());
            ending.map(|(raw_status, peak_bytes)| Usage {
                raw_status,
                was_stopped: false,
                wall_time,
                peak_bytes,
            })
        });
        let stderr = scope.spawn(|| read_stderr(stderr));
        let started = Self {
            tree,
            start,
            stop,
            stops,
            waiter,
            stderr,
        };
        Ok((started, stdout))
    }

    /// Waits while `may_go_on`, which is given the time so far, and then ends the program.
    fn finish(self, mut may_go_on: impl FnMut(Duration) -> bool) -> Ending<'scope> {
        let mut was_stopped = false;
        while !was_stopped
            && self.stops.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout)
        {
            was_stopped = !may_go_on(self.start.elapsed()) || JUDGE_IS_GONE.load(Ordering::Relaxed);
        }
        self.tree.kill_group();
        let mut usage = joined(self.waiter);
        usage.iter_mut().for_each(|it| it.was_stopped = was_stopped);
        (usage, self.stderr)
    }
}

fn joined<T>(task: Task<T>) -> io::Result<T> {
    task.join().expect("no task panics")
}
