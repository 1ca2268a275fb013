//! Judges generated cases on several cores.
//!
//! With N jobs, each job takes every Nth case. The results are handed out in the order of the
//! cases, so what a caller sees does not depend on N.

mod budget;
mod keys;
mod tester;

use std::sync::mpsc;
use std::thread;

use anyhow::Result;

pub use keys::CaseKey;
pub use tester::Attempt;

use super::Setup;
use crate::prepare::Program;
use budget::{available_memory, MemoryBudget};
use tester::Tester;

/// A job may get this many cases ahead of the others, so that one slow case does not hold it up.
const CASES_AHEAD: usize = 8;

/// A program, and the helpers that make cases for it.
pub struct StressTest<'a> {
    pub setup: Setup<'a>,
    pub generator: Program,
    pub reference: Option<Program>,
    /// The most cases that run at once.
    pub jobs: usize,
}

impl StressTest<'_> {
    /// Tries the cases of `keys` whose inputs have fewer than `shorter_than` bytes, and lets `read`
    /// go through the results in order, up to the first that did not pass. The cases that are still
    /// running when it returns are stopped.
    pub fn try_cases<T>(
        &self,
        keys: impl ExactSizeIterator<Item = CaseKey> + Clone + Send,
        shorter_than: usize,
        read: impl FnOnce(&mut dyn Iterator<Item = (CaseKey, Attempt)>) -> T,
    ) -> Result<T> {
        let jobs = self.jobs.min(keys.len());
        let budget = &MemoryBudget::new(available_memory(), self.setup.limits.bytes());
        thread::scope(|scope| {
            let mut cancellers = Vec::new();
            let mut results_of_jobs = Vec::new();
            for job in 0..jobs {
                let mut tester = Tester::new(self)?;
                cancellers.push(tester.runner().canceller());
                let (sender, results) = mpsc::sync_channel(CASES_AHEAD);
                results_of_jobs.push(results);
                let own_keys = keys.clone().skip(job).step_by(jobs);
                scope.spawn(move || {
                    for key in own_keys {
                        budget.wait_for_room();
                        let attempt = tester.attempt(key, shorter_than);
                        // After a case that was too long, only the generator has run.
                        let has_run_all = !matches!(attempt, Attempt::TooLong);
                        budget.give_back(has_run_all.then_some(tester.runner().peak_bytes));
                        let is_last = !matches!(attempt, Attempt::Passed { .. } | Attempt::TooLong);
                        if sender.send((key, attempt)).is_err() || is_last {
                            break;
                        }
                    }
                });
            }
            let in_turn = results_of_jobs.iter().cycle();
            Ok(read(&mut in_turn.map_while(|results| results.recv().ok())))
        })
    }
}
