//! What the caller can say about the judge.

use std::collections::BTreeMap;
use std::io;
use std::path::{self, PathBuf};

use cargo_metadata::semver::Version;
use cargo_metadata::Edition;

/// Every edition, the oldest first.
pub const EDITIONS: [Edition; 4] = [
    Edition::E2015,
    Edition::E2018,
    Edition::E2021,
    Edition::E2024,
];

/// The N of the first Rust 1.N that has `edition`.
pub fn first_rust_with(edition: Edition) -> u32 {
    match edition {
        Edition::E2015 => 0,
        Edition::E2018 => 31,
        Edition::E2021 => 56,
        _ => 85,
    }
}

/// How to bundle.
#[derive(Clone, Debug)]
pub struct Options {
    /// The crates that the judge has, and that are therefore not inlined. The user's own release of
    /// each is taken to be the judge's.
    pub provided: Vec<String>,
    /// The crates from crates.io of which the judge has a known release, by name.
    pub pinned: BTreeMap<String, Release>,
    /// Values for the compiler's `--cfg`.
    pub cfg: Vec<String>,
    /// Features of the solution's package to switch on, as with Cargo's `--features`.
    pub features: Vec<String>,
    /// Whether to switch the default features off, as with Cargo's `--no-default-features`.
    pub no_default_features: bool,
    /// The editions that the bundle may have.
    pub editions: Vec<Edition>,
    /// The size above which the libraries are compacted.
    pub source_limit: SourceLimit,
    /// The N of the judge's Rust 1.N, if that is known.
    pub rust_version: Option<u32>,
    /// The judge's platform, as rustc names it, if the text must also type-check for that.
    pub target: Option<String>,
    /// What is done to be sure of the text.
    pub verification: Verification,
    /// The compiler of the executable. `None` stands for the user's own `rustc`.
    pub rustc: Option<PathBuf>,
    /// What the executable checks as it runs.
    pub checks: Checks,
}

/// A crate as the judge has it.
#[derive(Clone, Debug, Hash)]
pub struct Release {
    /// The exact version.
    pub version: Version,
    /// Its features beyond the default ones.
    pub features: Vec<String>,
}

/// The largest source text that a judge takes.
#[derive(Clone, Copy, Debug)]
pub struct SourceLimit {
    /// The limit, in bytes or in characters.
    pub size: usize,
    /// Whether `size` counts characters. A line break then counts as two, because a browser sends
    /// CRLF.
    pub counts_characters: bool,
    /// Whether the judge is known to have this limit. If so, a larger text is refused. If not, it
    /// only gets a warning.
    pub is_certain: bool,
}

/// What is done to be sure of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verification {
    /// The text is not checked, so there is no executable.
    Skip,
    /// It is compiled.
    Compile,
    /// It is also compared with Cargo's build.
    Compare,
}

/// What an executable checks as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    /// Nothing, as on a judge.
    Off,
    /// Arithmetic overflow.
    Overflow,
    /// Overflow and debug assertions. A backtrace also has line numbers.
    Debug,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            provided: Vec::new(),
            pinned: BTreeMap::new(),
            cfg: Vec::new(),
            features: Vec::new(),
            no_default_features: false,
            editions: EDITIONS.to_vec(),
            source_limit: SourceLimit {
                size: 64 << 10,
                counts_characters: false,
                is_certain: false,
            },
            rust_version: None,
            target: None,
            verification: Verification::Compare,
            rustc: None,
            checks: Checks::Off,
        }
    }
}

impl Options {
    /// The compiler's flags for code that is going to run.
    pub fn run_flags(&self) -> Vec<String> {
        let checks: &[&str] = match self.checks {
            Checks::Off => &[],
            Checks::Overflow => &["-Coverflow-checks=on"],
            Checks::Debug => &[
                "-Coverflow-checks=on",
                "-Cdebug-assertions=on",
                "-Cdebuginfo=1",
            ],
        };
        let mut flags = self.cfg_flags();
        flags.extend(checks.iter().map(|&it| it.to_owned()));
        flags
    }

    /// Returns whether `release` is the judge's Rust. Any patch release counts, but a nightly or a
    /// beta does not.
    pub fn is_judges_rust(&self, release: &Version) -> bool {
        self.rust_version.map(u64::from) == Some(release.minor) && release.pre.is_empty()
    }

    /// The compiler's flags for the judge's `cfg`s.
    pub(crate) fn cfg_flags(&self) -> Vec<String> {
        self.cfg.iter().map(|cfg| format!("--cfg={cfg}")).collect()
    }

    /// Returns the judge's compiler as an absolute path or a bare name, so that it can be run from
    /// any folder.
    pub(crate) fn rustc(&self) -> io::Result<PathBuf> {
        match &self.rustc {
            Some(path) if path.components().count() > 1 => path::absolute(path),
            name => Ok(name.clone().unwrap_or("rustc".into())),
        }
    }
}

impl SourceLimit {
    /// Returns whether `source` is within the limit.
    pub fn allows(self, source: &str) -> bool {
        self.size_of(source) <= self.size
    }

    /// The size of `source` as the judge counts it.
    pub fn size_of(self, source: &str) -> usize {
        if self.counts_characters {
            source.chars().count() + source.matches('\n').count()
        } else {
            source.len()
        }
    }
}
