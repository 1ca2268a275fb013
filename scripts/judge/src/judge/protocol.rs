//! How a checker or an interactor is called, and what its answer means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::run::Usage;
use super::workplace::{emptied, put};
use super::{Broken, Mistake, Verdict};
use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Validator};
use crate::prepare::Program;

/// Where a validator finds its files, and leaves its own.
pub struct ValidatorFiles(PathBuf);

impl ValidatorFiles {
    /// Nothing of an earlier call stays.
    pub fn empty_in(parent: &Path) -> Result<Self> {
        emptied(parent, "validator").map(Self)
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
        let mut arguments = vec![put(&self.0, "input", case.input.as_bytes())?];
        match validator.protocol {
            Protocol::Testlib => {
                arguments.push(put(&self.0, "output", output.unwrap_or_default())?);
                arguments.extend(answer.map(|it| put(&self.0, "answer", it)).transpose()?);
            }
            Protocol::Kattis => {
                arguments.extend([
                    put(&self.0, "answer", answer.unwrap_or_default())?,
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
