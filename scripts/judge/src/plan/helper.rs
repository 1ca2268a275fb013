//! A program other than the bundle: a command for `sh`, or a source file.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result};
use bundler::Solution;

use super::Project;
use crate::cli::CommandLine;

pub struct Helper<'a> {
    pub role: HelperRole,
    pub code: Code<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelperRole {
    /// What is judged in place of the bundle.
    Command,
    Generator,
    Reference,
    Checker,
    Interactor,
}

/// A source file runs in the folder of the setting that names it.
pub enum Code<'a> {
    Shell(CommandLine),
    Rust(CommandLine, Solution<'a>),
    Cpp(CommandLine, PathBuf),
    Python(CommandLine, PathBuf),
    /// One that is found by its name, as `examples/NAME_generate.rs` is.
    Example(Solution<'a>),
}

impl<'a> Helper<'a> {
    pub(super) fn of(
        project: &'a Project,
        role: HelperRole,
        setting: &Option<CommandLine>,
    ) -> Result<Option<Self>> {
        let Some(line) = setting.clone() else {
            return Ok(None);
        };
        let path = line.folder.clone().unwrap_or_default().join(&line.text);
        let is_meant_as_file = path.is_file() || !line.text.contains(char::is_whitespace);
        let is_command = line.text.contains('/') && !line.text.contains(char::is_whitespace);
        let failure = || format!("cannot build the {role}");
        let code = match path.extension().and_then(|it| it.to_str()) {
            _ if !is_meant_as_file => Code::Shell(line),
            _ if is_script(&path) && is_command => Code::Shell(line),
            Some("rs") => Code::Rust(
                line,
                project
                    .catalogue()
                    .with_source(&path)
                    .with_context(failure)?,
            ),
            Some("cpp" | "cc") => Code::Cpp(line, path),
            // One that is not here may be a command in `PATH`.
            Some("py") if path.is_file() => Code::Python(line, path),
            _ => Code::Shell(line),
        };
        Ok(Some(Self { role, code }))
    }

    /// As the user named it.
    pub fn name(&self) -> &str {
        match &self.code {
            Code::Shell(line) | Code::Rust(line, _) => &line.text,
            Code::Cpp(line, _) | Code::Python(line, _) => &line.text,
            Code::Example(example) => example.name(),
        }
    }
}

impl HelperRole {
    /// As a solution does, and so gets no arguments.
    pub fn reads_the_case(self) -> bool {
        matches!(self, Self::Command | Self::Reference)
    }
}

impl fmt::Display for HelperRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "--command",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

/// A source file that runs by itself is a command.
fn is_script(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
        && fs::read(path).is_ok_and(|text| text.starts_with(b"#!") && !text.starts_with(b"#!["))
}
