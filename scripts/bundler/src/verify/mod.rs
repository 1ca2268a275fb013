//! Stage 6: compile a bundle as a judge does, and at the same time compare it with Cargo's build.
//!
//! Beside those two, `target` checks it for the judge's platform. Without the judge's own compiler,
//! `too_new` looks for items of `std` that the judge lacks.
//!
//! For the comparison, both sides are compiled to unoptimised LLVM IR. `ir` splits that into
//! symbols, `body` reduces each to what it does, `lockstep` follows the two programs from `main`
//! until they differ, and `explain` puts that into words. All that they assume about the compiler
//! is in `dialect`.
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
mod messages;
mod named_types;
mod names;
mod submission;
mod target;
#[cfg(test)]
mod tests;
mod too_new;

use std::path::PathBuf;
use std::{fs, thread};

use anyhow::{ensure, Error, Result};
use cargo_metadata::Edition;

use crate::find::Crate;
use crate::memo::Answers;
use crate::options::{first_rust_with, Options, Verification};
use crate::rejection::{Fault, Rejection};
use crate::store::Store;
use crate::toolchain::{flags_for_provided, CargoBuilds, Rustc, PLATFORM};
use crate::write::{Blame, Text};
pub use comparer::names_in_calls;
use comparer::Comparer;
pub use failure::{Failure, Symptom};
use submission::Submission;
use target::Portability;
use too_new::Age;

/// The result for a text that has passed every check that could be made.
pub struct Verified {
    pub executable: PathBuf,
    /// The compiler that made the executable.
    pub rustc: Rustc,
    /// The flags by which the text finds the provided crates.
    pub linkage: Vec<String>,
    /// Whether the compiler is newer than the judge's, and clippy could not be asked.
    pub may_be_too_new: bool,
    /// The judge's platform, if the text could not be compiled for it.
    pub unchecked_target: Option<String>,
}

/// Checks the texts of one solution.
pub struct Verifier<'a> {
    crates: &'a [Crate<'a>],
    cargo_builds: &'a CargoBuilds<'a>,
    options: &'a Options,
    store: Store,
    /// The judge's compiler, or the one that stands in for it.
    rustc: Rustc,
    comparer: Comparer<'a>,
    /// For each set of provided crates, the flags by which a bundle finds them.
    linkages: Answers<Vec<usize>, Vec<String>>,
}

/// The results of all checks of one text.
struct Findings {
    /// The errors of the compilation that makes the executable.
    errors: Option<String>,
    /// How the comparison with Cargo's build failed.
    difference: Option<Failure>,
    age: Age,
    portability: Portability,
}

