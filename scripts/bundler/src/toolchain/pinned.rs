//! The crates that the judge has in releases of its own. They are built as the dependencies of a
//! package of ours, so the user's manifest and lock file have no part in it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cargo_metadata::semver::Version;
use cargo_metadata::{MetadataCommand, Package};

use super::process::stdout_of;
use super::programs::{cargo_at, is_judges_rust_newer};
use super::PLATFORM;
use crate::find::Workspace;
use crate::options::{Options, Release};

impl Options {
    /// Whether a solution that depends on `package` finds it on the judge.
    pub(crate) fn provides(&self, package: &Package) -> bool {
        if self.release_of(package).is_some() {
            return true;
        }
        let normalised = |name: &str| name.replace('-', "_");
        let libraries = package.targets.iter().filter(|it| it.is_lib());
        let mut names = Vec::from_iter(libraries.map(|it| normalised(&it.name)));
        names.push(normalised(&package.name));
        self.provided
            .iter()
            .any(|it| names.contains(&normalised(it)))
    }

    /// Whether a library that depends on `package` can use the judge's. A library was not written
    /// for the judge, so the two versions must be compatible.
    pub(crate) fn provides_to_libraries(&self, package: &Package) -> bool {
        let is_compatible = |it: &Release| series(&it.version) == series(&package.version);
        self.provides(package) && self.release_of(package).is_none_or(is_compatible)
    }

    /// The judge's release of `package`, if it has one of its own.
    pub(crate) fn release_of(&self, package: &Package) -> Option<&Release> {
        // A fork has only the name in common with the judge's crate.
        if !package.source.as_ref()?.is_crates_io() {
            return None;
        }
        self.pinned.get(package.name.as_str())
    }
}

/// The part of a version that compatible versions share.
fn series(version: &Version) -> [u64; 3] {
    match (version.major, version.minor) {
        (0, 0) => [0, 0, version.patch],
        (0, minor) => [0, minor, 0],
        (major, _) => [major, 0, 0],
    }
}

/// Returns the manifest of a package in the store that depends on the crates of these `names`.
/// Those of their dependencies that the judge lists too are held to its releases as well.
pub fn package_for(names: &[String], options: &Options, workspace: &Workspace) -> Result<PathBuf> {
    let judges_rust = workspace.rust_release_of(&options.rustc()?)?;
    let store = workspace.store()?;
    let entry = store.entry(("pinned package", names, &options.pinned, &judges_rust));
    let folder = entry.get_or_make(|folder| {
        fs::create_dir(folder)?;
        fs::write(folder.join("lib.rs"), "")?;
        let manifest = folder.join("Cargo.toml");
        let mut named = BTreeSet::from_iter(names.iter().cloned());
        loop {
            fs::write(&manifest, manifest_for(&named, options, &judges_rust))?;
            let count_before = named.len();
            named.extend(listed_packages(&manifest, options, workspace)?);
            if named.len() == count_before {
                return Ok(());
            }
        }
    })?;
    Ok(folder.join("Cargo.toml"))
}

/// Returns the command that builds the package of `manifest`.
pub fn cargo_to_build(
    manifest: &Path,
    options: &Options,
    workspace: &Workspace,
) -> Result<Command> {
    Ok(cargo_for(
        &judges_cargo(options)?,
        "build",
        manifest,
        workspace,
    ))
}

/// Has Cargo choose the dependencies of `manifest`, and returns the names of those that the judge
/// lists. The newer Cargo does it, since only a recent one minds the package's `rust-version`.
fn listed_packages(
    manifest: &Path,
    options: &Options,
    workspace: &Workspace,
) -> Result<Vec<String>> {
    let program = if is_judges_rust_newer(options, workspace)? {
        judges_cargo(options)?
    } else {
        PathBuf::from("cargo")
    };
    let mut cargo = cargo_for(&program, "metadata", manifest, workspace);
    cargo.args(["--format-version=1", "--filter-platform", PLATFORM]);
    cargo.env("RUSTC", options.rustc()?);
    let mut packages = MetadataCommand::parse(stdout_of(&mut cargo)?)?.packages;
    packages.retain(|it| options.release_of(it).is_some() && options.provides_to_libraries(it));
    Ok(packages.iter().map(|it| it.name.to_string()).collect())
}

/// The Cargo beside the judge's compiler, or else the user's. A newer one may pass flags that this
/// compiler lacks, and an older one may not understand the crates' manifests.
fn judges_cargo(options: &Options) -> Result<PathBuf> {
    let beside = options.rustc()?.with_file_name("cargo");
    if beside.is_absolute() && beside.is_file() {
        Ok(beside)
    } else {
        Ok(PathBuf::from("cargo"))
    }
}

/// A Cargo command for `manifest`. It runs in the user's workspace, whose registry then applies.
fn cargo_for(program: &Path, subcommand: &str, manifest: &Path, workspace: &Workspace) -> Command {
    let mut cargo = cargo_at(program, workspace.root());
    cargo.args([subcommand, "--color=never", "--manifest-path"]);
    cargo.arg(manifest);
    cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    cargo
}

/// By its `rust-version`, Cargo chooses dependencies and a form of lock file that suit `rust`.
fn manifest_for(named: &BTreeSet<String>, options: &Options, rust: &Version) -> String {
    let mut manifest = format!(
        "[package]\nname = 'pinned'\nversion = '0.0.0'\nedition = '2021'\nrust-version = '1.{}'\n\
         [lib]\npath = 'lib.rs'\n[workspace]\n[dependencies]\n",
        rust.minor
    );
    for name in named {
        let Release { version, features } = &options.pinned[name];
        manifest += &format!("{name} = {{ version = '={version}', features = {features:?} }}\n");
    }
    manifest
}
