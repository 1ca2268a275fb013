//! The one store for all that the tools make and can make again.
//!
//! An entry is a file or a folder, named by a hash of all that went into it. It is made in a
//! workplace and then renamed, so another call sees all of it or nothing. An entry's time is that
//! of its last use, and decides when it is removed.

use std::fs::{self, File};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::Serialize;
use tempfile::TempDir;

use crate::changes::hash_of;

const HOUR: Duration = Duration::from_secs(60 * 60);

/// An entry goes when it has not been used for this long. Contests are a week or two apart.
const MAX_AGE: Duration = HOUR.saturating_mul(30 * 24);
/// Above this total, the entries that have been unused for longest go.
const MAX_BYTES: u64 = 2 << 30;
/// An entry that was used this recently stays in any case, because a call may be using it still.
const MIN_AGE: Duration = HOUR;
/// Adding up the sizes takes time, so it is not done for every new entry.
const TIME_BETWEEN_SWEEPS: Duration = Duration::from_secs(60);

const WORKPLACE_PREFIX: &str = "making-";
/// The time of this file is that of the last sweep.
const SWEEP_MARK: &str = "last-sweep";

/// The folder `bundler/store` in Cargo's target folder.
pub struct Store {
    folder: PathBuf,
}

/// The place in the store for one key. It may be empty.
pub struct Entry<'s> {
    store: &'s Store,
    path: PathBuf,
}

impl Store {
    /// Makes the store's folder if need be. It is an error if that cannot be written, because
    /// Cargo's own failure to write could not be told from a mistake in the program.
    pub(crate) fn open(folder: PathBuf) -> Result<Self> {
        let store = Self { folder };
        fs::create_dir_all(&store.folder)
            .and_then(|()| tempfile::tempfile_in(&store.folder))
            .with_context(|| store.failure())?;
        Ok(store)
    }

    /// The entry for what is made of `key`, which must hold all that goes into it.
    pub fn entry(&self, key: impl Hash) -> Entry<'_> {
        Entry {
            store: self,
            path: self.folder.join(format!("{:016x}", hash_of(key))),
        }
    }

    /// The entry for what the bundler itself works out from `key`. Another version of the bundler
    /// has another entry.
    pub(crate) fn finding(&self, key: impl Hash) -> Entry<'_> {
        self.entry((key, env!("SOURCE_HASH")))
    }

    /// Makes a temporary folder, from which a result can be moved into an entry.
    pub fn workplace(&self) -> Result<TempDir> {
        TempDir::with_prefix_in(WORKPLACE_PREFIX, &self.folder).with_context(|| self.failure())
    }

    fn failure(&self) -> String {
        format!("cannot write in {}", self.folder.display())
    }

    fn sweep_if_due(&self) {
        let mark = self.folder.join(SWEEP_MARK);
        if age_of(&mark).is_none_or(|age| age > TIME_BETWEEN_SWEEPS) {
            let _ = fs::write(mark, "\n");
            self.sweep();
        }
    }

    /// Removes old entries. They are known by their names, so a file of somebody else's stays.
    fn sweep(&self) {
        let mut entries = Vec::new();
        for item in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = item.file_name().display().to_string();
            let age = age_of(&item.path()).unwrap_or_default();
            if name.len() == 16 && u64::from_str_radix(&name, 16).is_ok() {
                entries.push((age, item.path()));
            } else if name.starts_with(WORKPLACE_PREFIX) && age > MIN_AGE {
                // A call that was killed has left it.
                let _ = fs::remove_dir_all(item.path());
            }
        }
        entries.sort();
        let mut total_bytes = 0;
        for (age, path) in entries {
            total_bytes += size_of_tree(&path);
            // Adding up takes time, in which another call may have begun to use the entry.
            let is_in_use = || age_of(&path).is_none_or(|age| age < MIN_AGE);
            if (age > MAX_AGE || total_bytes > MAX_BYTES) && !is_in_use() {
                self.remove(&path);
            }
        }
    }

    /// Moves an entry into a workplace, which is then deleted. So no call sees half of it.
    fn remove(&self, entry: &Path) {
        if let Ok(workplace) = self.workplace() {
            let _ = fs::rename(entry, workplace.path().join("old"));
        }
    }
}

