//! What a run amounts to.

use std::fmt;

use super::Difference;
use crate::limits::Limits;
use crate::run::{Run, Usage};

#[derive(Debug, PartialEq, Eq)]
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

#[derive(Debug, PartialEq, Eq)]
pub enum Mistake {
    Differs {
        difference: Difference,
        /// A comparison of tokens would accept the output.
        is_only_spacing: bool,
    },
    /// By the checker or the interactor.
    Reported {
        role: &'static str,
        text: Vec<u8>,
    },
    EndedEarly,
}

pub struct Judgement {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
}

/// The error for a checker or an interactor that gave no verdict.
#[derive(Debug)]
pub struct Broken {
    message: String,
    pub printed: Vec<u8>,
}

impl Broken {
    pub(super) fn error(role: &str, usage: &Usage, printed: &[u8]) -> anyhow::Error {
        let ending = match usage.was_stopped {
            true => format!("it ran out of time or memory after {:.0?}", usage.wall_time),
            false => format!("it ended with {}", usage.status()),
        };
        anyhow::Error::msg(Self {
            message: format!("the {role} is broken: {ending}"),
            printed: printed.to_vec(),
        })
    }
}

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
