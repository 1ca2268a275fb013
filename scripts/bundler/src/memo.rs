//! Slow work that is done once, however many threads ask for it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{anyhow, Result};

/// Does `work` when it is first needed, and keeps its result, even if that is an error.
pub fn once<T>(cell: &OnceLock<Result<T>>, work: impl FnOnce() -> Result<T>) -> Result<&T> {
    let result = cell.get_or_init(work).as_ref();
    result.map_err(|error| anyhow!("{error:#}"))
}

/// Answers that are slow to find, by their question.
pub struct Answers<Q, A>(Mutex<HashMap<Q, Arc<OnceLock<Result<A>>>>>);

impl<Q, A> Default for Answers<Q, A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Q: Eq + Hash, A: Clone> Answers<Q, A> {
    /// Returns the answer to `question`. Only the first caller asks, and the others wait for it.
    pub fn get(&self, question: Q, ask: impl FnOnce() -> Result<A>) -> Result<A> {
        let mut answers = self.0.lock().expect("no holder panics");
        let answer = Arc::clone(answers.entry(question).or_default());
        drop(answers);
        once(&answer, ask).cloned()
    }
}
