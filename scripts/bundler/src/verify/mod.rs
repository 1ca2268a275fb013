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
mod flow;
mod idioms;
mod ir;
mod layout;
mod lockstep;
mod named_types;
mod names;
mod reference;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, thread};

use anyhow::Result;
use cargo_metadata::Edition;
use serde::{Deserialize, Serialize};

use crate::cache::Cache;
use crate::cargo::{Build, Builder, Crate, Goal};
use crate::draft::Draft;
use crate::memo::Answers;
use crate::rustc::Rustc;
use crate::write::Text;
use comparer::Comparer;
pub use reference::References;

pub enum Outcome {
    Compiles(Compiled),
    /// With rustc's message.
    Fails(String),
}

pub struct Compiled {
    pub executable: PathBuf,
    /// Those of this machine's variables that an `env!` or an `option_env!` found.
    pub variables: Vec<String>,
    pub comparison: Agreement,
}

#[derive(Serialize, Deserialize)]
pub enum Agreement {
    Same,
    /// Where, how, and what to do.
    Differs(String),
    /// Why. The fault is the program's: one of the machine is an error.
    Impossible(String),
}

impl Outcome {
    pub fn agrees(&self) -> bool {
        matches!(self, Self::Compiles(it) if matches!(it.comparison, Agreement::Same))
    }
}

pub struct Verifier<'a> {
    draft: &'a Draft<'a>,
    pub cache: Cache,
    rustc: Rustc,
    comparer: Comparer<'a>,
    /// For each set of provided crates.
    linkages: Answers<Vec<usize>, Linkage>,
}

/// How a bundle finds the provided crates.
#[derive(Clone, Default, Hash)]
struct Linkage {
    flags: Vec<String>,
    built_at: Vec<SystemTime>,
}

impl<'a> Verifier<'a> {
    pub fn new(draft: &'a Draft<'a>, references: &'a References<'a>) -> Result<Self> {
        let workspace = draft.solution.workspace;
        Ok(Self {
            draft,
            cache: workspace.cache()?,
            rustc: Rustc::new(draft.options.rustc()?, workspace)?,
            comparer: Comparer::new(draft, references)?,
            linkages: Answers::default(),
        })
    }

    pub fn verify(&self, text: &Text, edition: Edition) -> Result<Outcome> {
        let (cache, source, provided) = (&self.cache, text.source(), &text.provided);
        let linkage = (self.linkages).get(provided.clone(), || self.linkage(provided))?;
        let mut flags = vec![format!("--edition={edition}"), "-O".into()];
        flags.extend(self.draft.options.run_flags());
        flags.extend(linkage.flags);
        let executable = cache.entry(&source, (&self.rustc, &flags, linkage.built_at));
        let finding = self.entry_for((&executable, text.origin.hash));

        let (compilation, comparison) = thread::scope(|scope| {
            let comparison = scope.spawn(|| self.compare(text, edition, &finding));
            let compilation = self.rustc.executable(&source, &flags, cache, &executable);
            (
                compilation,
                comparison.join().expect("comparing does not panic"),
            )
        });
        Ok(match (compilation?, comparison?) {
            (Err(message), _) => Outcome::Fails(message),
            (Ok(variables), comparison) => Outcome::Compiles(Compiled {
                executable,
                variables,
                comparison,
            }),
        })
    }

    /// The errors in the user's code, as Cargo shows them.
    pub fn errors_under_cargo(&self) -> Result<Option<String>> {
        Ok(self.comparer.references.first(&[])?.build.compile_errors())
    }

    /// The cache's place for what is found about `subject` with these compilers and `cfg`s.
    pub fn entry_for(&self, subject: impl Hash) -> PathBuf {
        let compilers = (&self.rustc, &self.comparer.rustc);
        (self.cache).finding((subject, compilers, &self.draft.options.cfg))
    }

    fn linkage(&self, provided: &[usize]) -> Result<Linkage> {
        if provided.is_empty() {
            return Ok(Linkage::default());
        }
        let crates = &self.draft.crates;
        let wanted = Vec::from_iter(provided.iter().map(|&index| crates[index].package));
        let builder = Builder::wait_for_turn(self.draft.solution, &self.draft.options)?;
        let build = builder.like_the_judge(Goal::Libraries, &wanted)?;
        let built_at =
            |&index: &usize| Ok(fs::metadata(build.files_of(&crates[index])?[0])?.modified()?);
        Ok(Linkage {
            flags: extern_flags(&build, crates, provided)?,
            built_at: provided.iter().map(built_at).collect::<Result<_>>()?,
        })
    }

    /// The cache's `entry` keeps the result.
    fn compare(&self, text: &Text, edition: Edition, entry: &Path) -> Result<Agreement> {
        if let Some(comparison) = self.cache.read(entry) {
            return Ok(comparison);
        }
        let comparison = self.comparer.compare(text, edition, &self.cache)?;
        // Cargo may then have built other code than the text was made from.
        let saved = text.origin.files.iter().find(|file| file.is_outdated());
        match (&comparison, saved) {
            (Agreement::Same | Agreement::Differs(_), None) => {
                self.cache.store(entry, &comparison)?
            }
            (Agreement::Differs(_), Some(file)) => {
                let why = format!("{} was saved meanwhile; run again", file.path.display());
                return Ok(Agreement::Impossible(why));
            }
            _ => {}
        }
        Ok(comparison)
    }
}

/// The judge has each of the `provided` crates under its own name.
fn extern_flags(build: &Build, crates: &[Crate], provided: &[usize]) -> Result<Vec<String>> {
    let named = provided.iter().map(|&it| (crates[it].name(), &crates[it]));
    build.extern_flags(&Vec::from_iter(named))
}
