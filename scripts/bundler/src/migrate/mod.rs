//! A library in a newer edition, by rustc's own suggestions, as `cargo fix --edition` does it.
//!
//! rustc gets the very text that is then edited, with all of its files inlined. So it sees the
//! `include!`d ones too, and no edit can be one for another version of a file.

mod if_let;

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::Result;
use cargo_metadata::Edition;
use rustfix::{collect_suggestions, CodeFix, Filter, Suggestion};

use crate::cargo::{own_rustc, Build, Builder, Crate, Goal, Solution};
use crate::load::{Loaded, Loader};
use crate::memo::once;
use crate::options::Options;
use crate::rustc::{Rustc, FILE_NAME};

const EDITIONS: [Edition; 4] = [
    Edition::E2015,
    Edition::E2018,
    Edition::E2021,
    Edition::E2024,
];

/// Suggestions that overlap need another round. This is the limit of `cargo fix`.
const MAX_ROUNDS: usize = 4;

/// The migration of the libraries of one bundle.
pub struct Migration<'a> {
    solution: Solution<'a>,
    options: &'a Options,
    crates: &'a [Crate<'a>],
    loader: &'a Loader<'a>,
    /// The crates of the bundle.
    read: &'a [usize],
    metadata: OnceLock<Result<Build>>,
}

impl<'a> Migration<'a> {
    pub fn new(
        solution: Solution<'a>,
        options: &'a Options,
        crates: &'a [Crate<'a>],
        loader: &'a Loader<'a>,
        read: &'a [usize],
    ) -> Self {
        Self {
            solution,
            options,
            crates,
            loader,
            read,
            metadata: OnceLock::new(),
        }
    }

    /// The text of a crate in `edition`, if that is another than it has.
    pub fn text(&self, index: usize, edition: Edition) -> Result<Option<String>> {
        let (krate, loaded) = (&self.crates[index], self.loader.load(self.crates, index)?);
        if !krate.is_library() || krate.target.edition >= edition || loaded.obstacle.is_some() {
            return Ok(None);
        }
        let workspace = self.solution.workspace;
        let (cache, rustc) = (workspace.cache()?, Rustc::new(own_rustc(), workspace)?);
        // What rustc suggests depends on the types of other crates, and local ones can change.
        let mut dependencies = Vec::new();
        for &to in krate.dependencies.values() {
            let package = self.crates[to].package;
            let is_known = package.source.is_none() && self.read.contains(&to);
            let loaded = is_known.then(|| self.loader.load(self.crates, to));
            dependencies.push((&package.id, loaded.transpose()?.map(|it| &it.text)));
        }
        let texts = (&loaded.notes.crate_attributes, &loaded.text, dependencies);
        let settings = (&rustc, &self.options.cfg, krate.target.edition, edition);
        let entry = cache.finding((texts, settings));
        if let Some(text) = cache.read(&entry) {
            return Ok(text);
        }

        let flags = self.flags(krate)?;
        let ask = |text: &str, step: [Edition; 2]| {
            let [old, new] = step;
            let lints = format!("--force-warn=rust-{new}-compatibility");
            let flags = [&flags[..], &[format!("--edition={old}"), lints]].concat();
            rustc.compile(text, &flags, &cache)
        };
        let mut is_sound = true;
        let text = migrated(loaded, krate.target.edition, edition, |text, step| {
            let (made, messages) = ask(text, step)?;
            is_sound &= made.is_some();
            Ok(messages)
        })?;
        // After an error, which may be another crate's, rustc has not said all.
        if is_sound {
            cache.store(&entry, &text)?;
        }
        Ok(text)
    }

    /// For checking `krate` against what Cargo has made of its dependencies.
    fn flags(&self, krate: &Crate) -> Result<Vec<String>> {
        let mut flags = self.options.cfg_flags();
        let as_library = ["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"];
        flags.extend(as_library.map(String::from));
        flags.push("--error-format=json".to_owned());
        if krate.dependencies.is_empty() {
            return Ok(flags);
        }
        let build = once(&self.metadata, || {
            let libraries = self.read[1..].iter().map(|&it| self.crates[it].package);
            let builder = Builder::wait_for_turn(self.solution, self.options)?;
            let wanted = Vec::from_iter(libraries);
            builder.build(Goal::Metadata, &self.options.cfg_flags(), &wanted)
        })?;
        let named = |(name, &to): (&String, &usize)| (name.clone(), &self.crates[to]);
        let mut dependencies = Vec::from_iter(krate.dependencies.iter().map(named));
        dependencies.retain(|(_, it)| build.files_of(it).is_ok());
        flags.extend(build.extern_flags(&dependencies)?);
        Ok(flags)
    }
}

/// Goes from edition to edition. `ask` gives rustc's messages about a text for one such step.
fn migrated(
    loaded: &Loaded,
    from: Edition,
    to: Edition,
    mut ask: impl FnMut(&str, [Edition; 2]) -> Result<String>,
) -> Result<Option<String>> {
    let attributes = &loaded.notes.crate_attributes;
    let (mut text, mut has_lints) = (format!("{attributes}{}", loaded.text), false);
    if to >= Edition::E2024 {
        text = if_let::as_matches(&text)?;
    }
    for step in EDITIONS
        .windows(2)
        .filter(|it| from <= it[0] && it[1] <= to)
    {
        for _ in 0..MAX_ROUNDS {
            let messages = ask(&text, [step[0], step[1]])?;
            has_lints |= !messages.is_empty();
            let (mut fixed, mut overlaps) = (CodeFix::new(&text), false);
            for suggestion in messages.lines().filter_map(suggestion_in) {
                // A macro's text gets the same suggestion for each call.
                overlaps |= fixed.apply(&suggestion).is_err_and(|error| {
                    !matches!(
                        error,
                        rustfix::Error::AlreadyReplaced {
                            is_identical: true,
                            ..
                        }
                    )
                });
            }
            text = fixed.finish()?;
            if !overlaps {
                break;
            }
        }
    }
    let text = text.strip_prefix(attributes).unwrap_or(&text);
    // Some of those lints have no suggestion, and deny by default in the new edition.
    let allowed = format!("#![allow(rust_{to}_compatibility)]\n{text}");
    Ok((has_lints || text != loaded.text).then_some(allowed))
}

fn suggestion_in(message: &str) -> Option<Suggestion> {
    let diagnostic: rustfix::diagnostics::Diagnostic = serde_json::from_str(message).ok()?;
    let filter = Filter::MachineApplicableOnly;
    let suggestion = collect_suggestions(&diagnostic, &HashSet::new(), filter)?;
    let mut replacements = suggestion.solutions.iter().flat_map(|it| &it.replacements);
    let is_in_the_text = replacements.all(|it| it.snippet.file_name.ends_with(FILE_NAME));
    is_in_the_text.then_some(suggestion)
}
