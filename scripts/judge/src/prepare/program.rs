//! What to run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use bundler::Bundle;
use serde::{Deserialize, Serialize};

/// An executable and its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    words: Vec<OsString>,
    /// Where it runs, if not in the caller's directory.
    pub folder: Option<PathBuf>,
}

impl Program {
    pub fn new(executable: impl Into<OsString>, folder: Option<PathBuf>) -> Self {
        let words = vec![executable.into()];
        Self { words, folder }
    }

    pub fn of_bundle(bundle: &Bundle) -> Result<Self> {
        let executable = bundle.executable.as_ref();
        Ok(Self::new(
            executable.context("the bundle was not compiled")?,
            None,
        ))
    }

    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.words.extend(arguments.into_iter().map(Into::into));
        program
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}
