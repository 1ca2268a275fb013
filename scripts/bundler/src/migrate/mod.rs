//! Migrates a crate to a newer edition by rustc's own suggestions, as `cargo fix --edition` does.
//!
//! rustc gets the very text that is then edited, with all of its files inlined. So it sees the
//! `include!`d files too, and its offsets cannot refer to another version of a file.

mod if_let;

use std::collections::HashSet;
use std::ops::Range;

use anyhow::Result;
use cargo_metadata::Edition;
use rustfix::{collect_suggestions, CodeFix, Filter, Suggestion};
use serde::{Deserialize, Serialize};

use crate::find::Crate;
use crate::load::Loader;
use crate::options::EDITIONS;
use crate::syntax::{Edits, TracedText};
use crate::toolchain::{comparing_rustc, CargoBuilds, Rustc, FILE_NAME};

/// The most rounds of fixes for one edition, as in `cargo fix`. Suggestions that overlap need
/// another round.
const MAX_ROUNDS: usize = 4;

/// The migration of the crates of one bundle.
pub struct Migration<'a> {
    pub crates: &'a [Crate<'a>],
    pub loader: &'a Loader<'a>,
    pub cargo_builds: &'a CargoBuilds<'a>,
    /// The crates of the bundle.
    pub read: &'a [usize],
}

/// What rustc suggests for one crate.
#[derive(Default, Serialize, Deserialize)]
struct Fixes {
    /// Each round applies to the text that the rounds before it have made.
    rounds: Vec<Vec<Replacement>>,
    /// Whether rustc had anything to say, with or without a suggestion.
    has_lints: bool,
}

/// A range of bytes, and the text to put there.
type Replacement = (Range<usize>, String);

impl Migration<'_> {
    /// Migrates `written`, the text of the crate at `index`, to `edition`. `None` means that the
    /// crate needs no change or cannot be migrated.
    pub fn migrated(
        &self,
        index: usize,
        written: &TracedText,
        edition: Edition,
    ) -> Result<Option<TracedText>> {
        let krate = &self.crates[index];
        let loaded = self.loader.load(self.crates, index)?;
        if krate.target.edition >= edition
            || loaded.obstacle.is_some()
            || krate.target.is_proc_macro()
        {
            return Ok(None);
        }
        let mut text = loaded.as_crate(written);
        if edition >= Edition::E2024 {
            text = if_let::as_matches(&text)?;
        }
        let fixes = self.fixes(krate, &text, edition)?;
        for round in &fixes.rounds {
            text = edits_of(round).apply(&text);
        }
        let text = loaded.as_module(text);
        if !fixes.has_lints && text == *written {
            return Ok(None);
        }
        // Some of those lints have no suggestion, and deny by default in the new edition.
        let allowance = format!("#![allow(rust_{edition}_compatibility)]\n");
        Ok(Some(text.between(&allowance, "")))
    }

    /// Returns what rustc suggests for `text`, which is that of `krate`, on its way to `edition`.
    fn fixes(&self, krate: &Crate, text: &str, edition: Edition) -> Result<Fixes> {
        let store = krate.workspace.store()?;
        let program = comparing_rustc(self.cargo_builds.options, krate.workspace)?;
        let rustc = Rustc::new(program, krate.workspace)?;
        // What rustc suggests depends on the types of other crates, and local ones can change.
        let dependencies = Vec::from_iter(krate.dependencies.values().map(|&to| &self.crates[to]));
        let is_lasting = !dependencies.iter().any(|it| it.is_local());
        let declared = Vec::from_iter(dependencies.iter().map(|it| (&it.package.id, &it.features)));
        let settings = (
            &rustc,
            &self.cargo_builds.options.cfg,
            krate.target.edition,
            edition,
        );
        let entry = store.finding((text, declared, settings));
        if let Some(fixes) = entry.read() {
            return Ok(fixes);
        }

        let flags = self.flags(krate)?;
        let mut is_sound = true;
        let editions = [krate.target.edition, edition];
        let fixes = suggested_fixes(text, editions, |text, [old, new]| {
            let lints = format!("--force-warn=rust-{new}-compatibility");
            let flags = [&flags[..], &[format!("--edition={old}"), lints]].concat();
            let compilation = rustc.compile(text, &flags, &store)?;
            is_sound &= compilation.has_succeeded;
            Ok(compilation.printed)
        })?;
        // After an error, which may be in another crate, the suggestions may be incomplete. So they
        // are not stored.
        if is_sound && is_lasting {
            entry.write(&fixes)?;
        }
        Ok(fixes)
    }

    /// Returns the flags for checking `krate` against what Cargo has made of its dependencies.
    fn flags(&self, krate: &Crate) -> Result<Vec<String>> {
        let mut flags = self.cargo_builds.options.cfg_flags();
        let as_library = ["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
        flags.extend(as_library.map(String::from));
        flags.push("--error-format=json".to_owned());
        if !krate.dependencies.is_empty() {
            let wanted = Vec::from_iter(self.read.iter().map(|&it| self.crates[it].package));
            let build = &self.cargo_builds.get(&wanted, &[])?.build;
            let library = |(name, &to): (&String, &usize)| {
                Some((name.clone(), build.library_of(&self.crates[to]).ok()?))
            };
            flags.extend(build.extern_flags(krate.dependencies.iter().filter_map(library)));
        }
        Ok(flags)
    }
}

