//! Having rustc expand the macros of a text, and do no more. That takes a few hundredths of a second.
//!
//! The text needs its libraries, which Cargo builds. Where those are is remembered, so an edit of
//! the solution does not wait for Cargo.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::Package;
use serde::{Deserialize, Serialize};

use super::reach::variable_about;
use super::{comparing_rustc, ir_flags, Builder, CargoBuilds, Goal, Rustc};
use crate::changes::{hash_of, Stamp};
use crate::find::Crate;
use crate::rejection::Rejection;

/// With no other output, rustc stops once it has expanded the macros and resolved the names.
const EXPAND_ONLY: [&str; 3] = [
    "--crate-type=lib",
    "--cap-lints=allow",
    "--error-format=short",
];

/// How rustc's errors start if a library is gone, or no longer fits the others.
const CANNOT_LOAD: [&str; 4] = [
    "error[E0460]",
    "error[E0463]",
    "error[E0786]",
    "error: extern location",
];

/// A procedural macro's crate with another text in its root file. Cargo builds it in place of the
/// real one.
#[derive(Hash)]
pub struct MacroCopy<'a> {
    pub package: &'a Package,
    pub root: &'a Path,
    pub text: String,
}

/// What a text is expanded against.
pub struct Expansion<'a> {
    pub cargo_builds: &'a CargoBuilds<'a>,
    /// All crates of the solution.
    pub crates: &'a [Crate<'a>],
    /// The crates that the text uses, each with the name that it knows that by.
    pub libraries: Vec<(String, &'a Crate<'a>)>,
    pub copies: &'a [MacroCopy<'a>],
}

/// What Cargo has made of the libraries.
#[derive(Default, Hash, Serialize, Deserialize)]
struct BuiltLibraries {
    flags: Vec<String>,
    /// The files of the local libraries.
    inputs: Vec<Stamp>,
    /// What was made of those. Another solution's build can have replaced it since.
    outputs: Vec<Stamp>,
}

impl Expansion<'_> {
    /// Returns what rustc and the macros print for `text`. Errors in the
    /// text are among that, one on a line, and rustc expands what it can in spite of them.
    pub fn printed_for(&self, text: &str, flags: &[String]) -> Result<String> {
        let workspace = self.crates[0].workspace;
        let store = workspace.store()?;
        let rustc = Rustc::new(
            comparing_rustc(self.cargo_builds.options, workspace)?,
            workspace,
        )?;
        let cfg_flags = self.cargo_builds.options.cfg_flags();
        let declared = self.crates.iter().map(|it| (&it.package.id, &it.features));
        let named = self
            .libraries
            .iter()
            .map(|(name, it)| (name, &it.package.id));
        let settings = (
            Vec::from_iter(declared),
            Vec::from_iter(named),
            self.copies,
            &cfg_flags,
            &rustc,
        );
        let flags = [&EXPAND_ONLY.map(String::from), &*cfg_flags, flags].concat();

        // `None` means that rustc could not load a library.
        let expand = |built: &BuiltLibraries| -> Result<Option<String>> {
            let entry = store.finding((text, &flags, built, &settings));
            if let Some(printed) = entry.read() {
                return Ok(Some(printed));
            }
            let printed = rustc
                .compile(text, &[&*flags, &built.flags].concat(), &store)?
                .printed;
            if CANNOT_LOAD.iter().any(|error| printed.contains(error)) {
                return Ok(None);
            }
            entry.write(&printed)?;
            Ok(Some(printed))
        };

        let entry = store.finding(("libraries", &settings));
        let remembered: Option<BuiltLibraries> = entry.read();
        if let Some(built) = remembered.and_then(BuiltLibraries::renewed) {
            self.cargo_builds.solution.note_inputs(built.inputs.clone());
            if let Some(printed) = expand(&built)? {
                return Ok(printed);
            }
        }
        let built = self.build_libraries()?;
        entry.write(&built)?;
        let printed = expand(&built)?;
        printed.ok_or_else(|| self.refusal("rustc cannot find a crate that the code names"))
    }

    fn build_libraries(&self) -> Result<BuiltLibraries> {
        if self.libraries.is_empty() {
            return Ok(BuiltLibraries::default());
        }
        let CargoBuilds {
            solution, options, ..
        } = *self.cargo_builds;
        let wanted = Vec::from_iter(self.libraries.iter().map(|(_, krate)| krate.package));
        let mut builder = Builder::wait_for_turn(solution, options)?;
        builder.macro_copies = self.copies;
        // With the flags of the comparison, whose build then shares all that needs no copy.
        let build = builder.build(Goal::Libraries, &ir_flags(options), &wanted)?;
        drop(builder);

        let mut externs = Vec::new();
        let mut outputs = Vec::new();
        for (name, krate) in &self.libraries {
            let library = build
                .library_of(krate)
                .map_err(|failure| self.refusal(failure))?;
            externs.push((name.clone(), library));
            if krate.is_local() {
                outputs.extend(library.filenames.last().map(|it| Stamp::of(it.as_ref())));
            }
        }
        Ok(BuiltLibraries {
            flags: build.extern_flags(externs),
            inputs: build.inputs.clone(),
            outputs,
        })
    }

    /// The likely cause of a failure is an error in the user's code, which Cargo explains best.
    fn refusal(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        let own_words = || Rejection::error(format!("cannot expand the macros: {cause:#}"));
        self.cargo_builds
            .ensure_no_errors()
            .err()
            .unwrap_or_else(own_words)
    }
}

