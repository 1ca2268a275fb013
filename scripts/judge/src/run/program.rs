//! What to run.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{ensure, Result};

/// An executable and its arguments.
#[derive(Clone)]
pub struct Program(pub(super) Vec<OsString>);

impl Program {
    pub fn executable(path: &Path, arguments: &[String]) -> Self {
        let arguments = arguments.iter().map(OsString::from);
        Self([path.into()].into_iter().chain(arguments).collect())
    }

    /// A command for `sh`. A mistyped program is an error here, and not a verdict on every case.
    pub fn shell(command: &str) -> Result<Self> {
        let first_word = command.split_whitespace().next().unwrap_or_default();
        ensure!(!first_word.is_empty(), "--command is empty");
        if first_word
            .chars()
            .all(|c| c.is_alphanumeric() || "./_-+".contains(c))
            && !command.contains('(')
        {
            let mut lookup = Command::new("sh");
            lookup
                .args(["-c", r#"command -v -- "$0""#, first_word])
                .stdout(Stdio::null());
            ensure!(
                lookup.status()?.success(),
                "--command: there is no program {first_word:?}"
            );
        }
        Ok(Self(["sh", "-c", command].map(OsString::from).into()))
    }
}
