//! Both sides of the comparison are built here, unless its result is remembered.

use std::borrow::Cow;
use std::collections::HashSet;
use std::{fs, thread};

use anyhow::{ensure, Result};
use cargo_metadata::Edition;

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
use crate::store::Store;
use crate::toolchain::{comparing_rustc, ir_flags, CargoBuild, CargoBuilds, Rustc, Unit};
use crate::write::Text;

pub struct Comparer<'a> {
    crates: &'a [Crate<'a>],
    cargo_builds: &'a CargoBuilds<'a>,
    /// Cargo's own, which need not be the judge's.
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

    /// `None` if the two agree. A failure of Cargo's build is an error.
    pub fn compare(&self, text: &Text, edition: Edition, store: &Store) -> Result<Option<Failure>> {
        let (crates, source, options) = (self.crates, text.source(), self.cargo_builds.options);
        let declared = crates
            .iter()
            .map(|it| (&it.package.id, it.target, &it.features, it.is_provided));
        let made_from = (
            Vec::from_iter(declared),
            &text.inputs.files,
            &options.cfg,
            &self.rustc,
        );
        let entry = store.finding((&source, edition, made_from));
        // Cargo reads files that the text was not made from.
        let remembered: Option<(Option<Finding>, Vec<Stamp>)> = entry.read();
        if let Some((finding, inputs)) = remembered.filter(|it| it.1.iter().all(Stamp::is_current))
        {
            self.cargo_builds.solution.note_inputs(inputs);
            return Ok(finding.map(Failure::Differs));
        }

        let needed = text.inputs.read.iter().chain(&text.provided);
        let wanted = Vec::from_iter(needed.map(|&index| crates[index].package));
        let mut flags = ir_flags(options);
        flags.push(format!("--edition={edition}"));
        if !text.provided.is_empty() {
            let cargo_build = self.cargo_builds.get(&wanted, &[])?;
            cargo_build.ensure_success()?;
            let library = |&it: &usize| {
                Ok((
                    crates[it].name(),
                    cargo_build.build.library_of(&crates[it])?,
                ))
            };
            let libraries: Result<Vec<_>> = text.provided.iter().map(library).collect();
            flags.extend(cargo_build.build.extern_flags(libraries?));
        }
        let ir = thread::scope(|scope| {
            // Which build it needs is known beforehand only if the text reads no variable.
            if !source.contains("env!") {
                scope.spawn(|| self.cargo_builds.get(&wanted, &[]).is_ok());
            }
            self.rustc.compile(&source, &flags, store)
        })?;
        let mut hidden = ir.variables.clone();
        hidden.retain(|it| it.starts_with(|c: char| !c.is_ascii_digit()));
        hidden.retain(|it| it.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        if !ir.has_succeeded {
            return Ok(Some(Failure::Errors(ir.printed)));
        }
        let cargo_build = self.cargo_builds.get(&wanted, &hidden)?;
        cargo_build.ensure_success()?;
        let finding = self.difference(
            &cargo_build,
            text,
            edition,
            &fs::read_to_string(ir.output("ll"))?,
        )?;

        // After a save, the two sides may have been made from different bytes.
        let inputs = &cargo_build.build.inputs;
        let text_inputs = text.inputs.files.iter().map(|(_, stamp)| stamp);
        let mut all = inputs.iter().chain(text_inputs);
        if all.all(|stamp| stamp.change() == Change::Untouched) {
            entry.write(&(&finding, inputs))?;
        }
        Ok(finding.map(Failure::Differs))
    }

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
        let [bundle, cargo] = [&bundle, &cargo].map(|it| ProgramIr::new(it.iter().map(|it| &**it)));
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

    fn readable<'f>(&self, files: impl Iterator<Item = &'f str>) -> Vec<Cow<'f, str>> {
        match self.rustc.minor_version() {
            Some(..OLDEST_WITH_PLAIN_TYPES) => {
                files.map(|it| without_named_types(it).into()).collect()
            }
            _ => files.map(Cow::from).collect(),
        }
    }
}

/// The provided crates and their dependencies, which a bundle links too.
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

/// Every name in the paths of the functions that the workspace's own crates have or call.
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
