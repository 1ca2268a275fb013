//! Bare rustc on one file, as a judge runs it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{anyhow, ensure, Context, Result};
use tempfile::TempDir;

use super::cache::Cache;
use crate::cargo::{Build, Crate, Workspace};
use crate::process::{run_tethered, stderr_of};
use crate::rejection::Rejection;

#[derive(Hash)]
pub struct Rustc {
    program: PathBuf,
    version: String,
    /// A wrapper script can change while its version does not.
    modified: Option<SystemTime>,
}

impl Rustc {
    pub fn new(program: PathBuf, workspace: &Workspace) -> Result<Self> {
        Ok(Self {
            version: workspace.version_of(&program)?,
            modified: fs::metadata(&program).and_then(|file| file.modified()).ok(),
            program,
        })
    }

    /// Compiles `source` into the cache's `entry`. The inner error is rustc's message.
    pub fn executable(
        &self,
        source: &str,
        flags: &[String],
        cache: &Cache,
        entry: &Path,
    ) -> Result<Result<(), String>> {
        cache.remove_unused()?;
        let flags = [flags, &["--emit=link,dep-info".to_owned()]].concat();
        let folder = match self.compile(source, &flags, cache)? {
            Ok(folder) => folder,
            Err(message) => return Ok(Err(message)),
        };
        let inputs = fs::read_to_string(folder.path().join("Main.d")).unwrap_or_default();
        if let Some((_, others)) = inputs
            .lines()
            .next()
            .and_then(|it| it.split_once("Main.rs "))
        {
            let problem = "which could not be inlined, and which the judge does not have";
            return Err(Rejection::error(format!(
                "the bundle reads {others}, {problem}"
            )));
        }
        let executable = folder
            .path()
            .join(format!("Main{}", std::env::consts::EXE_SUFFIX));
        fs::rename(executable, entry).context("the compiler wrote no executable")?;
        Ok(Ok(()))
    }

    pub fn llvm_ir(&self, source: &str, flags: &[String], cache: &Cache) -> Result<String> {
        let folder = self.compile(source, flags, cache)?;
        let folder =
            folder.map_err(|message| anyhow!("Cargo's rustc rejects the bundle:\n{message}"))?;
        Ok(fs::read_to_string(folder.path().join("Main.ll"))?)
    }

    fn compile(
        &self,
        source: &str,
        flags: &[String],
        cache: &Cache,
    ) -> Result<Result<TempDir, String>> {
        let folder = cache.workplace()?;
        fs::write(folder.path().join("Main.rs"), source)?;
        let mut rustc = Command::new(&self.program);
        let output = run_tethered(rustc.args(flags).arg("Main.rs").current_dir(&folder))?;
        let (program, status) = (self.program.display(), output.status);
        ensure!(status.code().is_some(), "{program} was ended by {status}");
        Ok(status
            .success()
            .then_some(folder)
            .ok_or_else(|| stderr_of(&output)))
    }
}

/// The flags that let a file use `crates` as `build` made them.
pub fn extern_flags(build: &Build, crates: &[&Crate]) -> Result<Vec<String>> {
    let mut flags = Vec::new();
    for krate in crates {
        flags.push(format!(
            "--extern={}={}",
            krate.name(),
            build.library_of(krate)?.display()
        ));
    }
    let libraries = build
        .artifacts
        .iter()
        .filter(|it| !it.target.is_custom_build() && !it.target.is_bin());
    let files = libraries.flat_map(|it| &it.filenames);
    let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
    flags.extend(
        folders
            .iter()
            .map(|folder| format!("-Ldependency={folder}")),
    );
    Ok(flags)
}