impl<'a> Verifier<'a> {
    pub fn new(crates: &'a [Crate<'a>], cargo_builds: &'a CargoBuilds<'a>) -> Result<Self> {
        let workspace = cargo_builds.solution.workspace;
        let options = cargo_builds.options;
        Ok(Self {
            crates,
            cargo_builds,
            options,
            store: workspace.store()?,
            rustc: Rustc::new(options.rustc()?, workspace)?,
            comparer: Comparer::new(crates, cargo_builds)?,
            linkages: Answers::default(),
        })
    }

    /// Checks `text`. The inner error is a [`Failure`], after which another text may pass. An outer
    /// [`Rejection`], as when Cargo's own build fails, is final unless its fault is
    /// [`Fault::OnlyOnTheJudge`].
    pub fn verify(&self, text: &Text, edition: Edition) -> Result<Result<Verified, Failure>> {
        self.ensure_compiler_has(edition)?;
        let source = text.source();
        let linkage = self.linkage_of(text)?;
        let submission = Submission {
            source: &source,
            flags: self.judges_flags(edition, &linkage),
            rustc: &self.rustc,
            store: &self.store,
        };
        let is_as_written = self.is_as_written(&source, edition);
        let is_compared = self.options.verification == Verification::Compare && !is_as_written;
        let findings = self.check(&submission, text, edition, is_compared)?;

        if let Some(errors) = findings.errors {
            self.cargo_builds.ensure_no_errors()?;
            let errors = self.attributed(&errors, None);
            if findings.difference.is_none() && self.agrees_with_cargo(text, edition)? {
                return Err(self.rejection(Fault::OnlyOnTheJudge, text, edition, &errors));
            }
            return Ok(Err(Failure::Errors(errors)));
        }
        if let Some(failure) = findings.difference {
            if let Failure::Errors(_) = failure {
                self.cargo_builds.ensure_no_errors()?;
            }
            return Ok(Err(failure));
        }
        if let Age::TooNew(errors) = &findings.age {
            return Err(self.rejection(Fault::Other, text, edition, errors));
        }
        let unchecked_target = match findings.portability {
            Portability::Compiles => None,
            Portability::Unknown => self.options.target.clone(),
            Portability::NeedsUnix(errors) => {
                return Err(self.rejection(Fault::Other, text, edition, &errors))
            }
            Portability::Errors(errors) => {
                let errors = self.attributed(&errors, self.options.target.as_deref());
                if target::misses_part_of_os(&errors) {
                    return Err(self.rejection(Fault::Other, text, edition, &errors));
                }
                // Pruning may have taken something that only the code for that platform needs.
                return Ok(Err(Failure::Errors(errors)));
            }
        };
        Ok(Ok(Verified {
            executable: submission.executable().path().to_owned(),
            rustc: self.rustc.clone(),
            linkage,
            may_be_too_new: matches!(findings.age, Age::Unknown),
            unchecked_target,
        }))
    }

    /// Makes all checks side by side, so that they take little longer than the compilation.
    fn check(
        &self,
        submission: &Submission,
        text: &Text,
        edition: Edition,
        is_compared: bool,
    ) -> Result<Findings> {
        let compare = || {
            if !is_compared {
                return Ok(None);
            }
            self.comparer.compare(text, edition, &self.store)
        };
        let check_age = || match self.options.rust_version {
            Some(judges) if self.rustc.minor_version().is_none_or(|it| it > judges) => {
                too_new::check(submission, judges)
            }
            _ => Ok(Age::OldEnough),
        };
        let check_target = || match &self.options.target {
            Some(target) if target != PLATFORM => {
                target::check(submission, target, !text.provided.is_empty())
            }
            _ => Ok(Portability::Compiles),
        };
        thread::scope(|scope| {
            let difference = scope.spawn(compare);
            let age = scope.spawn(check_age);
            let portability = scope.spawn(check_target);
            Ok(Findings {
                errors: submission.compile()?,
                difference: difference.join().expect("comparing does not panic")?,
                age: age.join().expect("checking does not panic")?,
                portability: portability.join().expect("checking does not panic")?,
            })
        })
    }

    /// Whether Cargo's compiler accepts `text`, and finds that it does what the sources do. The
    /// answer is no if the user has switched the comparison off.
    fn agrees_with_cargo(&self, text: &Text, edition: Edition) -> Result<bool> {
        if self.options.verification != Verification::Compare {
            return Ok(false);
        }
        Ok(self.comparer.compare(text, edition, &self.store)?.is_none())
    }

    fn ensure_compiler_has(&self, edition: Edition) -> Result<()> {
        let minor = self.rustc.minor_version().unwrap_or(u32::MAX);
        ensure!(
            minor >= first_rust_with(edition),
            "the judge compiles edition {edition}, which Rust 1.{minor} lacks: {}",
            match self.options.rustc {
                Some(_) => "choose another `edition`, `rust-version` or `rustc`",
                None => "run `cargo +stable judge`",
            }
        );
        Ok(())
    }

    /// Returns the flags by which `text` finds the provided crates, which are built if need be.
    fn linkage_of(&self, text: &Text) -> Result<Vec<String>> {
        let solution = self.cargo_builds.solution;
        let linkage = self.linkages.get(text.provided.clone(), || {
            flags_for_provided(solution, self.options, self.crates, &text.provided)
        });
        if linkage.is_err() {
            // An error in the user's own code is the likelier cause, and the clearer message.
            self.cargo_builds.ensure_no_errors()?;
        }
        linkage
    }

    fn judges_flags(&self, edition: Edition, linkage: &[String]) -> Vec<String> {
        let mut flags = vec![format!("--edition={edition}"), "-O".to_owned()];
        flags.extend(self.options.run_flags());
        flags.extend_from_slice(linkage);
        if self.options.rust_version.is_some() {
            // The judge's compiler is a stable one, which ours need not be.
            flags.push("--forbid=unstable-features".to_owned());
        }
        flags
    }

    /// Whether `source` is the solution's own file, in its own edition.
    fn is_as_written(&self, source: &str, edition: Edition) -> bool {
        let solution = self.cargo_builds.solution;
        let written = fs::read_to_string(solution.source()).unwrap_or_default();
        let written = written.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        solution.target.edition == edition && written.trim_end() == source.trim_end()
    }

    /// Returns the errors among what the compiler has `printed`, under a line that says whose
    /// compiler it is and for which `target`. The user's own compiler needs no such line.
    fn attributed(&self, printed: &str, target: Option<&str>) -> String {
        let compiler = match self.rustc.release() {
            Some(release) if self.options.is_judges_rust(&release) => {
                format!("Rust {release}, the judge's compiler,")
            }
            Some(release) if self.options.rustc.is_some() || target.is_some() => {
                format!("Rust {release}")
            }
            _ => return printed.to_owned(),
        };
        let platform = target.map(|it| format!(" for {it}")).unwrap_or_default();
        let errors = printed
            .split("\n\n")
            .filter(|it| !it.starts_with("warning"));
        let errors = Vec::from_iter(errors).join("\n\n");
        format!("{compiler} says{platform}:\n{errors}")
    }

    /// The [`Rejection`] for `errors` in `text`, which points at the user's files and lines.
    fn rejection(&self, fault: Fault, text: &Text, edition: Edition, errors: &str) -> Error {
        let blame = Blame::new(self.crates, text, self.options);
        match blame.errors(errors, edition) {
            Ok(message) => Rejection::of(fault, message),
            Err(error) => error,
        }
    }
}
