//! An output against the answer.

use super::{Mistake, Verdict};

#[derive(Clone, Copy)]
pub struct Comparison {
    pub unit: Unit,
    pub ignores_case: bool,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Line,
    Token,
    /// A token, with numbers allowed this absolute or relative error.
    TokenWithin(f64),
}

/// The first line or token that differs; `None` on a side whose text has ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Difference {
    /// `line` or `token`.
    pub unit: &'static str,
    pub number: usize,
    pub expected: Option<Vec<u8>>,
    pub actual: Option<Vec<u8>>,
}

impl Comparison {
    pub fn verdict(self, answer: &[u8], output: &[u8]) -> Verdict {
        let by_tokens = Self {
            unit: Unit::Token,
            ..self
        };
        self.difference(answer, output)
            .map_or(Verdict::Accepted, |difference| {
                Verdict::WrongAnswer(Mistake::Differs {
                    difference,
                    is_only_spacing: by_tokens.difference(answer, output).is_none(),
                })
            })
    }

    fn difference(self, answer: &[u8], output: &[u8]) -> Option<Difference> {
        let (unit, mut expected, mut actual) = match self.unit {
            Unit::Line => ("line", significant_lines(answer), significant_lines(output)),
            _ => ("token", tokens(answer), tokens(output)),
        };
        let pairs = (1..).map(|number| (number, expected.next(), actual.next()));
        let (number, expected, actual) = pairs
            .take_while(|(_, expected, actual)| expected.is_some() || actual.is_some())
            .find(|&(_, expected, actual)| {
                !self.is_same(expected, actual) && !self.is_near(expected, actual)
            })?;
        Some(Difference {
            unit,
            number,
            expected: expected.map(Vec::from),
            actual: actual.map(Vec::from),
        })
    }

    fn is_same(self, expected: Option<&[u8]>, actual: Option<&[u8]>) -> bool {
        let is_alike = |(one, other): (&[u8], &[u8])| one.eq_ignore_ascii_case(other);
        expected == actual || self.ignores_case && expected.zip(actual).is_some_and(is_alike)
    }

    fn is_near(self, expected: Option<&[u8]>, actual: Option<&[u8]>) -> bool {
        let Unit::TokenWithin(error) = self.unit else {
            return false;
        };
        let number = |token: Option<&[u8]>| {
            str::from_utf8(token?)
                .ok()?
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
        };
        number(expected)
            .zip(number(actual))
            .is_some_and(|(expected, actual)| {
                // As in testlib, a difference of just the error must not fail for its rounding.
                (expected - actual).abs() <= (error + 1e-15) * expected.abs().max(1.0)
            })
    }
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
        Comparison {
            unit: Unit::Line,
            ignores_case: false,
        }
        .difference(b"1 2\n\n3\n", actual.as_bytes())
        .map(|it| it.number)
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
