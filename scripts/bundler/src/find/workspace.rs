//! A Cargo workspace and its solutions.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use anyhow::{Context, Result};
use cargo_metadata::semver::Version;
use cargo_metadata::{CrateType, Metadata, MetadataCommand, Package, Target};
use serde_json::{json, Value};

use super::loose::{LooseFile, LooseWorkspaces};
use super::RustProgram;
use crate::changes::{InputLog, Stamp};
use crate::memo::{once, Answers};
use crate::store::Store;
use crate::toolchain::{ask_for_version, cargo_in, own_rustc, release_in, stdout_of, PLATFORM};

/// The N of the first Cargo 1.N that knows `--keep-going`.
const FIRST_TO_KEEP_GOING: u32 = 74;

/// The content of `CACHEDIR.TAG`, by which backup tools and `cargo clean` recognise a folder of
/// build output.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

/// What Cargo knows about a workspace.
pub struct Workspace {
    metadata: Metadata,
    /// The same workspace with its dependencies. It is read only if `metadata` lacks those.
    with_dependencies: OnceLock<Result<Box<Workspace>>>,
    with_all_features: OnceLock<Result<Metadata>>,
    /// The lock file and the manifests of the local packages, as Cargo has read them.
    manifests: Vec<Stamp>,
    /// Whether Cargo knows `--keep-going`.
    pub(crate) can_keep_going: bool,
    /// The file that it was made for, if it is a workspace of ours.
    pub(super) loose_file: Option<LooseFile>,
    pub(super) loose_workspaces: LooseWorkspaces,

    // The workspaces of its loose files share the fields from here on.
    /// The answers of Cargo and rustc to questions that many solutions have.
    pub(crate) answers: Arc<Answers<Question, String>>,
    /// The names of the packages that Cargo is building.
    pub(crate) building: Arc<Mutex<Vec<String>>>,
    /// Lets one thread of this process build at a time. It is taken before the lock on the build
    /// folder, so a wait for that lock is always a wait for another call of the tool.
    pub(crate) turn_to_build: Arc<Mutex<()>>,
    /// The user's files that have been read, or looked for, for this value's bundles and builds.
    pub inputs: Arc<InputLog>,
}

/// Something that is asked of Cargo or rustc only once.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// The version of this compiler.
    Version(PathBuf),
    /// The metadata with every feature on: the user's, or that of this manifest of ours.
    AllFeatures(Option<PathBuf>),
    /// The tree of any package whose declarations have this hash.
    Tree(u64),
}

