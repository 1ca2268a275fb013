//! What to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{ensure, Result};
use serde::{Deserialize, Serialize};

/// An executable and its arguments.
#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    words: Vec<OsString>,
    /// Where it runs, if not in the caller's directory.
    folder: Option<PathBuf>,
}

/// A setting's command for `sh`.
#[derive(Clone)]
pub struct ShellCommand {
    pub text: String,
    pub folder: Option<PathBuf>,
}

impl Program {
    pub fn executable(path: &Path) -> Self {
        Self {
            words: vec![path.into()],
            folder: None,
        }
    }

    /// The value of `--command`.
    pub fn shell(text: &str) -> Result<Self> {
        let command = ShellCommand::from(text.to_owned());
        command.ensure_it_exists("--command")?;
        Ok(command.sh(&["-c", text]))
    }

    pub fn in_folder(self, folder: Option<PathBuf>) -> Self {
        Self { folder, ..self }
    }

    pub fn with_arguments(&self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.words.extend(arguments.into_iter().map(Into::into));
        program
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

impl ShellCommand {
    /// Arguments that are added later follow the command, and the shell takes them as plain text.
    pub fn program(&self, role: &str) -> Result<Program> {
        self.checked(role, &format!("{} \"$@\"", self.text.trim_end()))
    }

    /// Nothing follows the command, so it may end in any way, such as with `done`.
    pub fn without_arguments(&self, role: &str) -> Result<Program> {
        self.checked(role, &self.text)
    }

    fn checked(&self, role: &str, script: &str) -> Result<Program> {
        self.ensure_it_exists(role)?;
        // The shell's status for a syntax error is 2, which would be taken for WA.
        let parsed = self.sh(&["-nc", script]).command().output()?;
        let complaint = String::from_utf8_lossy(&parsed.stderr);
        ensure!(parsed.status.success(), "{role}: {}", complaint.trim_end());
        Ok(self.sh(&["-c", script, "sh"]))
    }

    /// A mistyped program is an error here, and not a verdict on every case.
    fn ensure_it_exists(&self, role: &str) -> Result<()> {
        let first_word = self.text.split_whitespace().next().unwrap_or_default();
        ensure!(!first_word.is_empty(), "{role} is empty");
        let is_plain = first_word
            .chars()
            .all(|c| c.is_alphanumeric() || "./_-+".contains(c));
        if is_plain && !self.text.contains('(') {
            let mut lookup = self
                .sh(&["-c", r#"command -v -- "$0""#, first_word])
                .command();
            let exists = lookup.stdout(Stdio::null()).status()?.success();
            ensure!(exists, "{role}: there is no program {first_word:?}");
        }
        Ok(())
    }

    fn sh(&self, arguments: &[&str]) -> Program {
        Program {
            words: ["sh"].iter().chain(arguments).map(OsString::from).collect(),
            folder: self.folder.clone(),
        }
    }
}

impl From<String> for ShellCommand {
    fn from(text: String) -> Self {
        Self { text, folder: None }
    }
}
