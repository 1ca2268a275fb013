//! How a checker or an interactor is called, and what its answer means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::run::Usage;
use super::{Broken, Mistake, Verdict};
use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Validator};
use crate::prepare::Program;

/// Where a validator finds its files, and leaves its own.
pub struct ValidatorFiles(PathBuf);

impl ValidatorFiles {
    /// Nothing of an earlier call stays.
    pub fn empty_in(parent: &Path) -> Result<Self> {
        let folder = parent.join("validator");
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self(folder))
    }

    /// With `input output [answer]` for testlib, and with `input answer feedback/` for Kattis.
    /// A checker, which has an `output` to judge, always gets a file for the answer.
    pub fn call(
        &self,
        validator: &Validator<Program>,
        case: &Case,
        output: Option<&[u8]>,
    ) -> Result<Program> {
        let answer = case.answer.as_ref().map(String::as_bytes);
        let answer = answer.or(output.map(|_| &b""[..]));
        let mut arguments = vec![self.put("input", case.input.as_bytes())?];
        match validator.protocol {
            Protocol::Testlib => {
                arguments.push(self.put("output", output.unwrap_or_default())?);
                arguments.extend(answer.map(|it| self.put("answer", it)).transpose()?);
            }
            Protocol::Kattis => {
                arguments.extend([
                    self.put("answer", answer.unwrap_or_default())?,
                    self.0.join(""),
                ]);
            }
        }
        Ok(validator.helper.with_arguments(arguments))
    }

    /// What one of testlib's interactors has written down for the checker.
    pub fn output(&self) -> Vec<u8> {
        fs::read(self.0.join("output")).unwrap_or_default()
    }

    /// The reason that one of Kattis's validators gives.
    pub fn message(&self) -> Vec<u8> {
        fs::read(self.0.join("judgemessage.txt")).unwrap_or_default()
    }

    fn put(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.0.join(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

/// By the exit status. For testlib, 2 is a presentation error, and 3 the helper's own failure.
pub fn opinion(
    role: HelperRole,
    protocol: Protocol,
    usage: &Usage,
    said: &[u8],
) -> Result<Verdict, Broken> {
    let text = said.to_vec();
    match (
        protocol,
        usage.status().code().filter(|_| !usage.was_stopped),
    ) {
        (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42)) => Ok(Verdict::Accepted),
        (Protocol::Testlib, Some(1 | 2)) | (Protocol::Kattis, Some(43)) => {
            Ok(Verdict::WrongAnswer(Mistake::Reported { role, text }))
        }
        (Protocol::Testlib, Some(42 | 43)) => {
            Err(Broken::new(role, usage, text).with_hint("it may need `--protocol kattis`"))
        }
        _ => Err(Broken::new(role, usage, text)),
    }
}
