//! One program of a workspace.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use cargo_metadata::{Edition, Metadata, Package, Target};

use super::Workspace;
use crate::changes::Stamp;
use crate::options::Options;
use crate::toolchain::{stdout_of, Builder, Goal, PLATFORM};

/// A binary or an example of the workspace, or a loose file. It can be a solution or a helper.
#[derive(Clone, Copy)]
pub struct RustProgram<'w> {
    /// The package that holds it. A loose file's is one of ours, which has the manifest path and the
    /// settings of the user's.
    pub package: &'w Package,
    pub(crate) target: &'w Target,
    pub(crate) workspace: &'w Workspace,
}

impl<'w> RustProgram<'w> {
    /// The name of the binary or the example, or the stem of a loose file.
    pub fn name(&self) -> &'w str {
        match &self.workspace.loose_file {
            Some(file) => &file.name,
            None => &self.target.name,
        }
    }

    /// The manifest by which Cargo builds it. For a loose file it is one of ours.
    pub(crate) fn manifest(&self) -> &'w Path {
        match &self.workspace.loose_file {
            Some(file) => &file.manifest,
            None => self.package.manifest_path.as_std_path(),
        }
    }

    /// The file that holds its `main`.
    pub fn source(&self) -> &'w Path {
        self.target.src_path.as_std_path()
    }

    /// Whether it is an example, and so may use its package's dev-dependencies.
    pub fn is_example(&self) -> bool {
        self.target.is_example()
    }

    /// Has Cargo build the program from its own files, and returns an executable that no later
    /// build changes.
    pub fn build(self, options: &Options) -> Result<PathBuf> {
        let builder = Builder::wait_for_turn(self, options)?;
        let build = builder.like_the_judge(Goal::Program(&[]), &[])?;
        let executable = build.executable()?;
        let store = self.workspace.store()?;
        let entry = store.entry(("executable", Stamp::of(&executable)));
        // `cp` makes the copy, because a file cannot be run while it is open for writing, and a
        // child that another thread starts could inherit our handle.
        entry.get_or_make(|copy| stdout_of(Command::new("cp").arg(&executable).arg(copy)).map(drop))
    }

    /// Notes that these files have gone into a bundle or a build of the program.
    pub(crate) fn note_inputs(&self, stamps: impl IntoIterator<Item = Stamp>) {
        self.workspace.inputs.note(self.source(), stamps);
    }

    /// Returns the first edition to try for the program's bundle. That is the oldest edition of the
    /// judge's that is at least 2021 and at least the program's own. If the judge has no such
    /// edition, it is the judge's newest.
    pub fn edition(&self, options: &Options) -> Edition {
        let wished = self.target.edition.max(Edition::E2021);
        let judges = options.editions.iter().copied();
        let next_newer = judges.clone().filter(|&it| it >= wished).min();
        next_newer.or(judges.max()).unwrap_or(wished)
    }

    /// Lists the packages whose libraries the program may use, each with the name that the
    /// program's code has for it.
    pub(crate) fn libraries(&self, options: &Options) -> Result<Vec<(&'w str, &'w Package)>> {
        let metadata = self.metadata(options)?;
        let own = self.package;
        let mut libraries = Vec::new();
        for edge in metadata.resolve.iter().flat_map(|it| &it[&own.id].deps) {
            libraries.push((edge.name.as_str(), &metadata[&edge.pkg]));
        }
        if let Some(library) = own.targets.iter().find(|it| it.is_lib()) {
            libraries.push((library.name.as_str(), own));
        }
        Ok(libraries)
    }

    /// The value of `--package` for it. That is its id, except before Cargo 1.77, where an id is
    /// `NAME VERSION (path+URL)`.
    fn package_spec(&self) -> String {
        let id = &self.package.id.repr;
        match id.split_once(" (path+") {
            Some((_, url)) => format!(
                "{}#{}",
                url.strip_suffix(')').unwrap_or(url),
                self.package.name
            ),
            None => id.clone(),
        }
    }

    /// A Cargo command for this program, with its features.
    pub(crate) fn cargo(&self, subcommand: &str, options: &Options) -> Command {
        let mut cargo = self.workspace.cargo();
        cargo.args([subcommand, "--package", &self.package_spec()]);
        // Under resolver 1, the features go to the package of this manifest.
        cargo.arg("--manifest-path").arg(self.manifest());
        cargo.args(["--features", &self.features(options).join(",")]);
        if options.no_default_features {
            cargo.arg("--no-default-features");
        }
        cargo.args(["--target", PLATFORM, "--color=never"]);
        cargo
    }

    /// The features that it requires, and those that the user asks for.
    pub(crate) fn features(&self, options: &Options) -> Vec<String> {
        [&self.target.required_features[..], &options.features].concat()
    }

    /// Returns metadata that lists every package which the program's features bring in.
    pub(crate) fn metadata(&self, options: &Options) -> Result<&'w Metadata> {
        // This comes first in any case, because it settles the lock file.
        let by_default = self.workspace.metadata_with_dependencies()?;
        if self.features(options).is_empty() {
            return Ok(by_default);
        }
        self.workspace.metadata_with_all_features()
    }
}
