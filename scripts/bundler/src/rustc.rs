//! Bare rustc on one file, as a judge runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{ensure, Context, Result};
use tempfile::TempDir;

use crate::cache::Cache;
use crate::cargo::{minor_version, Workspace};
use crate::process::{ensure_disk_had_room, read_tethered};
use crate::rejection::Rejection;

/// What the compiler is told that a bundle is called, as on a judge.
pub const FILE_NAME: &str = "Main.rs";

/// What rustc made, or the message with which it refused.
pub type Compilation<T> = Result<T, String>;

#[derive(Hash)]
pub struct Rustc {
    program: PathBuf,
    version: String,
    /// A wrapper script can change while its version does not.
    modified: Option<SystemTime>,
    /// The compiler runs in the workspace, whose toolchain file then applies.
    folder: PathBuf,
}

impl Rustc {
    pub fn new(program: PathBuf, workspace: &Workspace) -> Result<Self> {
        Ok(Self {
            version: workspace.version_of(&program)?,
            modified: fs::metadata(&program).and_then(|file| file.modified()).ok(),
            folder: workspace.root().to_owned(),
            program,
        })
    }

    /// The N of Rust 1.N.
    pub fn minor_version(&self) -> Option<u32> {
        minor_version(&self.version)
    }

    /// Compiles `source` into the cache's `entry`, unless that is done, and returns the variables
    /// of this machine whose values went into it.
    pub fn executable(
        &self,
        source: &str,
        flags: &[String],
        cache: &Cache,
        entry: &Path,
    ) -> Result<Compilation<Vec<String>>> {
        let variables_entry = cache.entry("", entry);
        if let Some(names) = cache.read(&variables_entry).filter(|_| cache.has(entry)) {
            return Ok(Ok(names));
        }
        cache.remove_unused()?;
        let flags = [flags, &["--emit=link,dep-info".to_owned()]].concat();
        let folder = match self.compile(source, &flags, cache)? {
            (Some(folder), _) => folder,
            (None, message) => return Ok(Err(message)),
        };
        let output = |extension| folder.path().join(FILE_NAME).with_extension(extension);
        let inputs = fs::read_to_string(output("d")).unwrap_or_default();
        let rule = inputs.lines().next().unwrap_or_default();
        if let Some((_, others)) = rule.split_once(&format!("{FILE_NAME} ")) {
            let problem = "which could not be inlined, and which the judge does not have";
            return Err(Rejection::error(format!(
                "the bundle reads {others}, {problem}"
            )));
        }
        let executable = output(std::env::consts::EXE_EXTENSION);
        fs::rename(executable, entry).context("the compiler wrote no executable")?;
        let variables = variables_in(&inputs);
        cache.store(&variables_entry, &variables)?;
        Ok(Ok(variables))
    }

    pub fn llvm_ir(
        &self,
        source: &str,
        flags: &[String],
        cache: &Cache,
    ) -> Result<Compilation<String>> {
        Ok(match self.compile(source, flags, cache)? {
            (Some(folder), _) => Ok(fs::read_to_string(
                folder.path().join(FILE_NAME).with_extension("ll"),
            )?),
            (None, message) => Err(message),
        })
    }

    /// The folder with what rustc made, if it succeeded, and what it printed.
    pub fn compile(
        &self,
        source: &str,
        flags: &[String],
        cache: &Cache,
    ) -> Result<(Option<TempDir>, String)> {
        let folder = cache.workplace()?;
        let (file, shown) = (folder.path().join(FILE_NAME), folder.path().display());
        fs::write(&file, source).with_context(|| format!("cannot write in {shown}"))?;
        let mut rustc = Command::new(&self.program);
        rustc.args(flags).arg(file).current_dir(&self.folder);
        rustc.args([
            format!("--out-dir={shown}"),
            format!("--remap-path-prefix={shown}="),
        ]);
        let mut printed = Vec::new();
        let status = read_tethered(rustc, |output| output.read_to_end(&mut printed).map(drop))?;
        let (program, message) = (self.program.display(), String::from_utf8_lossy(&printed));
        ensure!(status.code().is_some(), "{program} was ended by {status}");
        if !status.success() {
            ensure_disk_had_room(&message, &folder.path().with_file_name(""))?;
        }
        let message = message.trim_end().to_owned();
        Ok((status.success().then_some(folder), message))
    }
}

/// The variables that had a value, by rustc's dep-info.
fn variables_in(inputs: &str) -> Vec<String> {
    let name = |line: &str| {
        Some(
            line.strip_prefix("# env-dep:")?
                .split_once('=')?
                .0
                .to_owned(),
        )
    };
    inputs.lines().filter_map(name).collect()
}
