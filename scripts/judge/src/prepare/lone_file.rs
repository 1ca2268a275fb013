//! Compiling a helper that is a source file by itself, and no target of Cargo's.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{ensure, Context, Result};
use bundler::{files_in_dep_info, stdout_of, Stamp};

use crate::plan::Project;

/// Compiles the file at `path`, unless the store has the executable, and returns that.
///
/// With `listing_flag`, the compiler lists the files that it would read. Those files, the flags and
/// the compiler itself make the key.
pub fn compiled(
    project: &Project,
    compiler: &str,
    flags: &[String],
    listing_flag: &str,
    path: &Path,
) -> Result<PathBuf> {
    let path = path
        .canonicalize()
        .with_context(|| format!("cannot open {}", path.display()))?;
    let compile = |flag: Option<&str>, output: &Path| {
        let mut command = Command::new(compiler);
        command
            .args(flags)
            .args(flag)
            .arg(&path)
            .arg("-o")
            .arg(output);
        stdout_of(&mut command).map(drop)
    };
    let store = project.workspace.store()?;
    let workplace = store.workplace()?;
    let listing = workplace.path().join("inputs");
    compile(Some(listing_flag), &listing)?;
    let mut files = files_in_dep_info(&fs::read_to_string(listing)?);
    files.push(path.clone());
    let inputs = Vec::from_iter(files.iter().map(|file| Stamp::of(file)));
    // A watch need not look at the system's hundreds of headers.
    let own = inputs.iter().filter(|it| !it.path.starts_with("/usr"));
    project.workspace.inputs.note(&path, own.cloned());

    let entry = store.entry(("helper", identity_of(compiler)?, flags, &inputs));
    entry.get_or_make(|executable| {
        compile(None, executable)?;
        ensure!(
            inputs.iter().all(Stamp::is_current),
            "its files have changed while it was being compiled: try again"
        );
        Ok(())
    })
}

/// Returns the compiler's version and its file. A script that starts a compiler can change while
/// the version does not, and the other way round.
fn identity_of(compiler: &str) -> Result<(String, Option<Stamp>)> {
    let version = stdout_of(Command::new(compiler).arg("--version"))?;
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(compiler));
    let file = candidates.find(|file| file.is_file());
    Ok((version, file.map(|file| Stamp::of(&file))))
}
