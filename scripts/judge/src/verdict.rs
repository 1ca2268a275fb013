//! What a run amounts to.

use anyhow::Result;

use crate::limits::Limits;
use crate::run::{Program, Run, Runner};
use crate::samples::Sample;

#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer(Difference),
    RuntimeError,
    TimeLimitExceeded,
    MemoryLimitExceeded,
    OutputLimitExceeded { bytes: usize },
}

impl Verdict {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer(_) => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimitExceeded => "TLE",
            Self::MemoryLimitExceeded => "MLE",
            Self::OutputLimitExceeded { .. } => "OLE",
        }
    }

    /// What is wrong with a run, whatever it printed. A limit comes first: it explains the kill.
    pub fn fault_in(run: &Run, limits: Limits) -> Option<Self> {
        if let Some(bytes) = run.exceeded_output_limit {
            Some(Self::OutputLimitExceeded { bytes })
        } else if !limits.allow_memory(run.usage.peak_bytes) {
            Some(Self::MemoryLimitExceeded)
        } else if !limits.allow_time(run.usage.wall_time) {
            Some(Self::TimeLimitExceeded)
        } else {
            (!run.usage.status.success()).then_some(Self::RuntimeError)
        }
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    pub run: Run,
    pub limits: Limits,
}

pub fn judge(
    runner: &mut Runner,
    program: &Program,
    sample: &Sample,
    limits: Limits,
) -> Result<Judgement> {
    let run = runner.run(
        program,
        sample.input.as_bytes(),
        sample.answer.len(),
        limits,
    )?;
    let verdict = Verdict::fault_in(&run, limits)
        .or_else(|| {
            first_difference(sample.answer.as_bytes(), &run.stdout).map(Verdict::WrongAnswer)
        })
        .unwrap_or(Verdict::Accepted);
    Ok(Judgement {
        verdict,
        run,
        limits,
    })
}

/// The first line that differs; `None` on a side whose text has ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    pub line_number: usize,
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
}

fn first_difference(expected: &[u8], actual: &[u8]) -> Option<Difference> {
    let (mut expected, mut actual) = (significant_lines(expected), significant_lines(actual));
    let pairs = (1..).map(|line_number| (line_number, expected.next(), actual.next()));
    let (line_number, expected, actual) = pairs
        .take_while(|(_, expected, actual)| expected.is_some() || actual.is_some())
        .find(|(_, expected, actual)| expected != actual)?;
    Some(Difference {
        line_number,
        expected: expected.map(Vec::from),
        actual: actual.map(Vec::from),
    })
}

/// The lines, ended in any style, without blanks at their ends or blank lines at the end.
fn significant_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = without_trailing(b" \t\r\n", text);
    let lines = text
        .split_inclusive(|&byte| byte == b'\n')
        .flat_map(|line| {
            let line = line
                .strip_suffix(b"\r\n")
                .or(line.strip_suffix(b"\n"))
                .unwrap_or(line);
            line.split(|&byte| byte == b'\r')
        });
    lines.map(|line| without_trailing(b" \t", line))
}

fn without_trailing<'a>(unwanted: &[u8], text: &'a [u8]) -> &'a [u8] {
    let last = text.iter().rposition(|byte| !unwanted.contains(byte));
    &text[..last.map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differing_line(actual: &str) -> Option<usize> {
        first_difference(b"1 2\n\n3\n", actual.as_bytes()).map(|it| it.line_number)
    }

    #[test]
    fn line_ends_and_trailing_blanks_are_ignored() {
        for actual in [
            "1 2\n\n3",
            "1 2\r\n\r\n3\r\n",
            "1 2\r\r3\r",
            "1 2 \t\n \n3 \n\n \n",
        ] {
            assert_eq!(differing_line(actual), None, "{actual:?}");
        }
    }

    #[test]
    fn nothing_else_is_ignored() {
        let first_line = [
            "",
            " 1 2\n\n3",
            "1  2\n\n3",
            "1\t2\n\n3",
            "\n1 2\n\n3",
            "\u{feff}1 2\n\n3",
            "1 2\u{a0}\n\n3",
        ];
        for actual in first_line {
            assert_eq!(differing_line(actual), Some(1), "{actual:?}");
        }
        for (actual, line) in [
            ("1 2\n3", 2),
            ("1 2\n\n03", 3),
            ("1 2\n\n3\x0c", 3),
            ("1 2\n\n3\n\0", 4),
        ] {
            assert_eq!(differing_line(actual), Some(line), "{actual:?}");
        }
    }
}
