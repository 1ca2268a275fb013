//! A generator, reference, checker or interactor: a command for `sh`, or a source file.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Context, Result};
use bundler::Options;

use crate::names::Names;
use crate::project::{Problem, Project};
use crate::run::{Program, ShellCommand};

pub struct Helpers<'a> {
    pub project: &'a Project,
    pub problem: &'a Problem<'a>,
    /// How the problem's solution is built.
    pub options: &'a Options,
}

impl Helpers<'_> {
    /// Arguments may be added to it.
    pub fn program(&self, role: &str, setting: &ShellCommand) -> Result<Program> {
        (self.built(role, setting)?).map_or_else(|| setting.program(role), Ok)
    }

    pub fn without_arguments(&self, role: &str, setting: &ShellCommand) -> Result<Program> {
        (self.built(role, setting)?).map_or_else(|| setting.without_arguments(role), Ok)
    }

    /// `None` for a command.
    fn built(&self, role: &str, setting: &ShellCommand) -> Result<Option<Program>> {
        let path = (setting.folder.clone().unwrap_or_default()).join(&setting.text);
        let is_meant_as_file = path.is_file() || !setting.text.contains(char::is_whitespace);
        let build = match path.extension().and_then(|it| it.to_str()) {
            _ if !is_meant_as_file || is_script(&path) => return Ok(None),
            Some("rs") => Self::rust,
            Some("cpp") => Self::cpp,
            _ => return Ok(None),
        };
        let executable = self
            .project
            .showing(&format!("compiling the {role}"), || build(self, &path));
        let executable = executable.with_context(|| format!("cannot build the {role}"))?;
        Ok(Some(
            Program::executable(&executable).in_folder(setting.folder.clone()),
        ))
    }

    /// It is likely to come from the solution's template, so it gets the same `cfg`s and features.
    fn rust(&self, path: &Path) -> Result<PathBuf> {
        let helper = Names::of(&self.project.workspace).with_source(path)?;
        let mut options = Options::default();
        options.cfg = self.options.cfg.clone();
        if (self.problem.solution).is_some_and(|it| it.package.id == helper.package.id) {
            options.features = self.options.features.clone();
            options.no_default_features = self.options.no_default_features;
        }
        helper.build(&options)
    }

    /// The executable is kept under a hash of the text with all of its headers.
    fn cpp(&self, path: &Path) -> Result<PathBuf> {
        let path =
            (path.canonicalize()).with_context(|| format!("cannot open {}", path.display()))?;
        let compile = |arguments: &[&Path]| {
            let mut compiler = Command::new("c++");
            let output = compiler
                .args(["-O2", "-std=gnu++20"])
                .arg(&path)
                .args(arguments)
                .output();
            let output = output.context("cannot run c++")?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                "c++ failed:\n{}",
                complaint.trim_end()
            );
            Ok(output.stdout)
        };
        let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(compile(&["-E".as_ref()])?);
        let target = self
            .project
            .workspace
            .metadata()
            .target_directory
            .as_std_path();
        let folder = target.join("judge/cpp");
        let executable = folder.join(format!("{key:016x}"));
        if !executable.exists() {
            fs::create_dir_all(&folder)
                .with_context(|| format!("cannot make {}", folder.display()))?;
            let workplace = tempfile::tempdir_in(&folder)?;
            let made = workplace.path().join("made");
            compile(&["-o".as_ref(), &made])?;
            fs::rename(made, &executable)?;
        }
        Ok(executable)
    }
}

/// A source file that runs by itself is a command.
fn is_script(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
        && fs::read(path).is_ok_and(|text| text.starts_with(b"#!") && !text.starts_with(b"#!["))
}
