//! The process that starts one program, watches it, and leaves nothing of it behind.

use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::processes::{resident_bytes_of_descendants, Tree};
use super::protocol::{megabytes, Job, Usage};

/// A program that allocates without end gets this long to overshoot.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

pub fn supervise(job: &Job) -> Result<()> {
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    // A file, as on most judges: the program is free to read none of it.
    let mut input = tempfile::tempfile().context("cannot store the input")?;
    io::copy(&mut (&socket).take(job.input_size), &mut input)?;
    input.rewind()?;
    let mut stop_signal = socket.try_clone()?;

    let start = Instant::now();
    let tree = Tree::spawn(
        Command::new(&job.program[0])
            .args(&job.program[1..])
            .stdin(input),
    );
    let tree = tree.with_context(|| format!("cannot start {:?}", job.program[0]))?;

    let (sender, interruptions) = mpsc::channel();
    let judge_sender = sender.clone();
    thread::spawn(move || {
        let _ = stop_signal.read(&mut [0]);
        judge_sender.send(())
    });
    let waiter = thread::spawn(move || {
        let ending = (tree.wait_for_root(), start.elapsed());
        let _ = sender.send(());
        ending
    });

    let mut watched_peak = 0;
    while interruptions.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        watched_peak = resident_bytes_of_descendants().max(watched_peak);
        if start.elapsed().as_secs_f64() > job.seconds || megabytes(watched_peak) > job.megabytes {
            break;
        }
    }
    tree.kill_group();
    let (ending, wall_time) = waiter.join().expect("waiting does not panic");
    tree.kill_strays();

    // The kernel's figure misses no spike, but is for one process. The watched one is for all.
    let (status, own_peak) = ending?;
    let usage = Usage {
        status,
        wall_time,
        peak_bytes: own_peak.max(watched_peak),
    };
    Ok(socket.write_all(usage.encode().as_bytes())?)
}
