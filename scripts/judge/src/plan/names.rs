//! The names of the binaries and examples: which one a NAME means, and what each is called.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{anyhow, bail, Error, Result};
use bundler::{RustProgram, Workspace};
use cargo_metadata::Package;
use serde_json::Value;

use super::sources::is_source_path;
use super::NamedSolution;

const MAX_SUGGESTIONS: usize = 5;

/// An example is suggested for a NAME only from this [`likeness`] on.
const MIN_LIKENESS_OF_EXAMPLE: u32 = 50;

/// The programs of a workspace.
pub struct Catalogue<'a> {
    /// Every binary but this tool.
    pub binaries: Vec<RustProgram<'a>>,
    examples: Vec<RustProgram<'a>>,
}

impl<'a> Catalogue<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut binaries = workspace.binaries();
        binaries.retain(|solution| solution.name() != env!("CARGO_BIN_NAME"));
        let examples = workspace.examples();
        Self { binaries, examples }
    }

    /// Finds the program that `name` means. It is an error if several fit equally well.
    ///
    /// A program of the caller's `own` package is preferred. Among the rest, a match by name is
    /// preferred to one by alias, and then a binary to an example.
    pub fn find(&self, name: &str, own: Option<&Package>) -> Result<Option<RustProgram<'a>>> {
        if is_source_path(name) {
            return Ok(self.with_source(name.as_ref()));
        }
        let rank = |program: RustProgram| {
            let is_elsewhere = own.is_none_or(|own| own.id != program.package.id);
            (is_elsewhere, !has_name(program, name), program.is_example())
        };
        let mut fitting = Vec::from_iter(self.all());
        fitting.retain(|&it| has_name(it, name) || has_alias(it, name));
        let best = fitting.iter().map(|&it| rank(it)).min();
        fitting.retain(|&it| Some(rank(it)) == best);
        if fitting.len() > 1 {
            let list = self.list(&fitting);
            bail!("several packages have a solution named {name:?}; choose one of: {list}");
        }
        Ok(fitting.pop())
    }

    /// The error for a `name` that no program has. It suggests the nearest names.
    pub fn lack_of(&self, name: &str) -> Error {
        let mut nearest = self.binaries.clone();
        for &example in &self.examples {
            if self.binaries.is_empty() || likeness(example, name) >= MIN_LIKENESS_OF_EXAMPLE {
                nearest.push(example);
            }
        }
        nearest.sort_by_cached_key(|&it| Reverse(likeness(it, name)));
        let kind = if nearest.len() > MAX_SUGGESTIONS {
            "nearest"
        } else {
            "solutions"
        };
        nearest.truncate(MAX_SUGGESTIONS);
        let list = self.list(&nearest);
        anyhow!("no solution is named {name:?}; the {kind} are: {list}")
    }

    /// Finds the program whose main file is `path`.
    pub fn with_source(&self, path: &Path) -> Option<RustProgram<'a>> {
        let file = path.canonicalize().ok()?;
        // Following the links of every program's path is slow, and seldom needed.
        let leads_there = |source: &Path| source.canonicalize().is_ok_and(|it| it == file);
        let exact = self.all().find(|it| it.source() == file);
        exact.or_else(|| self.all().find(|it| leads_there(it.source())))
    }

    /// Gives `solution` the shortest label that means it from anywhere in the workspace.
    pub fn named(&self, solution: RustProgram<'a>) -> NamedSolution<'a> {
        let mut namesakes = Vec::from_iter(self.all().filter(|it| it.name() == solution.name()));
        // The bare name means a binary before an example.
        if !solution.is_example() {
            namesakes.retain(|it| !it.is_example());
        }
        let label = if namesakes.len() == 1 {
            solution.name().to_owned()
        } else {
            full_name(solution)
        };
        NamedSolution {
            label,
            full_name: full_name(solution),
            solution,
        }
    }

    fn list(&self, solutions: &[RustProgram<'a>]) -> String {
        Vec::from_iter(solutions.iter().map(|&it| self.named(it).label)).join(", ")
    }

    fn all(&self) -> impl Iterator<Item = RustProgram<'a>> + '_ {
        self.binaries.iter().chain(&self.examples).copied()
    }
}

/// Whether `name` is the NAME or the `PACKAGE/NAME` of `program`.
fn has_name(program: RustProgram, name: &str) -> bool {
    program.name() == name || full_name(program) == name
}

/// Whether `name` is the ALIAS or the `PACKAGE/ALIAS` of `program`.
fn has_alias(program: RustProgram, name: &str) -> bool {
    let package = format!("{}/", program.package.name);
    alias_of(program) == Some(name.strip_prefix(&package).unwrap_or(name))
}

/// Returns the similarity in percent between `name` and the most similar of the names of `program`.
/// A name that contains `name` as a word gets 50 more.
fn likeness(program: RustProgram, name: &str) -> u32 {
    let full_name = full_name(program);
    let mut known_names = vec![program.name(), &full_name];
    known_names.extend(program.source().file_stem().and_then(|it| it.to_str()));
    known_names.extend(alias_of(program));
    let percent = |known: &str| {
        let has_word = known.split(['_', '-']).any(|word| word == name);
        let share = strsim::normalized_damerau_levenshtein(name, known);
        (100.0 * share) as u32 + 50 * u32::from(has_word)
    };
    known_names.into_iter().map(percent).max().unwrap_or(0)
}

/// What cargo-compete calls the solution, if that is not its name.
pub fn alias_of<'a>(solution: RustProgram<'a>) -> Option<&'a str> {
    let (key, entry) = compete_entry(solution)?;
    Some(entry["alias"].as_str().unwrap_or(key)).filter(|&it| it != solution.name())
}

/// The address that cargo-compete has for the solution's problem.
pub fn compete_url<'a>(solution: RustProgram<'a>) -> Option<&'a str> {
    let (_, entry) = compete_entry(solution)?;
    let problem = &entry["problem"];
    problem.as_str().or(problem["url"].as_str())
}

/// Finds the key and the value of the solution in cargo-compete's table.
///
/// An entry is `NAME = { alias = ALIAS }`, or in older manifests `ALIAS = { name = NAME }`.
fn compete_entry<'a>(solution: RustProgram<'a>) -> Option<(&'a String, &'a Value)> {
    let kind = if solution.is_example() {
        "example"
    } else {
        "bin"
    };
    let table = &solution.package.metadata["cargo-compete"][kind];
    let mut entries = table.as_object()?.iter();
    entries.find(|(key, entry)| entry["name"].as_str().unwrap_or(key) == solution.name())
}

/// Returns `PACKAGE/NAME`, or `PACKAGE/examples/NAME` for an example that has a binary's name.
fn full_name(solution: RustProgram) -> String {
    let package = solution.package;
    let name = solution.name();
    let mut binaries = package.targets.iter().filter(|it| it.is_bin());
    if solution.is_example() && binaries.any(|it| it.name == name) {
        format!("{}/examples/{name}", package.name)
    } else {
        format!("{}/{name}", package.name)
    }
}