/// Collects the fixes that take `text` from one edition to another, one edition at a time. `ask`
/// returns rustc's messages about a text for one such step.
fn suggested_fixes(
    text: &str,
    [from, to]: [Edition; 2],
    mut ask: impl FnMut(&str, [Edition; 2]) -> Result<String>,
) -> Result<Fixes> {
    let mut text = text.to_owned();
    let mut fixes = Fixes::default();
    for step in EDITIONS.windows(2) {
        let old = step[0];
        let new = step[1];
        if old < from || to < new {
            continue;
        }
        for _ in 0..MAX_ROUNDS {
            let messages = ask(&text, [old, new])?;
            fixes.has_lints |= !messages.is_empty();
            let (round, is_complete) = replacements_in(&messages, &text);
            text = edits_of(&round).apply_to_plain(&text);
            fixes.rounds.push(round);
            if is_complete {
                break;
            }
        }
    }
    Ok(fixes)
}

/// Returns the replacements that rustc's `messages` suggest for `text`, and whether those are all.
/// A suggestion that overlaps an earlier one must wait for the next round.
fn replacements_in(messages: &str, text: &str) -> (Vec<Replacement>, bool) {
    let mut fixed = CodeFix::new(text);
    let mut accepted = Vec::new();
    let mut is_complete = true;
    for suggestion in messages.lines().filter_map(suggestion_in) {
        match fixed.apply(&suggestion) {
            Ok(()) => {
                let solutions = suggestion.solutions.into_iter();
                let replacements = solutions.flat_map(|it| it.replacements);
                accepted.extend(replacements.map(|it| (it.snippet.range, it.replacement)));
            }
            // A macro's text gets the same suggestion for each call.
            Err(rustfix::Error::AlreadyReplaced {
                is_identical: true, ..
            }) => {}
            Err(_) => is_complete = false,
        }
    }
    (accepted, is_complete)
}

fn edits_of(replacements: &[Replacement]) -> Edits {
    let mut edits = Edits::default();
    for (range, text) in replacements {
        edits.overwrite(range.clone(), &**text);
    }
    edits
}

/// Returns the suggestion in one of rustc's messages, if it is certain and about our text.
fn suggestion_in(message: &str) -> Option<Suggestion> {
    let diagnostic: rustfix::diagnostics::Diagnostic = serde_json::from_str(message).ok()?;
    let filter = Filter::MachineApplicableOnly;
    let suggestion = collect_suggestions(&diagnostic, &HashSet::new(), filter)?;
    let mut replacements = suggestion.solutions.iter().flat_map(|it| &it.replacements);
    let is_in_the_text = replacements.all(|it| it.snippet.file_name.ends_with(FILE_NAME));
    is_in_the_text.then_some(suggestion)
}
