//! Libraries in a newer edition, by rustc's own suggestions, as `cargo fix --edition` does it.
//! The edits go into the text that is read, and never into a file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition;
use rustfix::{collect_suggestions, CodeFix, Filter, Suggestion};

use crate::cargo::{Builder, Crate, Goal, Solution};
use crate::options::Options;

/// What one library needs in order to mean the same in `edition`.
pub struct Migration {
    pub edition: Edition,
    /// Each with the real path of its file.
    suggestions: Vec<(PathBuf, Suggestion)>,
}

impl Migration {
    /// For those of the libraries in `read` that rustc has something to say about, by index.
    pub fn of_libraries(
        solution: Solution,
        options: &Options,
        crates: &[Crate],
        read: &[usize],
        edition: Edition,
    ) -> Result<HashMap<usize, Self>> {
        let mut older = read.to_vec();
        older.retain(|&it| crates[it].is_library() && crates[it].target.edition < edition);
        if older.is_empty() {
            return Ok(HashMap::new());
        }
        let mut flags = options.cfg_flags();
        flags.push("--allow=warnings".to_owned()); // A forced warning is given all the same.
        let steps = [Edition::E2018, Edition::E2021, Edition::E2024].into_iter();
        let steps = steps.filter(|&step| step <= edition);
        flags.extend(steps.map(|step| format!("--force-warn=rust-{step}-compatibility")));
        let wanted = Vec::from_iter(older.iter().map(|&index| crates[index].package));
        let builder = Builder::wait_for_turn(solution, options)?;
        let build = builder.build(Goal::Diagnostics, &flags, &wanted)?;

        let migration = |index: usize| {
            let mut lints = build.diagnostics(crates[index].target).peekable();
            lints.peek()?;
            let suggestions = lints.filter_map(|it| suggestion_in(it, solution.workspace.root()));
            let suggestions = suggestions.collect();
            Some((
                index,
                Self {
                    edition,
                    suggestions,
                },
            ))
        };
        Ok(older.into_iter().filter_map(migration).collect())
    }

    /// `text` is the file at `real_path` as it is on the disk, since rustc counts those bytes.
    pub(super) fn apply(&self, real_path: &Path, text: &str) -> Result<String> {
        let mut fixed = CodeFix::new(text);
        for (_, suggestion) in self.suggestions.iter().filter(|it| it.0 == real_path) {
            // A macro's text gets the same one for each call. The verifier sees what else is lost.
            let _ = fixed.apply(suggestion);
        }
        Ok(fixed.finish()?)
    }

    /// Some of those lints have no suggestion, and deny by default in the new edition.
    pub(super) fn attribute(&self) -> String {
        format!("#![allow(rust_{}_compatibility)]\n", self.edition)
    }
}

fn suggestion_in(diagnostic: &Diagnostic, workspace_root: &Path) -> Option<(PathBuf, Suggestion)> {
    // rustfix has types of its own for the same JSON.
    let diagnostic = serde_json::from_value(serde_json::to_value(diagnostic).ok()?).ok()?;
    let suggestion =
        collect_suggestions(&diagnostic, &HashSet::new(), Filter::MachineApplicableOnly)?;
    let replacements = suggestion.solutions.iter().flat_map(|it| &it.replacements);
    let mut files = replacements.map(|it| &it.snippet.file_name);
    let file = files.next().filter(|&first| files.all(|it| it == first))?;
    Some((workspace_root.join(file).canonicalize().ok()?, suggestion))
}
