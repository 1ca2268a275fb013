//! A crate in a newer edition, by rustc's own suggestions, as `cargo fix --edition` does it.
//!
//! rustc gets the very text that is then edited, with all of its files inlined. So it sees the
//! `include!`d ones too, and no edit can be one for another version of a file.

mod if_let;

use std::collections::HashSet;

use anyhow::Result;
use cargo_metadata::Edition;
use rustfix::{collect_suggestions, CodeFix, Filter, Suggestion};

use crate::find::Crate;
use crate::load::Loader;
use crate::options::EDITIONS;
use crate::toolchain::{own_rustc, CargoBuilds, Rustc, FILE_NAME};

/// Suggestions that overlap need another round. This is the limit of `cargo fix`.
const MAX_ROUNDS: usize = 4;

/// The migration of the crates of one bundle.
pub struct Migration<'a> {
    pub crates: &'a [Crate<'a>],
    pub loader: &'a Loader<'a>,
    pub cargo_builds: &'a CargoBuilds<'a>,
    /// The crates of the bundle.
    pub read: &'a [usize],
}

impl Migration<'_> {
    /// A crate's text, or the one that stands in for it, in `edition`, if that changes it.
    pub fn text(
        &self,
        index: usize,
        text: Option<&String>,
        edition: Edition,
    ) -> Result<Option<String>> {
        let (krate, loaded) = (&self.crates[index], self.loader.load(self.crates, index)?);
        if krate.target.edition >= edition || loaded.obstacle.is_some() {
            return Ok(None);
        }
        let (attributes, text) = (&loaded.notes.crate_attributes, text.unwrap_or(&loaded.text));
        let (cache, rustc) = (
            krate.workspace.cache()?,
            Rustc::new(own_rustc(), krate.workspace)?,
        );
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
        let entry = cache.finding((attributes, text, declared, settings));
        if let Some(text) = cache.read(&entry) {
            return Ok(text);
        }

        let (flags, mut is_sound) = (self.flags(krate)?, true);
        let editions = [krate.target.edition, edition];
        let text = migrated(attributes, text, editions, |text, [old, new]| {
            let lints = format!("--force-warn=rust-{new}-compatibility");
            let flags = [&flags[..], &[format!("--edition={old}"), lints]].concat();
            let compilation = rustc.compile(text, &flags, &cache)?;
            is_sound &= compilation.has_succeeded;
            Ok(compilation.printed)
        })?;
        // After an error, which may be another crate's, rustc has not said all.
        if is_sound && is_lasting {
            cache.store(&entry, &text)?;
        }
        Ok(text)
    }

    /// For checking `krate` against what Cargo has made of its dependencies.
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

/// Goes from edition to edition. `ask` gives rustc's messages about a text for one such step.
fn migrated(
    attributes: &str,
    written: &str,
    [from, to]: [Edition; 2],
    mut ask: impl FnMut(&str, [Edition; 2]) -> Result<String>,
) -> Result<Option<String>> {
    let (mut text, mut has_lints) = (format!("{attributes}{written}"), false);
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
    Ok((has_lints || text != written).then_some(allowed))
}

fn suggestion_in(message: &str) -> Option<Suggestion> {
    let diagnostic: rustfix::diagnostics::Diagnostic = serde_json::from_str(message).ok()?;
    let filter = Filter::MachineApplicableOnly;
    let suggestion = collect_suggestions(&diagnostic, &HashSet::new(), filter)?;
    let mut replacements = suggestion.solutions.iter().flat_map(|it| &it.replacements);
    let is_in_the_text = replacements.all(|it| it.snippet.file_name.ends_with(FILE_NAME));
    is_in_the_text.then_some(suggestion)
}
