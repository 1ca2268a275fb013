//! Executables and comparisons, kept under a hash of all that went into them.

use std::env;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// An executable is several MB, and each edit makes another.
const KEPT_UNUSED: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Cache(pub PathBuf);

impl Cache {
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

    pub fn store(&self, entry: &Path, text: &str) -> Result<()> {
        let folder = self.workplace()?;
        fs::write(folder.path().join("text"), text)?;
        Ok(fs::rename(folder.path().join("text"), entry)?)
    }

    /// An entry is made in here and then moved, so that another run sees all of it or nothing.
    pub fn workplace(&self) -> Result<TempDir> {
        tempfile::tempdir_in(&self.0)
            .with_context(|| format!("cannot write in {}", self.0.display()))
    }

    pub fn remove_unused(&self) -> Result<()> {
        let age = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
        for entry in fs::read_dir(&self.0)? {
            let path = entry?.path();
            if age(&path) > Some(KEPT_UNUSED) {
                // Another run may get there first. A folder is what Ctrl-C left.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
        Ok(())
    }
}
