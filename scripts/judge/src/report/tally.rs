//! The cases that have been judged so far.

use std::fmt;
use std::time::Duration;

use super::cases::milliseconds;
use super::excerpt::visible;
use crate::judge::{Judgement, Verdict};

#[derive(Default)]
pub struct Tally {
    passed: usize,
    pub(super) total: usize,
    pub(super) has_wrong_answer: bool,
    pub(super) peak_bytes: u64,
    slowest: (Duration, String),
}

impl Tally {
    pub fn count(&mut self, name: &str, Judgement { verdict, run, .. }: &Judgement) {
        self.passed += usize::from(*verdict == Verdict::Accepted);
        self.total += 1;
        self.has_wrong_answer |= verdict.is_mistake();
        self.peak_bytes = self.peak_bytes.max(run.usage.peak_bytes);
        if run.usage.cpu_time > self.slowest.0 {
            self.slowest = (run.usage.cpu_time, visible(name.as_bytes()));
        }
    }

    pub fn is_flawless(&self) -> bool {
        self.passed == self.total
    }

    pub(super) fn slowest(&self) -> String {
        let (time, case) = &self.slowest;
        format!("slowest: {case}, {}", milliseconds(*time))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} passed; {}",
            self.passed,
            self.total,
            self.slowest()
        )
    }
}
