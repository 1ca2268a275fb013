//! Resolves a NAME that is the path of a source file, and finds the workspace of that file.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use bundler::{RustProgram, Workspace};

use super::Project;

impl Project {
    /// Opens the workspace for a call that has these `names`. It is the one around `folder`, unless
    /// the first name is a source file that lies elsewhere.
    pub fn open_for(folder: &Path, names: &[String]) -> Result<Self> {
        let Some(name) = names.first() else {
            return Self::open(folder);
        };
        let Ok(file) = source_file_for(name).canonicalize() else {
            return Self::open(folder);
        };
        let project = Self::open_to_find(&file, folder)?;
        if !is_source_path(name) || project.holds(&file) || project.target_at(&file).is_some() {
            return Ok(project);
        }
        Self::open_to_find(&file, file.parent().unwrap_or(folder))
    }

    /// Opens the workspace around `folder` as far as `file` needs it. Reading the dependencies can
    /// write the lock file, so that is left out for a loose file.
    fn open_to_find(file: &Path, folder: &Path) -> Result<Self> {
        // A file in one of Cargo's usual places is most likely a target, so the workspace is opened
        // in full at once. That saves a second call of Cargo.
        let has_lock_file = nearest("Cargo.lock", folder).is_some();
        if has_lock_file && is_where_targets_are(file) {
            return Self::open(folder);
        }
        let project = Self::open_with(Workspace::open_members, folder)?;
        if project.target_at(file).is_some() {
            return Self::open(folder);
        }
        Ok(project)
    }

    /// Finds the binary or the example whose main file is `path`.
    pub fn target_at(&self, path: &Path) -> Option<RustProgram<'_>> {
        self.catalogue().with_source(path)
    }

    /// Makes a program of the file at `path`, which is no binary and no example.
    pub(super) fn loose_program(&self, path: &Path) -> Result<RustProgram<'_>> {
        let shown = path.display();
        let file = path.canonicalize();
        let file = file.with_context(|| format!("cannot open {shown}"))?;
        ensure!(file.is_file(), "{shown} is not a file");
        ensure!(
            self.holds(&file),
            "{shown} is not in the workspace of {}: name it first, or in a call of its own",
            self.workspace.root().display()
        );
        ensure!(
            !file.starts_with(self.workspace.root().join("target/bundle")),
            "{shown} would be replaced by its own bundle: name its solution, or move it first"
        );
        let host = self.package_around(&file);
        for target in host.iter().flat_map(|package| &package.targets) {
            if target.src_path == file && !target.is_bin() {
                bail!(
                    "{shown} is no solution: Cargo builds it as a {}",
                    target.kind[0]
                );
            }
        }
        self.workspace.loose_program(&file, host, None)
    }

    /// Whether `file`, which is a canonical path, is in this workspace and in no other package.
    /// Outside any package, each folder is a workspace by itself.
    pub(super) fn holds(&self, file: &Path) -> bool {
        let root = self.workspace.root();
        let Some(manifest) = nearest("Cargo.toml", file) else {
            return file.parent() == Some(root);
        };
        let members = self.workspace.metadata().workspace_packages();
        manifest.parent() == Some(root) || members.iter().any(|it| it.manifest_path == manifest)
    }
}

/// Whether the NAME `name` is the path of a source file.
pub fn is_source_path(name: &str) -> bool {
    name.ends_with(".rs")
}

/// The file that `name` means if no solution has that name: `a.rs` for both `a.rs` and `a`.
pub fn source_file_for(name: &str) -> PathBuf {
    if is_source_path(name) {
        name.into()
    } else {
        format!("{name}.rs").into()
    }
}

/// Finds the file of this `name` in `path` or in the nearest folder above it.
pub fn nearest(name: &str, path: &Path) -> Option<PathBuf> {
    let mut files = path.ancestors().map(|folder| folder.join(name));
    files.find(|file| file.exists())
}

/// Whether Cargo usually takes such a `file` for a binary or an example without being told.
fn is_where_targets_are(file: &Path) -> bool {
    let mut stem = file.with_extension("");
    if file.ends_with("main.rs") {
        stem.pop();
    }
    let folder = stem.with_file_name("");
    file.ends_with("src/main.rs") || folder.ends_with("src/bin") || folder.ends_with("examples")
}
