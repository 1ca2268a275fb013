//! Compares an output with the answer.

mod numbers;
mod pieces;
mod rows;

use std::iter;

pub use numbers::Deviation;
pub use rows::{rows, Line, Row};

use super::Mistake;
use crate::plan::{Comparison, Strictness};
use pieces::{pieces, significant_lines, Piece};

/// The tolerances that statements commonly allow.
const USUAL_TOLERANCES: [f64; 3] = [1e-9, 1e-6, 1e-4];

/// How an output differs from the answer.
#[derive(Debug, PartialEq)]
pub struct Mismatch {
    pub comparison: Comparison,
    /// Where the first difference starts in the answer.
    pub expected: Position,
    /// Where it starts in the output.
    pub actual: Position,
    /// A slightly more lenient comparison that accepts the output, if there is one.
    pub passes_by: Option<Comparison>,
}

/// A place in a text, or just past its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The first line is 1.
    pub line: usize,
    /// The number of bytes before it in the line.
    pub column: usize,
}

/// Where the first difference starts in each of the two texts.
struct Difference {
    expected: Position,
    actual: Position,
}

/// Accepts or rejects `output`. If it passes only by the tolerance, its largest error is returned.
pub fn compare(
    mut comparison: Comparison,
    answer: &[u8],
    output: &[u8],
) -> Result<Option<Deviation>, Mistake> {
    if is_same_text(comparison, answer, output) {
        return Ok(None);
    }
    // A comparison by bytes has failed by now. It goes on by lines, so that the report can show a
    // difference that is more than white space at the ends of lines, if there is one.
    let is_by_bytes = comparison.strictness == Strictness::Bytes;
    if is_by_bytes {
        comparison.strictness = Strictness::Exact;
    }
    match compare_pieces(comparison, answer, output) {
        Ok(_) if is_by_bytes => Err(Mistake::LineEnds),
        Ok(largest_deviation) => Ok(largest_deviation),
        Err(Difference { expected, actual }) => Err(Mistake::Differs(Box::new(Mismatch {
            comparison,
            expected,
            actual,
            passes_by: lenient_comparison_that_accepts(comparison, answer, output),
        }))),
    }
}

/// Compares line by line or token by token. Returns the first difference, or else the largest error
/// among the numbers that needed the tolerance.
fn compare_pieces(
    comparison: Comparison,
    answer: &[u8],
    output: &[u8],
) -> Result<Option<Deviation>, Difference> {
    // To pass over whole lines is much quicker than to cut them into tokens.
    let equal_lines = iter::zip(significant_lines(answer), significant_lines(output))
        .take_while(|(expected, actual)| expected == actual)
        .count();
    let mut expected_pieces = pieces(comparison.strictness, answer, equal_lines);
    let mut actual_pieces = pieces(comparison.strictness, output, equal_lines);
    let mut largest: Option<Deviation> = None;
    loop {
        let (expected, actual) = match (expected_pieces.next(), actual_pieces.next()) {
            (Some(expected), Some(actual)) => (expected, actual),
            (None, None) => return Ok(largest),
            (Some(missing), None) => {
                return Err(Difference {
                    expected: missing.start,
                    actual: end_of(output, missing),
                })
            }
            (None, Some(surplus)) => {
                return Err(Difference {
                    expected: end_of(answer, surplus),
                    actual: surplus.start,
                })
            }
        };
        if is_same_text(comparison, expected.text, actual.text) {
            continue;
        }
        let Some(deviation) = Deviation::tolerated(comparison.strictness, expected, actual) else {
            return Err(difference_between(comparison, expected, actual));
        };
        if largest.is_none_or(|it| deviation.error > it.error) {
            largest = Some(deviation);
        }
    }
}

fn is_same_text(comparison: Comparison, expected: &[u8], actual: &[u8]) -> bool {
    expected == actual || comparison.ignores_case && expected.eq_ignore_ascii_case(actual)
}

/// Returns the starts of two tokens that differ, or the first byte at which two lines do.
fn difference_between(comparison: Comparison, expected: Piece, actual: Piece) -> Difference {
    let mut difference = Difference {
        expected: expected.start,
        actual: actual.start,
    };
    if comparison.strictness == Strictness::Exact {
        let common_bytes = iter::zip(expected.text, actual.text)
            .take_while(|&(&left, &right)| is_same_text(comparison, &[left], &[right]))
            .count();
        difference.expected.column += common_bytes;
        difference.actual.column += common_bytes;
    }
    difference
}

/// Returns the position just past the end of `text`, where it lacks a `piece` that the other text
/// has. That is on a new line if `piece` starts one.
fn end_of(text: &[u8], piece: Piece) -> Position {
    let Some((index, last_line)) = significant_lines(text).enumerate().last() else {
        return Position { line: 1, column: 0 };
    };
    let continues_a_line = piece.start.column > 0;
    if continues_a_line {
        Position {
            line: index + 1,
            column: last_line.len(),
        }
    } else {
        Position {
            line: index + 2,
            column: 0,
        }
    }
}

/// Returns the first of the comparisons a little more lenient than `strict` that accepts `output`.
fn lenient_comparison_that_accepts(
    strict: Comparison,
    answer: &[u8],
    output: &[u8],
) -> Option<Comparison> {
    let with_strictness = |strictness| Comparison {
        strictness,
        ..strict
    };
    let ignoring_case = |comparison| Comparison {
        ignores_case: true,
        ..comparison
    };
    let mut candidates = vec![ignoring_case(strict)];
    if strict.strictness == Strictness::Exact {
        let by_tokens = with_strictness(Strictness::Tokens);
        candidates = vec![by_tokens, ignoring_case(strict), ignoring_case(by_tokens)];
    }
    for tolerance in USUAL_TOLERANCES {
        candidates.push(with_strictness(Strictness::TokensWithin(tolerance.into())));
    }
    let accepts = |candidate: &Comparison| compare_pieces(*candidate, answer, output).is_ok();
    candidates.into_iter().find(accepts)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn differing_line(actual: &str) -> Option<usize> {
        let exact = Comparison {
            strictness: Strictness::Exact,
            ignores_case: false,
        };
        match compare(exact, b"1 2\n\n3\n", actual.as_bytes()) {
            Err(Mistake::Differs(it)) => Some(it.actual.line),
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
