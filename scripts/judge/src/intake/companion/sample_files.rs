//! Saves the samples of a page as `N.in` and `N.out`, beside any that are there already.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::task::Test;
use crate::files::{is_taken, read_text, with_plain_line_ends};
use crate::intake::additions::Additions;

/// What [`add`] has done.
#[derive(Default)]
pub struct Added {
    /// The number of samples for which an input or an answer was written.
    pub count: usize,
    /// A remark on each answer that was there already, and is not the page's.
    pub differences: Vec<String>,
}

/// Writes the files of `tests` that `folder` lacks. A sample is known by the text of its input.
pub fn add(folder: &Path, tests: &[Test], additions: &mut Additions) -> Result<Added> {
    let mut unmatched = inputs_in(folder);
    let mut added = Added::default();
    for test in tests {
        let input = match unmatched.iter().position(|it| holds(it, &test.input)) {
            Some(position) => unmatched.remove(position),
            None => free_input(folder, test),
        };
        let answer = answer_to(&input);
        if !is_taken(&input) || !is_taken(&answer) {
            added.count += 1;
        }
        if !is_taken(&input) {
            additions.file(&input, &test.input)?;
        }
        if !is_taken(&answer) {
            additions.file(&answer, &test.output)?;
        }
        if !holds(&answer, &test.output) {
            let remark = format!("{} differs from the page's answer", answer.display());
            added.differences.push(remark);
        }
    }
    Ok(added)
}

/// Tells whether `folder` may hold the same problem as `tests`. It may if they share an input, or
/// if either has no inputs at all.
pub fn may_be_same(folder: &Path, tests: &[Test]) -> bool {
    let inputs = inputs_in(folder);
    let is_there = |test: &Test| inputs.iter().any(|it| holds(it, &test.input));
    inputs.is_empty() || tests.is_empty() || tests.iter().any(is_there)
}

fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inputs = Vec::from_iter(entries.map(|entry| entry.path()));
    inputs.retain(|file| file.extension().is_some_and(|it| it == "in"));
    inputs.sort();
    inputs
}

/// Finds the first `N.in` that is missing, and has no answer of another case beside it.
fn free_input(folder: &Path, test: &Test) -> PathBuf {
    let is_free = |input: &PathBuf| {
        let answer = answer_to(input);
        !is_taken(input) && (!answer.exists() || holds(&answer, &test.output))
    };
    let mut inputs = (1..).map(|number| folder.join(format!("{number}.in")));
    inputs.find(is_free).expect("numbers do not end")
}

/// The `.ans` file of `input` if there is one, and else its `.out` file.
fn answer_to(input: &Path) -> PathBuf {
    let preferred = input.with_extension("ans");
    if preferred.exists() {
        preferred
    } else {
        input.with_extension("out")
    }
}

/// Whether `file` has this `text`, but for line ends and white space at the end.
fn holds(file: &Path, text: &str) -> bool {
    let expected = with_plain_line_ends(text);
    read_text(file).is_ok_and(|found| found.trim_end() == expected.trim_end())
}
