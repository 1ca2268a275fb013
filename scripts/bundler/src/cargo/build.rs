//! What a build by Cargo gave.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, Target};

use super::{Crate, PLATFORM};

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

    pub fn script_of(&self, krate: &Crate) -> Option<&BuildScript> {
        let scripts = self.scripts.iter();
        let own = scripts.filter(|script| script.package_id == krate.package.id);
        own.max_by_key(|script| is_for_program(script.out_dir.as_ref()))
    }

    /// The files to give to rustc's `--extern`. An rlib need not hold the crate's metadata.
    pub fn files_of(&self, krate: &Crate) -> Result<Vec<&Path>> {
        let own = (self.artifacts.iter()).filter(|it| it.target.src_path == krate.target.src_path);
        let Some(artifact) = own.max_by_key(|it| is_for_program(it.filenames[0].as_ref())) else {
            self.ensure_success()?;
            anyhow::bail!("cargo did not build `{}`", krate.package.name);
        };
        let mut files = Vec::from_iter(&artifact.filenames);
        if files.iter().any(|file| file.extension() == Some("rlib")) {
            files.retain(|file| matches!(file.extension(), Some("rlib" | "rmeta")));
        }
        Ok(files.into_iter().map(|file| file.as_std_path()).collect())
    }

    /// The flags that let a file use each of `crates` under its name, as this build made them.
    pub fn extern_flags(&self, crates: &[(String, &Crate)]) -> Result<Vec<String>> {
        let mut flags = Vec::new();
        for (name, krate) in crates {
            let flag = |file: &Path| format!("--extern={name}={}", file.display());
            flags.extend(self.files_of(krate)?.into_iter().map(flag));
        }
        let targets = self.artifacts.iter().filter(|it| it.executable.is_none());
        let libraries = targets.filter(|it| !it.target.is_custom_build());
        let files = libraries.flat_map(|it| &it.filenames);
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        flags.extend(folders.iter().map(|it| format!("-Ldependency={it}")));
        Ok(flags)
    }

    pub(super) fn executable(self) -> Result<PathBuf> {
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
