//! Compiling a helper that is written in C++.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{ensure, Context, Result};
use bundler::{files_in_dep_info, stdout_of, Stamp};

use crate::plan::Project;

const COMPILER: &str = "c++";

/// Returns the executable of the file at `path`, and compiles it unless the store has it already.
///
/// With `-M`, the compiler lists the files that it would read. Those files, the flags and the
/// compiler itself make the key of the entry in the store.
pub fn compiled(project: &Project, path: &Path) -> Result<PathBuf> {
    // This finds `#include <testlib.h>` beside the file. The folder comes last, so that a file of
    // the user's named `queue` does not stand in for `<queue>`.
    let folder = path::absolute(path)?.with_file_name("");
    let flags = [
        "-O2",
        "-std=gnu++20",
        "-idirafter",
        &folder.to_string_lossy(),
    ];
    let path = path
        .canonicalize()
        .with_context(|| format!("cannot open {}", path.display()))?;
    let compile = |flag: Option<&str>, output: &Path| {
        let mut command = Command::new(COMPILER);
        command.args(flags).args(flag).arg(&path);
        stdout_of(command.arg("-o").arg(output)).map(drop)
    };
    let store = project.workspace.store()?;
    let workplace = store.workplace()?;
    let listing = workplace.path().join("inputs");
    compile(Some("-M"), &listing)?;
    let mut files = files_in_dep_info(&fs::read_to_string(listing)?);
    files.push(path.clone());
    let inputs = Vec::from_iter(files.iter().map(|file| Stamp::of(file)));
    // A watch need not look at the system's hundreds of headers.
    let own = inputs.iter().filter(|it| !it.path.starts_with("/usr"));
    project.workspace.inputs.note(&path, own.cloned());

    let entry = store.entry(("helper", identity_of(COMPILER)?, flags, &inputs));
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
