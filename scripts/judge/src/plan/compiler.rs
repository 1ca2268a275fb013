//! The compiler that a plan has been given.

use std::path::PathBuf;

use cargo_metadata::semver::Version;

/// The compiler of a problem's bundle. The stage `prepare` chooses it.
pub struct Compiler {
    /// The path of the compiler. `None` stands for the user's own `rustc`.
    pub path: Option<PathBuf>,
    /// The version that the compiler reports. It is `None` if it reports none, as when it cannot be
    /// run.
    pub release: Option<Version>,
    /// The command that installs what is missing of the site's compiler, if anything is.
    pub remedy: Option<String>,
}
