//! What a build by Cargo gave.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::semver::Version;
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, Package, PackageId, Target};

use super::inputs::{sources_of, triggers_of};
use super::record::{Input, Reading};
use super::PLATFORM;
use crate::changes::Stamp;
use crate::find::{Crate, Workspace};

/// The result of a build. After a failure, it holds all that Cargo could make.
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
    pub inputs: Vec<Stamp>,
}

impl Build {
    /// Takes in one line of Cargo's output.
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
        let errors = self
            .compile_errors()
            .map_or(String::new(), |errors| errors + "\n\n");
        let complaint = self.complaint.trim_end();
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

    /// All that the compiler has said about one crate.
    pub fn diagnostics<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Diagnostic> {
        let all = self.messages.iter();
        let own = all.filter(|it| it.target.src_path == target.src_path);
        own.map(|it| &it.message)
    }

    /// The names of the crates that rustc could not find, or could not load.
    pub(super) fn missing_crates(&self) -> Vec<String> {
        let name = |error: &Diagnostic| {
            if !matches!(&*error.code.as_ref()?.code, "E0463" | "E0786") {
                return None;
            }
            let name = error.message.split('`').nth(1)?;
            Some(name.trim_start_matches("r#").to_owned())
        };
        self.errors().filter_map(name).collect()
    }

    /// Lists the files that went into the `local` packages, and any of theirs with an error.
    pub(super) fn files_read<'a>(
        &self,
        local: &[&'a Package],
        workspace: &Workspace,
    ) -> Vec<Input<'a>> {
        let target = workspace.metadata().target_directory.as_std_path();
        let find = |id: &PackageId| local.iter().copied().find(|it| it.id == *id);
        let mut inputs = Vec::new();
        let mut add = |package, paths: Vec<PathBuf>, reading| {
            // rustc runs in the root of the workspace.
            let paths = paths.into_iter().map(|it| workspace.root().join(it));
            for path in paths.filter(|it| !workspace.has_generated(it)) {
                inputs.push(Input {
                    package,
                    path,
                    reading,
                });
            }
        };
        for artifact in &self.artifacts {
            if let Some(package) = find(&artifact.package_id) {
                let reading = if artifact.fresh {
                    Reading::Earlier
                } else {
                    Reading::Now
                };
                let mut sources = sources_of(artifact);
                if artifact.target.is_proc_macro() {
                    // A copy of a macro's crate reads the user's files through links.
                    for path in sources.iter_mut().filter(|it| workspace.has_generated(it)) {
                        *path = path.canonicalize().unwrap_or(path.clone());
                    }
                }
                add(package, sources, reading);
            }
        }
        for message in &self.messages {
            let is_error = message.message.level == DiagnosticLevel::Error;
            if let Some(package) = find(&message.package_id).filter(|_| is_error) {
                let spans = message.message.spans.iter();
                let files = spans.map(|span| PathBuf::from(&span.file_name));
                add(package, files.collect(), Reading::Now);
            }
        }
        for script in &self.scripts {
            if let Some(package) = find(&script.package_id) {
                let (triggers, reading) = triggers_of(script, package, target);
                add(package, triggers, reading);
            }
        }
        inputs
    }

    /// What the build script of `krate` has printed, if it has run.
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

    /// The library of the package `name`, in exactly this `version`.
    pub fn library_in_release(&self, name: &str, version: &Version) -> Result<&Artifact> {
        // Cargo has changed the spelling of a package's id.
        let new = format!("#{name}@{version}");
        let old = format!("{name} {version} ");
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
            let flag = |file: &Path| format!("--extern={name}={}", file.display());
            flags.extend(linkable_files(artifact).map(flag));
        }
        let folders = BTreeSet::from_iter(self.library_files().filter_map(Path::parent));
        let flag = |folder: &Path| format!("-Ldependency={}", folder.display());
        flags.extend(folders.into_iter().map(flag));
        flags
    }

    /// The files of every library that a program may need as it is compiled.
    pub(super) fn library_files(&self) -> impl Iterator<Item = &Path> {
        let is_needed = |artifact: &&Artifact| {
            let is_linked = artifact
                .filenames
                .iter()
                .any(|it| is_for_program(it.as_ref()));
            artifact.executable.is_none()
                && !artifact.target.is_custom_build()
                && (is_linked || artifact.target.is_proc_macro())
        };
        self.artifacts
            .iter()
            .filter(is_needed)
            .flat_map(linkable_files)
    }

    /// The executable of a build that has succeeded.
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

/// The files of a library that rustc needs. An rlib need not hold the crate's metadata.
pub(super) fn linkable_files(library: &Artifact) -> impl Iterator<Item = &Path> {
    let files = library.filenames.iter();
    let has_rlib = files.clone().any(|file| file.extension() == Some("rlib"));
    files
        .filter(move |file| !has_rlib || matches!(file.extension(), Some("rlib" | "rmeta")))
        .map(|file| file.as_std_path())
        .filter(|file| file.is_file()) // On macOS, the debug information is a folder.
}

fn rendered<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> String {
    let texts = diagnostics.filter_map(|it| it.rendered.as_deref());
    String::from_iter(texts).trim_end().to_owned()
}

/// Returns whether an output is for the program, and not for the compiler. A crate that a
/// procedural macro uses too is built a second time, outside the platform's folder.
fn is_for_program(path: &Path) -> bool {
    path.iter().any(|part| part == PLATFORM)
}
