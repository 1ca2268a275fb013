//! An output against the answer.

use std::{iter, mem};

use super::{Mistake, Verdict};
use crate::plan::{Comparison, Strictness};

/// The tolerances that statements commonly allow.
const USUAL_TOLERANCES: [f64; 3] = [1e-9, 1e-6, 1e-4];

/// The first line or token that differs.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub comparison: Comparison,
    pub expected: Spot,
    pub actual: Spot,
    /// A slightly more lenient comparison that accepts the output.
    pub passes_by: Option<Comparison>,
}

/// Where in a text a difference starts.
#[derive(Debug, PartialEq)]
pub struct Spot {
    /// The first is 1.
    pub line: usize,
    /// In bytes from the start of the line.
    pub column: usize,
    /// The whole line, unless the text has ended.
    pub text: Option<Vec<u8>>,
}

/// A line or a token, and where it is.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a [u8],
    line: usize,
    column: usize,
}

/// `None` on a side whose text has ended.
type PiecePair<'a> = [Option<Piece<'a>>; 2];

pub fn verdict(comparison: Comparison, answer: &[u8], output: &[u8]) -> Verdict {
    if comparison.strictness == Strictness::Bytes {
        let strictness = Strictness::Lines;
        return match verdict(
            Comparison {
                strictness,
                ..comparison
            },
            answer,
            output,
        ) {
            Verdict::Accepted if !matches(comparison, (answer, output)) => {
                Verdict::WrongAnswer(Mistake::LineEnds)
            }
            verdict => verdict,
        };
    }
    let Some([expected, actual]) = first_difference(comparison, answer, output) else {
        return Verdict::Accepted;
    };
    let shared = match (comparison.strictness, expected.zip(actual)) {
        (Strictness::Lines, Some((expected, actual))) => iter::zip(expected.text, actual.text)
            .take_while(|&(left, right)| matches(comparison, (&[*left], &[*right])))
            .count(),
        _ => 0,
    };
    Verdict::WrongAnswer(Mistake::Differs(Box::new(Mismatch {
        comparison,
        expected: spot(answer, [expected, actual], shared),
        actual: spot(output, [actual, expected], shared),
        passes_by: lenient_one(comparison, answer, output),
    })))
}

fn spot(text: &[u8], [own, other]: PiecePair, shared: usize) -> Spot {
    let lines = || significant_lines(text);
    let (line, column) = match (own, lines().last()) {
        (Some(piece), _) => (piece.line, piece.column + shared),
        // The other text goes on in the same line.
        (None, Some(last)) if other.is_some_and(|it| it.column > 0) => {
            (lines().count(), last.len())
        }
        (None, _) => (lines().count() + 1, 0),
    };
    let text = lines().nth(line - 1).map(Vec::from);
    Spot { line, column, text }
}

fn lenient_one(strict: Comparison, answer: &[u8], output: &[u8]) -> Option<Comparison> {
    let strictness = match strict.strictness {
        Strictness::Lines => Strictness::Tokens,
        other => other,
    };
    let by_tokens = Comparison {
        strictness,
        ..strict
    };
    let ignoring_case = |it| Comparison {
        ignores_case: true,
        ..it
    };
    let mut candidates = vec![by_tokens, ignoring_case(strict), ignoring_case(by_tokens)];
    // A large integer that is off by one is within any relative error, and still wrong.
    let tokens = first_difference(by_tokens, answer, output).unwrap_or_default();
    if tokens.iter().flatten().any(|it| it.text.contains(&b'.')) {
        let within = USUAL_TOLERANCES.map(|it| Strictness::TokensWithin(it.into()));
        candidates.extend(within.map(|strictness| Comparison {
            strictness,
            ..strict
        }));
    }
    (candidates.into_iter()).find(|&it| first_difference(it, answer, output).is_none())
}

fn first_difference<'a>(
    comparison: Comparison,
    answer: &'a [u8],
    output: &'a [u8],
) -> Option<PiecePair<'a>> {
    let [mut expected, mut actual] = [answer, output].map(|it| pieces(comparison.strictness, it));
    loop {
        match [expected.next(), actual.next()] {
            [None, None] => return None,
            [Some(left), Some(right)] if matches(comparison, (left.text, right.text)) => {}
            pair => return Some(pair),
        }
    }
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
        let most = (error.absolute + 1e-15).max((error.relative + 1e-15) * expected.abs());
        (expected - actual).abs() <= most
    };
    number_in(expected)
        .zip(number_in(actual))
        .is_some_and(is_near)
}

fn number_in(token: &[u8]) -> Option<f64> {
    let number: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

/// White space is that of C's `isspace`, as on the judges.
fn pieces(strictness: Strictness, text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let by_tokens = strictness != Strictness::Lines;
    let separates = move |byte: &u8| by_tokens && (byte.is_ascii_whitespace() || *byte == b'\x0b');
    let pieces = (1..)
        .zip(significant_lines(text))
        .flat_map(move |(line, whole)| {
            whole.split(separates).scan(0, move |next, text| {
                let column = mem::replace(next, *next + text.len() + 1);
                Some(Piece { text, line, column })
            })
        });
    pieces.filter(move |piece| !by_tokens || !piece.text.is_empty())
}

/// The lines, ended in any style, without blanks at their ends or blank lines at the end.
pub fn significant_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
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
        let exact = Comparison {
            strictness: Strictness::Lines,
            ignores_case: false,
        };
        match verdict(exact, b"1 2\n\n3\n", actual.as_bytes()) {
            Verdict::WrongAnswer(Mistake::Differs(it)) => Some(it.actual.line),
            _ => None,
        }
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
