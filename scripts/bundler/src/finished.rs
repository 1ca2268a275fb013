//! A finished bundle, and what can be done with it afterwards.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};
use cargo_metadata::Edition;

use crate::assemble::Sources;
use crate::changes::Stamp;
use crate::find::RustProgram;
use crate::options::{Checks, Options};
use crate::rejection::Rejection;
use crate::toolchain::{Rustc, FILE_NAME};
use crate::verify::Verified;
use crate::write::{Blame, SourceMap, Text};

/// The N of the first Rust 1.N that has the flag `collapse-macro-debuginfo`.
const FIRST_TO_COLLAPSE_MACROS: u32 = 80;

/// A solution as one file.
#[derive(Debug)]
pub struct Bundle {
    /// The text to submit.
    pub source: String,
    /// The edition to choose on the judge.
    pub edition: Edition,
    /// That very text, compiled, unless that was skipped. It lies in the store.
    pub executable: Option<PathBuf>,
    /// What the user must be told, such as that it is larger than it might be.
    pub warnings: Vec<String>,
    /// Whether its libraries have lost their comments and layout.
    pub is_compacted: bool,
    /// Whether it may use more of `std` than the judge has, because neither the judge's compiler
    /// nor clippy was there to tell.
    pub may_be_too_new: bool,
    /// The judge's platform, if it could not be compiled for that.
    pub unchecked_target: Option<String>,
    /// The user's files that it was made from and compared with, manifests included.
    pub inputs: Vec<Stamp>,
    source_map: SourceMap,
    /// The compiler that made the executable.
    rustc: Option<Rustc>,
    /// The flags by which the text finds the provided crates.
    linkage: Vec<String>,
}

impl Bundle {
    /// The name by which the executable's panics and `dbg!` know the text.
    pub const FILE_NAME: &str = FILE_NAME;

    /// Makes the bundle of a `text` that holds. `fallback` is the warning about its recipe, if any.
    /// A text over a known judge's size limit is refused here.
    pub(crate) fn new(
        sources: &Sources,
        text: &Text,
        edition: Edition,
        verified: Option<Verified>,
        fallback: Option<String>,
    ) -> Result<Self> {
        let source = text.source();
        let options = sources.options;
        let mut warnings = Vec::from_iter(fallback);
        if !options.source_limit.allows(&source) {
            let excess = Blame::new(&sources.crates, text, options).excess();
            if options.source_limit.is_certain {
                return Err(Rejection::error(excess));
            }
            warnings.push(excess);
        }
        Ok(Self {
            source,
            edition,
            warnings,
            is_compacted: text.is_compacted,
            may_be_too_new: verified.as_ref().is_some_and(|it| it.may_be_too_new),
            unchecked_target: verified.as_ref().and_then(|it| it.unchecked_target.clone()),
            inputs: Vec::new(),
            rustc: verified.as_ref().map(|it| it.rustc.clone()),
            linkage: verified.iter().flat_map(|it| it.linkage.clone()).collect(),
            executable: verified.map(|it| it.executable),
            source_map: SourceMap::new(text),
        })
    }

    /// The solution's own source files, without those of any library.
    pub fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.source_map.solutions_files()
    }

    /// Returns the user's file and line from which `line` of the source comes. The first line is 1.
    /// `None` means that it comes from a published crate, or from the bundler.
    pub fn origin_of(&self, line: usize) -> Option<(&Path, usize)> {
        let position = self.source_map.of_line(line)?;
        let file = position.file;
        file.is_local.then_some((&file.path, position.line))
    }

    /// Returns the user's file, line and column from which a place in the source comes.
    /// Unlike [`Self::origin_of`], this also works in a compacted library.
    pub fn origin_at(&self, line: usize, column: usize) -> Option<(&Path, usize, usize)> {
        let position = self.source_map.of_character(line, column)?;
        let file = position.file;
        file.is_local
            .then_some((&file.path, position.line, position.column))
    }
}

/// Compiles the very text of `bundle` again, with the same compiler and crates, but unoptimised
/// and with `checks`. A backtrace of the executable has a line of the text for every call.
pub fn recompile(
    solution: RustProgram,
    options: &Options,
    bundle: &Bundle,
    checks: Checks,
) -> Result<PathBuf> {
    let rustc = bundle
        .rustc
        .as_ref()
        .context("the bundle was not compiled")?;
    // Unoptimised code has debug assertions and overflow checks by default. These flags switch them
    // off, and those for `checks` come later and win.
    let unoptimised = [
        "-Copt-level=0",
        "-Cdebuginfo=1",
        "-Cdebug-assertions=off",
        "-Coverflow-checks=off",
    ];
    let mut flags = Vec::from(unoptimised.map(String::from));
    if rustc.minor_version() >= Some(FIRST_TO_COLLAPSE_MACROS) {
        // A frame inside a library's macro then has the line of the call.
        flags.push("-Ccollapse-macro-debuginfo=yes".to_owned());
    }
    let with_checks = Options {
        checks,
        ..options.clone()
    };
    flags.extend(with_checks.run_flags());
    flags.push(format!("--edition={}", bundle.edition));
    flags.extend(bundle.linkage.iter().cloned());

    let store = solution.workspace.store()?;
    let entry = store.entry((&bundle.source, &rustc, &flags));
    match rustc.executable(&bundle.source, &flags, &store, &entry)? {
        None => Ok(entry.path().to_owned()),
        Some(errors) => bail!("the bundle does not compile unoptimised:\n{errors}"),
    }
}