impl Workspace {
    /// Reads the workspace that Cargo finds from `folder`.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read(folder, &[])
    }

    /// Reads only the members of that workspace, which leaves its lock file alone. The dependencies
    /// are read when a target first needs them.
    pub fn open_members(folder: &Path) -> Result<Self> {
        Self::read(folder, &["--no-deps"])
    }

    /// Makes a workspace without members of a `folder` that is in no package.
    pub fn without_package(folder: &Path) -> Result<Self> {
        let root = canonical(folder)?;
        let root = root.to_str().context("Cargo takes only paths in UTF-8")?;
        let metadata = json!({
            "packages": [],
            "workspace_members": [],
            "workspace_root": root,
            "target_directory": Path::new(root).join("target"),
            "version": 1,
        });
        Ok(Self::of(serde_json::from_value(metadata)?))
    }

    /// Reads the package of ours that has been written for a loose `file` of this workspace.
    pub(super) fn for_loose_file(&self, file: LooseFile) -> Result<Self> {
        let text = metadata_text(self.root(), Some(&file.manifest), &[]);
        let metadata = parsed(text, Some(&file));
        let can_keep_going = can_keep_going(self.root(), &metadata)?;
        let mut workspace = Self {
            can_keep_going,
            loose_file: Some(file),
            answers: self.answers.clone(),
            building: self.building.clone(),
            turn_to_build: self.turn_to_build.clone(),
            inputs: self.inputs.clone(),
            ..Self::of(metadata?)
        };
        // The loose file has a lock file of its own, so it does not depend on the user's. Cargo may
        // still write the user's, when it builds a helper that is a target.
        let manifests = &mut workspace.manifests;
        manifests.retain(|stamp| !stamp.path.ends_with("Cargo.lock"));
        Ok(workspace)
    }

    /// Has `cargo metadata` read the workspace around `folder`, with these further `flags`.
    fn read(folder: &Path, flags: &[&str]) -> Result<Self> {
        let folder = canonical(folder)?;
        let (metadata, version) = thread::scope(|scope| {
            let asking = scope.spawn(|| version_in(&folder, &own_rustc()));
            let metadata = parsed(metadata_text(&folder, None, flags), None);
            (metadata, asking.join().expect("asking does not panic"))
        });
        let can_keep_going = can_keep_going(&folder, &metadata)?;
        let workspace = Self {
            can_keep_going,
            ..Self::of(metadata?)
        };
        // Another folder may have another toolchain.
        if workspace.root() == folder {
            let question = Question::Version(own_rustc());
            let _ = workspace.answers.get(question, || version);
        }
        Ok(workspace)
    }

    fn of(metadata: Metadata) -> Self {
        Self {
            manifests: manifests_of(&metadata),
            metadata,
            with_dependencies: OnceLock::new(),
            with_all_features: OnceLock::new(),
            can_keep_going: false,
            loose_file: None,
            loose_workspaces: LooseWorkspaces::default(),
            answers: Arc::default(),
            building: Arc::default(),
            turn_to_build: Arc::default(),
            inputs: Arc::default(),
        }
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
    pub fn binaries(&self) -> Vec<RustProgram<'_>> {
        self.programs(Target::is_bin)
    }

    /// Every example of every member that can be run, by name.
    pub fn examples(&self) -> Vec<RustProgram<'_>> {
        self.programs(|it| it.is_example() && it.crate_types == [CrateType::Bin])
    }

    /// Returns the packages that Cargo is building for this workspace right now, so that another
    /// thread can show progress.
    pub fn building(&self) -> Vec<String> {
        self.building.lock().expect("no holder panics").clone()
    }

    /// The lock file and the manifests of the local packages, as Cargo has read them.
    pub fn manifests(&self) -> &[Stamp] {
        // Cargo may have written the lock file while it read the dependencies.
        match self.with_dependencies.get() {
            Some(Ok(whole)) => &whole.manifests,
            _ => &self.manifests,
        }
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

    /// What `rustc -vV` prints. It is asked only once, since that takes a quarter of the time of a
    /// small compilation.
    pub(crate) fn version_of(&self, rustc: &Path) -> Result<String> {
        let ask = || version_in(self.root(), rustc);
        self.answers.get(Question::Version(rustc.to_owned()), ask)
    }

    /// Returns the `rust-version` of `package` as its manifest spells it, since [`Package`] turns
    /// 1.70 into 1.70.0. It is empty if there is none. `None` means that Cargo could not tell.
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

    /// The metadata with the packages that the members' default features bring in.
    pub(crate) fn metadata_with_dependencies(&self) -> Result<&Metadata> {
        if self.metadata.resolve.is_some() {
            return Ok(&self.metadata);
        }
        let open = || Self::open(self.root()).map(Box::new);
        Ok(once(&self.with_dependencies, open)?.metadata())
    }

    /// The metadata with the packages of every feature. Reading it may download more crates, so
    /// that is done only for a solution that asks for features.
    pub(crate) fn metadata_with_all_features(&self) -> Result<&Metadata> {
        once(&self.with_all_features, || {
            parsed(self.text_with_all_features(), self.loose_file.as_ref())
        })
    }

    fn text_with_all_features(&self) -> Result<String> {
        let manifest = self.loose_file.as_ref().map(|file| &*file.manifest);
        let question = Question::AllFeatures(manifest.map(Path::to_owned));
        let ask = || metadata_text(self.root(), manifest, &["--all-features"]);
        self.answers.get(question, ask)
    }

    fn programs(&self, is_wanted: impl Fn(&Target) -> bool) -> Vec<RustProgram<'_>> {
        let mut solutions = Vec::new();
        for package in self.metadata.workspace_packages() {
            let targets = package.targets.iter().filter(|target| is_wanted(target));
            solutions.extend(targets.map(|target| RustProgram {
                package,
                target,
                workspace: self,
            }));
        }
        solutions.sort_by_key(RustProgram::name);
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

/// Stamps the lock file, and the manifests of the workspace and of its local packages.
fn manifests_of(metadata: &Metadata) -> Vec<Stamp> {
    let root = &metadata.workspace_root;
    let mut paths = vec![root.join("Cargo.toml"), root.join("Cargo.lock")];
    let local = metadata.packages.iter().filter(|it| it.source.is_none());
    paths.extend(local.map(|package| package.manifest_path.clone()));
    paths.iter().map(|path| Stamp::of(path.as_ref())).collect()
}

fn version_in(folder: &Path, rustc: &Path) -> Result<String> {
    stdout_of(Command::new(rustc).arg("-vV").current_dir(folder))
}

fn canonical(folder: &Path) -> Result<PathBuf> {
    let real = folder.canonicalize();
    real.with_context(|| format!("cannot open {}", folder.display()))
}

/// Runs `cargo metadata` in `folder`, on the `manifest` that is given or else the one found there.
fn metadata_text(folder: &Path, manifest: Option<&Path>, flags: &[&str]) -> Result<String> {
    let mut cargo = cargo_in(folder);
    cargo.args(["metadata", "--format-version=1"]);
    // Without the filter, Cargo would download the crates of every other platform.
    cargo.args(["--filter-platform", PLATFORM]);
    if let Some(manifest) = manifest {
        cargo.arg("--manifest-path").arg(manifest);
    }
    stdout_of(cargo.args(flags))
}

/// Parses what `cargo metadata` has printed, which may be about the package of a `loose_file`.
fn parsed(text: Result<String>, loose_file: Option<&LooseFile>) -> Result<Metadata> {
    let mut metadata = MetadataCommand::parse(text?)?;
    if let Some(file) = loose_file {
        file.adapt(&mut metadata);
    }
    Ok(metadata)
}

/// Returns whether the Cargo that runs in `folder` knows `--keep-going`. `metadata` is that Cargo's
/// answer. Fails if Cargo is too old for the tools, which may be why `metadata` is an error.
fn can_keep_going(folder: &Path, metadata: &Result<Metadata>) -> Result<bool> {
    // Only a Cargo before 1.77 has spaces in its ids, so a newer one need not be asked.
    let has_old_id = |package: &Package| package.id.repr.contains(' ');
    if matches!(metadata, Ok(metadata) if !metadata.packages.iter().any(has_old_id)) {
        return Ok(true);
    }
    let minor_version = ask_for_version(folder)?;
    Ok(minor_version.is_none_or(|it| it >= FIRST_TO_KEEP_GOING))
}
