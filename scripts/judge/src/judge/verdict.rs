//! What a run amounts to.

use std::fmt;

use super::run::{Run, Usage};
use super::Mismatch;
use crate::plan::{Case, HelperRole, Limits};

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer(Mistake),
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded {
        bytes: usize,
    },
    /// The program ended well, but there is nothing to judge its output by.
    NoAnswer,
}

#[derive(Debug, PartialEq)]
pub enum Mistake {
    Differs(Box<Mismatch>),
    /// By the checker or the interactor.
    Reported {
        role: HelperRole,
        text: Vec<u8>,
    },
    EndedEarly,
    /// The output file of this name was not written.
    NoFile(String),
}

pub struct Judgement {
    pub case: Case,
    pub verdict: Verdict,
    pub run: Run,
    /// All that the checker said, if one was asked.
    pub checkers_words: Vec<u8>,
}

/// The error for a helper that did not do its work.
#[derive(Debug)]
pub struct Broken {
    message: String,
    pub printed: Vec<u8>,
}

impl Broken {
    pub(super) fn new(role: HelperRole, usage: &Usage, printed: Vec<u8>) -> Self {
        let failure = match role {
            HelperRole::Checker | HelperRole::Interactor => "is broken",
            _ => "failed",
        };
        let ending = match usage.was_stopped {
            true => format!("it ran out of time or memory after {:.0?}", usage.wall_time),
            false => format!("it ended with {}", usage.status()),
        };
        let message = format!("the {role} {failure}: {ending}");
        Self { message, printed }
    }

    pub(super) fn with_hint(mut self, hint: &str) -> Self {
        self.message += &format!(" ({hint})");
        self
    }
}

impl std::error::Error for Broken {}

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Verdict {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_) => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded { .. } => "OLE",
            Self::NoAnswer => "??",
        }
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Accepted | Self::NoAnswer)
    }

    /// What is wrong with a run, whatever it printed. A limit comes first: it explains the kill.
    pub fn fault_in(run: &Run, limits: Limits) -> Option<Self> {
        if let Some(bytes) = run.exceeded_output_limit {
            Some(Self::OutputLimitExceeded { bytes })
        } else if !limits.allow_memory(run.usage.peak_bytes) {
            Some(Self::MemoryLimitExceeded)
        } else if !limits.allow_time(run.usage.wall_time) {
            Some(Self::TimeLimitExceeded)
        } else {
            (!run.usage.status().success()).then_some(Self::RuntimeError)
        }
    }
}
