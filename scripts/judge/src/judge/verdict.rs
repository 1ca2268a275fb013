//! The verdict on a case, and the evidence for it.

use std::fmt;
use std::sync::Arc;

use super::run::{Run, Stop, Usage};
use super::{Deviation, Mismatch};
use crate::plan::{Case, HelperRole, Limits};

/// What a run amounts to.
#[derive(Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer(Mistake),
    PartlyCorrect(Mistake),
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded {
        bytes: usize,
    },
    /// The program ended well, but there is nothing to judge its output by.
    NoAnswer,
    /// The checker or the interactor is broken, which says nothing about the program.
    Unjudged(Broken),
}

/// What is wrong with an output or a dialogue.
#[derive(Debug, PartialEq)]
pub enum Mistake {
    /// The output differs from the answer.
    Differs(Box<Mismatch>),
    /// The checker or the interactor has found fault with it, and has printed `text`.
    Reported { role: HelperRole, text: Vec<u8> },
    /// The comparison is by bytes, and the output differs only in white space at the ends of lines.
    LineEnds,
    /// The program ended while the interactor was waiting for it.
    EndedEarly,
    /// The program did not write the output file of this name.
    NoFile(String),
}

/// The verdict on a case, with the output and the measurements of its run.
pub struct Judgement {
    /// The case that was judged. It is shared, since it may be too large to copy.
    pub case: Arc<Case>,
    /// The last pass, if a validator asked for more than one.
    pub later_pass: Option<LaterPass>,
    pub verdict: Verdict,
    pub run: Run,
    /// All that the checker said, if one was asked.
    pub checkers_words: Vec<u8>,
    /// The largest error in a number, if the output passed only by the tolerance.
    pub largest_deviation: Option<Deviation>,
}

/// A further run on the same case, with an input that one of Kattis's validators has written.
pub struct LaterPass {
    /// The first run is pass 1.
    pub number: u32,
    pub input: String,
}

/// The error for a helper that did not do its work.
#[derive(Clone, Debug, PartialEq)]
pub struct Broken {
    message: String,
    /// What the helper printed.
    pub printed: Vec<u8>,
}

impl Judgement {
    /// Tells whether an interactor wrote to its output file, which is meant for a checker.
    pub fn has_interactors_file(&self) -> bool {
        self.run.dialogue.is_some() && !self.run.stdout.is_empty()
    }
}

impl Broken {
    /// Makes the error for a helper that ended as `usage` says.
    pub(super) fn new(role: HelperRole, usage: &Usage, printed: Vec<u8>) -> Self {
        let failure = if role.is_validator() {
            "is broken"
        } else {
            "failed"
        };
        let ending = match usage.stop {
            None => format!("it ended with {}", usage.status()),
            Some(Stop::Output) => "it printed too much".to_owned(),
            Some(_) => "it ran out of time or memory".to_owned(),
        };
        let message = format!("the {role} {failure}: {ending}");
        Self { message, printed }
    }

    pub(super) fn because(message: String) -> Self {
        let printed = Vec::new();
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
    /// Returns the abbreviation that judges use.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_) => "WA",
            Self::PartlyCorrect(_) => "PC",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded { .. } => "OLE",
            Self::NoAnswer | Self::Unjudged(_) => "??",
        }
    }

    /// Tells whether anything went wrong, in the program or in a helper.
    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Accepted | Self::NoAnswer)
    }

    /// Tells whether the program ended well, but its output or its dialogue was not accepted.
    pub fn is_mistake(&self) -> bool {
        matches!(self, Self::WrongAnswer(_) | Self::PartlyCorrect(_))
    }

    /// Returns how the output differs from the answer, if that is what is wrong.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        match self {
            Self::WrongAnswer(Mistake::Differs(mismatch)) => Some(mismatch),
            _ => None,
        }
    }

    /// Fails if a broken helper has left the case without a verdict.
    pub fn ensure_judged(&self) -> Result<(), Broken> {
        match self {
            Self::Unjudged(broken) => Err(broken.clone()),
            _ => Ok(()),
        }
    }

    /// Returns the verdict on a run that has exceeded a limit or crashed, or `None` if it ended
    /// well. A limit comes before a crash, because it explains why the program was killed.
    pub fn fault_in(run: &Run, limits: Limits) -> Option<Self> {
        let usage = &run.usage;
        let has_timed_out = matches!(usage.stop, Some(Stop::Waiting | Stop::WallClock { .. }));
        if let Some(bytes) = run.exceeded_output_limit {
            Some(Self::OutputLimitExceeded { bytes })
        } else if !limits.allow_memory(usage.peak_bytes) {
            Some(Self::MemoryLimitExceeded)
        } else if !limits.allow_time(usage.cpu_time) || has_timed_out {
            Some(Self::TimeLimitExceeded)
        } else if !usage.status().success() {
            Some(Self::RuntimeError)
        } else {
            None
        }
    }
}
