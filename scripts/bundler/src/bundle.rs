//! The loop: a solution in, a checked bundle or a refusal out.

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};
use cargo_metadata::Edition;

use crate::assemble::{assemble, Sources};
use crate::find::Solution;
use crate::options::{Options, Verification};
use crate::recipe::Recipe;
use crate::rejection::Rejection;
use crate::toolchain::FILE_NAME;
use crate::verify::{Failure, Verified, Verifier};
use crate::write::{Blame, SourceMap, Text};

/// A build script may write a source anew on each build, so a new file time alone must not start
/// the work again for ever.
const MAX_STARTS: usize = 4;

/// A solution as one file.
#[derive(Debug)]
pub struct Bundle {
    /// The text to submit.
    pub source: String,
    /// The edition to choose on the judge.
    pub edition: Edition,
    /// That very text, compiled, unless that was skipped. It is kept until a day unused.
    pub executable: Option<PathBuf>,
    /// What the user must be told, such as that it is larger than it might be.
    pub warnings: Vec<String>,
    /// Whether its libraries have lost their comments and layout.
    pub is_compacted: bool,
    /// Whether it may use more of `std` than the judge has, because clippy could not be asked.
    pub may_be_too_new: bool,
    source_map: SourceMap,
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
    for start in 1..=MAX_STARTS {
        let sources = Sources::of(solution, options)?;
        let result = first_that_holds(&sources);
        // After a save, Cargo may have built other code than the text was made from.
        let is_sound = sources.stamps().all(|file| {
            let was_touched = file.was_touched_since(sources.cargo_builds.started);
            file.is_current() && (!was_touched || start == MAX_STARTS)
        });
        if is_sound {
            return result;
        }
    }
    bail!("its files were saved each time that it was being bundled")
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
        let failure = match verifier.verify(&text, recipe.edition)? {
            Ok(verified) => {
                let fallback = cause.and_then(|(_, failure)| recipe.warning(&failure));
                return finished(sources, &text, recipe.edition, Some(verified), fallback);
            }
            Err(failure) => failure,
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
        executable: verified.map(|it| it.executable),
        source_map: SourceMap::new(text),
    })
}
