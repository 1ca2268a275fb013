//! Loose files: programs that are no targets of Cargo's, such as a beginner's lone `a.rs`.
//!
//! Cargo builds only targets. So a loose file becomes the one binary of a package of ours in the
//! store, whose manifest `stand_in` writes. That package is a [`Workspace`] of its own, which passes
//! for the user's: it has the user's root, target folder and settings. The later stages therefore
//! treat a loose file as they treat any solution.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Edition, Metadata, Package, PackageId};
use serde_json::{json, Value};

use super::{stand_in, RustProgram, Workspace};
use crate::changes::hash_of;
use crate::memo::once;
use crate::options::{first_rust_with, Options};
use crate::toolchain::own_rustc;

/// The edition of a file that has no package, unless the judge lacks it.
const DEFAULT_EDITION: Edition = Edition::E2021;

/// What a workspace of ours knows about the loose file that it was made for.
pub(super) struct LooseFile {
    /// The stem of the file.
    pub name: String,
    /// The manifest of our package.
    pub manifest: PathBuf,
    /// Whether it takes its dependencies from a package of the user's, which is called its host.
    has_host: bool,
    /// The path of the host's manifest. Without a host, it is a `Cargo.toml` beside the file, which
    /// need not exist.
    users_manifest: Utf8PathBuf,
    /// The host's `[package.metadata]`, as far as it is about this file.
    settings: Value,
    users_root: Utf8PathBuf,
    users_target_folder: Utf8PathBuf,
    users_members: Vec<PackageId>,
}

/// The workspaces that have been made for loose files. It is a linked list, because that can grow
/// while solutions borrow from it.
#[derive(Default)]
pub(super) struct LooseWorkspaces(OnceLock<Box<Link>>);

struct Link {
    /// The hash of the file, its host and its edition.
    key: u64,
    workspace: OnceLock<Result<Workspace>>,
    next: LooseWorkspaces,
}

impl Workspace {
    /// Makes a program of a `file` that is not a target of Cargo's. If `host` is given, the program
    /// has the dependencies, the features and the library of that member of the workspace.
    /// Otherwise it has only `std`. `edition` defaults to the host's.
    pub fn loose_program(
        &self,
        file: &Path,
        host: Option<&Package>,
        edition: Option<Edition>,
    ) -> Result<RustProgram<'_>> {
        let real = file.canonicalize();
        let real = real.with_context(|| format!("cannot open {}", file.display()))?;
        let file = Utf8PathBuf::try_from(real).context("Cargo takes only paths in UTF-8")?;
        let edition = edition.or(host.map(|host| host.edition));
        let edition = edition.unwrap_or(DEFAULT_EDITION);

        let key = hash_of((&file, host.map(|host| &host.id), edition));
        let workspace = once(self.loose_workspaces.place_of(key), || {
            let manifest = self.write_package(&file, host, edition)?;
            self.for_loose_file(LooseFile::new(&file, manifest, host, self.metadata()))
        })?;
        let package = workspace.metadata().root_package();
        let package = package.context("Cargo has not listed the package of a loose file")?;
        Ok(RustProgram {
            package,
            target: &package.targets[0],
            workspace,
        })
    }

    /// Puts the package for `file` into the store, and returns its manifest.
    fn write_package(
        &self,
        file: &Utf8Path,
        host: Option<&Package>,
        edition: Edition,
    ) -> Result<PathBuf> {
        let files = stand_in::files_for(file, host, edition, self.root())?;
        let store = self.store()?;
        let entry = store.entry(("package of a loose file", &files));
        let folder = entry.get_or_make(|folder| {
            fs::create_dir(folder)?;
            for (name, text) in &files {
                fs::write(folder.join(name), text)?;
            }
            Ok(())
        })?;
        Ok(folder.join("Cargo.toml"))
    }
}

impl RustProgram<'_> {
    /// Whether it is a file that is no target of the user's.
    pub fn is_loose(&self) -> bool {
        self.workspace.loose_file.is_some()
    }

    /// Returns the solution as it is meant for the judge of `options`. A file without a package has
    /// no edition of its own, so it takes the judge's if the user's Cargo knows that.
    pub(crate) fn for_judge(self, options: &Options) -> Result<Self> {
        let loose_file = self.workspace.loose_file.as_ref();
        let edition = self.edition(options);
        if loose_file.is_none_or(|file| file.has_host) || edition == self.target.edition {
            return Ok(self);
        }
        let own_rust = self.workspace.rust_release_of(&own_rustc())?;
        if own_rust.minor < first_rust_with(edition).into() {
            return Ok(self);
        }
        self.workspace
            .loose_program(self.source(), None, Some(edition))
    }
}

impl LooseFile {
    fn new(file: &Utf8Path, manifest: PathBuf, host: Option<&Package>, users: &Metadata) -> Self {
        let name = file.file_stem().unwrap_or_default().to_owned();
        let mut settings = host.map_or(Value::Null, |host| host.metadata["judge"].clone());
        // The other `bin` tables would seem to be for programs that the package lacks.
        if let Some(tables) = settings.get_mut("bin").and_then(Value::as_object_mut) {
            tables.retain(|program, _| *program == name);
        }
        let users_manifest = match host {
            Some(host) => host.manifest_path.clone(),
            None => file.with_file_name("Cargo.toml"),
        };
        Self {
            name,
            manifest,
            has_host: host.is_some(),
            users_manifest,
            settings: json!({ "judge": settings }),
            users_root: users.workspace_root.clone(),
            users_target_folder: users.target_directory.clone(),
            users_members: users.workspace_members.clone(),
        }
    }

    /// Rewrites the `metadata` of our package so that it has the user's manifest path, settings,
    /// root, target folder and members.
    pub fn adapt(&self, metadata: &mut Metadata) {
        for package in &mut metadata.packages {
            if metadata.workspace_members.contains(&package.id) {
                package.manifest_path = self.users_manifest.clone();
                package.metadata = self.settings.clone();
                // The settings know the program by the file's name, and Cargo by that of `stand_in`.
                let mut as_named = package.targets[0].clone();
                as_named.name = self.name.clone();
                package.targets.push(as_named);
            }
        }
        metadata.workspace_root = self.users_root.clone();
        metadata.target_directory = self.users_target_folder.clone();
        let members = &mut metadata.workspace_members;
        members.extend(self.users_members.iter().cloned());
    }
}

impl LooseWorkspaces {
    /// Returns the cell that holds the workspace for `key`, and adds an empty one if there is none.
    fn place_of(&self, key: u64) -> &OnceLock<Result<Workspace>> {
        let mut rest = self;
        loop {
            let Self(first) = rest;
            let link = first.get_or_init(|| {
                Box::new(Link {
                    key,
                    workspace: OnceLock::new(),
                    next: Self::default(),
                })
            });
            if link.key == key {
                return &link.workspace;
            }
            rest = &link.next;
        }
    }
}
