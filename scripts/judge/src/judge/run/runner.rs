//! The judge's side of a run: it hands a job to the supervisor, and collects what comes back.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::{env, path};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::messages::{Job, Run, STDIN_FILE, STDOUT_FILE};
use crate::cli::LineEnds;

/// Runs programs, one at a time.
pub struct Runner {
    supervisor: Child,
    jobs: Arc<UnixStream>,
    replies: BufReader<ChildStdout>,
    /// A temporary folder, which the supervisor removes however the judge ends.
    pub folder: PathBuf,
    /// These two files are overwritten for each run, which is much quicker than making new ones.
    stdin: File,
    stdout: File,
    /// The most memory that one job has taken so far, with its interactor.
    pub peak_bytes: u64,
}

/// Ends the work of a [`Runner`] from another thread when it is dropped. The job that is under way
/// is stopped, and later ones fail.
pub struct Canceller {
    jobs: Arc<UnixStream>,
}

/// A text for a program to read, and the line ends that it is to have then.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub text: &'a [u8],
    pub line_ends: LineEnds,
}

impl Runner {
    /// Starts a supervisor.
    pub fn start() -> Result<Self> {
        let (jobs, supervisors_stdin) = UnixStream::pair()?;
        let mut supervisor = this_tool()?
            .arg("supervise")
            .arg(path::absolute(env::temp_dir())?)
            // A backtrace takes time and much memory, and so could change a verdict.
            .env_remove("RUST_BACKTRACE")
            .stdin(OwnedFd::from(supervisors_stdin))
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the supervisor")?;
        let mut replies = BufReader::new(supervisor.stdout.take().expect("it is piped"));
        let folder = PathBuf::from(next_reply::<OsString>(&mut replies)?);
        Ok(Self {
            supervisor,
            jobs: Arc::new(jobs),
            replies,
            stdin: File::create(folder.join(STDIN_FILE))?,
            stdout: File::open(folder.join(STDOUT_FILE))?,
            folder,
            peak_bytes: 0,
        })
    }

    /// Runs `job` with this `stdin`, and waits for its end.
    pub fn run(&mut self, job: &Job, stdin: Input) -> Result<Run> {
        let stored = stdin.write_over(&self.stdin);
        stored.context("cannot store the input")?;
        let line = serde_json::to_string(job)? + "\n";
        // If this write fails, the next line fails too, since no reply comes.
        let _ = self.jobs.as_ref().write_all(line.as_bytes());
        let mut run: Run = next_reply(&mut self.replies)?;
        run.stdout = vec![0; run.stdout_bytes];
        self.stdout.read_exact_at(&mut run.stdout, 0)?;

        let interactors_bytes = run.dialogue.as_ref().map_or(0, |it| it.usage.peak_bytes);
        self.peak_bytes = self
            .peak_bytes
            .max(run.usage.peak_bytes + interactors_bytes);
        Ok(run)
    }

    pub fn canceller(&self) -> Canceller {
        Canceller {
            jobs: Arc::clone(&self.jobs),
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        drop(self.canceller());
        let _ = self.supervisor.wait();
        // After a cancellation, we may have written a file while the supervisor removed the folder.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Drop for Canceller {
    fn drop(&mut self) {
        let _ = self.jobs.shutdown(Shutdown::Write);
    }
}

impl<'a> Input<'a> {
    pub const EMPTY: Self = Self::unchanged(b"");

    /// Makes an input that keeps the line ends that it has.
    pub const fn unchanged(text: &'a [u8]) -> Self {
        Self {
            text,
            line_ends: LineEnds::Lf,
        }
    }

    /// Replaces the content of `file`. The text may be very large, so no copy of it is made.
    pub fn write_over(self, mut file: &File) -> io::Result<()> {
        file.rewind()?;
        match self.line_ends {
            LineEnds::Lf => file.write_all(self.text)?,
            LineEnds::Crlf => write_with_crlf(self.text, BufWriter::new(file))?,
        }
        let length = file.stream_position()?;
        file.set_len(length)
    }
}

/// Writes `text` with a CR before each LF that has none.
fn write_with_crlf(text: &[u8], mut file: impl Write) -> io::Result<()> {
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        let line = &text[start..end];
        file.write_all(line.strip_suffix(b"\r").unwrap_or(line))?;
        file.write_all(b"\r\n")?;
        start = end + 1;
    }
    file.write_all(&text[start..])?;
    file.flush()
}

/// Returns the command that starts a fresh copy of this tool.
pub fn this_tool() -> Result<Command> {
    if cfg!(target_os = "linux") {
        // This link works even after another call has rebuilt the tool.
        return Ok(Command::new("/proc/self/exe"));
    }
    Ok(Command::new(env::current_exe()?))
}

fn next_reply<T: DeserializeOwned>(replies: &mut impl BufRead) -> Result<T> {
    let mut line = String::new();
    replies.read_line(&mut line)?;
    let reply = serde_json::from_str(&line).ok();
    reply.context("the supervisor has ended")
}
