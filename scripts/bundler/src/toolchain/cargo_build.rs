//! Cargo's side of the comparison: the solution and its libraries as LLVM's text.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use cargo_metadata::{Package, Target};

use super::{Build, Builder, Goal};
use crate::find::RustProgram;
use crate::memo::Answers;
use crate::options::Options;
use crate::rejection::Rejection;
use crate::syntax::{lex, Token};

const NO_LINKER: &str = "-Clinker=true";

/// These flags give one file of unoptimised code for each crate, without what depends on the
/// source's layout. A bundle has lost its `deny` attributes, so no lint may stop this build either.
const IR_FLAGS: [&str; 9] = [
    "--emit=llvm-ir",
    "-Copt-level=0",
    "-Cno-prepopulate-passes",
    "-Ccodegen-units=1",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=abort",
    "-Csymbol-mangling-version=v0",
    "--cap-lints=warn",
];

/// Returns the flags with which both sides of the comparison are compiled.
pub fn ir_flags(options: &Options) -> Vec<String> {
    [IR_FLAGS.map(String::from).to_vec(), options.cfg_flags()].concat()
}

/// Cargo's build of the user's own files, with which a bundle is compared.
pub struct CargoBuild {
    pub build: Build,
    /// The solution first, and then each library that it links. Empty if the build failed.
    pub units: Vec<Unit>,
}

/// One compiled crate of that build.
pub struct Unit {
    /// The library or the executable that Cargo has made.
    pub file: PathBuf,
    pub ir: String,
}

/// Cargo's builds of one solution. Each is made when it is first needed, and serves every text.
pub struct CargoBuilds<'a> {
    pub solution: RustProgram<'a>,
    pub options: &'a Options,
    /// There is one build for each set of hidden variables.
    built: Answers<Vec<String>, Arc<CargoBuild>>,
}

impl<'a> CargoBuilds<'a> {
    pub fn new(solution: RustProgram<'a>, options: &'a Options) -> Self {
        Self {
            solution,
            options,
            built: Answers::default(),
        }
    }

    /// Returns the build in which the code finds none of the `hidden` variables. `wanted` is a first
    /// guess at the packages that it needs.
    pub fn get(&self, wanted: &[&Package], hidden: &[String]) -> Result<Arc<CargoBuild>> {
        self.built.get(hidden.to_vec(), || {
            let mut builder = Builder::wait_for_turn(self.solution, self.options)?;
            builder.hidden = hidden;
            // The command for linking tells which files belong to the program.
            let arguments = [
                NO_LINKER,
                "--print=link-args",
                "--force-warn=unused-imports",
            ];
            let goal = Goal::Program(&arguments.map(String::from));
            let build = builder.build(goal, &ir_flags(self.options), wanted)?;
            let units = if build.has_succeeded {
                units_of(&build).context("Cargo's build left no LLVM IR")?
            } else {
                Vec::new()
            };
            Ok(Arc::new(CargoBuild { build, units }))
        })
    }

    /// Fails with a [`Rejection`] if rustc finds errors in the user's own files.
    pub fn ensure_no_errors(&self) -> Result<()> {
        let cargo_build = self.get(&[], &[])?;
        match cargo_build.build.compile_errors() {
            Some(_) => cargo_build.ensure_success(),
            None => Ok(()),
        }
    }
}

impl CargoBuild {
    /// Fails with a [`Rejection`] in Cargo's words, if the build failed.
    pub fn ensure_success(&self) -> Result<()> {
        self.build
            .ensure_success()
            .map_err(|failure| match self.build.compile_errors() {
                Some(errors) => Rejection::error(format!("the code does not compile:\n{errors}")),
                None => Rejection::error(failure),
            })
    }
}

impl RustProgram<'_> {
    /// Returns the compiler's warnings for the solution's own files, as Cargo shows them.
    pub fn warnings(self, options: &Options) -> Result<String> {
        let goal = Goal::Program(&[NO_LINKER.to_owned()]);
        let solution = self.for_judge(options)?;
        let builder = Builder::wait_for_turn(solution, options)?;
        let build = builder.build(goal, &ir_flags(options), &[])?;
        Ok(build.warnings(solution.target))
    }
}

impl Unit {
    /// Returns whether this unit was made from `library`.
    pub fn is_of(&self, library: &Target) -> bool {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        name.split(['-', '.']).next() == Some(&format!("lib{}", library.name.replace('-', "_")))
    }
}

/// Reads the IR of each crate that the command for linking names.
fn units_of(build: &Build) -> Result<Vec<Unit>> {
    let command = build.printed.iter().rfind(|it| it.contains(r#" "-o" "#));
    let tokens = lex(command.context("no command for linking")?)?;
    let words = Vec::from_iter(tokens.iter().filter_map(unquoted));
    let output = words.iter().skip_while(|&word| word != "-o").nth(1);
    let output = output.context("no output")?;
    let mut units = vec![Unit {
        ir: fs::read_to_string(format!("{output}.ll"))?,
        file: output.into(),
    }];
    for library in words.iter().filter(|word| word.ends_with(".rlib")) {
        // The IR of `libNAME.rlib` is in `NAME.ll`. The standard library has none.
        let file = PathBuf::from(library);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let ir_name = format!("{}.ll", stem.replacen("lib", "", 1));
        if let Ok(ir) = fs::read_to_string(file.with_file_name(ir_name)) {
            units.push(Unit { file, ir });
        }
    }
    Ok(units)
}

/// Reads one word of the command for linking.
///
/// An older rustc escapes each byte of a letter outside ASCII,
/// and a C string can hold both forms.
fn unquoted(word: &Token) -> Option<String> {
    let literal: syn::LitCStr = syn::parse_str(&format!("c{}", word.text)).ok()?;
    literal.value().into_string().ok()
}
