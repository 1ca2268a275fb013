//! The folders that are watched. Each is watched by itself, to leave out the busy `target/`.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{ErrorKind, Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// No path here has a link in it.
pub struct WatchedFolders {
    watcher: RecommendedWatcher,
    watched: HashSet<PathBuf>,
}

impl WatchedFolders {
    /// Another thread hands each path that changes to `changed`, to be given to [`WatchedFolders::files_at`].
    pub fn new(changed: impl Fn(PathBuf) + Send + 'static) -> Result<Self> {
        let handle = move |event: notify::Result<Event>| {
            let Ok(Event { kind, paths, .. }) = event else {
                return;
            };
            paths
                .into_iter()
                .filter(|it| is_change(kind, it))
                .for_each(&changed);
        };
        Ok(Self {
            watcher: notify::recommended_watcher(handle).context("cannot watch files")?,
            watched: HashSet::new(),
        })
    }

    /// Watches `folders` and all below them, and returns the files of those that are new to it.
    pub fn add(&mut self, mut folders: Vec<PathBuf>) -> Result<Vec<PathBuf>> {
        let (mut paths, mut files) = (self.watcher.paths_mut(), Vec::new());
        while let Some(folder) = folders.pop() {
            let folder = folder.canonicalize().ok();
            let Some(folder) = folder.filter(|it| self.watched.insert(it.clone())) else {
                continue;
            };
            // Any other failure is that of a folder which has gone, or which Cargo cannot read either.
            match paths.add(&folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => {
                    return Err(error).context("raise fs.inotify.max_user_watches");
                }
                _ => {}
            }
            // After the watch has begun, so that no file falls between the two.
            let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
            for path in entries.map(|it| it.path()).filter(|it| !is_ignored(it)) {
                match path.is_dir() {
                    true => folders.push(path),
                    false => files.push(path),
                }
            }
        }
        paths.commit()?;
        Ok(files)
    }

    /// The files that have come, gone or changed, if something has happened at `path`.
    pub fn files_at(&mut self, path: PathBuf) -> Result<Vec<PathBuf>> {
        // Such a folder was removed or replaced, and its watches went with it.
        if self.watched.contains(&path) {
            self.watched.retain(|it| !it.starts_with(&path));
        }
        match path.is_dir() {
            _ if is_ignored(&path) => Ok(Vec::new()),
            true => self.add(vec![path]),
            false => Ok(vec![path]),
        }
    }
}

/// A run reads files, and that must not start another. A folder counts if it comes or goes.
fn is_change(kind: EventKind, path: &Path) -> bool {
    match kind {
        EventKind::Access(_) => false,
        EventKind::Modify(ModifyKind::Metadata(_)) => !path.is_dir(),
        _ => true,
    }
}

/// What is hidden, an editor's backup, or a folder of build output.
fn is_ignored(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_build_output = name == "target" && path.with_file_name("Cargo.toml").exists()
        || path.join("CACHEDIR.TAG").exists();
    name.starts_with(['.', '#']) || name.ends_with('~') || is_build_output
}
