//! Builds both sides of the comparison and compares them, unless the store has the result.

use std::borrow::Cow;
use std::collections::HashSet;
use std::{fs, thread};

use anyhow::{ensure, Result};
use cargo_metadata::{Edition, Package};

use super::dialect::{NEWEST_TESTED, OLDEST_WITH_PLAIN_TYPES};
use super::explain::explain;
use super::failure::{Failure, Finding};
use super::ir::{functions_in, ProgramIr};
use super::layout::Closures;
use super::lockstep::first_difference;
use super::named_types::without_named_types;
use super::names::paths_in;
use crate::changes::{Change, Stamp};
use crate::find::{Crate, Workspace};
use crate::store::{Entry, Store};
use crate::toolchain::{comparing_rustc, ir_flags, CargoBuild, CargoBuilds, Rustc, Unit};
use crate::write::Text;

/// Compares the texts of one solution with Cargo's build of it.
pub struct Comparer<'a> {
    crates: &'a [Crate<'a>],
    cargo_builds: &'a CargoBuilds<'a>,
    /// The compiler of both sides, which need not be the judge's.
    rustc: Rustc,
}

impl<'a> Comparer<'a> {
    pub fn new(crates: &'a [Crate<'a>], cargo_builds: &'a CargoBuilds<'a>) -> Result<Self> {
        let workspace = cargo_builds.solution.workspace;
        let rustc = Rustc::new(comparing_rustc(cargo_builds.options, workspace)?, workspace)?;
        Ok(Self {
            crates,
            cargo_builds,
            rustc,
        })
    }

    /// Returns how `text` fails, or `None` if it agrees with Cargo's build. A failure of that build
    /// is an error.
    pub fn compare(&self, text: &Text, edition: Edition, store: &Store) -> Result<Option<Failure>> {
        let source = text.source();
        let entry = self.entry_for(text, &source, edition, store);
        // Cargo reads files that the text was not made from, so the entry lists those.
        if let Some((finding, mut inputs)) = entry.read::<(Option<Finding>, Vec<Stamp>)>() {
            if Stamp::renew_if_current(&mut inputs) {
                self.cargo_builds.solution.note_inputs(inputs);
                return Ok(finding.map(Failure::Differs));
            }
        }

        let needed = text.inputs.read.iter().chain(&text.provided);
        let wanted = Vec::from_iter(needed.map(|&index| self.crates[index].package));
        let mut flags = ir_flags(self.cargo_builds.options);
        flags.push(format!("--edition={edition}"));
        flags.extend(self.flags_for_provided(text, &wanted)?);
        let compilation = thread::scope(|scope| {
            // A variable that the text reads with `env!` must be hidden from Cargo's build, and
            // only this compilation tells which those are. Without `env!`, the build can start at
            // once.
            if !source.contains("env!") {
                scope.spawn(|| self.cargo_builds.get(&wanted, &[]).is_ok());
            }
            self.rustc.compile(&source, &flags, store)
        })?;
        if !compilation.has_succeeded {
            return Ok(Some(Failure::Errors(compilation.printed)));
        }
        let mut hidden = compilation.variables.clone();
        hidden.retain(|name| is_shell_variable(name));
        let cargo_build = self.cargo_builds.get(&wanted, &hidden)?;
        cargo_build.ensure_success()?;
        let ir = fs::read_to_string(compilation.output("ll"))?;
        let finding = self.difference(&cargo_build, text, edition, &ir)?;

        // After a save, the two sides may have been made from different bytes.
        let inputs = &cargo_build.build.inputs;
        let text_inputs = text.inputs.files.iter().map(|(_, stamp)| stamp);
        let mut all = inputs.iter().chain(text_inputs);
        if all.all(|stamp| stamp.change() == Change::Untouched) {
            entry.write(&(&finding, inputs))?;
        }
        Ok(finding.map(Failure::Differs))
    }

    /// The store's entry for the result of one comparison.
    fn entry_for<'s>(
        &self,
        text: &Text,
        source: &str,
        edition: Edition,
        store: &'s Store,
    ) -> Entry<'s> {
        let mut declarations = Vec::new();
        for krate in self.crates {
            declarations.push((
                &krate.package.id,
                krate.target,
                &krate.features,
                krate.is_provided,
            ));
        }
        let cfg = &self.cargo_builds.options.cfg;
        store.finding((
            source,
            edition,
            declarations,
            &text.inputs.files,
            cfg,
            &self.rustc,
        ))
    }

    /// Returns the flags by which `text` finds its provided crates in Cargo's build.
    fn flags_for_provided(&self, text: &Text, wanted: &[&Package]) -> Result<Vec<String>> {
        if text.provided.is_empty() {
            return Ok(Vec::new());
        }
        let cargo_build = self.cargo_builds.get(wanted, &[])?;
        cargo_build.ensure_success()?;
        let mut libraries = Vec::new();
        for &index in &text.provided {
            let krate = &self.crates[index];
            libraries.push((krate.name(), cargo_build.build.library_of(krate)?));
        }
        Ok(cargo_build.build.extern_flags(libraries))
    }

    /// Finds the first difference between Cargo's build and `ir`, which is the bundle's.
    fn difference(
        &self,
        cargo_build: &CargoBuild,
        text: &Text,
        edition: Edition,
        ir: &str,
    ) -> Result<Option<Finding>> {
        let provided = provided_units(cargo_build, self.crates);
        let bundle = self.readable([ir].into_iter().chain(provided.iter().map(|it| &*it.ir)));
        let cargo = self.readable(cargo_build.units.iter().map(|it| &*it.ir));
        let bundle = ProgramIr::new(bundle.iter().map(Cow::as_ref));
        let cargo = ProgramIr::new(cargo.iter().map(Cow::as_ref));
        ensure!(
            cargo.roots().contains_key("main"),
            "there is no `main` in the LLVM IR; `--no-check` does without it"
        );
        let difference =
            first_difference(&cargo, &bundle, Closures::of(text, self.crates, edition));
        let mut finding = difference.map(|it| explain(&it, &cargo, text, self.crates, edition));
        let untested = self.rustc.minor_version().filter(|&it| it > NEWEST_TESTED);
        if let (Some(finding), Some(minor)) = (&mut finding, untested) {
            finding.explanation += &format!(
                "\n  The comparison is tested up to Rust 1.{NEWEST_TESTED}, and this is 1.{minor}, \
                 so the alarm may be false."
            );
        }
        Ok(finding)
    }

    /// Rewrites the IR of an older compiler into the form that the comparison reads.
    fn readable<'f>(&self, files: impl Iterator<Item = &'f str>) -> Vec<Cow<'f, str>> {
        match self.rustc.minor_version() {
            Some(..OLDEST_WITH_PLAIN_TYPES) => {
                files.map(|it| without_named_types(it).into()).collect()
            }
            _ => files.map(Cow::from).collect(),
        }
    }
}

