//! A new solution's files, in the package around the caller.

use std::fs;
use std::path::PathBuf;

use anyhow::{ensure, Context, Result};
use cargo_metadata::Package;

use super::additions::Additions;
use crate::cli::Settings;
use crate::files::{is_taken, shortened};
use crate::plan::{folder_of, Layers, Places, Project};

const DEFAULT_TEMPLATE: &str = r#"use std::io;

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let tokens: Vec<&str> = input.split_whitespace().collect();
    println!("{}", tokens.len());
}
"#;

/// Cargo has folders of these names beside the executables.
const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];

/// Makes the files of new solutions in one package.
pub struct Scaffold<'a> {
    pub project: &'a Project,
    pub package: &'a Package,
    flags: Settings,
}

impl<'a> Scaffold<'a> {
    /// Makes a scaffold for the package around the current directory. `template` is the value of
    /// `--template`, which overrides the setting.
    pub fn new(project: &'a Project, template: Option<PathBuf>) -> Result<Self> {
        let advice = if project.has_manifest() {
            "go into a member of the workspace, or run `cargo new NAME` for one"
        } else {
            "run `cargo init`, which makes this folder one"
        };
        let package = project.callers_package();
        let package = package.with_context(|| format!("there is no package here: {advice}"))?;
        let scaffold = Self {
            project,
            package,
            flags: Settings {
                template,
                ..Settings::default()
            },
        };
        // A missing template is reported now, and not when the contest has begun.
        scaffold.template(None)?;
        Ok(scaffold)
    }

    /// The path that the source file of the solution `name` has, or would have.
    pub fn source(&self, name: &str) -> PathBuf {
        shortened(folder_of(self.package).join(format!("src/bin/{name}.rs")))
    }

    /// The path that the folder of samples of the solution `name` has, or would have.
    pub fn samples(&self, name: &str) -> PathBuf {
        shortened(folder_of(self.package).join("samples").join(name))
    }

    /// Fails unless `name` is a valid name for a binary, and the package does not use it yet.
    pub fn ensure_free(&self, name: &str) -> Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let is_word = name.starts_with(|c| c != '-') && name.chars().all(is_plain);
        ensure!(
            is_word && !RESERVED.contains(&name),
            "{name:?} cannot be a binary's name: use letters, digits, `_` and `-`, and none of {RESERVED:?}"
        );
        let source = self.source(name);
        for path in [source.with_extension("").join("main.rs"), source] {
            ensure!(!is_taken(&path), "{} exists already", path.display());
        }
        let mut binaries = self.package.targets.iter().filter(|it| it.is_bin());
        ensure!(
            !binaries.any(|it| it.name == name && it.src_path.exists()),
            "the package has a binary named {name:?} already"
        );
        Ok(())
    }

    /// Tells whether the manifest has a `bin` table for `name`. It may be left from a deleted
    /// solution.
    pub fn has_table(&self, name: &str) -> bool {
        !self.package.metadata["judge"]["bin"][name].is_null()
    }

    /// Makes the folder for samples, and the source file.
    pub fn create(&self, name: &str, additions: &mut Additions) -> Result<()> {
        self.ensure_free(name)?;
        additions.folder(&self.samples(name))?;
        additions.file(&self.source(name), self.template(Some(name))?)
    }

    /// Opens the project again, with what has been added. `None` means that Cargo cannot read it,
    /// which the next command will report.
    pub fn reopened(&self) -> Option<Project> {
        Project::open(folder_of(self.package)).ok()
    }

    /// Returns a warning for each of `names` that Cargo does not see as a binary. `now` is the
    /// project as it was reopened after the solutions were added.
    pub fn unseen(&self, now: &Project, names: &[&str]) -> Vec<String> {
        let mut warnings = Vec::new();
        for name in names {
            let source = self.source(name);
            if now.target_at(&source).is_none() {
                warnings.push(format!(
                    "Cargo does not see {}, as with `autobins = false`. Add this to {}:\n\
                     [[bin]]\nname = \"{name}\"\npath = \"src/bin/{name}.rs\"",
                    source.display(),
                    shortened(&self.package.manifest_path).display(),
                ));
            }
        }
        warnings
    }

    /// The settings for the solution `name`, or without a name those for any in the package.
    pub fn settings(&self, name: Option<&str>) -> Result<Settings> {
        let places = Places::in_package(self.package, name.as_slice());
        let layers = Layers::read(self.project, Some(self.package), name, &places, &self.flags)?;
        layers.folded(Settings::default())
    }

    /// The text that the solution `name` starts with.
    fn template(&self, name: Option<&str>) -> Result<Vec<u8>> {
        let settings = self.settings(name)?;
        let Some(file) = &settings.template else {
            return Ok(DEFAULT_TEMPLATE.into());
        };
        fs::read(file).with_context(|| format!("cannot read the template {}", file.display()))
    }
}
