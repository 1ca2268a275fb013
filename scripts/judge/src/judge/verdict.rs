//! What a run amounts to.

use std::fmt;

use super::run::{Run, Usage};
use super::Mismatch;
use crate::plan::{Case, HelperRole, Limits};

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

#[derive(Debug, PartialEq)]
pub enum Mistake {
    Differs(Box<Mismatch>),
    /// By the checker or the interactor.
    Reported {
        role: HelperRole,
        text: Vec<u8>,
    },
    /// Only in the white space that no other comparison sees.
    LineEnds,
    EndedEarly,
    /// The output file of this name was not written.
    NoFile(String),
}

pub struct Judgement {
    pub case: Case,
    /// The number and the input of the last pass, if a validator asked for more than one.
    pub later_pass: Option<(u32, String)>,
    pub verdict: Verdict,
    pub run: Run,
    /// All that the checker said, if one was asked.
    pub checkers_words: Vec<u8>,
}

/// The error for a helper that did not do its work.
#[derive(Clone, Debug, PartialEq)]
pub struct Broken {
    message: String,
    pub printed: Vec<u8>,
}

impl Judgement {
    /// The case as the program last got it.
    pub fn last_pass(&self) -> Case {
        let input = self
            .later_pass
            .as_ref()
            .map_or(&self.case.input, |it| &it.1);
        Case {
            input: input.clone(),
            answer: self.case.answer.clone(),
        }
    }
}

impl Broken {
    pub(super) fn new(role: HelperRole, usage: &Usage, printed: Vec<u8>) -> Self {
        let failure = match role {
            HelperRole::Checker | HelperRole::Interactor => "is broken",
            _ => "failed",
        };
        let ending = match usage.was_stopped {
            true => "it ran out of time or memory".to_owned(),
            false => format!("it ended with {}", usage.status()),
        };
        let message = format!("the {role} {failure}: {ending}");
        Self { message, printed }
    }

    pub(super) fn because(reason: &str) -> Self {
        let (message, printed) = (reason.to_owned(), Vec::new());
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
            Self::PartlyCorrect(_) => "PC",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded { .. } => "OLE",
            Self::NoAnswer | Self::Unjudged(_) => "??",
        }
    }

    pub fn is_failure(&self) -> bool {
        !matches!(self, Self::Accepted | Self::NoAnswer)
    }

    /// Whether the output, or the dialogue, was found wanting.
    pub fn is_mistake(&self) -> bool {
        matches!(self, Self::WrongAnswer(_) | Self::PartlyCorrect(_))
    }

    pub fn ensure_judged(&self) -> Result<(), Broken> {
        match self {
            Self::Unjudged(broken) => Err(broken.clone()),
            _ => Ok(()),
        }
    }

    /// What is wrong with a run, whatever it printed. A limit comes first: it explains the kill.
    pub fn fault_in(run: &Run, limits: Limits) -> Option<Self> {
        if let Some(bytes) = run.exceeded_output_limit {
            Some(Self::OutputLimitExceeded { bytes })
        } else if !limits.allow_memory(run.usage.peak_bytes) {
            Some(Self::MemoryLimitExceeded)
        } else if !limits.allow_time(run.usage.cpu_time) || run.usage.has_waited_too_long {
            Some(Self::TimeLimitExceeded)
        } else {
            (!run.usage.status().success()).then_some(Self::RuntimeError)
        }
    }
}
