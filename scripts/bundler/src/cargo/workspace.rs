//! A Cargo workspace and its solutions.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use anyhow::{bail, Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

use super::PLATFORM;
use crate::process::stdout_of;

/// What Cargo knows about a workspace.
pub struct Workspace {
    metadata: Metadata,
    /// What each compiler said to `-vV`. Asking takes a quarter of the time of a small compilation.
    rustc_versions: Mutex<HashMap<PathBuf, String>>,
}

/// A binary target of the workspace.
#[derive(Clone, Copy)]
pub struct Solution<'w> {
    /// The package that holds the binary.
    pub package: &'w Package,
    pub(crate) target: &'w Target,
    pub(crate) workspace: &'w Workspace,
}

impl<'w> Solution<'w> {
    /// The name of the binary.
    pub fn name(&self) -> &'w str {
        &self.target.name
    }

    /// A Cargo command for this solution, with the features that it requires.
    pub(super) fn cargo(&self, subcommand: &str) -> Command {
        let mut cargo = self.workspace.cargo();
        cargo.args([subcommand, "--package", &self.package.id.repr]);
        cargo.args(["--features", &self.target.required_features.join(",")]);
        cargo.args(["--target", PLATFORM, "--color=never"]);
        cargo
    }
}

impl Workspace {
    /// Reads the workspace that Cargo finds from the folder `root`.
    pub fn open(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .with_context(|| format!("cannot open {}", root.display()))?;
        let mut cargo = cargo_in(&root);
        // Without the filter, Cargo would download the crates of every other platform.
        cargo.args(["metadata", "--format-version=1", "--filter-platform"]);
        let metadata = MetadataCommand::parse(stdout_of(cargo.arg(PLATFORM))?)?;
        Ok(Self {
            metadata,
            rustc_versions: Mutex::default(),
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

    /// Every binary target of every member, by name.
    pub fn binaries(&self) -> Vec<Solution<'_>> {
        let mut solutions = Vec::new();
        for package in self.metadata.workspace_packages() {
            let binaries = package.targets.iter().filter(|target| target.is_bin());
            solutions.extend(binaries.map(|target| Solution {
                package,
                target,
                workspace: self,
            }));
        }
        solutions.sort_by_key(Solution::name);
        solutions
    }

    /// Those of [`Workspace::binaries`] whose package is under `crates/`.
    pub fn solutions(&self) -> Vec<Solution<'_>> {
        let folder = self.metadata.workspace_root.join("crates");
        let mut solutions = self.binaries();
        solutions.retain(|solution| solution.package.manifest_path.starts_with(&folder));
        solutions
    }

    /// The one of [`Workspace::solutions`] called `name`. An error lists the known names.
    pub fn solution(&self, name: &str) -> Result<Solution<'_>> {
        let all = self.solutions();
        let mut named = all.iter().filter(|solution| solution.name() == name);
        match (named.next(), named.next()) {
            (Some(&only), None) => Ok(only),
            (Some(one), Some(other)) => bail!(
                "packages `{}` and `{}` both have a binary named `{name}`; rename one",
                one.package.name,
                other.package.name
            ),
            (None, _) => {
                let known: Vec<&str> = all.iter().map(Solution::name).collect();
                bail!(
                    "no solution is named {name:?}; the solutions are: {}",
                    known.join(", ")
                )
            }
        }
    }

    pub(crate) fn version_of(&self, rustc: &Path) -> Result<String> {
        let mut versions = self.rustc_versions.lock().expect("no holder panics");
        if !versions.contains_key(rustc) {
            let version = stdout_of(Command::new(rustc).arg("-vV").current_dir(self.root()))?;
            versions.insert(rustc.to_owned(), version);
        }
        Ok(versions[rustc].clone())
    }

    /// A folder under `target/bundler/` that can be written.
    pub(crate) fn output_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root().join("target/bundler").join(name);
        // Cargo's own failure to write could not be told from a mistake in the program.
        let probe = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        probe.with_context(|| format!("cannot write in {}", folder.display()))?;
        Ok(folder)
    }
}

fn cargo_in(root: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root).stdin(Stdio::null());
    command
}
