//! Stage 6: compile a bundle as a judge does, and at the same time compare it with Cargo's build.
//!
//! Both sides are compiled to unoptimised LLVM IR. `ir` splits that into symbols, `body` reduces
//! each to what it does, and `walk` follows the two programs from `main` until they differ.

mod body;
mod cache;
mod comparer;
mod ir;
mod reference;
mod rustc;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, thread};

use anyhow::Result;

use crate::cargo::{once, Build, Goal};
use crate::draft::Draft;
use crate::options::Options;
use crate::write::Text;
use cache::Cache;
use comparer::Comparer;
pub use reference::Reference;
use rustc::Rustc;

pub enum Comparison {
    Same,
    /// Where, how, and the likely cause.
    Differs(String),
    Impossible(anyhow::Error),
}

pub struct Verifier<'a> {
    draft: &'a Draft<'a>,
    options: &'a Options,
    cache: Cache,
    rustc: Rustc,
    comparer: Comparer<'a>,
    provided: OnceLock<Result<Build>>,
}

impl<'a> Verifier<'a> {
    pub fn new(draft: &'a Draft<'a>, options: &'a Options) -> Result<Self> {
        let workspace = draft.solution.workspace;
        Ok(Self {
            draft,
            options,
            cache: Cache(workspace.output_folder("compiled")?),
            rustc: Rustc::new(options.rustc()?.unwrap_or("rustc".into()), workspace)?,
            comparer: Comparer::new(draft, options)?,
            provided: OnceLock::new(),
        })
    }

    /// The executable and how it compares. The inner error is rustc's message.
    pub fn verify(&self, text: &Text) -> Result<Result<(PathBuf, Comparison), String>> {
        let (cache, source) = (&self.cache, text.source());
        let mut flags = vec![format!("--edition={}", self.draft.edition), "-O".into()];
        flags.extend(self.options.run_flags());
        let (provided, mut built_at) = (text.provided(&self.draft.crates), Vec::new());
        if !provided.is_empty() {
            let build =
                || Build::like_the_judge(self.draft.solution, Goal::Libraries, self.options);
            let build = once(&self.provided, build)?;
            flags.extend(rustc::extern_flags(build, &provided)?);
            for krate in provided {
                built_at.push(fs::metadata(build.library_of(krate)?)?.modified()?);
            }
        }
        let executable = cache.entry(&source, (&self.rustc, &flags, built_at));
        // A newer bundler may compare in another way.
        let bundler = env::current_exe().and_then(|file| file.metadata()?.modified());
        let inputs = (&executable, &self.comparer.rustc, text.origin, bundler.ok());
        let finding = cache.entry(&source, inputs);

        thread::scope(|scope| {
            let comparison = scope.spawn(|| self.compare(text, &finding));
            let compiled = match cache.has(&executable) {
                true => Ok(()),
                false => self.rustc.executable(&source, &flags, cache, &executable)?,
            };
            let comparison = comparison.join().expect("comparing does not panic");
            let comparison = comparison.unwrap_or_else(Comparison::Impossible);
            Ok(compiled.map(|()| (executable.clone(), comparison)))
        })
    }

    /// The errors in the user's code, as Cargo shows them.
    pub fn compile_errors(&self) -> Option<String> {
        self.comparer.reference().ok()?.compile_errors()
    }

    /// The cache's `entry` holds the difference, and is empty if there is none.
    fn compare(&self, text: &Text, entry: &Path) -> Result<Comparison> {
        if !self.cache.has(entry) {
            let difference = self.comparer.compare(text, &self.cache)?;
            self.cache.store(entry, &difference.unwrap_or_default())?;
        }
        Ok(match fs::read_to_string(entry)? {
            difference if difference.is_empty() => Comparison::Same,
            difference => Comparison::Differs(difference),
        })
    }
}
