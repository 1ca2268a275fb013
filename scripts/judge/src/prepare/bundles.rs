//! The files in `target/bundle/`: never stale, never half written, and never anyone else's.
//!
//! A file is known to be ours by its record, which holds the solution's full name and a copy.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{bail, ensure, Context, Result};
use bundler::Bundle;

use super::Bundled;
use crate::files::{shortened, write_whole, IfExists};
use crate::plan::{NamedSolution, Problem};
use crate::terminal;

const RECORDS: &str = "target/judge/written";

pub struct BundleFolder {
    root: PathBuf,
    /// The names whose bundles are withdrawn, and not yet written again.
    vacant: Mutex<BTreeSet<String>>,
}

impl BundleFolder {
    /// Of the workspace at `root`.
    pub fn at(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            vacant: Mutex::default(),
        }
    }

    /// Cargo's own target folder may be elsewhere, and then no `.gitignore` need name this one.
    pub fn hide_from_git(&self) {
        let file = self.root.join("target/.gitignore");
        if !file.exists() {
            let _ = bundler::make_target_folder(&self.root.join("target"));
            let _ = write_whole(&file, IfExists::Fail, "*\n"); // The next file will fail too.
        }
    }

    /// For a workspace that Cargo cannot read: the nearest that has had a bundle.
    pub fn around(folder: &Path) -> Option<Self> {
        let has_bundles = |it: &&Path| it.join("Cargo.toml").exists() && it.join(RECORDS).exists();
        folder.ancestors().find(has_bundles).map(Self::at)
    }

    /// Removes every file that could be taken for the bundle of a problem's solution.
    pub fn withdraw(&self, problem: &Problem) {
        let Some(named) = problem.named() else {
            return;
        };
        let _lock = self.lock();
        // A label changes as other packages gain and lose a solution of that name.
        for name in [&named.label, &named.full_name, named.solution.name()] {
            let is_a_binarys = named.solution.is_example() && name != named.label;
            self.remove_if(name, |owner| !is_a_binarys || owner == named.full_name);
        }
        self.vacant().insert(named.label.clone());
    }

    /// The same for a NAME that cannot be looked up, so for all that it may mean. `None` means all.
    pub fn withdraw_by_guess(&self, name: Option<&str>) {
        let _lock = self.lock();
        let stem = name.map(|it| {
            it.strip_suffix(".rs")
                .and_then(|it| it.rsplit('/').next())
                .unwrap_or(it)
        });
        let records = self.root.join(RECORDS);
        let mut pending = vec![records.clone()];
        while let Some(path) = pending.pop() {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(entries.map(|it| it.path()));
            let record = path.strip_prefix(&records).ok().and_then(Path::to_str);
            if let Some(name) = record.and_then(|it| it.strip_suffix(".txt")) {
                self.remove_if(name, |owner| {
                    // cargo-compete names a binary `CONTEST-ALIAS`.
                    stem.is_none_or(|it| {
                        Path::new(owner).ends_with(it) || owner.ends_with(&format!("-{it}"))
                    })
                });
            }
        }
    }

    /// Writes the file of `bundle`. It is an error if its sources have changed since it was made,
    /// because another call may have written a newer one.
    pub fn write_if_current(&self, problem: &Problem, bundle: Bundle) -> Result<Bundled> {
        let named = problem.named().context("there is no solution")?;
        let lock = self.lock();
        if let Some(input) = bundle.inputs.iter().find(|it| !it.is_current()) {
            let file = shortened(&input.path);
            bail!(
                "{} has changed while it was being bundled: try again",
                file.display()
            );
        }
        self.vacant().remove(&named.label);
        let path = lock
            .with_context(|| format!("cannot write {}", self.file(&named.label).display()))
            .and_then(|_lock| self.write(named, &bundle.source));
        Ok(Bundled { bundle, path })
    }

    /// Writes a bundle and its record, and returns the path of the bundle.
    fn write(&self, named: &NamedSolution, text: &str) -> Result<PathBuf> {
        let name = &named.label;
        let path = self.file(name);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            self.move_foreign_file(name)?;
        }
        let record = format!("{}\n{text}", named.full_name);
        write_whole(&self.record(name), IfExists::Replace, record)?;
        write_whole(&path, IfExists::Replace, text)?;
        Ok(path)
    }

    fn remove_if(&self, name: &str, is_due: impl Fn(&str) -> bool) {
        if self.owner_of(name).is_some_and(|owner| is_due(&owner)) {
            let _ = fs::remove_file(self.file(name)); // If this fails, so will the writing.
        }
    }

    /// Such a file may be the user's, a bundle that they have edited, or one from an older release.
    fn move_foreign_file(&self, name: &str) -> Result<()> {
        let path = self.file(name);
        if path.symlink_metadata().is_err() || self.owner_of(name).is_some() {
            return Ok(());
        }
        let (shown, folder) = (path.display(), path.with_file_name(".").canonicalize()?);
        ensure!(
            folder.starts_with(self.root.join("target").canonicalize()?),
            "{shown} is a file of yours behind a link: remove one or the other"
        );
        let mut free = (1..).map(|number| path.with_extension(format!("rs.{number}")));
        let free = free
            .find(|it| it.symlink_metadata().is_err())
            .expect("numbers do not end");
        fs::rename(&path, &free).with_context(|| format!("cannot move {shown}"))?;
        let free = free.display();
        terminal::warning(&format!(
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
        fs::create_dir_all(self.root.join(RECORDS))?;
        let lock = File::create(self.root.join(RECORDS).join("lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn vacant(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.vacant.lock().expect("no holder panics")
    }

    fn file(&self, name: &str) -> PathBuf {
        shortened(self.root.join(format!("target/bundle/{name}.rs")))
    }

    fn record(&self, name: &str) -> PathBuf {
        self.root.join(format!("{RECORDS}/{name}.txt"))
    }
}

/// Where no bundle was written, not even a file of unknown origin may pass for one.
impl Drop for BundleFolder {
    fn drop(&mut self) {
        for name in self.vacant().iter() {
            let _lock = self.lock();
            if let Err(error) = self.move_foreign_file(name) {
                terminal::warning(&format!("{error:#}"));
            }
        }
    }
}
