//! The messages for a program that Cargo accepts, and that still cannot be bundled. They name the
//! crates that the user imports, since the user can do nothing about the others.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Edition;

use super::diagnostics::first_errors;
use super::{Part, SourceMap, Text, MAX_CRATE_BYTES};
use crate::find::Crate;
use crate::options::Options;
use crate::rejection::Rejection;
use crate::syntax::ends_word;

/// Writes the messages that say what is wrong with one text.
pub struct Blame<'a> {
    crates: &'a [Crate<'a>],
    text: &'a Text,
    options: &'a Options,
}

impl<'a> Blame<'a> {
    pub fn new(crates: &'a [Crate<'a>], text: &'a Text, options: &'a Options) -> Self {
        Self {
            crates,
            text,
            options,
        }
    }

    /// Refuses, all at once, the crates that are reached and cannot be inlined.
    pub fn ensure_inlinable(&self) -> Result<()> {
        let mut problems = BTreeMap::new();
        let mut is_in_our_code = false;
        for part in &self.text.parts {
            let Some(obstacle) = self.obstacle_of(part) else {
                continue;
            };
            is_in_our_code |= self.crates[part.krate].is_ours;
            for importer in self.importers(part.krate) {
                let problem = if importer == part.krate {
                    obstacle.to_owned()
                } else {
                    format!("it needs another crate, and {obstacle}")
                };
                problems.entry(importer).or_insert(problem);
            }
        }
        if problems.is_empty() {
            return Ok(());
        }
        let mut message = String::new();
        for (&index, problem) in &problems {
            message += &format!("cannot inline {}: {problem}\n", self.title(index));
        }
        message += &self.alternatives_to(problems.into_keys());
        if is_in_our_code {
            Err(Rejection::in_our_code(message))
        } else {
            Err(Rejection::error(message))
        }
    }

    /// Returns the reason why the crate of `part` cannot be inlined, if there is one.
    fn obstacle_of(&self, part: &Part) -> Option<&str> {
        if let Some(obstacle) = self.text.inputs.obstacles.get(&part.krate) {
            return Some(obstacle);
        }
        let most = MAX_CRATE_BYTES.max(self.options.source_limit.size);
        let is_too_large = !self.crates[part.krate].is_ours && part.text.len() > most;
        is_too_large.then_some("more than 1 MiB of it is left, which no judge takes")
    }

    /// Returns the message for a text over the source limit, with the bytes that each import costs.
    pub fn excess(&self) -> String {
        let mut sizes = BTreeMap::from([("licence notices", self.text.credits.len())]);
        for part in &self.text.parts {
            let importer = &self.crates[self.importers(part.krate)[0]];
            *sizes.entry(&importer.package.name).or_default() += part.text.len();
        }
        let mut sizes = Vec::from_iter(sizes.into_iter().filter(|&(_, bytes)| bytes > 0));
        sizes.sort_by_key(|&(_, bytes)| Reverse(bytes));

        let limit = self.options.source_limit;
        let unit = if limit.counts_characters {
            "characters"
        } else {
            "bytes"
        };
        let advice = if limit.is_certain {
            "which is the most that the judge takes"
        } else {
            "so list in `provided` any of these crates that the judge has"
        };
        let mut message = format!(
            "{} {unit} is over the {} KB of `source-limit`, {advice}:",
            limit.size_of(&self.text.source()),
            limit.size as f64 / 1024.0,
        );
        for (name, bytes) in sizes {
            message += &format!("\n{bytes:9} bytes  {name}");
        }
        message
    }

    /// Returns the message for a text that differs from Cargo's build in a function of `krate`.
    pub fn difference(&self, explanation: &str, krate: Option<usize>) -> Result<String> {
        let mut message = format!("the bundle differs from Cargo's build {explanation}");
        if self.text.inputs.has_emptied_branch {
            message += "\n  A file that is included under `if cfg!(..)` was left out, which is a \
                difference to an older Rust. Use `#[cfg(..)]` there.";
        }
        if krate.is_some_and(|index| !self.crates[index].is_local()) {
            message += &format!("\n  The text is in {}.", self.keep_text()?.display());
        }
        Ok(message + "\n  If this is a false alarm, `--no-check` leaves the comparison out.")
    }

    /// Returns rustc's `errors` for the text, at the files and lines where the code was written,
    /// and then what the user can do about them.
    pub fn errors(&self, errors: &str, edition: Edition) -> Result<String> {
        let shown = first_errors(errors, &SourceMap::new(self.text), &self.crates[0]);
        let mut advice = self.advice_on_unexpanded_macros(&shown);
        if let Some(index) = self.text.crate_of_first(errors) {
            advice.extend(self.advice_on_crate(index, edition)?);
        }
        // Another release of a crate cannot explain what is too new for the judge's Rust.
        let is_too_new = shown.contains("error[E0658]") || shown.contains("` needs Rust ");
        if !is_too_new {
            advice.extend(self.advice_on_provided_crates());
        }
        let mut message = format!("the bundle does not compile:\n{shown}");
        if !advice.is_empty() {
            message += &format!("\n\n{}", advice.join("\n"));
        }
        Ok(message)
    }

    /// Returns what helps with an error in the crate at `index`, in a bundle of `edition`.
    fn advice_on_crate(&self, index: usize, edition: Edition) -> Result<Vec<String>> {
        let krate = &self.crates[index];
        let title = self.title(index);
        let mut advice = Vec::new();
        if krate.target.is_proc_macro() {
            return Ok(advice);
        }
        let own_edition = krate.target.edition;
        if own_edition != edition {
            advice.push(format!(
                "{title} is written for edition {own_edition}, not {edition}."
            ));
        }
        if !krate.is_local() {
            let path = self.keep_text()?;
            advice.push(format!(
                "The first error is in {title}. The text that failed is in {}",
                path.display()
            ));
            advice.push(self.alternatives_to(self.importers(index)));
        }
        Ok(advice)
    }

    /// Returns a line for each procedural macro that `errors` name, and whose stand-in is left.
    fn advice_on_unexpanded_macros(&self, errors: &str) -> Vec<String> {
        let mut advice = Vec::new();
        for part in &self.text.parts {
            if !self.crates[part.krate].target.is_proc_macro() {
                continue;
            }
            let prefix = format!("{}_", part.module);
            let words = part.text.split(ends_word);
            let mut names = words.filter_map(|word| word.strip_prefix(&prefix));
            if let Some(name) = names.find(|&name| errors.split(ends_word).any(|it| it == name)) {
                advice.push(format!(
                    "`{name}` is a procedural macro of {}. A call of one cannot be expanded if it \
                     uses the arguments of a `macro_rules!`, if another crate's macro makes it, or if \
                     it is under a `cfg` that is off in a release build here. Write such a call out.",
                    self.title(part.krate)
                ));
            }
        }
        advice
    }

    /// Returns a line of advice for each provided crate that may explain an error: the judge has
    /// another release of it, or one of its dependencies is also inlined.
    fn advice_on_provided_crates(&self) -> Vec<String> {
        let is_inlined = |index: usize| self.text.parts.iter().any(|it| it.krate == index);
        let mut advice = Vec::new();
        for &index in &self.text.provided {
            let krate = &self.crates[index];
            let name = &krate.package.name;
            if let Some(release) = self.options.release_of(krate.package) {
                let own = &krate.package.version;
                if release.version != *own {
                    advice.push(format!(
                        "You have {name} {own}, and the judge has {name} {}.",
                        release.version
                    ));
                }
            } else if let Some(&shared) = krate.dependencies.values().find(|&&it| is_inlined(it)) {
                // The judge's crate has its own copy of that one, and the types of two copies differ.
                let shared = &self.crates[shared].package.name;
                advice.push(format!(
                    "`{name}` uses `{shared}` too, so try adding that to `provided`."
                ));
            }
        }
        advice
    }

    /// Returns the outside crates that the user's code names and that need the one at `index`.
    /// If there is none, it returns `index` itself.
    fn importers(&self, index: usize) -> Vec<usize> {
        let parts = self.text.parts.iter();
        let (ours, theirs): (Vec<&Part>, Vec<&Part>) =
            parts.partition(|part| self.crates[part.krate].is_ours);
        let mut importers = Vec::new();
        for &part in &theirs {
            let is_imported = ours.iter().any(|own| self.names(own, part));
            if is_imported && self.reached_from(part, &theirs).contains(&index) {
                importers.push(part.krate);
            }
        }
        if importers.is_empty() {
            return vec![index];
        }
        importers.sort_by_key(|&it| it != index);
        importers
    }

    /// Returns the crate of `start`, and those among `parts` that it names, directly or not.
    fn reached_from(&self, start: &Part, parts: &[&Part]) -> Vec<usize> {
        let mut pending = vec![start];
        let mut reached = Vec::new();
        while let Some(next) = pending.pop() {
            if !reached.contains(&next.krate) {
                reached.push(next.krate);
                pending.extend(parts.iter().filter(|it| self.names(next, it)));
            }
        }
        reached
    }

    /// Returns whether `user` depends on `library`, and names its module or one of its macros.
    fn names(&self, user: &Part, library: &Part) -> bool {
        let mut dependencies = self.crates[user.krate].dependencies.values();
        let mut words = user.text.split(ends_word);
        let macro_prefix = format!("{}_", library.module);
        dependencies.any(|&it| it == library.krate)
            && words.any(|it| it == library.module || it.starts_with(&macro_prefix))
    }

    /// Returns what the user can do in place of inlining the crates at `indices`.
    fn alternatives_to(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let name = |index: usize| self.crates[index].package.name.as_str();
        let names = Vec::from_iter(indices.into_iter().map(name));
        let smaller = "with fewer features (`default-features = false`)";
        if self.options.source_limit.is_certain {
            format!("The judge does not provide {names:?}, so do without, or {smaller}.")
        } else {
            format!("Set `provided = {names:?}` if the judge has that. Otherwise do without it, or {smaller}.")
        }
    }

    /// Puts the text into the store, where the user can look at it. Returns its path.
    fn keep_text(&self) -> Result<PathBuf> {
        let solution = &self.crates[0];
        let name = format!("{}.txt", solution.target.name);
        let source = self.text.source();
        let store = solution.workspace.store()?;
        let folder = store
            .entry(("refused text", &name, &source))
            .get_or_make(|folder| {
                fs::create_dir(folder)?;
                Ok(fs::write(folder.join(&name), &source)?)
            })?;
        Ok(folder.join(name))
    }

    fn title(&self, index: usize) -> String {
        let package = self.crates[index].package;
        format!("`{}` {}", package.name, package.version)
    }
}
