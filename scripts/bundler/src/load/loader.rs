//! Each crate is read only when it is asked for.

use std::sync::OnceLock;

use anyhow::{Context, Error, Result};

use super::reading::{Edit, Environment, Notes, Reading};
use super::{stand_ins_for_macros, text_of};
use crate::changes::Stamp;
use crate::find::{Crate, Solution};
use crate::memo::once;
use crate::options::Options;
use crate::syntax::TracedText;
use crate::toolchain::{Build, Builder, Goal};

pub struct Loader<'w> {
    solution: Solution<'w>,
    options: &'w Options,
    loaded: Vec<OnceLock<Result<Loaded>>>,
    build_scripts: Vec<OnceLock<Result<Build>>>,
}

pub struct Loaded {
    pub text: TracedText,
    /// Why it cannot be inlined. That is an error only if the solution reaches it.
    pub obstacle: Option<Error>,
    pub notes: Notes,
}

impl Loaded {
    /// Returns `text`, which is this crate's, with the attributes that rustc needs to compile it alone.
    pub fn as_crate(&self, text: &TracedText) -> TracedText {
        text.between(&self.notes.crate_attributes, "")
    }

    /// Undoes [`Self::as_crate`].
    pub fn as_module(&self, text: TracedText) -> TracedText {
        let attributes = &self.notes.crate_attributes;
        if !text.starts_with(attributes) {
            return text;
        }
        text.slice(attributes.len()..text.len())
    }
}

impl<'w> Loader<'w> {
    pub fn new(solution: Solution<'w>, crates: &[Crate], options: &'w Options) -> Self {
        Self {
            solution,
            options,
            loaded: crates.iter().map(|_| OnceLock::new()).collect(),
            build_scripts: crates.iter().map(|_| OnceLock::new()).collect(),
        }
    }

    /// The crate as it is written, which is read once.
    pub fn load(&self, crates: &[Crate], index: usize) -> Result<&Loaded> {
        once(&self.loaded[index], || {
            self.read(crates, index, &|text, _| text)
        })
    }

    /// The files of all that has been loaded.
    pub fn stamps(&self) -> impl Iterator<Item = &Stamp> {
        let loaded = self.loaded.iter().filter_map(|it| it.get()?.as_ref().ok());
        loaded.flat_map(|it| &it.notes.files)
    }

    /// An error here is the machine's fault. The crate's own are its obstacle.
    pub fn read(&self, crates: &[Crate], index: usize, edit: Edit) -> Result<Loaded> {
        let reading = Reading {
            own: self.environment(crates, index)?,
            solution: self.environment(crates, 0)?,
            edit,
            notes: Default::default(),
        };
        let (text, obstacle) = if crates[index].target.is_proc_macro() {
            (
                stand_ins_for_macros(&reading).unwrap_or_default().into(),
                None,
            )
        } else if let (Some(build), None) = (self.build_script(crates, index)?, reading.own.script)
        {
            let failure = build.ensure_success().context("its build script failed");
            (TracedText::default(), failure.err())
        } else {
            text_of(&reading).map_or_else(
                |why| (TracedText::default(), Some(why)),
                |text| (text, None),
            )
        };
        Ok(Loaded {
            text,
            obstacle,
            notes: reading.notes.take(),
        })
    }

    fn environment<'a>(&'a self, crates: &'a [Crate], index: usize) -> Result<Environment<'a>> {
        let (krate, build) = (&crates[index], self.build_script(crates, index)?);
        let script = build.and_then(|build| build.script_of(krate));
        Ok(Environment { krate, script })
    }

    fn build_script(&self, crates: &[Crate], index: usize) -> Result<Option<&Build>> {
        let krate = &crates[index];
        let run = || {
            let builder = Builder::wait_for_turn(self.solution, self.options)?;
            builder.build(
                Goal::BuildScripts,
                &self.options.cfg_flags(),
                &[krate.package],
            )
        };
        let is_needed = krate.has_build_script() && !krate.target.is_proc_macro();
        (is_needed.then(|| once(&self.build_scripts[index], run))).transpose()
    }
}
