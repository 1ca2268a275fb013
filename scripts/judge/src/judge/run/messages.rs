//! What passes between the judge and its supervisor: a line of JSON each way for each run.
//!
//! The program's input and output are too large for that. They are files in a temporary folder.

use std::collections::VecDeque;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::plan::Limits;
use crate::prepare::Program;

/// Of stderr, at least this much is kept.
pub const KEPT_BYTES: usize = 256 << 10;

/// What a checker gets beyond the program's time limit, and an interactor after the program's end.
pub const EXTRA_SECONDS: f64 = 10.0;

pub const STDIN_FILE: &str = "stdin";
pub const STDOUT_FILE: &str = "stdout";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub program: Program,
    pub limits: Limits,
    /// For how many seconds it may only wait.
    pub patience: f64,
    pub output_limit: usize,
    /// Then the output limit holds for files too.
    pub has_output_file: bool,
    /// Whether a Rust program may print one, which takes time and much memory.
    pub has_backtrace: bool,
    /// With the exit status by which it accepts.
    pub interactor: Option<(Program, i32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Run {
    pub usage: Usage,
    pub stdout_bytes: usize,
    /// What is to be judged. After a dialogue, the judge puts the interactor's output file here.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    /// The output limit in bytes, if the program went past it.
    pub exceeded_output_limit: Option<usize>,
    /// The output file, if the program did not write it.
    pub missing_file: Option<String>,
    pub stderr: Stderr,
    pub dialogue: Option<Dialogue>,
}

/// How a program ended, and what it took.
#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub(super) raw_status: i32,
    /// The program did not end by itself.
    pub was_stopped: bool,
    pub has_waited_too_long: bool,
    /// Of all its processes.
    pub cpu_time: Duration,
    pub peak_bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stderr {
    pub end: Vec<u8>,
    /// The start of the first Rust panic, wherever it stood.
    pub panic: Vec<u8>,
    pub lines: usize,
}

/// The interactor's side of a run.
#[derive(Serialize, Deserialize)]
pub struct Dialogue {
    pub usage: Usage,
    pub stderr: Vec<u8>,
    pub transcript: Transcript,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    /// The end of each of the last turns.
    pub turns: VecDeque<(Speaker, Vec<u8>)>,
    /// The turns that the program has had.
    pub exchanges: u64,
    /// The interactor ended, or hung up, before it could know of the program's end.
    pub interactor_left_first: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Program,
    Interactor,
}

impl Job {
    pub fn new(program: Program, limits: Limits) -> Self {
        Self {
            program,
            limits,
            patience: 2.0 * limits.seconds + 1.0,
            output_limit: 64 << 20,
            has_output_file: false,
            has_backtrace: false,
            interactor: None,
        }
    }

    pub fn of_helper(program: Program, limits: Limits) -> Self {
        Self {
            patience: limits.seconds,
            ..Self::new(program, limits)
        }
    }
}

impl Usage {
    pub fn status(&self) -> ExitStatus {
        ExitStatus::from_raw(self.raw_status)
    }
}
