//! The loop: a solution in, a checked bundle or a refusal out.

use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};
use cargo_metadata::Edition;

use crate::assemble::{assemble, Sources};
use crate::changes::{Change, Stamp};
use crate::find::Solution;
use crate::options::{Checks, Options, Verification};
use crate::recipe::Recipe;
use crate::rejection::{Fault, Rejection};
use crate::toolchain::{Rustc, FILE_NAME};
use crate::verify::{Failure, Verified, Verifier};
use crate::write::{Blame, SourceMap, Text};

/// A build script may write a source anew on each build, so a save without a change must not start
/// the work again for ever.
const MAX_STARTS: usize = 4;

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
    /// Whether it may use more of `std` than the judge has, because clippy could not be asked.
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

    /// The solution's own source files, without those of any library.
    pub fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.source_map.solutions_files()
    }

    /// The user's file and line that `line` of the source is, if it is one. The first line is 1.
    pub fn origin_of(&self, line: usize) -> Option<(&Path, usize)> {
        let position = self.source_map.of_line(line)?;
        let file = position.file;
        file.is_local.then_some((&file.path, position.line))
    }

    /// The user's file, line and column that a `line` and `column` of the source are, if they are
    /// in one. Unlike [`Self::origin_of`], this also works in a compacted library.
    pub fn origin_at(&self, line: usize, column: usize) -> Option<(&Path, usize, usize)> {
        let position = self.source_map.of_character(line, column)?;
        let file = position.file;
        file.is_local
            .then_some((&file.path, position.line, position.column))
    }
}

/// Makes the smallest bundle of `solution` that compiles and agrees with Cargo's build.
///
/// Builds and executables are kept under `bundler/` in Cargo's target folder.
///
/// # Errors
/// A [`Rejection`] if there is no such bundle, and another error if Cargo or rustc cannot do their
/// work.
pub fn bundle(solution: Solution, options: &Options) -> Result<Bundle> {
    let log = &solution.workspace.inputs;
    for start in 1..=MAX_STARTS {
        log.forget(solution.source());
        let sources = Sources::of(solution, options)?;
        let result = first_that_holds(&sources);
        // Cargo writes what a build script generates again whenever it likes.
        let read = sources
            .stamps()
            .filter(|it| !solution.workspace.has_generated(&it.path));
        solution.note_inputs(read.cloned());

        // After a save, Cargo may have built other code than the text was made from.
        let mut inputs = log.of(solution.source());
        let is_sound = match inputs.iter().map(Stamp::change).max() {
            None | Some(Change::Untouched) => true,
            Some(Change::Saved) => start == MAX_STARTS,
            Some(Change::Changed) => false,
        };
        if is_sound {
            inputs.extend(manifests_of(&sources));
            return result.map(|bundle| Bundle { inputs, ..bundle });
        }
    }
    bail!("its files were saved each time that it was being bundled")
}

/// Compiles the very text of `bundle` again, with the same compiler and crates, but unoptimised
/// and with `checks`. A backtrace of the executable has a line of the text for every call.
pub fn recompile(
    solution: Solution,
    options: &Options,
    bundle: &Bundle,
    checks: Checks,
) -> Result<PathBuf> {
    let rustc = bundle
        .rustc
        .as_ref()
        .context("the bundle was not compiled")?;
    // Unoptimised code has both checks unless it is told otherwise. Of two flags, the later wins.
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

/// Returns the manifests and the lock file that have a part in the solution.
fn manifests_of(sources: &Sources) -> Vec<Stamp> {
    let workspace = sources.solution.workspace;
    let has_part = |stamp: &&Stamp| {
        let mut packages = sources.crates.iter().map(|krate| krate.package);
        stamp.path.parent() == Some(workspace.root())
            || packages.any(|package| package.manifest_path == stamp.path)
    };
    workspace
        .manifests()
        .iter()
        .filter(has_part)
        .cloned()
        .collect()
}

fn first_that_holds(sources: &Sources) -> Result<Bundle> {
    let smallest = Recipe::smallest(sources.solution, sources.options);
    let mut text = assemble(sources, smallest).map_err(|error| sources.in_cargos_words(error))?;
    if sources.options.verification == Verification::Skip && !text.inputs.has_refusal {
        return finished(sources, &text, smallest.edition, None, None);
    }
    let verifier = Verifier::new(&sources.crates, &sources.cargo_builds)?;
    let (mut recipe, mut cause) = (smallest, None::<(Text, Failure)>);
    loop {
        let failure = match verifier.verify(&text, recipe.edition) {
            Ok(Ok(verified)) => {
                let fallback = cause.and_then(|(_, failure)| recipe.warning(&failure));
                return finished(sources, &text, recipe.edition, Some(verified), fallback);
            }
            Ok(Err(failure)) => failure,
            Err(error) if Rejection::is_for(Fault::OnlyOnTheJudge, &error) => {
                let next = recipe.next_for_the_judge(error.to_string());
                let bundle = next.and_then(|next| last_try(sources, &verifier, next, &text));
                return bundle.unwrap_or(Err(error));
            }
            Err(error) => return Err(error),
        };
        let next = recipe.next(&failure, &text, &sources.crates, sources.options);
        // The failures of a last resort say little about the program.
        if !recipe.is_last_resort() {
            cause = Some((text, failure));
        }
        (recipe, text) = match next.map(|it| Ok((it, assemble(sources, it)?))) {
            Some(Ok(next)) => next,
            // Less pruning can reach a crate that cannot be inlined, and is then no way out.
            Some(Err::<_, anyhow::Error>(error)) if !error.is::<Rejection>() => return Err(error),
            _ => break,
        };
    }
    let (text, failure) = cause.expect("the first recipe is no last resort");
    let blame = Blame::new(&sources.crates, &text, sources.options);
    Err(Rejection::error(match failure {
        Failure::Errors(errors) => blame.errors(&errors, smallest.edition)?,
        Failure::Differs(difference) => {
            blame.difference(&difference.explanation, difference.krate)?
        }
    }))
}

/// Returns the bundle of `recipe`. `None` means that it makes the `refused` text again, or fails too.
fn last_try(
    sources: &Sources,
    verifier: &Verifier,
    recipe: Recipe,
    refused: &Text,
) -> Option<Result<Bundle>> {
    let text = assemble(sources, recipe).ok()?;
    if text.source() == refused.source() {
        return None;
    }
    let verified = verifier.verify(&text, recipe.edition).ok()?.ok()?;
    Some(finished(
        sources,
        &text,
        recipe.edition,
        Some(verified),
        None,
    ))
}

fn finished(
    sources: &Sources,
    text: &Text,
    edition: Edition,
    verified: Option<Verified>,
    fallback: Option<String>,
) -> Result<Bundle> {
    let (source, options) = (text.source(), sources.options);
    let mut warnings = Vec::from_iter(fallback);
    if !options.source_limit.allows(&source) {
        let excess = Blame::new(&sources.crates, text, options).excess();
        if options.source_limit.is_certain {
            return Err(Rejection::error(excess));
        }
        warnings.push(excess);
    }
    Ok(Bundle {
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