impl Entry<'_> {
    /// The path of the file or folder, whether or not it is there.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns whether the entry is there. Asking counts as a use.
    pub fn exists(&self) -> bool {
        let Ok(file) = File::open(&self.path) else {
            return false;
        };
        let _ = file.set_modified(SystemTime::now());
        true
    }

    /// Returns the entry's path. If it is empty, `make` first gets a temporary path, at which it
    /// creates the file or the folder.
    pub fn get_or_make(&self, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if !self.exists() {
            let workplace = self.store.workplace()?;
            let made = workplace.path().join("entry");
            make(&made)?;
            self.take(&made)?;
        }
        Ok(self.path.clone())
    }

    /// Moves a file or folder from a workplace into the entry. Every entry is written this way.
    pub fn take(&self, made: &Path) -> Result<()> {
        self.store.sweep_if_due();
        match fs::rename(made, &self.path) {
            // Another call has made the same folder meanwhile.
            Err(_) if self.path.is_dir() => Ok(()),
            moved => moved.with_context(|| self.store.failure()),
        }
    }

    /// Reads the value that [`Entry::write`] has left, if there is one.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        if !self.exists() {
            return None;
        }
        serde_json::from_slice(&fs::read(&self.path).ok()?).ok()
    }

    /// Stores `value`, in place of any earlier one.
    pub fn write(&self, value: &impl Serialize) -> Result<()> {
        let workplace = self.store.workplace()?;
        let made = workplace.path().join("entry");
        fs::write(&made, serde_json::to_vec(value)?).with_context(|| self.store.failure())?;
        self.take(&made)
    }
}

fn age_of(path: &Path) -> Option<Duration> {
    path.symlink_metadata()
        .ok()?
        .modified()
        .ok()?
        .elapsed()
        .ok()
}

fn size_of_tree(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => {
            let children = fs::read_dir(path).into_iter().flatten().flatten();
            children.map(|child| size_of_tree(&child.path())).sum()
        }
        Ok(metadata) => metadata.len(),
        Err(_) => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: u32 = 24;

    /// Says which of the files stay when a new entry is written. Each has a name, an age in hours,
    /// and a size in MB, which takes no room because nothing is written.
    fn survivors<const N: usize>(files: [(&str, u32, u64); N]) -> [bool; N] {
        let folder = tempfile::tempdir().unwrap();
        for (name, hours, megabytes) in files {
            let path = folder.path().join(name);
            fs::create_dir(&path).unwrap();
            let content = File::create(path.join("content")).unwrap();
            content.set_len(megabytes << 20).unwrap();
            let last_use = SystemTime::now() - HOUR * hours;
            File::open(path).unwrap().set_modified(last_use).unwrap();
        }
        let store = Store::open(folder.path().to_owned()).unwrap();
        store.entry("new").write(&1).unwrap();
        assert_eq!(store.entry("new").read(), Some(1));
        files.map(|(name, ..)| folder.path().join(name).exists())
    }

    #[test]
    fn entries_go_after_thirty_days_and_other_files_stay() {
        let left = survivors([
            ("0000000000000001", 29 * DAY, 1),
            ("0000000000000002", 31 * DAY, 1),
            ("notes", 31 * DAY, 1),
            ("making-1", 2, 1),
            ("making-2", 0, 1),
        ]);
        assert_eq!(left, [true, false, true, false, true]);
    }

    #[test]
    fn above_two_gigabytes_the_longest_unused_go_but_none_in_use() {
        let left = survivors([
            ("0000000000000001", 4, 1000),
            ("0000000000000002", 2, 1000),
            ("0000000000000003", 3, 1000),
        ]);
        assert_eq!(left, [false, true, true]);
        assert_eq!(survivors([("0000000000000001", 0, 3000)]), [true]);
    }
}
