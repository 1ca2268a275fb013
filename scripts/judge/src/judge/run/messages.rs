//! What passes between the judge and its supervisor: a line of JSON each way for each run.
//!
//! The program's input and output are too large for that. They are files in a temporary folder.

use std::collections::VecDeque;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::streams::Stderr;
use crate::plan::Limits;
use crate::prepare::Program;

/// At least this much of a program's stderr is kept.
pub const KEPT_BYTES: usize = 256 << 10;

/// A checker or an interactor may take this much longer than the program.
pub const EXTRA_SECONDS: f64 = 10.0;

/// A run may last this many times as long as its limits add up to, since the machine may be busy.
const WALL_CLOCK_FACTOR: f64 = 5.0;

const DEFAULT_OUTPUT_LIMIT: usize = 64 << 20;

pub const STDIN_FILE: &str = "stdin";
pub const STDOUT_FILE: &str = "stdout";

/// A program that the supervisor is to run, and its limits.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub program: Program,
    pub limits: Limits,
    /// The seconds for which the program may do nothing but wait.
    pub waiting_limit: f64,
    /// The size of the stack. Without one, the program gets the stack of a helper.
    pub stack_bytes: Option<u64>,
    /// The bytes that the program may print.
    pub output_limit: usize,
    /// Whether the program writes its output to a file. The output limit then holds for files too.
    pub has_output_file: bool,
    pub interactor: Option<InteractorJob>,
}

/// The interactor that talks to the program of a [`Job`].
#[derive(Serialize, Deserialize)]
pub struct InteractorJob {
    pub program: Program,
    pub limits: Limits,
    /// The exit status by which it accepts.
    pub accepting_status: i32,
}

/// The result of a [`Job`].
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub usage: Usage,
    /// The length of what the program printed into the file [`STDOUT_FILE`].
    pub stdout_bytes: usize,
    /// What is to be judged. After a dialogue, the judge puts the interactor's output file here.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    /// The output limit in bytes, if the program went past it.
    pub exceeded_output_limit: Option<usize>,
    /// The name of the output file, if the program did not write it.
    pub missing_file: Option<String>,
    pub stderr: Stderr,
    pub dialogue: Option<Dialogue>,
}

/// How a program ended, and what it took.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Usage {
    pub(super) raw_status: i32,
    /// Why the supervisor stopped the program. It is `None` if the program ended by itself.
    pub stop: Option<Stop>,
    /// The CPU time of all of its processes together.
    pub cpu_time: Duration,
    pub peak_bytes: u64,
}

/// Why the supervisor stops a program.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    /// It has used too much time.
    Time,
    /// It has used too much memory, and this much of that was stack.
    Memory { stack_bytes: u64 },
    /// It has printed too much.
    Output,
    /// It has done nothing for too long, and neither has its interactor.
    Waiting,
    /// It has not ended within [`Job::wall_clock_limit`], though it has kept to the other limits.
    WallClock { seconds: f64 },
    /// Its interactor has ended without accepting.
    Rejection,
    /// Its interactor has used too much time or memory.
    InteractorOverLimit,
    /// Nobody needs the result any more.
    Cancelled,
}

/// The interactor's side of a run.
#[derive(Serialize, Deserialize)]
pub struct Dialogue {
    pub usage: Usage,
    pub stderr: Vec<u8>,
    pub transcript: Transcript,
}

/// What a program and its interactor have said to each other.
#[derive(Default, Serialize, Deserialize)]
pub struct Transcript {
    /// The most recent turns, each cut to its last bytes. A turn is all that one side says before
    /// the other speaks.
    pub turns: VecDeque<(Speaker, Vec<u8>)>,
    /// The number of turns that the program has had.
    pub exchanges: u64,
    /// Whether the interactor ended, or closed its output, before it could know of the program's
    /// end.
    pub interactor_left_first: bool,
}

/// A side of a dialogue.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Program,
    Interactor,
}

impl Job {
    /// Makes the job of a program that is judged.
    pub fn new(program: Program, limits: Limits, stack_bytes: u64) -> Self {
        Self {
            waiting_limit: 2.0 * limits.seconds + 1.0,
            stack_bytes: Some(stack_bytes),
            ..Self::of_helper(program, limits)
        }
    }

    /// Makes the job of a generator, a reference or a checker.
    pub fn of_helper(program: Program, limits: Limits) -> Self {
        Self {
            program,
            limits,
            waiting_limit: limits.seconds,
            stack_bytes: None,
            output_limit: DEFAULT_OUTPUT_LIMIT,
            has_output_file: false,
            interactor: None,
        }
    }

    /// Returns the seconds after which the run is stopped whatever it does. This catches a process
    /// that is stuck in the kernel, which seems to work and yet uses no CPU time.
    pub fn wall_clock_limit(&self) -> f64 {
        let interactors = self.interactor.as_ref().map_or(0.0, |it| it.limits.seconds);
        WALL_CLOCK_FACTOR * (self.limits.seconds + self.waiting_limit + interactors)
    }
}

impl Usage {
    pub fn status(&self) -> ExitStatus {
        ExitStatus::from_raw(self.raw_status)
    }

    /// Returns the exit code, if the program ended by itself and not by a signal.
    pub fn exit_code(&self) -> Option<i32> {
        self.status().code().filter(|_| self.stop.is_none())
    }

    /// Raises the time and the memory to these figures, where they are greater.
    pub fn raise_to(&mut self, cpu_time: Duration, peak_bytes: u64) {
        self.cpu_time = self.cpu_time.max(cpu_time);
        self.peak_bytes = self.peak_bytes.max(peak_bytes);
    }
}
