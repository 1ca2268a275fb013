//! The workspace of a call, and where things are in it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Result};
use bundler::Workspace;
use cargo_metadata::Package;

use super::names::Catalogue;
use super::places::stays_inside;
use super::sources::nearest;
use super::Problem;
use crate::files::shortened;

/// The workspace of a call. Outside any package it is a folder that has only loose files.
pub struct Project {
    pub workspace: Workspace,
}

impl Project {
    /// Opens the workspace around `folder`, which is an absolute path.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_with(Workspace::open, folder)
    }

    /// Opens the workspace again, as it is now. It reads no more of it than a loose file needs.
    #[cfg(feature = "watch")]
    pub fn reopened(&self) -> Result<Self> {
        Self::open_with(Workspace::open_members, self.workspace.root())
    }

    /// Opens the workspace around `folder` with `read`. If there is no manifest, the project is
    /// just that folder.
    pub(super) fn open_with(read: fn(&Path) -> Result<Workspace>, folder: &Path) -> Result<Self> {
        let workspace = match nearest("Cargo.toml", folder) {
            Some(_) => read(folder)?,
            None => Workspace::without_package(folder)?,
        };
        Ok(Self { workspace })
    }

    /// Whether it is a workspace of Cargo's, and not just a folder.
    pub fn has_manifest(&self) -> bool {
        self.workspace.root().join("Cargo.toml").exists()
    }

    /// Fails if there is no manifest, and so no binary to look for.
    pub fn ensure_manifest(&self) -> Result<()> {
        ensure!(
            self.has_manifest(),
            "there is no package here: name a source file, such as a.rs, or run `cargo init`"
        );
        Ok(())
    }

    /// The innermost member around the current directory.
    pub fn callers_package(&self) -> Option<&Package> {
        self.package_around(&env::current_dir().ok()?)
    }

    /// The innermost member whose folder holds `path`, which is absolute.
    pub fn package_around(&self, path: &Path) -> Option<&Package> {
        let mut members = self.workspace.metadata().workspace_packages();
        members.retain(|package| path.starts_with(folder_of(package)));
        members.into_iter().max_by_key(|package| folder_of(package))
    }

    pub(super) fn catalogue(&self) -> Catalogue<'_> {
        Catalogue::of(&self.workspace)
    }

    /// The folder in which `stress` saves the failed cases of `problem`.
    pub(super) fn stress_folder(&self, problem: &Problem) -> Result<PathBuf> {
        let name = problem.label();
        ensure!(
            stays_inside(name),
            "{name:?} is no solution, and cannot name a folder in target/stress"
        );
        let folder = self.workspace.root().join("target/stress").join(name);
        Ok(shortened(folder))
    }
}

/// The folder that holds the manifest of `package`.
pub fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}
