//! Each crate is read only when it is asked for.

use std::sync::OnceLock;

use anyhow::{Context, Error, Result};

use super::reading::{Edit, Environment, Notes, Reading};
use super::{stand_ins_for_macros, text_of};
use crate::changes::Stamp;
use crate::find::{Crate, RustProgram};
use crate::memo::once;
use crate::options::Options;
use crate::syntax::TracedText;
use crate::toolchain::{Build, Builder, Goal};

/// Reads the crates of one solution, and keeps their texts and what their build scripts gave.
pub struct Loader<'w> {
    solution: RustProgram<'w>,
    options: &'w Options,
    loaded: Vec<OnceLock<Result<Loaded>>>,
    build_scripts: Vec<OnceLock<Result<Build>>>,
}

/// One crate as one text.
pub struct Loaded {
    pub text: TracedText,
    /// The reason why it cannot be inlined. That is an error only if the solution reaches it.
    pub obstacle: Option<Error>,
    pub notes: Notes,
}

impl Loaded {
    /// Returns `text`, which is this crate's, with the attributes that rustc needs to compile it alone.
    pub fn as_crate(&self, text: &TracedText) -> TracedText {
        text.between(&self.notes.crate_attributes, "")
    }

    /// Returns `text` without the attributes that [`Self::as_crate`] has put in front of it.
    pub fn as_module(&self, text: TracedText) -> TracedText {
        let attributes = &self.notes.crate_attributes;
        if !text.starts_with(attributes) {
            return text;
        }
        text.slice(attributes.len()..text.len())
    }
}

impl<'w> Loader<'w> {
    pub fn new(solution: RustProgram<'w>, crates: &[Crate], options: &'w Options) -> Self {
        Self {
            solution,
            options,
            loaded: crates.iter().map(|_| OnceLock::new()).collect(),
            build_scripts: crates.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Returns the crate as it is written. It is read only once.
    pub fn load(&self, crates: &[Crate], index: usize) -> Result<&Loaded> {
        once(&self.loaded[index], || {
            self.read(crates, index, &|text, _| text)
        })
    }

    /// Returns the files of all that has been loaded.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let loaded = self.loaded.iter().filter_map(|it| it.get()?.as_ref().ok());
        loaded.flat_map(|it| &it.notes.files)
    }

    /// Reads the crate anew, with `edit` applied to each file. An error is the machine's fault, since
    /// the crate's own faults become its obstacle.
    pub fn read(&self, crates: &[Crate], index: usize, edit: Edit) -> Result<Loaded> {
        let reading = Reading {
            own: self.environment(crates, index)?,
            solution: self.environment(crates, 0)?,
            edit,
            notes: Default::default(),
        };
        let build = self.build_script(crates, index)?;
        let build_without_output = build.filter(|_| reading.own.script.is_none());
        let outcome = if crates[index].target.is_proc_macro() {
            // If its root file cannot be read, Cargo says why once a macro is called.
            Ok(stand_ins_for_macros(&reading).unwrap_or_default().into())
        } else if let Some(build) = build_without_output {
            let built = build.ensure_success().context("its build script failed");
            built.map(|()| TracedText::default())
        } else {
            text_of(&reading)
        };
        let (text, obstacle) = match outcome {
            Ok(text) => (text, None),
            Err(obstacle) => (TracedText::default(), Some(obstacle)),
        };
        Ok(Loaded {
            text,
            obstacle,
            notes: reading.notes.take(),
        })
    }

    fn environment<'a>(&'a self, crates: &'a [Crate], index: usize) -> Result<Environment<'a>> {
        let krate = &crates[index];
        let build = self.build_script(crates, index)?;
        let script = build.and_then(|build| build.script_of(krate));
        Ok(Environment { krate, script })
    }

    /// Returns the build that has run the build script of the crate, if it has one.
    fn build_script(&self, crates: &[Crate], index: usize) -> Result<Option<&Build>> {
        let krate = &crates[index];
        if !krate.has_build_script() || krate.target.is_proc_macro() {
            return Ok(None);
        }
        let run = || {
            let builder = Builder::wait_for_turn(self.solution, self.options)?;
            builder.build(
                Goal::BuildScripts,
                &self.options.cfg_flags(),
                &[krate.package],
            )
        };
        once(&self.build_scripts[index], run).map(Some)
    }
}
