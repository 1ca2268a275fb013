//! The judge's side: hand a job to the supervisor, and collect what comes back.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, path};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::messages::{Job, Run, STDIN_FILE, STDOUT_FILE};

/// Runs programs, one at a time.
pub struct Runner {
    supervisor: Child,
    replies: BufReader<ChildStdout>,
    /// A temporary one, which goes however the judge ends.
    pub folder: PathBuf,
    /// These two are overwritten for each run, which is much quicker than making new files.
    stdin: File,
    stdout: File,
}

impl Runner {
    pub fn start() -> Result<Self> {
        let mut supervisor = this_tool()?
            .arg("supervise")
            .arg(path::absolute(env::temp_dir())?)
            .process_group(0) // Out of the reach of Ctrl-C.
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start the supervisor")?;
        let mut replies = BufReader::new(supervisor.stdout.take().expect("it is piped"));
        let folder = PathBuf::from(next_reply::<OsString>(&mut replies)?);
        Ok(Self {
            supervisor,
            replies,
            stdin: File::create(folder.join(STDIN_FILE))?,
            stdout: File::open(folder.join(STDOUT_FILE))?,
            folder,
        })
    }

    pub fn run(&mut self, job: &Job, input: &[u8]) -> Result<Run> {
        self.stdin
            .write_all_at(input, 0)
            .context("cannot store the input")?;
        self.stdin.set_len(input.len() as u64)?;
        let jobs = self.supervisor.stdin.as_mut().expect("it is piped");
        // If this fails, there is no reply either.
        let _ = jobs.write_all((serde_json::to_string(job)? + "\n").as_bytes());
        let mut run: Run = next_reply(&mut self.replies)?;
        run.stdout = vec![0; run.stdout_bytes];
        self.stdout.read_exact_at(&mut run.stdout, 0)?;
        Ok(run)
    }
}

/// A fresh copy of this tool.
pub fn this_tool() -> Result<Command> {
    // On Linux this link works even after another run has rebuilt the tool.
    Ok(match cfg!(target_os = "linux") {
        true => Command::new("/proc/self/exe"),
        false => Command::new(env::current_exe()?),
    })
}

fn next_reply<T: DeserializeOwned>(replies: &mut impl BufRead) -> Result<T> {
    let mut line = String::new();
    replies.read_line(&mut line)?;
    serde_json::from_str(&line)
        .ok()
        .context("the supervisor has ended")
}

impl Drop for Runner {
    fn drop(&mut self) {
        let _ = self.supervisor.wait(); // This closes its input first, which ends it.
    }
}
