//! Writes the `judge.toml` of a problem that has arrived.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::task::Task;
use crate::intake::Additions;
use crate::plan::{Page, ProblemFile};

/// The error that most statements with real numbers allow.
pub const TOLERANCE: &str = "1e-6";

/// Each of these keys chooses a way of judging.
const WAYS_OF_JUDGING: [&str; 4] = ["compare", "tolerance", "checker", "interactor"];

/// Writes `judge.toml` in `folder`, unless the one there has an address already. An existing file
/// only gets the keys that it lacks. Returns whether a `tolerance` was added.
pub fn add(folder: &Path, page: &Page, task: &Task, additions: &mut Additions) -> Result<bool> {
    let old = ProblemFile::read(folder)?;
    if old.page.url.is_some() {
        return Ok(false);
    }
    let path = &old.path;
    let failure = || format!("cannot add to {}", path.display());
    let mut present = toml::Table::new();
    if path.exists() {
        present = fs::read_to_string(path).with_context(failure)?.parse()?;
    }

    let mut entries = entries_for(page, task);
    let has_way = WAYS_OF_JUDGING.iter().any(|&it| present.contains_key(it));
    let needs_tolerance = task.has_rounded_answers() && !has_way;
    if needs_tolerance {
        entries.push(("tolerance", Some(TOLERANCE.to_owned())));
    }
    let mut lines = String::new();
    for (key, value) in entries {
        if let Some(value) = value.filter(|_| !present.contains_key(key)) {
            lines += &format!("{key} = {value}\n");
        }
    }
    match File::options().append(true).open(path) {
        Ok(mut file) => write!(file, "\n{lines}").with_context(failure)?,
        Err(_) => additions.file(path, lines)?,
    }
    Ok(needs_tolerance)
}

/// Lists the keys in the order of the file. Each has its value as TOML, if the page gives one.
fn entries_for(page: &Page, task: &Task) -> Vec<(&'static str, Option<String>)> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut entries = vec![
        ("title", page.title.as_deref().map(quoted)),
        ("url", page.url.as_deref().map(quoted)),
        ("contest", page.contest.as_deref().map(quoted)),
        ("arrival", Some(page.contest_number.to_string())),
        ("interactive", page.is_interactive.then(|| "true".into())),
    ];
    for (key, limit) in task.limits() {
        entries.push((key, limit.map(|it| it.to_string())));
    }
    for (key, file) in task.files() {
        entries.push((key, file.map(quoted)));
    }
    entries
}
