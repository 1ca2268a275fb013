//! Makes Cargo rebuild what it would miss.
//!
//! Cargo goes by file times. So it misses a file that was replaced by an older one, or saved twice
//! within one step of the file system's clock. It also takes a package of another workspace for
//! ours if the two have one name and share a target folder. A record of what each build has read
//! tells when that would happen, and the builder then has Cargo clean those packages.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use cargo_metadata::{Package, PackageId};
use serde::{Deserialize, Serialize};

use crate::changes::{is_clearly_later, Change, Stamp};

const FILE_NAME: &str = "inputs.json";

/// What the builds in one of Cargo's target folders have read. It is kept in that folder.
#[derive(Default, Serialize, Deserialize)]
pub struct InputRecord {
    /// The end of the last build. It is `None` if that build was interrupted.
    last_build_ended: Option<SystemTime>,
    /// The local packages that have been built, by name and version.
    packages: BTreeMap<String, BuiltPackage>,
}

#[derive(Serialize, Deserialize)]
struct BuiltPackage {
    id: PackageId,
    files: BTreeMap<PathBuf, Stamp>,
}

/// A file that has gone into a build.
pub struct Input<'a> {
    pub package: &'a Package,
    pub path: PathBuf,
    pub reading: Reading,
}

/// When a file was read.
#[derive(Clone, Copy)]
pub enum Reading {
    /// rustc or a build script has read it during this build.
    Now,
    /// rustc read it during an earlier build, whose result Cargo has used again.
    Earlier,
    /// A build script that names no files may have read it, or may even have written it.
    Perhaps,
}

impl InputRecord {
    pub fn of(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(FILE_NAME)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// Brings the record of the `local` packages up to date for a build that is about to start.
    /// Returns those that Cargo must forget first.
    pub fn review<'a>(&mut self, local: &[&'a Package]) -> Vec<&'a Package> {
        // From now until `finish`, the record says that a build was interrupted.
        let last_build_ended = self.last_build_ended.take();
        let is_seen_by_cargo = |file: &Stamp| match (file.saved_at(), last_build_ended) {
            (None, _) => true, // It notices that a file is gone.
            (Some(_), None) => false,
            (Some(saved_at), Some(ended)) => is_clearly_later(saved_at, ended),
        };
        let mut built_before = Vec::new();
        let mut cargo_would_miss = false;
        for &package in local {
            let Some(built) = self.packages.get_mut(&key_of(package)) else {
                continue;
            };
            built_before.push(package);
            if built.id != package.id {
                *built = BuiltPackage::new(package);
                cargo_would_miss = true;
            }
            for file in built.files.values_mut() {
                let was_saved = file.renew() != Change::Untouched;
                cargo_would_miss |= was_saved && !is_seen_by_cargo(file);
            }
        }
        // All of them, since Cargo also goes by times to see that a dependency was rebuilt.
        if cargo_would_miss {
            built_before
        } else {
            Vec::new()
        }
    }

    /// Notes that `package` may be built from now on, even if the build is interrupted.
    pub fn add(&mut self, package: &Package) -> &mut BTreeMap<PathBuf, Stamp> {
        let entry = self.packages.entry(key_of(package));
        &mut entry.or_insert_with(|| BuiltPackage::new(package)).files
    }

    /// Notes the `inputs` of a build that began at `start` and has just ended. Returns a stamp of
    /// each as the build has seen it.
    pub fn finish(&mut self, inputs: Vec<Input>, start: SystemTime) -> Vec<Stamp> {
        let mut noted = BTreeSet::new();
        let mut seen = BTreeMap::new();
        for input in inputs {
            if !noted.insert((&input.package.id, input.path.clone())) {
                continue;
            }
            let files = self.add(input.package);
            let as_seen = input.as_seen(files.get(&input.path), start);
            let mut now = as_seen.clone();
            if now.renew() == Change::Changed {
                // Cargo may have read either version, so the next review must see a change.
                now = now.with_unknown_bytes();
            }
            files.insert(input.path.clone(), now);
            seen.entry(input.path).or_insert(as_seen);
        }
        self.last_build_ended = Some(SystemTime::now());
        seen.into_values().collect()
    }

    /// Writes the record in one step, because a call may be killed at any moment.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let unfinished = folder.join(FILE_NAME).with_extension("new");
        fs::write(&unfinished, serde_json::to_vec(self)?)?;
        Ok(fs::rename(unfinished, folder.join(FILE_NAME))?)
    }
}

impl Input<'_> {
    /// `recorded` is the stamp from just before the build, if an earlier build has read the file.
    fn as_seen(&self, recorded: Option<&Stamp>, start: SystemTime) -> Stamp {
        match (self.reading, recorded) {
            (Reading::Perhaps, _) => Stamp::of(&self.path),
            (_, Some(stamp)) => stamp.clone(),
            (Reading::Now, None) => Stamp::read_since(&self.path, start),
            // That build was interrupted before it could be recorded.
            (Reading::Earlier, None) => Stamp::of(&self.path).with_unknown_bytes(),
        }
    }
}

impl BuiltPackage {
    fn new(package: &Package) -> Self {
        Self {
            id: package.id.clone(),
            files: BTreeMap::new(),
        }
    }
}

fn key_of(package: &Package) -> String {
    format!("{} {}", package.name, package.version)
}
