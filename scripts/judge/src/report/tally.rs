//! The cases that have been judged so far.

use std::fmt;
use std::time::Duration;

use super::cases::milliseconds;
use super::excerpt::visible;
use crate::judge::{Judgement, Verdict};

#[derive(Default)]
pub struct Tally {
    passed: usize,
    total: usize,
    slowest: (Duration, String),
}

impl Tally {
    pub fn count(&mut self, name: &str, Judgement { verdict, run, .. }: &Judgement) {
        self.passed += usize::from(*verdict == Verdict::Accepted);
        self.total += 1;
        if run.usage.wall_time > self.slowest.0 {
            self.slowest = (run.usage.wall_time, visible(name.as_bytes()));
        }
    }

    pub fn is_flawless(&self) -> bool {
        self.passed == self.total
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (passed, total, (time, case)) = (self.passed, self.total, &self.slowest);
        let time = milliseconds(*time);
        write!(f, "{passed} of {total} passed; slowest: {case}, {time}")
    }
}
