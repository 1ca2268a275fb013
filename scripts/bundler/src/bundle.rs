//! The entry point: a solution in, a checked bundle out.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Error, Result};
use cargo_metadata::Edition;

use crate::attempts::{Attempt, Texts};
use crate::cargo::{own_rustc, Solution};
use crate::draft::Draft;
use crate::options::Options;
use crate::origins::Origins;
use crate::rejection::Rejection;
use crate::rustc::FILE_NAME;
use crate::search::{Chosen, Search};
use crate::usage;
use crate::verify::References;

/// A solution as one file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bundle {
    /// The text to submit.
    pub source: String,
    /// The edition to choose on the judge.
    pub edition: Edition,
    /// That very text, compiled, if [`Options::check`] is on. It is kept until a day unused.
    pub executable: Option<PathBuf>,
    /// What the user must be told, such as that the bundle differs from Cargo's build.
    pub warnings: Vec<String>,
    /// Whether it was found to differ from Cargo's build. One of the warnings says how.
    pub differs: bool,
    origins: Origins,
}

impl Bundle {
    /// The name by which the executable's panics and `dbg!` know the text.
    pub const FILE_NAME: &str = FILE_NAME;

    /// The solution's own source files, without those of any library.
    pub fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.origins.files()
    }

    /// The file and line of the solution that `line` of the source is, if it is the solution's.
    /// The first line is 1.
    pub fn origin_of(&self, line: usize) -> Option<(&Path, usize)> {
        self.origins.of(line)
    }
}

/// Makes the smallest bundle of `solution` that compiles and agrees with Cargo's build. If none
/// agrees, the result is the smallest that compiles, with a warning.
///
/// Builds and executables are kept under `bundler/` in Cargo's target folder.
///
/// # Errors
/// A [`Rejection`] if the program cannot be bundled or compiled, and another error if Cargo or
/// rustc cannot do their work.
pub fn bundle(solution: Solution, options: &Options) -> Result<Bundle> {
    let references = References::new(solution, options);
    let in_cargos_words = |error| in_cargos_words(error, &references, options);
    let draft = informed_draft(solution, options, &references).map_err(in_cargos_words)?;
    let (mut texts, edition) = (Texts::new(&draft), solution.edition(options));
    let smallest = texts.of(Attempt::all(&draft, &[edition])[0]);
    let smallest = smallest.map_err(in_cargos_words)?;
    let mut chosen = match options.check || smallest.origin.has_refusal {
        true => Search::new(&draft, texts, &references)?.choose(&smallest)?,
        false => Chosen {
            text: smallest,
            edition,
            executable: None,
            warnings: Vec::new(),
            differs: false,
        },
    };

    let source = chosen.text.source();
    if source.len() > options.source_limit {
        chosen.warnings.push(format!(
            "{} bytes is over the {} KB of `source-limit`. If the judge has one of these crates, \
             list it in `provided`:{}",
            source.len(),
            options.source_limit as f64 / 1024.0,
            chosen.text.sizes(&draft.crates),
        ));
    }
    let origins = Origins::new(&chosen.text, draft.own_files()?);
    Ok(Bundle {
        source,
        origins,
        edition: chosen.edition,
        executable: chosen.executable.filter(|_| options.check),
        warnings: chosen.warnings,
        differs: chosen.differs,
    })
}

/// Asks Cargo and rustc their first questions side by side.
fn informed_draft<'w>(
    solution: Solution<'w>,
    options: &Options,
    references: &References,
) -> Result<Draft<'w>> {
    thread::scope(|scope| {
        let usage = scope.spawn(|| usage::ask(solution, options, references));
        if options.check {
            scope.spawn(|| solution.workspace.version_of(&own_rustc()));
        }
        let mut draft = Draft::with(solution, options)?;
        draft.learn(usage.join().expect("asking does not panic")?)?;
        Ok(draft)
    })
}

/// If the user's own code cannot be read, rustc explains that best.
fn in_cargos_words(error: Error, references: &References, options: &Options) -> Error {
    let is_ours = |rejection: &Rejection| rejection.is_in_our_code;
    if !options.check || !error.downcast_ref().is_some_and(is_ours) {
        return error;
    }
    match references.first(&[]).map(|it| it.build.compile_errors()) {
        Ok(Some(errors)) => Rejection::does_not_compile(&errors),
        Ok(None) => error,
        Err(of_the_machine) => of_the_machine,
    }
}
