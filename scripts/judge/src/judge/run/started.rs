//! One running program, with the threads that wait for it.

use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};
use std::{io, mem};

use anyhow::{Context, Result};

use super::messages::{Stderr, Usage};
use super::processes::{pause_with_the_judge, Tree};
use super::streams::read_stderr;
use crate::plan::Limits;

/// A program that allocates without end gets this long to overshoot.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

pub struct Started<'scope> {
    pub tree: Tree,
    /// Set as soon as the program has exited.
    pub status: Arc<OnceLock<ExitStatus>>,
    /// Ends the watch: the program has exited, or has printed too much.
    pub stop: Sender<()>,
    stops: Receiver<()>,
    waiter: Worker<'scope, Usage>,
    stderr: Worker<'scope, Stderr>,
}

pub type Worker<'scope, T> = ScopedJoinHandle<'scope, io::Result<T>>;

/// Stderr is complete only when every process that holds it is gone.
type Ending<'scope> = (io::Result<Usage>, Worker<'scope, Stderr>);

impl<'scope> Started<'scope> {
    pub fn new(
        scope: &'scope Scope<'scope, '_>,
        mut command: Command,
        limits: Limits,
    ) -> Result<Self> {
        let (stderr, stderr_end) = io::pipe()?;
        command.stderr(stderr_end);
        let name = command.get_program().to_owned();
        let tree = Tree::spawn(command, limits.bytes())
            .with_context(|| format!("cannot start {name:?}"))?;
        let (stop, stops) = mpsc::channel();
        let status = Arc::new(OnceLock::new());
        let (exited, ending) = (stop.clone(), status.clone());
        let waiter = scope.spawn(move || {
            let usage = tree.wait_for_root();
            let _ = usage.as_ref().map(|it| ending.set(it.status()));
            let _ = exited.send(());
            usage
        });
        let stderr = scope.spawn(|| read_stderr(stderr));
        Ok(Self {
            tree,
            status,
            stop,
            stops,
            waiter,
            stderr,
        })
    }

    /// Waits while `may_go_on`, which is given the time since its last call, and then ends the program.
    pub fn finish(self, mut may_go_on: impl FnMut(Duration) -> bool) -> Ending<'scope> {
        let (mut was_stopped, mut last) = (false, Instant::now());
        while !was_stopped
            && self.stops.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout)
        {
            let has_paused = pause_with_the_judge();
            let interval = mem::replace(&mut last, Instant::now()).elapsed();
            was_stopped = !has_paused && !may_go_on(interval);
        }
        self.tree.kill_group();
        let usage = joined(self.waiter).map(|usage| Usage {
            was_stopped,
            cpu_time: usage.cpu_time + self.tree.cpu_time_of_the_rest(),
            ..usage
        });
        (usage, self.stderr)
    }
}

pub fn joined<T>(worker: Worker<T>) -> io::Result<T> {
    worker.join().expect("no worker panics")
}
