//! How a checker or an interactor is called, and what its answer means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::run::Usage;
use super::workplace::{emptied, put};
use super::{Broken, Mistake, Verdict};
use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Validator};
use crate::prepare::Program;

/// The status by which one of testlib's helpers reports its own failure.
pub const TESTLIB_FAILURE: i32 = 3;

/// Where a validator finds its files, and leaves its own.
pub struct ValidatorFiles {
    folder: PathBuf,
    feedback: PathBuf,
}

impl ValidatorFiles {
    /// Nothing of an earlier case stays.
    pub fn empty_in(parent: &Path) -> Result<Self> {
        Ok(Self {
            folder: emptied(parent, "validator")?,
            feedback: emptied(parent, "feedback")?,
        })
    }

    /// With `input output [answer]` for testlib, and with `input answer feedback/ [flags]` for Kattis.
    /// A checker, which has an `output` to judge, always gets a file for the answer.
    pub fn call(
        &self,
        validator: &Validator<Program>,
        case: &Case,
        output: Option<&[u8]>,
    ) -> Result<Program> {
        let answer = case.answer.as_ref().map(String::as_bytes);
        let answer = answer.or(output.map(|_| &b""[..]));
        let mut arguments = vec![put(&self.folder, "input", case.input.as_bytes())?];
        match validator.protocol {
            Protocol::Testlib => {
                arguments.push(put(&self.folder, "output", output.unwrap_or_default())?);
                arguments.extend(
                    answer
                        .map(|it| put(&self.folder, "answer", it))
                        .transpose()?,
                );
            }
            Protocol::Kattis => {
                arguments.extend([
                    put(&self.folder, "answer", answer.unwrap_or_default())?,
                    self.feedback.join(""),
                ]);
            }
        }
        Ok(validator
            .helper
            .with_arguments(arguments)
            .with_arguments(&validator.flags))
    }

    /// What one of testlib's interactors has written down for the checker.
    pub fn output(&self) -> Vec<u8> {
        fs::read(self.folder.join("output")).unwrap_or_default()
    }

    /// What one of Kattis's validators has to say, with any score at the end of the last line.
    pub fn message(&self) -> Vec<u8> {
        let read = |name| fs::read(self.feedback.join(name)).unwrap_or_default();
        let texts = ["judgemessage.txt", "teammessage.txt"].map(read);
        let texts = texts
            .iter()
            .map(|it| it.trim_ascii_end())
            .filter(|it| !it.is_empty());
        let message = Vec::from_iter(texts).join(&b'\n');
        match read("score.txt").trim_ascii() {
            b"" => message,
            score => [
                &message,
                &b" score: "[usize::from(message.is_empty())..],
                score,
            ]
            .concat(),
        }
    }

    /// The input, if one of Kattis's validators asks for another pass.
    pub fn take_next_pass(&self) -> Result<Option<String>> {
        let file = self.feedback.join("nextpass.in");
        let take =
            || fs::read_to_string(&file).and_then(|input| fs::remove_file(&file).map(|()| input));
        (file.exists().then(take).transpose()).context("cannot read the validator's nextpass.in")
    }
}

/// The exit status by which a validator accepts.
pub fn acceptance(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib => 0,
        Protocol::Kattis => 42,
    }
}

/// By the exit status. For testlib, 2 is a presentation error, and only its words tell a partial
/// score, which can have any status.
pub fn opinion(role: HelperRole, protocol: Protocol, usage: &Usage, said: &[u8]) -> Verdict {
    let (text, status) = (said.to_vec(), usage.status().code());
    let says = |start: &str| {
        said.split(|&it| it == b'\n')
            .any(|it| it.starts_with(start.as_bytes()))
    };
    let is_partial = says("partially correct (") || status == Some(7) && says("points ");
    match (protocol, status.filter(|_| !usage.was_stopped)) {
        (Protocol::Testlib, Some(_)) if is_partial => {
            Verdict::PartlyCorrect(Mistake::Reported { role, text })
        }
        (_, Some(status)) if status == acceptance(protocol) => Verdict::Accepted,
        (Protocol::Testlib, Some(1 | 2)) | (Protocol::Kattis, Some(43)) => {
            Verdict::WrongAnswer(Mistake::Reported { role, text })
        }
        (Protocol::Testlib, Some(42 | 43)) => Verdict::Unjudged(
            Broken::new(role, usage, text).with_hint("it may need `--protocol kattis`"),
        ),
        _ => Verdict::Unjudged(Broken::new(role, usage, text)),
    }
}
