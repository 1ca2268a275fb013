//! Each crate is read once, and only when it is asked for.

use std::sync::OnceLock;

use anyhow::{anyhow, Context, Error, Result};

use super::{stand_ins_for_macros, text_of};
use crate::cargo::{once, Build, Crate, Goal, Solution};

pub struct Loader<'w> {
    solution: Solution<'w>,
    cfg_flags: Vec<String>,
    loaded: Vec<OnceLock<Result<Loaded>>>,
    build_scripts: OnceLock<Result<Build>>,
}

pub struct Loaded {
    pub text: String,
    /// Why it cannot be inlined. That is an error only if the solution reaches it.
    pub obstacle: Option<Error>,
}

impl<'w> Loader<'w> {
    pub fn new(solution: Solution<'w>, crates: &[Crate], cfg_flags: Vec<String>) -> Self {
        Self {
            solution,
            cfg_flags,
            loaded: crates.iter().map(|_| OnceLock::new()).collect(),
            build_scripts: OnceLock::new(),
        }
    }

    /// An error here is the machine's fault. The crate's own are its obstacle.
    pub fn load(&self, crates: &[Crate], index: usize) -> Result<&Loaded> {
        once(&self.loaded[index], || {
            self.read(&crates[index], &crates[0])
        })
    }

    fn read(&self, krate: &Crate, solution: &Crate) -> Result<Loaded> {
        let loaded = |text, obstacle| Ok(Loaded { text, obstacle });
        if krate.target.is_proc_macro() {
            let why = anyhow!("it is a procedural macro, which runs inside the compiler");
            return loaded(stand_ins_for_macros(krate).unwrap_or_default(), Some(why));
        }
        if krate.has_build_script() {
            let run = || Build::of(self.solution, Goal::BuildScripts, &self.cfg_flags);
            let build = once(&self.build_scripts, run)?;
            let Some(output) = build.script_of(krate) else {
                let failure = build.ensure_success().context("its build script failed");
                return loaded(String::new(), failure.err());
            };
            krate.build_output.get_or_init(|| output.clone());
        }
        match text_of(krate, solution) {
            Ok(text) => loaded(text, None),
            Err(why) => loaded(String::new(), Some(why)),
        }
    }
}
