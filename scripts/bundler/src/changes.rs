//! The one meaning of "changed": a file has changed when its bytes have.
//!
//! The builds, the store and the watch all ask a [`Stamp`]. A file's size and times are only a
//! shortcut that saves reading it. As in git's index, they are not trusted while the file's time is
//! as recent as the last look, because a second save could then get the same time.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The step of a file system that keeps no fractions of a second. FAT's is the longest.
const COARSE_CLOCK_STEP: Duration = Duration::from_secs(2);
/// The step of any other, which is the kernel's tick.
const FINE_CLOCK_STEP: Duration = Duration::from_millis(10);

/// What a path held at one moment. It can tell later whether that has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    /// The file or folder, which need not exist.
    pub path: PathBuf,
    content: Content,
    state: Option<State>,
    looked_at: SystemTime,
}

/// What has happened to a file since it was stamped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Nobody has written it. Its permissions or attributes may have changed.
    Untouched,
    /// It was saved, and has the same bytes as before.
    Saved,
    /// It has other bytes, or it has appeared or gone.
    Changed,
}

#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize)]
enum Content {
    /// There is nothing that can be read.
    Missing,
    /// The hash of a file's bytes.
    File(u64),
    /// The hash of the names in a folder.
    Folder(u64),
    /// This always counts as changed. Another program has read the file, and may have seen other
    /// bytes than we can.
    Unknown,
}

/// What the file system says about a file without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct State {
    inode: u64,
    size: u64,
    /// The time of the last save, which any program can set back.
    saved_at: SystemTime,
    /// The time of the last change of any kind, even `chmod`. No program can set it back.
    touched_at: SystemTime,
}

impl Stamp {
    /// Stamps `path` as it is now. Do that before you read the file, so that no save is missed.
    pub fn of(path: &Path) -> Self {
        let looked_at = SystemTime::now();
        let state = State::of(path);
        Self {
            path: path.to_owned(),
            content: Content::of(path).unwrap_or(Content::Missing),
            state,
            looked_at,
        }
    }

    /// Stamps a file that another program has read at some time after `start`. If the file is not
    /// older than that, nobody knows which bytes were read, and the stamp counts as changed.
    pub(crate) fn read_since(path: &Path, start: SystemTime) -> Self {
        let stamp = Self::of(path);
        let touched_at = State::of(path).map(|state| state.touched_at);
        // A time in the future raises no doubt: it comes from a server whose clock is ahead.
        let is_doubtful = |time| may_be_later(time, start) && time <= SystemTime::now();
        if touched_at.is_some_and(is_doubtful) {
            return stamp.with_unknown_bytes();
        }
        stamp
    }

    /// Makes a stamp that counts as changed, whatever the file holds.
    pub(crate) fn with_unknown_bytes(mut self) -> Self {
        self.content = Content::Unknown;
        self
    }

    /// Looks at the file again, takes on what it holds now, and says what has happened to it.
    pub fn renew(&mut self) -> Change {
        if self.is_vouched_for_by(State::of(&self.path)) {
            return Change::Untouched;
        }
        let now = Self::of(&self.path);
        let change = if now.content != self.content {
            Change::Changed
        } else if now.saved_at() != self.saved_at() && matches!(now.content, Content::File(_)) {
            Change::Saved
        } else {
            Change::Untouched
        };
        *self = now;
        change
    }

    /// Says what has happened to the file since this stamp was made.
    pub fn change(&self) -> Change {
        self.clone().renew()
    }

    /// Returns whether the file still has the same bytes.
    pub fn is_current(&self) -> bool {
        self.change() != Change::Changed
    }

    /// Returns whether all files still have the same bytes, and renews their stamps if so. Without
    /// that, a file that was saved earlier with the same bytes would look as if it had just been saved.
    pub(crate) fn renew_if_current(stamps: &mut [Self]) -> bool {
        stamps.iter_mut().all(|it| it.renew() != Change::Changed)
    }

    /// The time of the last save, or `None` if there was no file.
    pub fn saved_at(&self) -> Option<SystemTime> {
        self.state.map(|state| state.saved_at)
    }

    /// Returns whether the file's present `state` proves that it has not been written.
    fn is_vouched_for_by(&self, state: Option<State>) -> bool {
        let is_too_recent = state.is_some_and(|it| may_be_later(it.touched_at, self.looked_at));
        self.content != Content::Unknown && state == self.state && !is_too_recent
    }
}

/// A stamp in a key stands for the path and its bytes, and not for any time.
impl Hash for Stamp {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.path.hash(hasher);
        self.content.hash(hasher);
    }
}

