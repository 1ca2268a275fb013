//! How a validator, which is a checker or an interactor, is called, and what its reply means.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::run::{Input, Usage};
use super::workplace::{make_empty, put};
use super::{Broken, Mistake, Verdict};
use crate::cli::Protocol;
use crate::plan::{Case, HelperRole, Validator};
use crate::prepare::Program;

const TESTLIB_ACCEPTED: i32 = 0;
const TESTLIB_WRONG_ANSWER: i32 = 1;
const TESTLIB_PRESENTATION_ERROR: i32 = 2;
/// By this status, one of testlib's validators reports its own failure.
pub const TESTLIB_FAILURE: i32 = 3;
const TESTLIB_POINTS: i32 = 7;
const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_WRONG_ANSWER: i32 = 43;

/// The folders in which a validator finds its files, and leaves its own.
pub struct ValidatorFiles {
    folder: PathBuf,
    feedback: PathBuf,
}

impl ValidatorFiles {
    pub fn within(parent: &Path) -> Self {
        Self {
            folder: parent.join("validator"),
            feedback: parent.join("feedback"),
        }
    }

    /// Makes the folders ready for a new case.
    pub fn clear(&self) -> Result<()> {
        make_empty(&self.folder)?;
        make_empty(&self.feedback)
    }

    /// Writes the files of `case`, and returns the validator with its arguments. Those are
    /// `input output [answer]` for testlib, and `input answer feedback/ [flags]` for Kattis.
    /// Only a checker has an `output` to judge, and it always gets a file for the answer.
    pub fn call(
        &self,
        validator: &Validator<Program>,
        case: &Case,
        output: Option<&[u8]>,
    ) -> Result<Program> {
        let write = |name, content| put(&self.folder, name, Input::unchanged(content));
        let answer = case.answer.as_deref().unwrap_or_default().as_bytes();
        let mut arguments = vec![write("input", case.input.as_bytes())?];
        match validator.protocol {
            Protocol::Testlib => {
                arguments.push(write("output", output.unwrap_or_default())?);
                if case.answer.is_some() || output.is_some() {
                    arguments.push(write("answer", answer)?);
                }
            }
            Protocol::Kattis => {
                arguments.push(write("answer", answer)?);
                // Validators append names to this path, so it must end with a slash.
                arguments.push(self.feedback.join(""));
            }
        }
        let call = validator.helper.with_arguments(arguments);
        Ok(call.with_arguments(&validator.flags))
    }

    /// Returns what one of testlib's interactors has written down for the checker.
    pub fn output(&self) -> Vec<u8> {
        fs::read(self.folder.join("output")).unwrap_or_default()
    }

    /// Returns the messages of one of Kattis's validators, with any score at the end of the last
    /// line.
    pub fn message(&self) -> Vec<u8> {
        let read = |name| fs::read(self.feedback.join(name)).unwrap_or_default();
        let texts = ["judgemessage.txt", "teammessage.txt"].map(read);
        let mut texts: Vec<&[u8]> = texts.iter().map(|it| it.trim_ascii_end()).collect();
        texts.retain(|text| !text.is_empty());
        let mut message = texts.join(&b'\n');

        let score = read("score.txt");
        let score = score.trim_ascii();
        if !score.is_empty() {
            if !message.is_empty() {
                message.push(b' ');
            }
            message.extend(b"score: ");
            message.extend(score);
        }
        message
    }

    /// Returns the input of another pass, and removes its file, if the validator has asked for one.
    pub fn take_next_pass(&self) -> Result<Option<String>> {
        let file = self.feedback.join("nextpass.in");
        if !file.exists() {
            return Ok(None);
        }
        let failure = "cannot read the validator's nextpass.in";
        let input = fs::read_to_string(&file).context(failure)?;
        fs::remove_file(&file).context(failure)?;
        Ok(Some(input))
    }
}

/// Returns the exit status by which a validator accepts.
pub fn accepting_status(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib => TESTLIB_ACCEPTED,
        Protocol::Kattis => KATTIS_ACCEPTED,
    }
}

/// Returns the verdict that a validator has given by its exit status and its `words`.
pub fn verdict_of_validator(
    role: HelperRole,
    protocol: Protocol,
    usage: &Usage,
    words: &[u8],
) -> Verdict {
    let mistake = || Mistake::Reported {
        role,
        text: words.to_vec(),
    };
    let broken = || Broken::new(role, usage, words.to_vec());
    let Some(status) = usage.exit_code() else {
        return Verdict::Unjudged(broken());
    };
    match (protocol, status) {
        (Protocol::Testlib, _) if is_partial_score(status, words) => {
            Verdict::PartlyCorrect(mistake())
        }
        (Protocol::Testlib, TESTLIB_ACCEPTED) | (Protocol::Kattis, KATTIS_ACCEPTED) => {
            Verdict::Accepted
        }
        (Protocol::Testlib, TESTLIB_WRONG_ANSWER | TESTLIB_PRESENTATION_ERROR)
        | (Protocol::Kattis, KATTIS_WRONG_ANSWER) => Verdict::WrongAnswer(mistake()),
        (Protocol::Testlib, KATTIS_ACCEPTED | KATTIS_WRONG_ANSWER) => {
            Verdict::Unjudged(broken().with_hint("it may need `--protocol kattis`"))
        }
        _ => Verdict::Unjudged(broken()),
    }
}

/// Tells whether one of testlib's validators has given a partial score. Only its words show that,
/// since "partially correct" can come with any status.
fn is_partial_score(status: i32, words: &[u8]) -> bool {
    let has_line_with = |start: &[u8]| {
        let mut lines = words.split(|&byte| byte == b'\n');
        lines.any(|line| line.starts_with(start))
    };
    has_line_with(b"partially correct (") || status == TESTLIB_POINTS && has_line_with(b"points ")
}
