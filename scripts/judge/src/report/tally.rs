//! The cases that have been judged so far.

use std::fmt;
use std::time::Duration;

use super::cases::milliseconds;
use super::excerpt::visible;
use crate::judge::{Judgement, Verdict};
use crate::plan::Case;

#[derive(Default)]
pub struct Tally {
    passed: usize,
    pub(super) total: usize,
    pub(super) first_wrong: Option<(String, Case)>,
    pub(super) lines_of_stderr: usize,
    pub(super) peak_bytes: u64,
    slowest: (Duration, String),
}

impl Tally {
    pub fn count(&mut self, name: &str, judgement: &Judgement) {
        let Judgement { verdict, run, .. } = judgement;
        self.passed += usize::from(*verdict == Verdict::Accepted);
        self.total += 1;
        if verdict.is_mistake() && self.first_wrong.is_none() {
            self.first_wrong = Some((visible(name.as_bytes()), judgement.last_pass()));
        }
        self.lines_of_stderr += run.stderr.lines;
        self.peak_bytes = self.peak_bytes.max(run.usage.peak_bytes);
        if self.total == 1 || run.usage.cpu_time > self.slowest.0 {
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
