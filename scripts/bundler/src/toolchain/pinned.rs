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
use super::{own_rustc, PLATFORM};
use crate::find::Workspace;
use crate::options::{Options, Release};

impl Options {
    /// Whether a solution that depends on `package` finds it on the judge.
    pub(crate) fn provides(&self, package: &Package) -> bool {
        let plain = |name: &str| name.replace('-', "_");
        let libraries = package.targets.iter().filter(|it| it.is_lib());
        let names = libraries.map(|it| &*it.name).chain([package.name.as_str()]);
        let names = Vec::from_iter(names.map(plain));
        self.release_of(package).is_some()
            || (self.provided.iter()).any(|it| names.contains(&plain(it)))
    }

    /// The same for a library, which was not written for the judge.
    pub(crate) fn provides_to_libraries(&self, package: &Package) -> bool {
        let is_compatible = |it: &Release| series(&it.version) == series(&package.version);
        self.provides(package) && self.release_of(package).is_none_or(is_compatible)
    }

    /// A fork has only the name in common with the judge's crate.
    pub(crate) fn release_of(&self, package: &Package) -> Option<&Release> {
        package.source.as_ref().filter(|it| it.is_crates_io())?;
        self.pinned.get(package.name.as_str())
    }
}

/// What two versions share if they are compatible.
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
    // The lock file of a newer toolchain may be unreadable to an older one.
    let toolchain = workspace.version_of(&own_rustc())?;
    let store = workspace.store()?;
    let entry = store.entry(("pinned package", names, &options.pinned, toolchain));
    let folder = entry.get_or_make(|folder| {
        fs::create_dir(folder)?;
        fs::write(folder.join("lib.rs"), "")?;
        let manifest = folder.join("Cargo.toml");
        let mut named = BTreeSet::from_iter(names.iter().cloned());
        loop {
            fs::write(&manifest, manifest_for(&named, options))?;
            let count_before = named.len();
            named.extend(listed_packages(&manifest, options, workspace)?);
            if named.len() == count_before {
                return Ok(());
            }
        }
    })?;
    Ok(folder.join("Cargo.toml"))
}

/// Returns the names of the packages that `manifest` needs and that the judge lists.
fn listed_packages(
    manifest: &Path,
    options: &Options,
    workspace: &Workspace,
) -> Result<Vec<String>> {
    let mut cargo = cargo_for("metadata", manifest, workspace);
    cargo.args(["--format-version=1", "--filter-platform", PLATFORM]);
    let mut packages = MetadataCommand::parse(stdout_of(&mut cargo)?)?.packages;
    packages.retain(|it| options.release_of(it).is_some() && options.provides_to_libraries(it));
    Ok(packages.iter().map(|it| it.name.to_string()).collect())
}

/// It runs in the user's workspace, whose toolchain and registry then apply.
pub fn cargo_for(subcommand: &str, manifest: &Path, workspace: &Workspace) -> Command {
    let mut cargo = workspace.cargo();
    cargo
        .args([subcommand, "--color=never", "--manifest-path"])
        .arg(manifest);
    cargo.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    cargo
}

fn manifest_for(named: &BTreeSet<String>, options: &Options) -> String {
    let dependency = |name: &String| {
        let Release { version, features } = &options.pinned[name];
        format!("{name} = {{ version = '={version}', features = {features:?} }}\n")
    };
    format!(
        "[package]\nname = 'pinned'\nversion = '0.0.0'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n\
         [workspace]\n[dependencies]\n{}",
        String::from_iter(named.iter().map(dependency))
    )
}
