//! The user's files that went into a result, and whether they are still the same.

use std::collections::BTreeMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// A file, and its bytes when it was read.
#[derive(Clone, Hash, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub path: PathBuf,
    content: Option<u64>,
}

/// Cargo goes by file times, so it misses a file that was replaced by an older one. This record of
/// the files that its builds have read tells when that has happened.
#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// Counts those events. No build of a local package from before one may be used.
    pub generation: u32,
    reviewed: Option<SystemTime>,
    files: BTreeMap<PathBuf, Option<SystemTime>>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            content: fs::read(path).ok().map(hash_of),
        }
    }

    pub fn is_current(&self) -> bool {
        *self == Self::of(&self.path)
    }

    pub fn was_touched_since(&self, start: SystemTime) -> bool {
        last_touched(&self.path).is_some_and(|it| (start..SystemTime::now()).contains(&it))
    }
}

impl Ledger {
    pub fn reviewed(file: &Path) -> Self {
        let bytes = fs::read(file).unwrap_or_default();
        let mut ledger: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        let last_review = ledger.reviewed.replace(SystemTime::now());
        let mut has_older_file = false;
        for (path, touched) in &mut ledger.files {
            let before = std::mem::replace(touched, last_touched(path));
            let saved = || fs::metadata(path).and_then(|it| it.modified()).ok();
            has_older_file |= *touched != before && touched.is_some() && saved() < last_review;
        }
        ledger.generation += u32::from(has_older_file);
        ledger
    }

    pub fn add(&mut self, files: &[PathBuf]) {
        for path in files {
            (self.files.entry(path.clone())).or_insert_with(|| last_touched(path));
        }
    }
}

fn last_touched(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().as_ref().map(time_of_last_change)
}

/// Of a change of any kind. Unlike the time of the last save, it cannot be set back.
pub fn time_of_last_change(file: &fs::Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime() as u64, file.ctime_nsec() as u32)
}

/// The files that a compiler has read, by the first rule of what it wrote for `make`.
pub fn files_in_dep_info(text: &str) -> Vec<PathBuf> {
    let text = text.replace("\\\n", "").replace("\\ ", "\0");
    let text = text.replace("\\#", "#").replace("$$", "$");
    let rule = text.lines().find_map(|it| it.split_once(": "));
    let words = rule
        .unwrap_or_default()
        .1
        .split(' ')
        .filter(|it| !it.is_empty());
    words.map(|it| it.replace('\0', " ").into()).collect()
}

/// The same in every run of one build of this crate.
pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
