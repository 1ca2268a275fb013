//! Stage 6: compile a bundle as a judge does, and at the same time compare it with Cargo's build.
//!
//! Both sides are compiled to unoptimised LLVM IR. `ir` splits that into symbols, `body` reduces
//! each to what it does, `lockstep` follows the two programs from `main` until they differ, and
//! `explain` puts that into words. All that they assume about the compiler is in `dialect`.
//!
//! # An example
//!
//! Cargo's build has this for a library's `fn next(pair: &Pair, text: String) -> u32`:
//!
//! ```text
//! define i32 @next(ptr %pair, ptr %text) {
//! start:
//!   %0 = getelementptr inbounds i8, ptr %pair, i64 4
//!   %field = load i32, ptr %0, align 4
//!   call void @_RINvNtCs1_4core3ptr13drop_in_placeNtNtCs2_5alloc6string6StringEB4_(ptr %text)
//!   br label %bb1
//! bb1:
//!   %sum = add i32 %field, 1
//!   ret i32 %sum
//! }
//! ```
//!
//! The call only frees memory, and editions disagree on when to do that, so `drops` has it left
//! out. Then `flow` joins the two blocks. Of what remains, a **`Body`** keeps:
//!
//! - its **steps**, `add i32` with the constant 1, and `ret`. These must be the same in the bundle.
//! - its **flow**, which says that what is added is what was loaded. So must this.
//! - its **shape** and its **offsets**, here 4, which depend on where data is kept. If the bundle
//!   has 8 there, it reads another field. That is a difference too, unless `layout` knows why this
//!   very function sees another layout.

mod body;
mod comparer;
mod dialect;
mod drops;
mod explain;
mod failure;
mod flow;
mod idioms;
mod ir;
mod layout;
mod lockstep;
mod named_types;
mod names;
#[cfg(test)]
mod tests;
mod too_new;

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::{ensure, Result};
use cargo_metadata::Edition;

use crate::find::Crate;
use crate::memo::Answers;
use crate::options::Verification;
use crate::rejection::Rejection;
use crate::store::Store;
use crate::toolchain::{flags_for_provided, CargoBuilds, Rustc};
use crate::write::{Blame, Text};
pub use comparer::names_in_calls;
use comparer::Comparer;
pub use failure::{Failure, Symptom};

/// The N of the first Rust 1.N with edition 2024.
const FIRST_WITH_2024: u32 = 85;

pub struct Verified {
    pub executable: PathBuf,
    /// The flags by which the text finds the provided crates.
    pub linkage: Vec<String>,
    pub may_be_too_new: bool,
}

pub struct Verifier<'a> {
    crates: &'a [Crate<'a>],
    cargo_builds: &'a CargoBuilds<'a>,
    store: Store,
    rustc: Rustc,
    comparer: Comparer<'a>,
    /// For each set of provided crates, the flags by which a bundle finds them.
    linkages: Answers<Vec<usize>, Vec<String>>,
}

impl<'a> Verifier<'a> {
    pub fn new(crates: &'a [Crate<'a>], cargo_builds: &'a CargoBuilds<'a>) -> Result<Self> {
        let workspace = cargo_builds.solution.workspace;
        Ok(Self {
            crates,
            cargo_builds,
            store: workspace.store()?,
            rustc: Rustc::new(cargo_builds.options.rustc()?, workspace)?,
            comparer: Comparer::new(crates, cargo_builds)?,
            linkages: Answers::default(),
        })
    }

    /// A [`Rejection`] if no other text can do better, as when Cargo's own build fails.
    pub fn verify(&self, text: &Text, edition: Edition) -> Result<Result<Verified, Failure>> {
        let (store, source, options) = (&self.store, text.source(), self.cargo_builds.options);
        let minor = self.rustc.minor_version().unwrap_or(u32::MAX);
        ensure!(
            edition < Edition::E2024 || minor >= FIRST_WITH_2024,
            "the judge compiles edition {edition}, which Rust 1.{minor} lacks: run `cargo +stable judge`"
        );
        let linkage = self.linkages.get(text.provided.clone(), || {
            let solution = self.cargo_builds.solution;
            flags_for_provided(solution, options, self.crates, &text.provided)
        });
        let linkage =
            linkage.map_err(|it| self.cargo_builds.ensure_no_errors().err().unwrap_or(it))?;
        let edition_flags = vec![format!("--edition={edition}"), "-O".into()];
        let flags = [edition_flags, options.run_flags(), linkage.clone()].concat();
        let executable = store.entry((&source, &self.rustc, &flags));

        let is_compared =
            options.verification == Verification::Compare && !self.is_as_written(&source, edition);
        let compare = || self.comparer.compare(text, edition, store);
        let find_too_new = |judges: u32| {
            let entry = store.finding((executable.path(), judges));
            if let Some(errors) = entry.read() {
                return Ok(Some(errors));
            }
            let errors = too_new::items_newer_than(judges, &source, &flags, &self.rustc, store)?;
            errors.iter().try_for_each(|it| entry.write(it))?;
            anyhow::Ok(errors)
        };
        let (errors, difference, too_new) = thread::scope(|scope| {
            let difference = is_compared.then(|| scope.spawn(compare));
            let older = options.rust_version.filter(|&it| it < minor);
            let too_new = older.map(|it| scope.spawn(move || find_too_new(it)));
            let errors = self.rustc.executable(&source, &flags, store, &executable);
            let difference = difference.map(|it| it.join().expect("comparing does not panic"));
            (
                errors,
                difference,
                too_new.map(|it| it.join().expect("asking does not panic")),
            )
        });
        let (errors, difference) = (errors?, difference.transpose()?.flatten());
        if let Some(failure) = errors.map(Failure::Errors).or(difference) {
            if let Failure::Errors(_) = failure {
                self.cargo_builds.ensure_no_errors()?;
            }
            return Ok(Err(failure));
        }
        match too_new.transpose()? {
            Some(Some(errors)) if !errors.is_empty() => {
                let blame = Blame::new(self.crates, text, options);
                Err(Rejection::error(blame.errors(&errors, edition)?))
            }
            answer => Ok(Ok(Verified {
                executable: executable.path().to_owned(),
                linkage,
                may_be_too_new: answer == Some(None),
            })),
        }
    }

    /// Whether `source` is the solution's own file, in its own edition.
    fn is_as_written(&self, source: &str, edition: Edition) -> bool {
        let solution = self.cargo_builds.solution;
        let written = fs::read_to_string(solution.source()).unwrap_or_default();
        let written = written.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        solution.target.edition == edition && written.trim_end() == source.trim_end()
    }
}
