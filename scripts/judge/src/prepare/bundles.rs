//! The files in `target/bundle/`: never stale, never half written, and never anyone else's.
//!
//! A file is known to be ours by its record, which holds the solution's full name and a copy.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use crate::project::{shortened, Problem};
use crate::report;

pub struct Folder {
    target: PathBuf,
}

impl Folder {
    pub fn in_workspace(root: &Path) -> Self {
        Self {
            target: root.join("target"),
        }
    }

    /// Removes the old bundle of a solution that is being renewed. It comes before anything that
    /// can fail or be interrupted, so whatever goes wrong, no old file is left to be submitted.
    pub fn withdraw(&self, problem: &Problem) {
        let Some(solution) = problem.solution else {
            return;
        };
        let _lock = self.lock();
        // Its name changes as other packages gain and lose a solution of that name.
        for name in [&problem.name, &problem.full_name, solution.name()] {
            let is_due = |owner: String| name == problem.name || owner == problem.full_name;
            if self.owner_of(name).is_some_and(is_due) {
                let _ = fs::remove_file(self.file(name)); // If this fails, so will the writing.
            }
        }
    }

    /// The same for a workspace that cannot be read, so that `names` can only be guessed at.
    pub fn withdraw_by_names(&self, names: &[String]) {
        let _lock = self.lock();
        let (records, mut pending) = (self.records(), vec![self.records()]);
        while let Some(path) = pending.pop() {
            pending.extend(
                fs::read_dir(&path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|it| it.path()),
            );
            let name = path
                .strip_prefix(&records)
                .unwrap_or(&path)
                .to_string_lossy();
            let Some(name) = name.strip_suffix(".txt") else {
                continue;
            };
            let is_named = |owner: String| {
                let is_meant = |it: &String| {
                    let stem = it
                        .strip_suffix(".rs")
                        .and_then(|path| path.rsplit('/').next());
                    Path::new(&owner).ends_with(stem.unwrap_or(it))
                };
                names.is_empty() || names.iter().any(is_meant)
            };
            if self.owner_of(name).is_some_and(is_named) {
                let _ = fs::remove_file(self.file(name));
            }
        }
    }

    /// Returns the path of the file.
    pub fn write(&self, problem: &Problem, text: &str) -> Result<PathBuf> {
        let path = self.file(&problem.name);
        let write = || {
            let _lock = self.lock()?;
            if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                self.move_foreign_file(&problem.name)?;
            }
            write_whole(
                &self.record(&problem.name),
                &format!("{}\n{text}", problem.full_name),
            )?;
            write_whole(&path, text)
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }

    /// After a failure, not even a file of unknown origin may pass for the bundle.
    pub fn clear(&self, problem: &Problem) -> Result<()> {
        let _lock = self.lock();
        self.move_foreign_file(&problem.name)
    }

    /// It may be the user's, or a bundle that they have edited, or one from an older release.
    fn move_foreign_file(&self, name: &str) -> Result<()> {
        let path = self.file(name);
        if path.symlink_metadata().is_err() || self.owner_of(name).is_some() {
            return Ok(());
        }
        let (shown, folder) = (path.display(), path.with_file_name(".").canonicalize()?);
        ensure!(
            folder.starts_with(self.target.canonicalize()?),
            "{shown} is a file of yours behind a link: remove one or the other"
        );
        let mut free = (1..).map(|number| path.with_extension(format!("rs.{number}")));
        let free = free
            .find(|it| it.symlink_metadata().is_err())
            .expect("numbers do not end");
        fs::rename(&path, &free)?;
        let free = free.display();
        report::warning(&format!(
            "{shown} is not known as a bundle of ours, so it is kept as {free}"
        ));
        Ok(())
    }

    /// The solution that the file is a bundle of, if it is just as we wrote it.
    fn owner_of(&self, name: &str) -> Option<String> {
        let record = fs::read_to_string(self.record(name)).ok()?;
        let (owner, copy) = record.split_once('\n')?;
        (fs::read(self.file(name)).ok()? == copy.as_bytes()).then(|| owner.to_owned())
    }

    /// Another run must not see a file without its record.
    fn lock(&self) -> Result<File> {
        fs::create_dir_all(self.records())?;
        let lock = File::create(self.records().join("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn file(&self, name: &str) -> PathBuf {
        shortened(self.target.join(format!("bundle/{name}.rs")))
    }

    fn record(&self, name: &str) -> PathBuf {
        self.records().join(format!("{name}.txt"))
    }

    fn records(&self) -> PathBuf {
        self.target.join("judge/written")
    }
}

fn write_whole(path: &Path, text: &str) -> Result<()> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
