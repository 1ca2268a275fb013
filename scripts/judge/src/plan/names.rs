//! Which solution a NAME stands for, and what each solution is called in turn.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{anyhow, bail, Error, Result};
use bundler::{Solution, Workspace};
use cargo_metadata::Package;
use serde_json::Value;

use super::sources::is_source_path;
use super::NamedSolution;

const MAX_SUGGESTIONS: usize = 5;

pub struct Catalogue<'a> {
    /// Every one but this tool.
    pub binaries: Vec<Solution<'a>>,
    examples: Vec<Solution<'a>>,
}

impl<'a> Catalogue<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut binaries = workspace.binaries();
        binaries.retain(|solution| solution.name() != env!("CARGO_BIN_NAME"));
        let examples = workspace.examples();
        Self { binaries, examples }
    }

    /// The caller's `own` package comes first, then a name before an alias, then a binary.
    pub fn find(&self, name: &str, own: Option<&Package>) -> Result<Option<Solution<'a>>> {
        if is_source_path(name) {
            return Ok(self.with_source(name.as_ref()));
        }
        let is_named = |it: &Solution| it.name() == name || full_name(*it) == name;
        let has_alias = |it: &Solution| {
            let in_package = name.strip_prefix(&format!("{}/", it.package.name));
            alias_of(*it) == in_package.or(Some(name))
        };
        let mut named = Vec::from_iter(self.all().filter(|it| is_named(it) || has_alias(it)));
        let rank = |it: &Solution| {
            (
                Some(&it.package.id) != own.map(|it| &it.id),
                !is_named(it),
                it.is_example(),
            )
        };
        let best = named.iter().map(rank).min();
        named.retain(|it| Some(rank(it)) == best);
        if named.len() > 1 {
            let list = self.list(&named);
            bail!("several packages have a solution named {name:?}; choose one of: {list}");
        }
        Ok(named.pop())
    }

    pub fn lack_of(&self, name: &str) -> Error {
        let likeness = |it: &Solution| {
            let stem = it.source().file_stem().and_then(|it| it.to_str());
            let full_name = full_name(*it);
            let known = [Some(it.name()), Some(&full_name), stem, alias_of(*it)];
            let percent = |known: &str| {
                let has_word = known.split(['_', '-']).any(|word| word == name);
                let likeness = strsim::normalized_damerau_levenshtein(name, known);
                (100.0 * likeness) as u32 + 50 * u32::from(has_word)
            };
            known.into_iter().flatten().map(percent).max()
        };
        let mut nearest = Vec::from_iter(self.all());
        nearest
            .retain(|it| !it.is_example() || self.binaries.is_empty() || likeness(it) >= Some(50));
        nearest.sort_by_cached_key(|it| Reverse(likeness(it)));
        let kind = if nearest.len() > MAX_SUGGESTIONS {
            "nearest"
        } else {
            "solutions"
        };
        nearest.truncate(MAX_SUGGESTIONS);
        anyhow!(
            "no solution is named {name:?}; the {kind} are: {}",
            self.list(&nearest)
        )
    }

    /// Finds the program whose main file is `path`.
    pub fn with_source(&self, path: &Path) -> Option<Solution<'a>> {
        let file = path.canonicalize().ok()?;
        // Following the links of every program's path is slow, and seldom needed.
        let leads_there = |source: &Path| source.canonicalize().is_ok_and(|it| it == file);
        let exact = self.all().find(|it| it.source() == file);
        exact.or_else(|| self.all().find(|it| leads_there(it.source())))
    }

    /// With the shortest name that means `solution` from anywhere.
    pub fn named(&self, solution: Solution<'a>) -> NamedSolution<'a> {
        let rivals = self
            .all()
            .filter(|it| solution.is_example() || !it.is_example());
        let label = match rivals.filter(|it| it.name() == solution.name()).count() {
            1 => solution.name().to_owned(),
            _ => full_name(solution),
        };
        NamedSolution {
            label,
            full_name: full_name(solution),
            solution,
        }
    }

    fn list(&self, solutions: &[Solution<'a>]) -> String {
        Vec::from_iter(solutions.iter().map(|&it| self.named(it).label)).join(", ")
    }

    fn all(&self) -> impl Iterator<Item = Solution<'a>> + '_ {
        self.binaries.iter().chain(&self.examples).copied()
    }
}

/// What cargo-compete calls the solution, if that is not its name.
pub fn alias_of<'a>(solution: Solution<'a>) -> Option<&'a str> {
    let (key, entry) = compete_entry(solution)?;
    Some(entry["alias"].as_str().unwrap_or(key)).filter(|&it| it != solution.name())
}

/// The address that cargo-compete has for the solution's problem.
pub fn compete_url<'a>(solution: Solution<'a>) -> Option<&'a str> {
    let problem = &compete_entry(solution)?.1["problem"];
    problem.as_str().or(problem["url"].as_str())
}

/// An entry is `NAME = { alias = ALIAS }`, or in older manifests `ALIAS = { name = NAME }`.
fn compete_entry<'a>(solution: Solution<'a>) -> Option<(&'a String, &'a Value)> {
    let kind = if solution.is_example() {
        "example"
    } else {
        "bin"
    };
    let mut entries = solution.package.metadata["cargo-compete"][kind]
        .as_object()?
        .iter();
    entries.find(|(key, entry)| entry["name"].as_str().unwrap_or(key) == solution.name())
}

fn full_name(solution: Solution) -> String {
    let (package, name) = (solution.package, solution.name());
    let mut binaries = package.targets.iter().filter(|it| it.is_bin());
    match solution.is_example() && binaries.any(|it| it.name == name) {
        true => format!("{}/examples/{name}", package.name),
        false => format!("{}/{name}", package.name),
    }
}