impl Content {
    fn of(path: &Path) -> io::Result<Self> {
        let kind = fs::metadata(path)?.file_type();
        if kind.is_dir() {
            let entries = fs::read_dir(path)?.flatten();
            let mut names = Vec::from_iter(entries.map(|entry| entry.file_name()));
            names.sort();
            return Ok(Self::Folder(hash_of(names)));
        }
        // Reading a pipe or a device could take for ever.
        if !kind.is_file() {
            return Ok(Self::Missing);
        }
        let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
        let mut hasher = DefaultHasher::new();
        while let chunk @ [_, ..] = file.fill_buf()? {
            hasher.write(chunk);
            let length = chunk.len();
            file.consume(length);
        }
        Ok(Self::File(hasher.finish()))
    }
}

impl State {
    fn of(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        // JSON cannot hold a time before 1970.
        let time = |seconds: i64, nanoseconds: i64| {
            SystemTime::UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanoseconds as u32)
        };
        Some(Self {
            inode: file.ino(),
            size: file.len(),
            saved_at: time(file.mtime(), file.mtime_nsec()),
            touched_at: time(file.ctime(), file.ctime_nsec()),
        })
    }
}

/// Returns whether something with this `file_time` may have happened after `moment`. A file
/// system rounds its times down.
fn may_be_later(file_time: SystemTime, moment: SystemTime) -> bool {
    file_time + clock_step(file_time) > moment
}

/// Returns whether a program that goes by times is sure to see that `file_time` is after `moment`.
pub fn is_clearly_later(file_time: SystemTime, moment: SystemTime) -> bool {
    file_time > moment + clock_step(file_time)
}

/// The step of the clock that gave `file_time`.
fn clock_step(file_time: SystemTime) -> Duration {
    let since_1970 = file_time.duration_since(SystemTime::UNIX_EPOCH);
    if since_1970.unwrap_or_default().subsec_nanos() == 0 {
        COARSE_CLOCK_STEP
    } else {
        FINE_CLOCK_STEP
    }
}

/// The files that went into each program of one call, by the program's main file.
#[derive(Default)]
pub struct InputLog(Mutex<BTreeMap<PathBuf, Vec<Stamp>>>);

impl InputLog {
    /// Notes that `stamps` went into the program whose main file is `program`.
    pub fn note(&self, program: &Path, stamps: impl IntoIterator<Item = Stamp>) {
        let mut log = self.locked();
        log.entry(program.to_owned()).or_default().extend(stamps);
    }

    /// The files that went into any program.
    pub fn all(&self) -> Vec<Stamp> {
        self.locked().values().flatten().cloned().collect()
    }

    /// The files that went into one program.
    pub(crate) fn of(&self, program: &Path) -> Vec<Stamp> {
        self.locked().get(program).cloned().unwrap_or_default()
    }

    /// Forgets a program's files, because it is going to be made again.
    pub(crate) fn forget(&self, program: &Path) {
        self.locked().remove(program);
    }

    fn locked(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Vec<Stamp>>> {
        self.0.lock().expect("no holder panics")
    }
}

/// Hashes `value`. The result is the same in every run of one build of this crate.
pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn set_time(path: &Path, time: SystemTime) {
        File::open(path).unwrap().set_modified(time).unwrap();
    }

    #[test]
    fn only_other_bytes_are_a_change_and_only_a_write_is_a_save() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut stamp = Stamp::of(&path);
        assert_eq!(stamp.renew(), Change::Untouched);

        fs::write(&path, "1").unwrap();
        set_time(&path, SystemTime::UNIX_EPOCH);
        assert_eq!(stamp.renew(), Change::Changed);

        fs::set_permissions(&path, fs::Permissions::from_mode(0o700)).unwrap();
        assert_eq!(stamp.renew(), Change::Untouched);

        fs::write(&path, "2").unwrap();
        set_time(&path, SystemTime::UNIX_EPOCH);
        assert_eq!(stamp.renew(), Change::Changed);

        fs::write(&path, "2").unwrap();
        assert_eq!(stamp.renew(), Change::Saved);

        fs::remove_file(&path).unwrap();
        assert_eq!(stamp.renew(), Change::Changed);
    }

    /// On a file system with whole seconds, two saves can leave the very same state.
    #[test]
    fn a_state_is_trusted_only_if_it_is_older_than_the_look() {
        let second = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000);
        let state = Some(State {
            inode: 1,
            size: 1,
            saved_at: second,
            touched_at: second,
        });
        let looked_after = |milliseconds| Stamp {
            path: PathBuf::new(),
            content: Content::File(0),
            state,
            looked_at: second + Duration::from_millis(milliseconds),
        };
        assert!(!looked_after(900).is_vouched_for_by(state));
        assert!(looked_after(2100).is_vouched_for_by(state));
    }

    #[test]
    fn a_file_that_was_saved_while_another_program_read_it_counts_as_changed() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let now = SystemTime::now();
        let margin = Duration::from_secs(60);
        assert!(!Stamp::read_since(file.path(), now - margin).is_current());
        assert!(Stamp::read_since(file.path(), now + margin).is_current());
    }
}
