//! The user's Cargo and rustc.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{ensure, Result};

use super::process::stdout_of;

/// Rust 1.N, for the N of the oldest Cargo that works.
const OLDEST: u32 = 70;

/// A `cargo` command that runs in `folder`, and finds the programs that the caller has named.
pub fn cargo_in(folder: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(folder).stdin(Stdio::null());
    for variable in ["RUSTC", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"] {
        command.envs(program_in(variable).map(|program| (variable, program)));
    }
    command
}

/// The compiler for both sides of the comparison, which need not be the judge's.
pub fn own_rustc() -> PathBuf {
    let chosen = program_in("RUSTC").filter(|it| !it.as_os_str().is_empty());
    chosen.unwrap_or("rustc".into())
}

/// The program that a variable names, by a path that holds in any folder.
pub fn program_in(variable: &str) -> Option<PathBuf> {
    let program = PathBuf::from(env::var_os(variable)?);
    match program.components().count() {
        0 | 1 => Some(program),
        _ => path::absolute(program).ok(),
    }
}

/// The N of Rust 1.N, in what `cargo -V` or `rustc -vV` prints.
pub fn minor_version(printed: &str) -> Option<u32> {
    printed.split('.').nth(1)?.parse().ok()
}

/// The N of the Cargo 1.N that runs in `folder`. One that is too old is an error.
pub fn ask_for_version(folder: &Path) -> Result<Option<u32>> {
    let printed = stdout_of(cargo_in(folder).arg("-V")).unwrap_or_default();
    let (minor, version) = (minor_version(&printed), printed.split(" (").next());
    ensure!(
        minor.is_none_or(|it| it >= OLDEST),
        "{} is older than 1.{OLDEST}: run `cargo +stable judge`",
        version.unwrap_or_default().trim()
    );
    Ok(minor)
}
