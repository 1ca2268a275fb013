//! Running a program once, under limits.
//!
//! Each run gets a supervisor, a fresh copy of this tool that starts the program and ends all of
//! its processes. It is a separate process for two reasons. A child's peak memory starts at its
//! parent's size, and the supervisor is tiny. And it outlives the judge: however the judge ends,
//! their socket closes and the supervisor cleans up.

mod processes;
mod program;
mod protocol;
mod supervisor;

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};

use crate::limits::Limits;
pub use program::Program;
pub use protocol::{Job, Usage};
pub use supervisor::supervise;

/// Raised to twice the answer's size where that is more.
const OUTPUT_LIMIT: usize = 64 << 20;
const KEPT_STDERR: usize = 4 << 10;

pub struct Run {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// The output limit in bytes, if the program went past it.
    pub exceeded_output_limit: Option<usize>,
    pub end_of_stderr: Vec<u8>,
}

pub fn run(program: &Program, input: &[u8], answer_size: usize, limits: Limits) -> Result<Run> {
    let (mut socket, other_end) = UnixStream::pair()?;
    let mut supervisor = Command::new(own_executable()?)
        .args(Job::arguments(program, input.len(), limits))
        .process_group(0) // Out of the reach of Ctrl-C.
        .stdin(OwnedFd::from(other_end))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start a supervisor")?;
    let (stdout, stderr) = supervisor
        .stdout
        .take()
        .zip(supervisor.stderr.take())
        .expect("both are piped");
    let sent = socket.write_all(input);

    let output_limit = OUTPUT_LIMIT.max(2 * answer_size);
    let stderr = thread::spawn(|| read_end(stderr));
    let mut output = Vec::new();
    // The pipe stays open meanwhile, so that the program is stopped and not told.
    let mut stdout = stdout.take(output_limit as u64 + 1);
    let is_flood = stdout.read_to_end(&mut output)? > output_limit;
    if is_flood {
        let _ = socket.shutdown(Shutdown::Write); // It fails only if the run is over anyway.
    }
    let end_of_stderr = stderr.join().expect("reading does not panic")?;
    supervisor.wait()?;

    let usage = sent
        .and_then(|()| io::read_to_string(socket))
        .ok()
        .and_then(|text| Usage::decode(&text));
    let failure = || {
        format!(
            "the supervisor failed: {}",
            String::from_utf8_lossy(&end_of_stderr).trim_end()
        )
    };
    Ok(Run {
        usage: usage.with_context(failure)?,
        stdout: output,
        exceeded_output_limit: is_flood.then_some(output_limit),
        end_of_stderr,
    })
}

fn own_executable() -> io::Result<std::path::PathBuf> {
    // This link works even after another run has rebuilt the tool.
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        env::current_exe()
    }
}

fn read_end(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut end = Vec::new();
    while stream.by_ref().take(1 << 16).read_to_end(&mut end)? > 0 {
        end.drain(..end.len().saturating_sub(KEPT_STDERR));
    }
    Ok(end)
}
