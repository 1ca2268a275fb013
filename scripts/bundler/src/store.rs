//! Executables and findings, kept under a hash of all that went into them.

use std::env;
use std::fs::{self, DirEntry, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::Serialize;
use tempfile::TempDir;

use crate::changes::hash_of;
use crate::toolchain::stdout_of;

/// An executable is several MB, and each edit makes another.
const KEPT_UNUSED: Duration = Duration::from_secs(24 * 60 * 60);

const WORKPLACE_PREFIX: &str = "making-";

pub struct Cache(PathBuf);

impl Cache {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The place for what is made of `subject`.
    pub fn entry(&self, subject: impl Hash) -> PathBuf {
        self.0.join(format!("{:016x}", hash_of(subject)))
    }

    /// The place for what this bundler finds about `subject`. A newer one may find something else.
    pub fn finding(&self, subject: impl Hash) -> PathBuf {
        let bundler = env::current_exe().and_then(|file| file.metadata()?.modified());
        self.entry((subject, bundler.ok()))
    }

    /// Asking counts as a use.
    pub fn has(&self, entry: &Path) -> bool {
        File::open(entry).is_ok_and(|file| file.set_modified(SystemTime::now()).is_ok())
    }

    pub fn read<T: DeserializeOwned>(&self, entry: &Path) -> Option<T> {
        let bytes = self.has(entry).then(|| fs::read(entry).ok())??;
        serde_json::from_slice(&bytes).ok()
    }

    pub fn store(&self, entry: &Path, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value)?;
        self.make(entry, |file| Ok(fs::write(file, bytes)?))
    }

    /// A copy of `executable` that nothing overwrites.
    pub fn keep_copy(&self, executable: &Path) -> Result<PathBuf> {
        let entry = self.entry(fs::read(executable)?);
        if !self.has(&entry) {
            self.remove_unused()?;
            // By another process, because a file that any of our threads has open cannot be run.
            let mut copy = Command::new("cp");
            let copy = |file: &Path| stdout_of(copy.arg(executable).arg(file)).map(drop);
            self.make(&entry, copy)?;
        }
        Ok(entry)
    }

    /// An entry is made in here and then moved, so that another run sees all of it or nothing.
    pub fn workplace(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(WORKPLACE_PREFIX, &self.0)
            .with_context(|| format!("cannot write in {}", self.0.display()))
    }

    /// Entries are told by their names, so that a file which someone else put here stays.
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

    fn make(&self, entry: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let folder = self.workplace()?;
        let file = folder.path().join("entry");
        write(&file).with_context(|| format!("cannot write in {}", self.0.display()))?;
        Ok(fs::rename(file, entry)?)
    }
}
