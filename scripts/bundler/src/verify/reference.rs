//! Cargo's side of the comparison: the solution and its libraries as LLVM's text.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};

use super::dialect::FLAGS;
use super::ir::functions_in;
use super::names::paths_in;
use crate::cargo::{Build, Builder, Crate, Goal, Solution, Workspace};
use crate::memo::once;
use crate::options::Options;
use crate::syntax::{lex, Token};

const NO_LINKER: &str = "-Clinker=true";

/// The flags for both sides.
pub fn flags(options: &Options) -> Vec<String> {
    FLAGS
        .map(String::from)
        .into_iter()
        .chain(options.cfg_flags())
        .collect()
}

pub struct Reference {
    pub build: Build,
    /// The solution first, and then each library that it links. Empty if the build failed.
    pub units: Vec<Unit>,
}

pub struct Unit {
    /// What Cargo made of the crate.
    pub file: PathBuf,
    pub ir: String,
}

/// Cargo's side is the same for every text, and is built only if it is needed.
pub struct References<'a> {
    solution: Solution<'a>,
    options: &'a Options,
    first: OnceLock<Result<Reference>>,
    rebuilt: OnceLock<Result<Reference>>,
}

impl<'a> References<'a> {
    pub fn new(solution: Solution<'a>, options: &'a Options) -> Self {
        Self {
            solution,
            options,
            first: OnceLock::new(),
            rebuilt: OnceLock::new(),
        }
    }

    /// `wanted` is a first guess at the packages that it needs.
    pub fn first(&self, wanted: &[&Package]) -> Result<&Reference> {
        once(&self.first, || self.build(wanted, &[]))
    }

    /// Cargo is made to build the files in `doubted` again.
    pub fn rebuilt(&self, wanted: &[&Package], doubted: &[&Path]) -> Result<&Reference> {
        once(&self.rebuilt, || self.build(wanted, doubted))
    }

    fn build(&self, wanted: &[&Package], doubted: &[&Path]) -> Result<Reference> {
        let builder = Builder::wait_for_turn(self.solution, self.options)?;
        doubted.iter().for_each(|file| drop(fs::remove_file(file)));
        // The command for linking tells which files belong to the program.
        let arguments = [
            NO_LINKER,
            "--print=link-args",
            "--force-warn=unused-imports",
        ];
        let goal = Goal::Program(&arguments.map(String::from));
        let build = builder.build(goal, &flags(self.options), wanted)?;
        let units = match build.ensure_success() {
            Ok(()) => units_of(&build).context("Cargo's build left no LLVM IR")?,
            Err(_) => Vec::new(),
        };
        Ok(Reference { build, units })
    }
}

impl Reference {
    /// Every name in the paths of the functions that the workspace's own crates have or call.
    pub fn names_in_calls(&self, workspace: &Workspace) -> Option<HashSet<String>> {
        let (solution, libraries) = self.units.split_first()?;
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

    /// The provided crates and their dependencies, which a bundle links too.
    pub fn provided_units(&self, crates: &[Crate]) -> Vec<&Unit> {
        let mut pending: Vec<usize> = (1..crates.len())
            .filter(|&it| crates[it].is_provided)
            .collect();
        let mut found = HashSet::new();
        while let Some(index) = pending.pop() {
            if found.insert(index) {
                pending.extend(crates[index].dependencies.values());
            }
        }
        let is_found = |unit: &&Unit| found.iter().any(|&index| unit.is_of(crates[index].target));
        self.units.iter().filter(is_found).collect()
    }
}

impl Solution<'_> {
    /// The compiler's warnings for the solution's own files, as Cargo shows them; perhaps none.
    pub fn warnings(self, options: &Options) -> Result<String> {
        let goal = Goal::Program(&[NO_LINKER.to_owned()]);
        let build = Builder::wait_for_turn(self, options)?.build(goal, &flags(options), &[])?;
        Ok(build.warnings(self.target))
    }
}

impl Unit {
    pub fn is_of(&self, library: &Target) -> bool {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        name.split(['-', '.']).next() == Some(&format!("lib{}", library.name.replace('-', "_")))
    }
}

fn units_of(build: &Build) -> Result<Vec<Unit>> {
    let command = build.printed.iter().rfind(|it| it.contains(r#" "-o" "#));
    let words: Vec<String> = lex(command.context("no command for linking")?)?
        .iter()
        .filter_map(unquoted)
        .collect();
    let output = words
        .iter()
        .skip_while(|&word| word != "-o")
        .nth(1)
        .context("no output")?;
    let mut units = vec![Unit {
        ir: fs::read_to_string(format!("{output}.ll"))?,
        file: output.into(),
    }];
    for file in words
        .iter()
        .filter(|word| word.ends_with(".rlib"))
        .map(PathBuf::from)
    {
        let name = file
            .with_extension("ll")
            .file_name()
            .unwrap_or_default()
            .display()
            .to_string();
        // The standard library has none.
        let ir = fs::read_to_string(file.with_file_name(name.replacen("lib", "", 1)));
        units.extend(ir.ok().map(|ir| Unit { file, ir }));
    }
    Ok(units)
}

/// A word of the command for linking. An older rustc escapes each byte of a letter outside ASCII,
/// and a C string can hold both forms.
fn unquoted(word: &Token) -> Option<String> {
    let literal: syn::LitCStr = syn::parse_str(&format!("c{}", word.text)).ok()?;
    literal.value().into_string().ok()
}
