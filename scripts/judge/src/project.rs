//! The workspace, and where things are in it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bundler::{Solution, Workspace};

pub struct Project {
    pub workspace: Workspace,
    scripts: PathBuf,
}

impl Project {
    pub fn open(root: &Path, scripts: &Path) -> Result<Self> {
        let workspace = Workspace::open(root).inspect_err(|_| {
            // The bundles cannot be renewed, so none may be submitted.
            let _ = fs::remove_dir_all(root.join("target/bundle"));
        })?;
        Ok(Self {
            workspace,
            scripts: scripts.to_owned(),
        })
    }

    /// The named solutions, or all of them if none is named.
    pub fn solutions(&self, names: &[String]) -> Result<Vec<Solution<'_>>> {
        let all = self.workspace.solutions();
        let names: Vec<&str> = match names {
            [] => all.iter().map(Solution::name).collect(),
            _ => names.iter().map(String::as_str).collect(),
        };
        // By name even for all, so that two binaries never share one bundle's path.
        names
            .into_iter()
            .map(|name| self.workspace.solution(name))
            .collect()
    }

    pub fn samples_folder(&self, name: &str) -> PathBuf {
        shortened(self.workspace.root().join("samples").join(name))
    }

    /// A folder under `target/`, made if need be.
    pub fn output_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.workspace.root().join("target").join(name);
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }

    /// The path by which the caller can run a script.
    pub fn script(&self, name: &str) -> PathBuf {
        self.scripts.join(name)
    }
}

/// Relative to the caller's directory, if it is in there.
pub fn shortened(path: PathBuf) -> PathBuf {
    let relative = env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    relative
        .filter(|it| it.file_name().is_some())
        .map_or(path.clone(), Path::to_owned)
}
