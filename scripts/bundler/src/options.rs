//! What the caller can say about the judge.

use std::io;
use std::path::{self, PathBuf};

use cargo_metadata::Edition;

/// How to bundle. Start from [`Options::default`], and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Crates that the judge has, and that are therefore not inlined.
    pub provided: Vec<String>,
    /// Values for the compiler's `--cfg`.
    pub cfg: Vec<String>,
    /// Features of the solution's package to switch on, as with Cargo's `--features`.
    pub features: Vec<String>,
    /// As Cargo's `--no-default-features`.
    pub no_default_features: bool,
    /// By default 2021, or a newer one if the solution has it or a library needs it.
    pub edition: Option<Edition>,
    /// The bytes above which the libraries are compacted. By default 64 KiB.
    pub source_limit: usize,
    /// Whether to compile the bundle and compare it with Cargo's build. On by default.
    pub check: bool,
    /// The judge's compiler. By default `rustc`.
    pub rustc: Option<PathBuf>,
    /// Whether the executable has overflow checks and debug assertions.
    pub debug: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            provided: Vec::new(),
            cfg: Vec::new(),
            features: Vec::new(),
            no_default_features: false,
            edition: None,
            source_limit: 64 << 10,
            check: true,
            rustc: None,
            debug: false,
        }
    }
}

impl Options {
    pub(crate) fn cfg_flags(&self) -> Vec<String> {
        self.cfg.iter().map(|cfg| format!("--cfg={cfg}")).collect()
    }

    /// The flags for code that is going to run.
    pub(crate) fn run_flags(&self) -> Vec<String> {
        let mut flags = self.cfg_flags();
        if self.debug {
            flags.extend(["-Coverflow-checks=on", "-Cdebug-assertions=on"].map(String::from));
        }
        flags
    }

    /// The judge's compiler, by a path that holds in any folder.
    pub(crate) fn rustc(&self) -> io::Result<PathBuf> {
        match &self.rustc {
            Some(path) if path.components().count() > 1 => path::absolute(path),
            name => Ok(name.clone().unwrap_or("rustc".into())),
        }
    }
}
