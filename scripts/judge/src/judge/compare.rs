//! An output against the answer.

use super::{Mistake, Verdict};
use crate::plan::{Comparison, Strictness};

/// The first line or token that differs; `None` on a side whose text has ended.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub strictness: Strictness,
    pub number: usize,
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
}

pub fn verdict(comparison: Comparison, answer: &[u8], output: &[u8]) -> Verdict {
    let Some(mismatch) = mismatch(comparison, answer, output) else {
        return Verdict::Accepted;
    };
    let by_tokens = Comparison {
        strictness: Strictness::Tokens,
        ..comparison
    };
    let is_only_spacing = self::mismatch(by_tokens, answer, output).is_none();
    Verdict::WrongAnswer(Mistake::Differs {
        mismatch,
        is_only_spacing,
    })
}

fn mismatch(comparison: Comparison, answer: &[u8], output: &[u8]) -> Option<Mismatch> {
    let strictness = comparison.strictness;
    let (mut expected, mut actual) = match strictness {
        Strictness::Lines => (significant_lines(answer), significant_lines(output)),
        _ => (tokens(answer), tokens(output)),
    };
    let pairs = (1..).map(|number| (number, expected.next(), actual.next()));
    let (number, expected, actual) = pairs
        .take_while(|(_, expected, actual)| expected.is_some() || actual.is_some())
        .find(|&(_, expected, actual)| {
            !expected
                .zip(actual)
                .is_some_and(|pair| matches(comparison, pair))
        })?;
    Some(Mismatch {
        strictness,
        number,
        expected: expected.map(Vec::from),
        actual: actual.map(Vec::from),
    })
}

fn matches(comparison: Comparison, (expected, actual): (&[u8], &[u8])) -> bool {
    if expected == actual || comparison.ignores_case && expected.eq_ignore_ascii_case(actual) {
        return true;
    }
    let Strictness::TokensWithin(error) = comparison.strictness else {
        return false;
    };
    // As in testlib, a difference of just the error must not fail for its rounding.
    let is_near = |(expected, actual): (f64, f64)| {
        (expected - actual).abs() <= (error + 1e-15) * expected.abs().max(1.0)
    };
    number_in(expected)
        .zip(number_in(actual))
        .is_some_and(is_near)
}

fn number_in(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

type Pieces<'a> = Box<dyn Iterator<Item = &'a [u8]> + 'a>;

/// White space is that of C's `isspace`, as on the judges.
fn tokens(text: &[u8]) -> Pieces<'_> {
    let pieces = text.split(|&byte| byte.is_ascii_whitespace() || byte == b'\x0b');
    Box::new(pieces.filter(|piece| !piece.is_empty()))
}

/// The lines, ended in any style, without blanks at their ends or blank lines at the end.
fn significant_lines(text: &[u8]) -> Pieces<'_> {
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
    Box::new(lines.map(|line| without_trailing(b" \t", line)))
}

fn without_trailing<'a>(unwanted: &[u8], text: &'a [u8]) -> &'a [u8] {
    let last = text.iter().rposition(|byte| !unwanted.contains(byte));
    &text[..last.map_or(0, |last| last + 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differing_line(actual: &str) -> Option<usize> {
        let exact = Comparison {
            strictness: Strictness::Lines,
            ignores_case: false,
        };
        mismatch(exact, b"1 2\n\n3\n", actual.as_bytes()).map(|it| it.number)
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
