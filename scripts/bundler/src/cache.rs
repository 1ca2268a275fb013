//! Executables and findings, kept under a hash of all that went into them.

use std::env;
use std::fs::{self, DirEntry, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::cargo::Workspace;
use crate::process::stdout_of;

/// An executable is several MB, and each edit makes another.
const KEPT_UNUSED: Duration = Duration::from_secs(24 * 60 * 60);

const WORKPLACE_PREFIX: &str = "making-";

pub struct Cache(PathBuf);

impl Cache {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        workspace.build_folder("compiled").map(Self)
    }

    /// The place for what is made of `source` and `others`.
    pub fn entry(&self, source: &str, others: impl Hash) -> PathBuf {
        let mut key = DefaultHasher::new();
        (source, others).hash(&mut key);
        if source.contains("env!") {
            env::vars_os().for_each(|variable| variable.hash(&mut key));
        }
        self.0.join(format!("{:016x}", key.finish()))
    }

    /// Asking counts as a use.
    pub fn has(&self, entry: &Path) -> bool {
        File::open(entry).is_ok_and(|file| file.set_modified(SystemTime::now()).is_ok())
    }

    pub fn read(&self, entry: &Path) -> Option<String> {
        self.has(entry).then(|| fs::read_to_string(entry).ok())?
    }

    pub fn store(&self, entry: &Path, text: &str) -> Result<()> {
        self.make(entry, |file| fs::write(file, text))
    }

    /// A copy of `executable` that nothing overwrites.
    pub fn keep_copy(&self, executable: &Path) -> Result<PathBuf> {
        let entry = self.entry("", fs::read(executable)?);
        if !self.has(&entry) {
            self.remove_unused()?;
            // By another process, because a file that any of our threads has open cannot be run.
            let mut copy = Command::new("cp");
            let copy = |file: &Path| stdout_of(copy.arg(executable).arg(file));
            self.make(&entry, copy)?;
        }
        Ok(entry)
    }

    /// An entry is made in here and then moved, so that another run sees all of it or nothing.
    pub fn workplace(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(WORKPLACE_PREFIX, &self.0)
            .with_context(|| format!("cannot write in {}", self.0.display()))
    }

    /// It goes by names, so that a file which someone else put here stays.
    pub fn remove_unused(&self) -> Result<()> {
        let age = |it: &DirEntry| it.metadata().ok()?.modified().ok()?.elapsed().ok();
        for entry in fs::read_dir(&self.0)? {
            let entry = entry?;
            if age(&entry) <= Some(KEPT_UNUSED) {
                continue;
            }
            // Another run may get there first. A workplace is what Ctrl-C left.
            let name = entry.file_name().display().to_string();
            if name.len() == 16 && u64::from_str_radix(&name, 16).is_ok() {
                let _ = fs::remove_file(entry.path());
            } else if name.starts_with(WORKPLACE_PREFIX) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        Ok(())
    }

    fn make<T, E>(&self, entry: &Path, write: impl FnOnce(&Path) -> Result<T, E>) -> Result<()>
    where
        Result<T, E>: Context<T, E>,
    {
        let folder = self.workplace()?;
        let file = folder.path().join("entry");
        write(&file).with_context(|| format!("cannot write in {}", self.0.display()))?;
        Ok(fs::rename(file, entry)?)
    }
}
