//! Runs bare rustc on one file, as a judge runs it.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Context, Result};
use cargo_metadata::semver::Version;
use tempfile::TempDir;

use super::files_in_dep_info;
use super::process::{ensure_disk_had_room, read_output, stdout_of};
use super::programs::{holds_std, minor_version, release_in};
use crate::changes::Stamp;
use crate::find::Workspace;
use crate::rejection::Rejection;
use crate::store::{Entry, Store};

/// The compiler gets a bundle under this name, as it does on a judge.
pub const FILE_NAME: &str = "Main.rs";

/// A compiler, and the folder in which it runs.
#[derive(Clone, Debug)]
pub struct Rustc {
    program: PathBuf,
    version: String,
    /// A wrapper script can change while its version does not.
    file: Stamp,
    /// The compiler runs in the workspace, whose toolchain file then applies.
    folder: PathBuf,
    /// For clippy, the folder with its settings.
    settings: Option<PathBuf>,
}

/// In a key, a compiler stands for itself, and not for the folder in which it runs.
impl Hash for Rustc {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.program, &self.version, &self.file).hash(hasher);
    }
}

/// One finished run of the compiler. Its files last as long as this value.
pub struct Compilation {
    folder: TempDir,
    pub has_succeeded: bool,
    pub printed: String,
    /// The variables that the text asks for by `env!` or `option_env!`. None of them had a value.
    pub variables: Vec<String>,
}

impl Compilation {
    /// The path of the output with this `extension`. The executable has none.
    pub fn output(&self, extension: &str) -> PathBuf {
        self.folder.path().join(FILE_NAME).with_extension(extension)
    }

    /// The compiler's list of the files and variables that it has read.
    fn dep_info(&self) -> String {
        fs::read_to_string(self.output("d")).unwrap_or_default()
    }
}

impl Rustc {
    pub fn new(program: PathBuf, workspace: &Workspace) -> Result<Self> {
        Ok(Self {
            version: workspace.version_of(&program)?,
            file: Stamp::of(&program),
            folder: workspace.root().to_owned(),
            settings: None,
            program,
        })
    }

    /// The N of Rust 1.N.
    pub fn minor_version(&self) -> Option<u32> {
        minor_version(&self.version)
    }

    /// Its full version, if it gives one.
    pub fn release(&self) -> Option<Version> {
        release_in(&self.version)
    }

    /// Whether it has the standard library for `target`. A target that it does not know is an error.
    pub fn has_target(&self, target: &str) -> Result<bool> {
        let mut rustc = Command::new(&self.program);
        rustc.args(["--print=target-libdir", "--target", target]);
        let folder = stdout_of(rustc.current_dir(&self.folder))?;
        Ok(holds_std(Path::new(folder.trim_end())))
    }

    /// The clippy of the same toolchain, which need not be installed.
    pub fn clippy(&self, settings: &Path) -> Self {
        Self {
            program: self.program.with_file_name("clippy-driver"),
            settings: Some(settings.to_owned()),
            ..self.clone()
        }
    }

    /// Compiles `source` into the store's `entry`, unless it is there. Returns the errors, if any.
    pub fn executable(
        &self,
        source: &str,
        flags: &[String],
        store: &Store,
        entry: &Entry,
    ) -> Result<Option<String>> {
        if entry.exists() {
            return Ok(None);
        }
        let compilation =
            self.compile(source, &[flags, &["--emit=link".into()]].concat(), store)?;
        if !compilation.has_succeeded {
            return Ok(Some(compilation.printed));
        }
        // The first file is the bundle itself.
        if let Some(other) = files_in_dep_info(&compilation.dep_info()).get(1) {
            let problem = "which could not be inlined, and which the judge does not have";
            let message = format!("the bundle reads {}, {problem}", other.display());
            return Err(Rejection::error(message));
        }
        let executable = compilation.output("");
        ensure!(executable.exists(), "the compiler wrote no executable");
        entry.take(&executable)?;
        Ok(None)
    }

    /// Compiles `source` so that its `env!` finds no variable, because the judge has none of the
    /// caller's. The toolchain may need any of them, so only those are hidden that the text turns
    /// out to read, and it is then compiled again.
    pub fn compile(&self, source: &str, flags: &[String], store: &Store) -> Result<Compilation> {
        let mut hidden = Vec::new();
        loop {
            let mut compilation = self.run(source, flags, store.workplace()?, &hidden)?;
            let dep_info = compilation.dep_info();
            let mut found = Vec::new();
            // A line is `# env-dep:NAME=VALUE`, or has only the name if there was no value.
            for variable in dep_info
                .lines()
                .filter_map(|it| it.strip_prefix("# env-dep:"))
            {
                match variable.split_once('=') {
                    None => compilation.variables.push(variable.to_owned()),
                    Some((name, _)) if name.starts_with("CLIPPY_") => {}
                    Some((name, _)) => found.push(name.to_owned()),
                }
            }
            if found.is_empty() {
                return Ok(compilation);
            }
            let cannot_be_hidden = |name: &&String| *name == "PATH" || hidden.contains(*name);
            if let Some(name) = found.iter().find(cannot_be_hidden) {
                return Err(Rejection::error(format!(
                    "the bundle reads the variable {name} as it is compiled, and the judge has \
                     another value or none: write the value out"
                )));
            }
            hidden.extend(found);
        }
    }

    /// Runs the compiler once in `folder`, without the `hidden` variables.
    fn run(
        &self,
        source: &str,
        flags: &[String],
        folder: TempDir,
        hidden: &[String],
    ) -> Result<Compilation> {
        let file = folder.path().join(FILE_NAME);
        let shown = folder.path().display();
        fs::write(&file, source).with_context(|| format!("cannot write in {shown}"))?;
        let mut rustc = Command::new(&self.program);
        rustc.args(flags).arg(file).current_dir(&self.folder);
        rustc.args([
            "--emit=dep-info".to_owned(),
            format!("--out-dir={shown}"),
            // Neither a panic nor a backtrace is to have a folder before the file's name.
            format!("--remap-path-prefix={}=", self.folder.display()),
            format!("--remap-path-prefix={shown}="),
        ]);
        rustc.envs(self.settings.iter().map(|it| ("CLIPPY_CONF_DIR", it)));
        for name in hidden {
            rustc.env_remove(name);
        }
        let mut printed = Vec::new();
        let status = read_output(rustc, |output| output.read_to_end(&mut printed).map(drop))?;
        let program = self.program.display();
        let message = String::from_utf8_lossy(&printed);
        ensure!(status.code().is_some(), "{program} was ended by {status}");
        if !status.success() {
            ensure_disk_had_room(&message, &folder.path().with_file_name(""))?;
        }
        Ok(Compilation {
            has_succeeded: status.success(),
            printed: message.trim_end().to_owned(),
            variables: Vec::new(),
            folder,
        })
    }
}
