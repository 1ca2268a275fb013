//! What a build by Cargo gave.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::semver::Version;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, PackageId, Target};

use super::PLATFORM;
use crate::changes::files_in_dep_info;
use crate::find::Crate;

/// After a failure, it holds all that Cargo could make.
#[derive(Default)]
pub struct Build {
    artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    messages: Vec<CompilerMessage>,
    /// What Cargo itself said, from its first error on.
    complaint: String,
    /// Other lines, such as what rustc was asked to print.
    pub printed: Vec<String>,
    pub(super) has_succeeded: bool,
    /// The user's files that it has read.
    pub inputs: Vec<PathBuf>,
}

impl Build {
    pub(super) fn record(&mut self, message: Message) {
        match message {
            Message::CompilerArtifact(artifact) => self.artifacts.push(artifact),
            Message::BuildScriptExecuted(script) => self.scripts.push(script),
            Message::CompilerMessage(message) => self.messages.push(message),
            Message::TextLine(line) if line.starts_with("error") || !self.complaint.is_empty() => {
                self.complaint.extend([&line, "\n"]);
            }
            Message::TextLine(line) => self.printed.push(line),
            _ => {}
        }
    }

    pub fn ensure_success(&self) -> Result<()> {
        let errors = self.compile_errors().map(|errors| errors + "\n\n");
        let (errors, complaint) = (errors.unwrap_or_default(), self.complaint.trim_end());
        ensure!(self.has_succeeded, "cargo failed:\n{errors}{complaint}");
        Ok(())
    }

    /// The compiler's errors, as Cargo shows them.
    pub fn compile_errors(&self) -> Option<String> {
        let errors = rendered(self.errors());
        (!errors.is_empty()).then_some(errors)
    }

    /// The compiler's warnings for one crate, as Cargo shows them.
    pub fn warnings(&self, target: &Target) -> String {
        let all = self.diagnostics(target);
        rendered(all.filter(|it| it.level == DiagnosticLevel::Warning))
    }

    pub fn diagnostics<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Diagnostic> {
        let all = self.messages.iter();
        let own = all.filter(|it| it.target.src_path == target.src_path);
        own.map(|it| &it.message)
    }

    /// The names of the crates that rustc could not find, or could not load.
    pub(super) fn missing_crates(&self) -> Vec<String> {
        let name = |error: &Diagnostic| {
            matches!(&*error.code.as_ref()?.code, "E0463" | "E0786").then_some(())?;
            let name = error.message.split('`').nth(1)?;
            Some(name.trim_start_matches("r#").to_owned())
        };
        self.errors().filter_map(name).collect()
    }

    /// Those of the `is_local` packages, and any file with an error. rustc runs in `root`.
    pub(super) fn find_inputs(&mut self, is_local: impl Fn(&PackageId) -> bool, root: &Path) {
        let local = self.artifacts.iter().filter(|it| is_local(&it.package_id));
        let dep_info = |artifact: &Artifact| {
            let file = artifact.filenames.first()?.with_extension("d");
            let name = file
                .file_name()?
                .strip_prefix("lib")
                .filter(|_| !file.exists());
            fs::read_to_string(name.map_or(file.clone(), |it| file.with_file_name(it))).ok()
        };
        let read = local
            .filter_map(dep_info)
            .flat_map(|it| files_in_dep_info(&it));
        let faulty = self
            .errors()
            .flat_map(|it| &it.spans)
            .map(|it| it.file_name.clone().into());
        self.inputs = Vec::from_iter(read.chain(faulty).map(|it: PathBuf| root.join(it)));
    }

    pub fn script_of(&self, krate: &Crate) -> Option<&BuildScript> {
        let scripts = self.scripts.iter();
        let own = scripts.filter(|script| script.package_id == krate.package.id);
        own.max_by_key(|script| is_for_program(script.out_dir.as_ref()))
    }

    /// The library of `krate`, in the user's release.
    pub fn library_of(&self, krate: &Crate) -> Result<&Artifact> {
        self.library(&krate.package.name, |it| {
            it.target.src_path == krate.target.src_path
        })
    }

    /// Cargo spells a package's id in one of two ways, by its own version.
    pub fn library_in_release(&self, name: &str, version: &Version) -> Result<&Artifact> {
        let (new, old) = (format!("#{name}@{version}"), format!("{name} {version} "));
        let is_meant = |id: &str| id.ends_with(&new) || id.starts_with(&old);
        self.library(name, |it| {
            is_meant(&it.package_id.repr) && !it.target.is_custom_build()
        })
    }

    fn library(&self, name: &str, is_meant: impl Fn(&&Artifact) -> bool) -> Result<&Artifact> {
        let own = self.artifacts.iter().filter(is_meant);
        let Some(artifact) = own.max_by_key(|it| is_for_program(it.filenames[0].as_ref())) else {
            self.ensure_success()?;
            anyhow::bail!("cargo did not build `{name}`");
        };
        Ok(artifact)
    }

    /// The flags that let a file use each of this build's `libraries` under a name.
    pub fn extern_flags<'a>(
        &self,
        libraries: impl IntoIterator<Item = (String, &'a Artifact)>,
    ) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, artifact) in libraries {
            // An rlib need not hold the crate's metadata.
            let mut files = Vec::from_iter(&artifact.filenames);
            if files.iter().any(|file| file.extension() == Some("rlib")) {
                files.retain(|file| matches!(file.extension(), Some("rlib" | "rmeta")));
            }
            flags.extend(files.iter().map(|file| format!("--extern={name}={file}")));
        }
        let targets = self.artifacts.iter().filter(|it| it.executable.is_none());
        let libraries = targets.filter(|it| !it.target.is_custom_build());
        let files = libraries.flat_map(|it| &it.filenames);
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        flags.extend(folders.iter().map(|it| format!("-Ldependency={it}")));
        flags
    }

    pub fn executable(self) -> Result<PathBuf> {
        self.ensure_success()?;
        let executable = self.artifacts.into_iter().find_map(|it| it.executable);
        Ok(executable.context("cargo built no executable")?.into())
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        let all = self.messages.iter().map(|it| &it.message);
        all.filter(|it| it.level == DiagnosticLevel::Error)
    }
}

fn rendered<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    let texts = diagnostics.filter_map(|it| it.rendered.as_deref());
    String::from_iter(texts).trim_end().to_owned()
}

/// A crate that a procedural macro uses too is built a second time, outside the platform's folder.
fn is_for_program(path: &Path) -> bool {
    path.iter().any(|part| part == PLATFORM)
}
