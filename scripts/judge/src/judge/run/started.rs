//! One program that the supervisor has started, with all the processes that it starts in turn.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{kill_process, kill_process_group, Pid, Signal};

use super::memory::{bytes_in_stacks, bytes_in_use};
use super::messages::{Stop, Usage};
use super::process_table::Process;
use super::processes::{reap, reap_group, try_to_reap};
use super::streams::{Stderr, Stream};
use crate::plan::Limits;

/// A program that is running, or has just ended.
pub struct Started {
    /// Its first process, which leads a process group.
    pub root: Pid,
    pub stderr: Stream<Stderr>,
    /// What the kernel says of the first process, once that has ended.
    pub exit: Option<Usage>,
    limits: Limits,
    /// The greatest CPU time that a measurement has found for all of its processes.
    cpu_time: Duration,
    /// The most memory that a measurement has found for all of its processes.
    peak_bytes: u64,
}

impl Started {
    /// Starts `command`. It is taken by value, so that its copies of any pipes are closed.
    pub fn new(mut command: Command, limits: Limits) -> Result<Self> {
        let (stderr_reader, stderr_writer) = io::pipe()?;
        let child = command.stderr(stderr_writer).process_group(0).spawn();
        let child = child.with_context(|| format!("cannot start {:?}", command.get_program()))?;
        Ok(Self {
            root: Pid::from_child(&child),
            stderr: Stream {
                pipe: Some(stderr_reader),
                sink: Stderr::default(),
            },
            exit: None,
            limits,
            cpu_time: Duration::ZERO,
            peak_bytes: 0,
        })
    }

    /// Sets `exit` if the first process has ended.
    pub fn notice_exit(&mut self) -> io::Result<()> {
        if self.exit.is_none() {
            self.exit = try_to_reap(self.root)?;
        }
        Ok(())
    }

    /// Measures the program's `processes`. Returns the limit that it has exceeded, if any.
    pub fn measure(&mut self, processes: &[Process]) -> Option<Stop> {
        let cpu_time = processes.iter().map(|it| it.cpu_time).sum();
        self.cpu_time = self.cpu_time.max(cpu_time);
        // The sum of the resident sizes is quick to get, but counts shared pages repeatedly. The
        // slower, exact count is needed only if the sum is above the peak.
        let resident_bytes: u64 = processes.iter().map(|it| it.resident_bytes).sum();
        if resident_bytes > self.peak_bytes {
            self.peak_bytes = self.peak_bytes.max(bytes_in_use(processes));
        }

        if !self.limits.allow_memory(self.peak_bytes) {
            let stack_bytes = bytes_in_stacks(processes);
            Some(Stop::Memory { stack_bytes })
        } else if !self.limits.allow_time(self.cpu_time) {
            Some(Stop::Time)
        } else {
            None
        }
    }

    /// Kills what is left of the program's group, and returns what the program took.
    /// `stop` says why it has to end, unless it has ended by itself.
    pub fn end(&mut self, stop: Option<Stop>) -> io::Result<Usage> {
        let _ = kill_process_group(self.root, Signal::KILL);
        let mut usage = match self.exit {
            Some(usage) => usage,
            None => {
                // It may have left its group.
                let _ = kill_process(self.root, Signal::KILL);
                reap(self.root)?
            }
        };
        self.exit = Some(usage);
        usage.stop = stop;
        usage.cpu_time += reap_group(self.root);
        // The kernel's figures can miss some of the processes, and our samples can miss a short
        // peak, so the greater of the two counts.
        usage.raise_to(self.cpu_time, self.peak_bytes);
        Ok(usage)
    }
}
