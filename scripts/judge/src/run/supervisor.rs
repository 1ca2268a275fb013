//! The process that starts each program, watches it, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::processes::{resident_bytes_of_descendants, Tree};
use super::protocol::{read_frame, write_frame, Job, Usage};

/// A program that allocates without end gets this long to overshoot.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);
const KEPT_STDERR: usize = 4 << 10;

/// Takes jobs from stdin, and replies on stdout, which is a socket.
pub fn supervise() -> Result<()> {
    let socket = UnixStream::from(io::stdout().as_fd().try_clone_to_owned()?);
    let (stop, stops) = mpsc::channel();
    let (mut lifeline, stop_at_hang_up) = (socket.try_clone()?, stop.clone());
    thread::spawn(move || {
        let _ = lifeline.read(&mut [0]); // The judge never writes, so this waits for its end.
        stop_at_hang_up.send(())
    });
    let mut supervisor = Supervisor {
        replies: BufWriter::new(socket),
        stop,
        stops,
    };

    // A file, as on most judges: the program is free to read none of it.
    let mut input = tempfile::tempfile().context("cannot make a file for the input")?;
    let mut jobs = io::stdin().lock();
    while !jobs.fill_buf()?.is_empty() {
        let job = Job::read(&mut jobs)?;
        input.rewind()?;
        let length = read_frame(&mut jobs, &mut input).context("cannot store the input")?;
        input.set_len(length)?;
        input.rewind()?;
        supervisor.run(&job, &input)?;
    }
    Ok(())
}

struct Supervisor {
    replies: BufWriter<UnixStream>,
    /// Ends the watch: the program has exited or printed too much, or the judge is gone.
    stop: Sender<()>,
    stops: Receiver<()>,
}

impl Supervisor {
    fn run(&mut self, job: &Job, input: &File) -> Result<()> {
        let Self {
            replies,
            stop,
            stops,
        } = self;
        let ((mut stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let words = &job.program.0;
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(input.try_clone()?)
            .stdout(stdout_end)
            .stderr(stderr_end);
        let start = Instant::now();
        let tree = Tree::spawn(command).with_context(|| format!("cannot start {:?}", words[0]))?;

        let (usage, end_of_stderr) = thread::scope(|scope| {
            let waiter = scope.spawn(|| (tree.wait_for_root(), start.elapsed(), stop.send(())));
            let stderr = scope.spawn(|| read_end(stderr));
            // The pipe stays open after this, so that a flood is stopped and not told.
            scope.spawn(|| {
                if !relay(&mut stdout, replies, job.output_limit).is_ok_and(|has_ended| has_ended) {
                    let _ = stop.send(());
                }
            });
            let watched_peak = watch(job, start, stops);
            tree.kill_group();
            let (ending, wall_time, _) = waiter.join().expect("waiting does not panic");
            tree.kill_strays();

            // The kernel's figure misses no spike, but is for one process. Ours is for them all.
            let (status, own_peak) = ending?;
            let usage = Usage {
                status,
                wall_time,
                peak_bytes: own_peak.max(watched_peak),
            };
            io::Result::Ok((usage, stderr.join().expect("reading does not panic")?))
        })?;
        stops.try_iter().for_each(drop);

        write_frame(replies, &[])?;
        write_frame(replies, &end_of_stderr)?;
        usage.write(replies)?;
        Ok(replies.flush()?)
    }
}

/// Waits for a stop or for a limit to be passed, and returns the most memory that it saw in use.
fn watch(job: &Job, start: Instant, stops: &Receiver<()>) -> u64 {
    let mut peak = 0;
    while stops.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        peak = resident_bytes_of_descendants().max(peak);
        if !job.limits.allow_time(start.elapsed()) || !job.limits.allow_memory(peak) {
            break;
        }
    }
    peak
}

/// Passes `stream` on in frames, and tells whether it ended within `limit` bytes.
fn relay(stream: impl Read, to: &mut impl Write, limit: usize) -> io::Result<bool> {
    let (mut stream, mut chunk) = (stream.take(limit as u64 + 1), [0; 16 << 10]);
    loop {
        match stream.read(&mut chunk)? {
            0 => return Ok(stream.limit() > 0),
            length => write_frame(to, &chunk[..length])?,
        }
    }
}

fn read_end(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    while stream.by_ref().take(1 << 16).read_to_end(&mut end)? > 0 {
        end.drain(..end.len().saturating_sub(KEPT_STDERR));
    }
    Ok(end)
}
