//! Keeps the files in `target/bundle/`. It removes stale bundles, writes each new one whole, and
//! never removes or overwrites a file that it did not write.
//!
//! A file is known to be ours by its record in `target/judge/written/`, which holds the solution's
//! full name and a copy of the bundle.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::{bail, ensure, Context, Result};
use bundler::Bundle;

use super::Bundled;
use crate::files::{is_taken, shortened, write_whole, IfExists};
use crate::plan::{NamedSolution, Problem};
use crate::terminal;

const RECORDS: &str = "target/judge/written";

/// The folder `target/bundle/` of one workspace, during one call.
pub struct BundleFolder {
    root: PathBuf,
    /// The names whose bundles are withdrawn, and not yet written again.
    vacant: Mutex<BTreeSet<String>>,
}

impl BundleFolder {
    /// Returns the folder of the workspace at `root`.
    pub fn at(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            vacant: Mutex::default(),
        }
    }

    /// Puts a `.gitignore` into `target/`. If the user has moved Cargo's target folder, their own
    /// `.gitignore` may not cover this one.
    pub fn hide_from_git(&self) {
        let file = self.root.join("target/.gitignore");
        if !file.exists() {
            let _ = bundler::make_target_folder(&self.root.join("target"));
            let _ = write_whole(&file, IfExists::Fail, "*\n"); // The next file will fail too.
        }
    }

    /// Finds the nearest workspace around `folder` that has had a bundle, without asking Cargo.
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
            // An example can share its short names with a binary, whose bundle must stay.
            let may_be_anothers = named.solution.is_example() && name != named.label;
            self.remove_if(name, |owner| !may_be_anothers || owner == named.full_name);
        }
        self.vacant().insert(named.label.clone());
    }

    /// Removes every bundle that `name` may mean, when the name cannot be looked up. Without a
    /// name, it removes all bundles.
    pub fn withdraw_by_guess(&self, name: Option<&str>) {
        if !self.root.join(RECORDS).exists() {
            return;
        }
        let _lock = self.lock();
        for recorded in self.recorded_names() {
            self.remove_if(&recorded, |owner| name.is_none_or(|it| may_mean(it, owner)));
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

    /// Lists the name of each bundle that has a record, such as `a` or `round/a`.
    fn recorded_names(&self) -> Vec<String> {
        let records = self.root.join(RECORDS);
        let mut names = Vec::new();
        let mut pending = vec![records.clone()];
        while let Some(path) = pending.pop() {
            let entries = fs::read_dir(&path).into_iter().flatten().flatten();
            pending.extend(entries.map(|it| it.path()));
            let record = path.strip_prefix(&records).ok().and_then(Path::to_str);
            let name = record.and_then(|it| it.strip_suffix(".txt"));
            names.extend(name.map(str::to_owned));
        }
        names
    }

    /// Removes the bundle `name` if it is ours, and `is_due` returns true for its solution's full
    /// name.
    fn remove_if(&self, name: &str, is_due: impl Fn(&str) -> bool) {
        if self.owner_of(name).is_some_and(|owner| is_due(&owner)) {
            let _ = fs::remove_file(self.file(name)); // If this fails, so will the writing.
        }
    }

    /// Renames a file that stands in the place of a bundle and is not known as ours. It may be the
    /// user's own, a bundle that they have edited, or one from an older release.
    fn move_foreign_file(&self, name: &str) -> Result<()> {
        let path = self.file(name);
        if !is_taken(&path) || self.owner_of(name).is_some() {
            return Ok(());
        }
        let shown = path.display();
        let folder = path.with_file_name(".").canonicalize()?;
        ensure!(
            folder.starts_with(self.root.join("target").canonicalize()?),
            "{shown} is a file of yours, which a link leads to: remove the link, or move the file"
        );
        let mut free = (1..).map(|number| path.with_extension(format!("rs.{number}")));
        let free = free.find(|it| !is_taken(it)).expect("numbers do not end");
        fs::rename(&path, &free).with_context(|| format!("cannot move {shown}"))?;
        let free = free.display();
        terminal::warning(&format!(
            "{shown} is not known as a bundle of ours, so it is kept as {free}"
        ));
        Ok(())
    }

    /// Returns the full name of the solution that the file is a bundle of. `None` means that the
    /// file is not just as we wrote it.
    fn owner_of(&self, name: &str) -> Option<String> {
        let record = fs::read_to_string(self.record(name)).ok()?;
        let (owner, copy) = record.split_once('\n')?;
        (fs::read(self.file(name)).ok()? == copy.as_bytes()).then(|| owner.to_owned())
    }

    /// Locks the folder against other calls until the result is dropped, so that none sees a bundle
    /// without its record.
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

/// Returns whether a NAME that the user has typed may mean the solution with this `full_name`.
fn may_mean(name: &str, full_name: &str) -> bool {
    let stem = match name.strip_suffix(".rs") {
        Some(path) => path.rsplit('/').next().unwrap_or(path),
        None => name,
    };
    // The full name of a loose file is its path.
    let full_name = full_name.strip_suffix(".rs").unwrap_or(full_name);
    // cargo-compete names a binary `CONTEST-ALIAS`.
    Path::new(full_name).ends_with(stem) || full_name.ends_with(&format!("-{stem}"))
}

/// Where a bundle was withdrawn and no new one was written, this renames any file of unknown origin
/// at its path, which could be mistaken for the bundle.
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
