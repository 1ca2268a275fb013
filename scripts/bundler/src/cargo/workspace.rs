//! A Cargo workspace and its solutions.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};

/// What Cargo knows about a workspace.
pub struct Workspace {
    root: PathBuf,
    pub(super) metadata: Metadata,
}

/// A binary target of a package under `crates/`.
#[derive(Clone, Copy)]
pub struct Solution<'w> {
    /// The package that holds the binary.
    pub package: &'w Package,
    pub(super) target: &'w Target,
    pub(super) workspace: &'w Workspace,
}

impl<'w> Solution<'w> {
    /// The name of the binary.
    pub fn name(&self) -> &'w str {
        &self.target.name
    }
}

impl Workspace {
    /// Reads the workspace whose `Cargo.toml` is in `root`.
    pub fn open(root: &Path) -> Result<Self> {
        let root = root
            .canonicalize()
            .with_context(|| format!("cannot open {}", root.display()))?;
        // Without the filter, Cargo would download the crates of every other platform.
        let json = stdout_of(cargo_in(&root).args([
            "metadata",
            "--format-version=1",
            "--filter-platform",
            env!("PLATFORM"),
        ]))?;
        let metadata = MetadataCommand::parse(json)?;
        Ok(Self { root, metadata })
    }

    /// The absolute path of the workspace.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A `cargo` command that runs in the workspace.
    pub fn cargo(&self) -> Command {
        cargo_in(&self.root)
    }

    /// Every solution, by name.
    pub fn solutions(&self) -> Vec<Solution<'_>> {
        let folder = self.metadata.workspace_root.join("crates");
        let mut solutions = Vec::new();
        for package in self.metadata.workspace_packages() {
            if package.manifest_path.starts_with(&folder) {
                let binaries = package.targets.iter().filter(|target| target.is_bin());
                solutions.extend(binaries.map(|target| Solution {
                    package,
                    target,
                    workspace: self,
                }));
            }
        }
        solutions.sort_by_key(Solution::name);
        solutions
    }

    /// The solution called `name`. The error for an unknown name lists the known ones.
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
}

fn cargo_in(root: &Path) -> Command {
    let mut command = Command::new("cargo");
    command.current_dir(root).stdin(Stdio::null());
    command
}

pub(super) fn stdout_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{program} failed:\n{}",
        complaint.trim_end()
    );
    Ok(String::from_utf8(output.stdout)?)
}
