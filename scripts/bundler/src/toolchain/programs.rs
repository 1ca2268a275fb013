//! Which Cargo and which rustc are run, and what their versions are.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{ensure, Result};
use cargo_metadata::semver::Version;

use super::process::stdout_of;
use crate::find::Workspace;
use crate::options::Options;

/// The N of the oldest Cargo 1.N that works.
const OLDEST: u32 = 70;

/// Makes a `cargo` command that runs in `folder`, and finds the programs that the caller has named.
pub fn cargo_in(folder: &Path) -> Command {
    cargo_at("cargo".as_ref(), folder)
}

/// Does the same for the Cargo at `program`.
pub fn cargo_at(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    // A tool runs in the background, where a question on the terminal would stop it for good. With
    // these, a download that needs a password fails with an error instead.
    command
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("SSH_ASKPASS_REQUIRE", "force");
    for variable in ["RUSTC", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"] {
        command.envs(program_in(variable).map(|program| (variable, program)));
    }
    command
}

/// The compiler for both sides of the comparison. It is the user's own, unless the judge's is
/// newer: then the user's may lack the edition, or an item of `std`, that the code relies on.
pub fn comparing_rustc(options: &Options, workspace: &Workspace) -> Result<PathBuf> {
    if is_judges_rust_newer(options, workspace)? {
        Ok(options.rustc()?)
    } else {
        Ok(own_rustc())
    }
}

/// Whether `options` name a compiler that is newer than the user's own.
pub fn is_judges_rust_newer(options: &Options, workspace: &Workspace) -> Result<bool> {
    if options.rustc.is_none() {
        return Ok(false);
    }
    let judges = minor_version(&workspace.version_of(&options.rustc()?)?);
    let own = minor_version(&workspace.version_of(&own_rustc())?);
    Ok(judges > own)
}

/// The compiler that the user's Cargo takes.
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

/// The full version in what `rustc -vV` prints.
pub fn release_in(printed: &str) -> Option<Version> {
    let mut lines = printed.lines();
    let release = lines.find_map(|line| line.strip_prefix("release: "))?;
    release.parse().ok()
}

/// Whether a toolchain's `folder` of libraries for one target has the standard library.
pub fn holds_std(folder: &Path) -> bool {
    let mut files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.any(|file| file.file_name().as_encoded_bytes().starts_with(b"libstd-"))
}

/// Returns the N of the Cargo 1.N that runs in `folder`. A Cargo that is too old is an error.
pub fn ask_for_version(folder: &Path) -> Result<Option<u32>> {
    let printed = stdout_of(cargo_in(folder).arg("-V")).unwrap_or_default();
    let minor = minor_version(&printed);
    let version = printed.split(" (").next();
    ensure!(
        minor.is_none_or(|it| it >= OLDEST),
        "{} is older than 1.{OLDEST}: run `cargo +stable judge`",
        version.unwrap_or_default().trim()
    );
    Ok(minor)
}
