//! The messages for a program that Cargo accepts, and that still cannot be bundled. They name the
//! crates that the user imports, since about the others there is nothing that the user can do.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use cargo_metadata::Edition;

use super::diagnostics::first_errors;
use super::{Part, SourceMap, Text};
use crate::find::Crate;
use crate::options::Options;
use crate::rejection::Rejection;
use crate::syntax::ends_word;

/// Of somebody else's crate, unless the source limit is higher.
const MAX_CRATE_BYTES: usize = 1 << 20;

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

    /// Refuses all the crates at once that are reached and cannot be inlined.
    pub fn ensure_inlinable(&self) -> Result<()> {
        let (mut problems, mut is_in_our_code) = (BTreeMap::new(), false);
        for part in &self.text.parts {
            let krate = &self.crates[part.krate];
            let obstacle = self.text.inputs.obstacles.get(&part.krate);
            let most = MAX_CRATE_BYTES.max(self.options.source_limit.size);
            let is_hopeless = !krate.is_ours && part.text.len() > most;
            let problem = match obstacle {
                Some(it) if krate.target.is_proc_macro() => {
                    self.procedural(part).unwrap_or(it.clone())
                }
                Some(it) => it.clone(),
                None if is_hopeless => "more than 1 MiB of it is left, which no judge takes".into(),
                None => continue,
            };
            is_in_our_code |= krate.is_ours && !krate.target.is_proc_macro();
            for importer in self.importers(part.krate) {
                let whose = match importer == part.krate || problem.starts_with('`') {
                    true => "",
                    false => "it needs another crate, and ",
                };
                (problems.entry(importer)).or_insert_with(|| format!("{whose}{problem}"));
            }
        }
        if problems.is_empty() {
            return Ok(());
        }
        let line = |(&index, problem)| format!("cannot inline {}: {problem}\n", self.title(index));
        let message =
            String::from_iter(problems.iter().map(line)) + &self.ways_out(problems.into_keys());
        Err(match is_in_our_code {
            true => Rejection::in_our_code(message),
            false => Rejection::error(message),
        })
    }

    /// For a text that is over the source limit, with the bytes that each import costs.
    pub fn excess(&self) -> String {
        let mut sizes = BTreeMap::from([("licence notices", self.text.credits.len())]);
        for part in &self.text.parts {
            let importer = &self.crates[self.importers(part.krate)[0]];
            *sizes.entry(&importer.package.name).or_default() += part.text.len();
        }
        let mut sizes = Vec::from_iter(sizes.into_iter().filter(|it| it.1 > 0));
        sizes.sort_by_key(|it| std::cmp::Reverse(it.1));
        let rows = sizes
            .iter()
            .map(|(name, bytes)| format!("\n{bytes:9} bytes  {name}"));
        let limit = self.options.source_limit;
        let advice = match limit.is_certain {
            true => "which is the most that the judge takes",
            false => "so list in `provided` any of these crates that the judge has",
        };
        format!(
            "{} bytes is over the {} KB of `source-limit`, {advice}:{}",
            self.text.source().len(),
            limit.size as f64 / 1024.0,
            String::from_iter(rows)
        )
    }

    /// Returns the message for a text that differs from Cargo's build in a function of `krate`.
    pub fn difference(&self, explanation: &str, krate: Option<usize>) -> Result<String> {
        let mut message = format!("the bundle differs from Cargo's build {explanation}");
        if krate.is_some_and(|index| !self.crates[index].is_local()) {
            message += &format!("\n  The text is in {}.", self.keep_text()?);
        }
        Ok(message + "\n  If this is a false alarm, `--no-check` leaves the comparison out.")
    }

    /// Returns rustc's `errors` for the text, at the files and lines where the code was written,
    /// and then what the user can do about them.
    pub fn errors(&self, errors: &str, edition: Edition) -> Result<String> {
        let shown = first_errors(errors, &SourceMap::new(self.text), &self.crates[0]);
        let mut message = format!("the bundle does not compile:\n{shown}");
        let mut advice = Vec::new();
        if let Some(index) = self.text.crate_of_first(errors) {
            let krate = &self.crates[index];
            let title = self.title(index);
            let own_edition = krate.target.edition;
            if own_edition != edition {
                advice.push(format!(
                    "{title} is written for edition {own_edition}, not {edition}."
                ));
            }
            if !krate.is_local() {
                let path = self.keep_text()?;
                advice.push(format!(
                    "The first error is in {title}. The text that failed is in {path}"
                ));
                advice.push(self.ways_out(self.importers(index)));
            }
        }
        // Another release of a crate cannot explain what is too new for the judge's Rust.
        let is_too_new = shown.starts_with("error[E0658]") || shown.contains("` needs Rust ");
        if !is_too_new {
            advice.extend(self.doubts_about_provided());
        }
        if !advice.is_empty() {
            message += &format!("\n\n{}", advice.join("\n"));
        }
        Ok(message)
    }

    fn doubts_about_provided(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        for krate in self.text.provided.iter().map(|&it| &self.crates[it]) {
            let (name, own) = (&krate.package.name, &krate.package.version);
            let theirs = self.options.release_of(krate.package).map(|it| &it.version);
            if let Some(theirs) = theirs.filter(|&it| it != own) {
                doubts.push(format!(
                    "You have {name} {own}, and the judge has {name} {theirs}."
                ));
            }
            // The judge's crate has its own copy of what it depends on, and the copies' types differ.
            let is_inlined = |&&index: &&usize| self.text.parts.iter().any(|it| it.krate == index);
            let shared = krate.dependencies.values().find(is_inlined);
            if let Some(&index) = shared.filter(|_| theirs.is_none()) {
                let shared = &self.crates[index].package.name;
                doubts.push(format!(
                    "`{name}` uses `{shared}` too, so try adding that to `provided`."
                ));
            }
        }
        doubts
    }

    /// Where the user's code calls one of the procedural macros that `part` stands in for.
    fn procedural(&self, part: &Part) -> Option<String> {
        let prefix = format!("{}_", part.module);
        let names = Vec::from_iter(
            part.text
                .split(ends_word)
                .filter_map(|it| it.strip_prefix(&prefix)),
        );
        let call_in = |line: &str| {
            let code = line.split("//").next()?;
            let attributes = code
                .split("#[")
                .skip(1)
                .filter_map(|it| it.split(']').next());
            let calls = code
                .split_inclusive('!')
                .filter_map(|it| it.strip_suffix('!'));
            let attributes = attributes.map(|it| (format!("#[{it}]"), it));
            let calls = calls
                .filter_map(|it| it.rsplit(ends_word).next())
                .map(|it| (format!("{it}!"), it));
            let mut all = attributes.chain(calls);
            Some(
                all.find(|it| it.1.split(ends_word).any(|word| names.contains(&word)))?
                    .0,
            )
        };
        self.text.inputs.files.iter().find_map(|(_, file)| {
            let text = fs::read_to_string(&file.path).ok()?;
            let path = self.crates[0].shown(&file.path);
            let (number, call) = (1..)
                .zip(text.lines())
                .find_map(|it| Some((it.0, call_in(it.1)?)))?;
            Some(format!(
                "`{call}` at {path}:{number} is a procedural macro, which runs inside the compiler"
            ))
        })
    }

    /// The crates that the user's code names and that need the one of `index`, or else that itself.
    fn importers(&self, index: usize) -> Vec<usize> {
        let (ours, theirs): (Vec<&Part>, Vec<&Part>) =
            (self.text.parts.iter()).partition(|it| self.crates[it.krate].is_ours);
        let uses = |user: &Part, part: &Part| {
            let mut dependencies = self.crates[user.krate].dependencies.values();
            let mut words = user.text.split(ends_word);
            let macros = format!("{}_", part.module);
            dependencies.any(|&it| it == part.krate)
                && words.any(|it| it == part.module || it.starts_with(&macros))
        };
        let needs_it = |part: &&&Part| {
            let (mut pending, mut found) = (vec![**part], Vec::new());
            while let Some(next) = pending.pop() {
                if !found.contains(&next.krate) {
                    found.push(next.krate);
                    pending.extend(theirs.iter().filter(|it| uses(next, it)));
                }
            }
            found.contains(&index)
        };
        let imported = theirs
            .iter()
            .filter(|it| ours.iter().any(|own| uses(own, it)));
        let mut importers = Vec::from_iter(imported.filter(needs_it).map(|it| it.krate));
        importers.sort_by_key(|&it| it != index);
        importers.extend(importers.is_empty().then_some(index));
        importers
    }

    fn ways_out(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let names = indices
            .into_iter()
            .map(|it| self.crates[it].package.name.as_str());
        let (names, rest) = (
            Vec::from_iter(names),
            "with fewer features (`default-features = false`)",
        );
        match self.options.source_limit.is_certain {
            true => format!("The judge does not provide {names:?}, so do without, or {rest}."),
            false => format!("Set `provided = {names:?}` if the judge has that. Otherwise do without it, or {rest}."),
        }
    }

    fn keep_text(&self) -> Result<String> {
        let solution = &self.crates[0];
        let folder = solution.workspace.root().join("target/bundler/failed");
        let path = folder.join(format!(
            "{}/{}.txt",
            solution.package.name, solution.target.name
        ));
        let written = fs::create_dir_all(path.with_file_name(""));
        let written = written.and_then(|()| fs::write(&path, self.text.source()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path.display().to_string())
    }

    fn title(&self, index: usize) -> String {
        let package = self.crates[index].package;
        format!("`{}` {}", package.name, package.version)
    }
}
