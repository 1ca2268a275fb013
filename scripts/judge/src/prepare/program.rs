//! A program that is ready to run, in a form that can be sent to the supervisor.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use bundler::Bundle;
use serde::{Deserialize, Serialize};

/// Every program gets these of the caller's variables.
const BASIC_VARIABLES: [&str; 4] = ["PATH", "HOME", "LANG", "TMPDIR"];

/// An executable, with its arguments, its folder and its variables.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    pub executable: OsString,
    arguments: Vec<OsString>,
    /// Where it runs, if not in the caller's folder.
    pub folder: Option<PathBuf>,
    /// Whether it gets all of the caller's variables, and not only the [`BASIC_VARIABLES`].
    pub inherits_all_variables: bool,
    /// The name and the value of each variable that it gets besides.
    variables: Vec<(String, String)>,
}

impl Program {
    pub fn new(executable: impl Into<OsString>, folder: Option<PathBuf>) -> Self {
        Self {
            executable: executable.into(),
            arguments: Vec::new(),
            folder,
            inherits_all_variables: true,
            variables: Vec::new(),
        }
    }

    pub fn of_bundle(bundle: &Bundle) -> Result<Self> {
        let executable = bundle.executable.as_ref();
        let executable = executable.context("the bundle was not compiled")?;
        Ok(Self::new(executable, None))
    }

    /// Returns a copy that gets these further arguments.
    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        let arguments = arguments.into_iter().map(Into::into);
        program.arguments.extend(arguments);
        program
    }

    /// Returns a copy that gets these further variables, each as a name and a value.
    pub fn with_variables(&self, variables: &[(String, String)]) -> Self {
        let mut program = self.clone();
        program.variables.extend_from_slice(variables);
        program
    }

    /// Returns the command that starts the program.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        if !self.inherits_all_variables {
            command.env_clear();
            for name in BASIC_VARIABLES {
                if let Some(value) = env::var_os(name) {
                    command.env(name, value);
                }
            }
        }
        command.envs(self.variables.iter().cloned());
        command
    }
}
