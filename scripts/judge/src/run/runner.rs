//! The judge's side: hand a job to the supervisor, and collect what comes back.

use std::env;
use std::io::{self, BufReader, BufWriter, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use super::protocol::{read_frame, write_frame, Job, Usage};
use super::Program;
use crate::limits::Limits;

/// Raised to twice the answer's size where that is more.
const OUTPUT_LIMIT: usize = 64 << 20;

pub struct Run {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    /// The output limit in bytes, if the program went past it.
    pub exceeded_output_limit: Option<usize>,
    pub end_of_stderr: Vec<u8>,
}

/// Runs programs, one at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<UnixStream>,
}

impl Runner {
    pub fn start() -> Result<Self> {
        // On Linux this link works even after another run has rebuilt the tool.
        let tool = if cfg!(target_os = "linux") {
            "/proc/self/exe".into()
        } else {
            env::current_exe()?
        };
        let (replies, other_end) = UnixStream::pair()?;
        let supervisor = Command::new(tool)
            .arg("supervise")
            .process_group(0) // Out of the reach of Ctrl-C.
            .stdin(Stdio::piped())
            .stdout(OwnedFd::from(other_end))
            .spawn()
            .context("cannot start the supervisor")?;
        Ok(Self {
            supervisor,
            replies: BufReader::new(replies),
        })
    }

    pub fn run(
        &mut self,
        program: &Program,
        input: &[u8],
        answer_size: usize,
        limits: Limits,
    ) -> Result<Run> {
        let job = Job {
            program: program.clone(),
            limits,
            output_limit: OUTPUT_LIMIT.max(2 * answer_size),
        };
        self.exchange(&job, input)
            .ok()
            .context("the supervisor has ended")
    }

    fn exchange(&mut self, job: &Job, input: &[u8]) -> io::Result<Run> {
        let mut jobs = BufWriter::new(self.supervisor.stdin.as_ref().expect("it is piped"));
        job.write(&mut jobs)?;
        write_frame(&mut jobs, input)?;
        jobs.flush()?;

        let mut stdout = Vec::new();
        while read_frame(&mut self.replies, &mut stdout)? > 0 {}
        let mut end_of_stderr = Vec::new();
        read_frame(&mut self.replies, &mut end_of_stderr)?;
        Ok(Run {
            usage: Usage::read(&mut self.replies)?,
            exceeded_output_limit: Some(job.output_limit).filter(|&limit| stdout.len() > limit),
            stdout,
            end_of_stderr,
        })
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.supervisor.wait(); // This closes its input first, which ends it.
    }
}
