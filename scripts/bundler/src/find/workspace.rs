//! A Cargo workspace and its solutions.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::thread;

use anyhow::{Context, Result};
use cargo_metadata::{CrateType, Metadata, MetadataCommand, Package, Target};
use serde_json::Value;

use super::Solution;
use crate::memo::{once, Answers};
use crate::store::Cache;
use crate::toolchain::stdout_of;
use crate::toolchain::PLATFORM;
use crate::toolchain::{ask_for_version, cargo_in, own_rustc};

/// The line by which backups, and `cargo clean`, know a folder of build output.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// What Cargo knows about a workspace.
pub struct Workspace {
    metadata: Metadata,
    with_all_features: OnceLock<Result<Metadata>>,
    /// Questions to Cargo and rustc that many solutions share.
    pub(crate) answers: Answers<Question, String>,
    pub(crate) building: Mutex<Vec<String>>,
    /// Taken before the lock on the build folder, so that only another call is waited for there.
    pub(crate) turn_to_build: Mutex<()>,
    files_read: Mutex<BTreeSet<PathBuf>>,
    /// Cargo knows `--keep-going`.
    pub(crate) can_keep_going: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// Of this compiler.
    Version(PathBuf),
    /// The metadata with every feature on.
    AllFeatures,
    /// The tree of any package whose declarations have this hash.
    Tree(u64),
}

impl Workspace {
    /// Reads the workspace that Cargo finds from the folder `root`.
    pub fn open(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .with_context(|| format!("cannot open {}", root.display()))?;
        let (metadata, version) = thread::scope(|scope| {
            let version = scope.spawn(|| version_in(&root, &own_rustc()));
            let metadata = metadata_text(&root, &[]).and_then(|it| Ok(MetadataCommand::parse(it)?));
            (metadata, version.join().expect("asking does not panic"))
        });
        // Only a Cargo before 1.77 has spaces in its ids, so a newer one need not be asked.
        let is_recent = |it: &Metadata| !it.packages.iter().any(|it| it.id.repr.contains(' '));
        let old_version = match metadata.as_ref().is_ok_and(is_recent) {
            true => None,
            false => ask_for_version(&root)?,
        };
        let (metadata, answers) = (metadata?, Answers::default());
        // Another folder may have another toolchain.
        if metadata.workspace_root == root {
            let _ = answers.get(Question::Version(own_rustc()), || version);
        }
        Ok(Self {
            metadata,
            can_keep_going: old_version.is_none_or(|minor| minor >= 74),
            with_all_features: OnceLock::new(),
            answers,
            building: Mutex::default(),
            turn_to_build: Mutex::default(),
            files_read: Mutex::default(),
        })
    }

    /// The absolute path of the workspace.
    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// What `cargo metadata` says about the workspace.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// A `cargo` command that runs in the workspace.
    pub fn cargo(&self) -> Command {
        cargo_in(self.root())
    }

    /// Every binary target of every member, by name. These are the solutions that `cargo judge`
    /// takes when none is named.
    pub fn binaries(&self) -> Vec<Solution<'_>> {
        self.programs(Target::is_bin)
    }

    /// Every example of every member that can be run, by name.
    pub fn examples(&self) -> Vec<Solution<'_>> {
        self.programs(|it| it.is_example() && it.crate_types == [CrateType::Bin])
    }

    /// The packages that Cargo is building for this value just now, for another thread to show.
    pub fn building(&self) -> Vec<String> {
        self.building.lock().expect("no holder panics").clone()
    }

    /// The user's files that have been read, or looked for, for this value's bundles and builds.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        self.files_read.lock().expect("no holder panics").clone()
    }

    /// Adds to [`Workspace::files_read`].
    pub fn note_files(&self, files: impl IntoIterator<Item = PathBuf>) {
        let target = &self.metadata.target_directory;
        let files = files.into_iter().filter(|it| !it.starts_with(target));
        (self.files_read.lock().expect("no holder panics")).extend(files);
    }

    /// Asking takes a quarter of the time of a small compilation.
    pub(crate) fn version_of(&self, rustc: &Path) -> Result<String> {
        let ask = || version_in(self.root(), rustc);
        self.answers.get(Question::Version(rustc.to_owned()), ask)
    }

    /// The `rust-version` of a package as it is written. [`Package`] makes 1.70.0 of 1.70.
    pub(crate) fn rust_version_of(&self, package: &Package) -> Option<String> {
        let text = self.text_with_all_features().ok()?;
        let metadata: Value = serde_json::from_str(&text).ok()?;
        let mut packages = metadata["packages"].as_array()?.iter();
        let own = packages.find(|it| it["id"] == *package.id.repr)?;
        Some(own["rust_version"].as_str().unwrap_or_default().to_owned())
    }

    /// A folder that can be written, under `bundler/` in Cargo's target folder.
    pub(crate) fn build_folder(&self, name: &str) -> Result<PathBuf> {
        let target = self.metadata.target_directory.as_std_path();
        let folder = target.join("bundler").join(name);
        // Cargo's own failure to write could not be told from a mistake in the program.
        let made = make_target_folder(target).and_then(|()| fs::create_dir_all(&folder));
        let probe = made.and_then(|()| tempfile::tempfile_in(&folder));
        probe.with_context(|| format!("cannot write in {}", folder.display()))?;
        // The user's own `.gitignore` need not name a target folder that they have moved.
        let ignore = File::create_new(target.join("bundler/.gitignore"));
        let _ = ignore.and_then(|mut file| file.write_all(b"*\n"));
        Ok(folder)
    }

    pub(crate) fn cache(&self) -> Result<Cache> {
        self.build_folder("compiled").map(Cache::in_folder)
    }

    /// This may download more crates, so it is read only for a solution that asks for features.
    pub(crate) fn metadata_with_all_features(&self) -> Result<&Metadata> {
        once(&self.with_all_features, || {
            Ok(MetadataCommand::parse(self.text_with_all_features()?)?)
        })
    }

    fn text_with_all_features(&self) -> Result<String> {
        let ask = || metadata_text(self.root(), &["--all-features"]);
        self.answers.get(Question::AllFeatures, ask)
    }

    fn programs(&self, is_wanted: impl Fn(&Target) -> bool) -> Vec<Solution<'_>> {
        let mut solutions = Vec::new();
        for package in self.metadata.workspace_packages() {
            let targets = package.targets.iter().filter(|target| is_wanted(target));
            solutions.extend(targets.map(|target| Solution {
                package,
                target,
                workspace: self,
            }));
        }
        solutions.sort_by_key(Solution::name);
        solutions
    }
}

/// Makes `folder` as Cargo would, and hidden from Git, unless it is there.
pub fn make_target_folder(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(folder.join(".gitignore"), "*\n")?;
    fs::write(folder.join("CACHEDIR.TAG"), CACHE_TAG)
}

fn version_in(folder: &Path, rustc: &Path) -> Result<String> {
    stdout_of(Command::new(rustc).arg("-vV").current_dir(folder))
}

fn metadata_text(root: &Path, flags: &[&str]) -> Result<String> {
    let mut cargo = cargo_in(root);
    // Without the filter, Cargo would download the crates of every other platform.
    cargo.args(["metadata", "--format-version=1", "--filter-platform"]);
    stdout_of(cargo.arg(PLATFORM).args(flags))
}
