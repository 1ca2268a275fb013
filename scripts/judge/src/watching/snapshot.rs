//! The state of some files, and what has changed since it was taken.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, mem};

/// The rest after a look, as a multiple of the time that it took.
const REST: u32 = 400;
const LONGEST_REST: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Snapshot {
    stamps: BTreeMap<PathBuf, Stamp>,
    rests_until: Option<Instant>,
}

#[derive(PartialEq)]
struct Stamp {
    is_folder: bool,
    inode: u64,
    bytes: u64,
    touched: SystemTime,
}

impl Snapshot {
    pub fn is_due(&self) -> bool {
        self.rests_until < Some(Instant::now())
    }

    /// Becomes one of `paths`, which need not exist. Unless all is as it was, returns the files that
    /// have come, gone or changed, without the folders.
    pub fn renew(&mut self, paths: impl FnOnce() -> Vec<PathBuf>) -> Option<Vec<PathBuf>> {
        let start = Instant::now();
        let stamps = paths()
            .into_iter()
            .filter_map(|it| Stamp::of(&it).map(|stamp| (it, stamp)));
        let (old, new) = (
            mem::replace(&mut self.stamps, stamps.collect()),
            &self.stamps,
        );
        let changes = (old != *new).then(|| {
            let files = old
                .iter()
                .chain(new)
                .filter(|it| !it.1.is_folder)
                .map(|it| it.0);
            files
                .filter(|&it| old.get(it) != new.get(it))
                .cloned()
                .collect()
        });
        self.rests_until = Some(start + LONGEST_REST.min(start.elapsed() * REST));
        changes
    }

    /// As if it had been taken with `path` at `time`.
    pub fn add_as_of(&mut self, path: &Path, time: SystemTime) {
        if let Some(stamp) = Stamp::of(path).filter(|it| it.touched <= time) {
            self.stamps.entry(path.to_owned()).or_insert(stamp);
        }
    }

    pub fn retain(&mut self, is_kept: impl Fn(&PathBuf) -> bool) {
        self.stamps.retain(|path, _| is_kept(path));
    }

    pub fn touched(&self, path: &Path) -> Option<SystemTime> {
        Some(self.stamps.get(path)?.touched)
    }
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self {
            is_folder: file.is_dir(),
            inode: file.ino(),
            bytes: file.len(),
            touched: SystemTime::UNIX_EPOCH
                + Duration::new(file.ctime() as u64, file.ctime_nsec() as u32),
        })
    }
}