impl BuiltLibraries {
    /// Returns these libraries with fresh stamps of their inputs, or `None` if a file has changed.
    fn renewed(mut self) -> Option<Self> {
        let is_current =
            Stamp::renew_if_current(&mut self.inputs) && self.outputs.iter().all(Stamp::is_current);
        is_current.then_some(self)
    }
}

impl MacroCopy<'_> {
    /// Has `cargo`, whose target folder is `folder`, build this copy.
    pub(super) fn put_into(&self, cargo: &mut Command, folder: &Path) -> Result<()> {
        let root = self.write_under(&folder.join("macro-copies"))?;
        cargo.env(variable_about(self.package, "BUNDLER_COPY"), root);
        // Cargo names a package's files after its profile. With a setting of its own, which changes
        // no behaviour, the copy and its dependents stand beside the real ones, and share syn.
        let Package { name, version, .. } = self.package;
        cargo.arg(format!(
            "--config=profile.release.package.'{name}@{version}'.codegen-units=255"
        ));
        Ok(())
    }

    /// Writes the root file under `parent`, and returns its path. Links to the package's other
    /// files stand around it, so `mod` and `include_str!` find them.
    fn write_under(&self, parent: &Path) -> Result<PathBuf> {
        let manifest = self.package.manifest_path.as_std_path();
        let is_below = |path: &&Path| {
            path.components()
                .all(|it| matches!(it, Component::Normal(_)))
        };
        let in_package = manifest
            .parent()
            .and_then(|it| self.root.strip_prefix(it).ok());
        let file_name = self.root.file_name().map(Path::new);
        let relative = in_package
            .filter(is_below)
            .or(file_name)
            .context("a crate has no root file")?;
        // The folder is named after the root's path, so no step of that path is ever a link, through
        // which the real file would be overwritten.
        let copy = parent
            .join(format!("{:016x}", hash_of((self.root, relative))))
            .join(relative);
        let written = self.write_to(&copy, relative.components().count());
        written.with_context(|| format!("cannot write {}", copy.display()))?;
        Ok(copy)
    }

    /// Fills the `depth` folders above `copy` with links.
    fn write_to(&self, copy: &Path, depth: usize) -> std::io::Result<()> {
        fs::create_dir_all(copy.with_file_name(""))?;
        // Cargo builds a file again if it was written, even with the same text.
        if !fs::read_to_string(copy).is_ok_and(|text| text == self.text) {
            fs::write(copy, &self.text)?;
        }
        let folders = self.root.ancestors().zip(copy.ancestors());
        for (real_folder, folder) in folders.skip(1).take(depth) {
            for entry in fs::read_dir(real_folder)? {
                let entry = entry?;
                // A link to the target folder would lead in a circle.
                if copy.starts_with(entry.path()) {
                    continue;
                }
                match symlink(entry.path(), folder.join(entry.file_name())) {
                    Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
