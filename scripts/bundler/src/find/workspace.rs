//! A Cargo workspace and its solutions.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::thread;

use anyhow::{Context, Result};
use cargo_metadata::semver::Version;
use cargo_metadata::{CrateType, Metadata, MetadataCommand, Package, Target};
use serde_json::Value;

use super::Solution;
use crate::changes::{InputLog, Stamp};
use crate::memo::{once, Answers};
use crate::store::Store;
use crate::toolchain::stdout_of;
use crate::toolchain::PLATFORM;
use crate::toolchain::{ask_for_version, cargo_in, own_rustc, release_in};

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
    /// The user's files that have been read, or looked for, for this value's bundles and builds.
    pub inputs: InputLog,
    /// The lock file and the manifests of the local packages, as Cargo has read them.
    manifests: Vec<Stamp>,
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
            manifests: manifests_of(&metadata),
            metadata,
            can_keep_going: old_version.is_none_or(|minor| minor >= 74),
            with_all_features: OnceLock::new(),
            answers,
            building: Mutex::default(),
            turn_to_build: Mutex::default(),
            inputs: InputLog::default(),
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

    /// The lock file and the manifests of the local packages, as Cargo has read them.
    pub fn manifests(&self) -> &[Stamp] {
        &self.manifests
    }

    /// The store of all that the tools make and can make again.
    pub fn store(&self) -> Result<Store> {
        Store::open(self.own_folder()?.join("store"))
    }

    /// The version of the compiler `rustc`, when it is run in the workspace.
    pub fn rust_release_of(&self, rustc: &Path) -> Result<Version> {
        let printed = self.version_of(rustc)?;
        release_in(&printed).with_context(|| format!("{} gives no version", rustc.display()))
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

    /// Returns whether `path` was made by one of our builds, and so is no file of the user's.
    pub(crate) fn has_generated(&self, path: &Path) -> bool {
        path.starts_with(self.metadata.target_directory.join("bundler"))
    }

    /// Makes the folder `bundler` in Cargo's target folder, and returns it.
    pub(crate) fn own_folder(&self) -> Result<PathBuf> {
        let target = self.metadata.target_directory.as_std_path();
        let folder = target.join("bundler");
        make_target_folder(target)
            .and_then(|()| fs::create_dir_all(&folder))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        // The user's own `.gitignore` need not name a target folder that they have moved.
        let ignore = File::create_new(folder.join(".gitignore"));
        let _ = ignore.and_then(|mut file| file.write_all(b"*\n"));
        Ok(folder)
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

fn manifests_of(metadata: &Metadata) -> Vec<Stamp> {
    let mut paths =
        Vec::from(["Cargo.toml", "Cargo.lock"].map(|it| metadata.workspace_root.join(it)));
    let local = metadata.packages.iter().filter(|it| it.source.is_none());
    paths.extend(local.map(|package| package.manifest_path.clone()));
    paths.iter().map(|path| Stamp::of(path.as_ref())).collect()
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
