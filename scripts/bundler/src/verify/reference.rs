//! Cargo's side of the comparison: the solution and its libraries as LLVM's text.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::Package;

use crate::cargo::{Build, Builder, Crate, Goal, Solution};
use crate::options::Options;
use crate::syntax::{lex, Token};

/// Unoptimised code in one file for each crate, without what depends on the source's layout.
const FLAGS: [&str; 8] = [
    "--emit=llvm-ir",
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=abort",
    "-Csymbol-mangling-version=v0",
];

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

impl Reference {
    /// `wanted` is a first guess at the packages that it needs. Cargo is made to rebuild the files
    /// in `doubted`.
    pub fn build(
        solution: Solution,
        options: &Options,
        wanted: &[&Package],
        doubted: &[&Path],
    ) -> Result<Self> {
        let builder = Builder::wait_for_turn(solution, options)?;
        doubted.iter().for_each(|file| drop(fs::remove_file(file)));

        // Nothing is linked, but the command for that tells which files belong to the program.
        let link_command = builder.folder.join("reference.link");
        let print = format!("--print=link-args={}", link_command.display());
        let arguments = [print, "-Clinker=true".to_owned()];
        let build = builder.build(Goal::Program(&arguments), &flags(options), wanted)?;
        let units = match build.ensure_success() {
            Ok(()) => units_in(&link_command).context("Cargo's build left no LLVM IR")?,
            Err(_) => Vec::new(),
        };
        Ok(Self { build, units })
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
        let is_found = |unit: &&Unit| found.iter().any(|&index| unit.is_of(&crates[index]));
        self.units.iter().filter(is_found).collect()
    }
}

impl Solution<'_> {
    /// The compiler's warnings for the solution's own files, as Cargo shows them; perhaps none.
    pub fn warnings(self, options: &Options) -> Result<String> {
        let reference = Reference::build(self, options, &[], &[])?;
        Ok(reference.build.warnings(self.target))
    }
}

impl Unit {
    pub fn is_of(&self, library: &Crate) -> bool {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        name.split(['-', '.']).next() == Some(&format!("lib{}", library.name()))
    }
}

fn units_in(link_command: &Path) -> Result<Vec<Unit>> {
    // Its words are quoted as Rust's strings are.
    let text = fs::read_to_string(link_command)?;
    let words: Vec<String> = lex(&text)?.iter().filter_map(Token::string).collect();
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
