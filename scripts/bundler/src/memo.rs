//! Slow work that is done once, however many threads ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{anyhow, Result};

/// Does `work` when it is first needed, and keeps its result, even if that is an error.
pub fn once<T>(cell: &OnceLock<Result<T>>, work: impl FnOnce() -> Result<T>) -> Result<&T> {
    let result = cell.get_or_init(work).as_ref();
    result.map_err(|error| anyhow!("{error:#}"))
}

/// What commands have printed, by the question that each answers.
#[derive(Default)]
pub struct Answers(Mutex<HashMap<String, Arc<OnceLock<Result<String>>>>>);

impl Answers {
    pub fn get(&self, question: String, ask: impl FnOnce() -> Result<String>) -> Result<String> {
        let mut answers = self.0.lock().expect("no holder panics");
        let answer = Arc::clone(answers.entry(question).or_default());
        drop(answers);
        once(&answer, ask).cloned()
    }
}