/// Returns whether `wrapper.sh` can hide a variable of this name.
fn is_shell_variable(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || it == '_')
}

/// Returns the units of the provided crates and their dependencies, which a bundle links too.
fn provided_units<'r>(cargo_build: &'r CargoBuild, crates: &[Crate]) -> Vec<&'r Unit> {
    let mut pending = Vec::from_iter((1..crates.len()).filter(|&it| crates[it].is_provided));
    let mut found = HashSet::new();
    while let Some(index) = pending.pop() {
        if found.insert(index) {
            pending.extend(crates[index].dependencies.values());
        }
    }
    let is_found = |unit: &&Unit| found.iter().any(|&index| unit.is_of(crates[index].target));
    cargo_build.units.iter().filter(is_found).collect()
}

/// Collects every name in the paths of the functions that the workspace's own crates have or call.
/// `None` means that Cargo's build has failed.
pub fn names_in_calls(cargo_build: &CargoBuild, workspace: &Workspace) -> Option<HashSet<String>> {
    let (solution, libraries) = cargo_build.units.split_first()?;
    let members = workspace.metadata().workspace_packages();
    let targets = Vec::from_iter(members.iter().flat_map(|it| &it.targets));
    let is_ours = |unit: &&Unit| targets.iter().any(|it| unit.is_of(it));
    let mut names = HashSet::new();
    for unit in libraries.iter().filter(is_ours).chain([solution]) {
        for path in functions_in(&unit.ir).map(|it| it.path()) {
            let segments = paths_in(&path).flat_map(|it| it.split("::"));
            names.extend(segments.map(str::to_owned));
        }
    }
    Some(names)
}
