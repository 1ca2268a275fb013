//! Counts the cases that have been judged so far.

use std::time::Duration;

use super::cases::milliseconds;
use super::excerpt::visible;
use crate::judge::{Judgement, Usage, Verdict};

/// The results of the samples so far.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    /// The cases that ended well, but have no answer. They have neither passed nor failed.
    pub unanswered: usize,
    pub(super) failures: Vec<Failure>,
    pub(super) lines_of_stderr: usize,
    pub(super) maxima: Maxima,
}

/// A case that has failed. It may be very large, so it is read again if it is needed.
pub(super) struct Failure {
    /// The number of cases before it.
    pub index: usize,
    pub is_mistake: bool,
    pub is_too_slow: bool,
}

/// The most time and the most memory that any case has taken.
#[derive(Default)]
pub struct Maxima {
    /// The time and the name of the slowest case.
    slowest: Option<(Duration, String)>,
    pub(super) peak_bytes: u64,
}

impl Tally {
    pub fn count(&mut self, name: &str, Judgement { verdict, run, .. }: &Judgement) {
        let index = self.passed + self.unanswered + self.failures.len();
        match verdict {
            Verdict::Accepted => self.passed += 1,
            Verdict::NoAnswer => self.unanswered += 1,
            _ => self.failures.push(Failure::new(index, verdict)),
        }
        self.lines_of_stderr += run.stderr.lines();
        self.maxima.note(name, &run.usage);
    }

    pub fn has_failures(&self) -> bool {
        !self.failures.is_empty()
    }
}

impl Failure {
    pub fn new(index: usize, verdict: &Verdict) -> Self {
        Self {
            index,
            is_mistake: verdict.is_mistake(),
            is_too_slow: *verdict == Verdict::TimeLimitExceeded,
        }
    }
}

impl Maxima {
    pub fn note(&mut self, name: &str, usage: &Usage) {
        self.peak_bytes = self.peak_bytes.max(usage.peak_bytes);
        let slowest = self.slowest.as_ref();
        if slowest.is_none_or(|(time, _)| usage.cpu_time > *time) {
            self.slowest = Some((usage.cpu_time, visible(name.as_bytes())));
        }
    }

    /// Names the slowest case, with its time.
    pub(super) fn slowest(&self) -> String {
        let (time, name) = self.slowest.clone().unwrap_or_default();
        format!("slowest: {name}, {}", milliseconds(time))
    }
}
