//! Pairs the lines of an output with those of the answer, so that a report can show them together.

use std::iter;

use super::pieces::{is_space, significant_lines};
use super::{compare_pieces, Mismatch, Position};
use crate::plan::{Comparison, Strictness};

/// A line of the output and the line of the answer that belongs to it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    /// This is `None` if the output has ended.
    pub output: Option<Line<'a>>,
    /// This is `None` if the answer has ended.
    pub answer: Option<Line<'a>>,
    pub differs: bool,
}

/// One side of a [`Row`].
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    /// Its number, and the column at which it starts to differ from the other side, if it does.
    pub position: Position,
}

/// Pairs up all lines of the two texts. Blank lines are skipped, unless the `comparison` is exact.
pub fn rows<'a>(
    comparison: Comparison,
    answer: &'a [u8],
    output: &'a [u8],
) -> impl Iterator<Item = Row<'a>> {
    let mut answers = lines_that_matter(comparison, answer);
    let mut outputs = lines_that_matter(comparison, output);
    iter::from_fn(move || {
        let mut row = Row {
            output: outputs.next(),
            answer: answers.next(),
            differs: true,
        };
        match (&mut row.answer, &mut row.output) {
            (None, None) => return None,
            (Some(answer), Some(output)) if answer.text == output.text => row.differs = false,
            (Some(answer), Some(output)) => {
                match compare_pieces(comparison, answer.text, output.text) {
                    Ok(_) => row.differs = false,
                    Err(difference) => {
                        answer.position.column = difference.expected.column;
                        output.position.column = difference.actual.column;
                    }
                }
            }
            _ => {}
        }
        Some(row)
    })
}

fn lines_that_matter(comparison: Comparison, text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let lines = (1..).zip(significant_lines(text)).map(|(line, text)| Line {
        text,
        position: Position { line, column: 0 },
    });
    let keeps_blank_lines = comparison.strictness == Strictness::Exact;
    lines.filter(move |line| keeps_blank_lines || !line.text.iter().copied().all(is_space))
}

impl Mismatch {
    /// Returns the two lines in which the first difference lies.
    pub fn row<'a>(&self, answer: &'a [u8], output: &'a [u8]) -> Row<'a> {
        let line_at = |position: Position, text| {
            let text = significant_lines(text).nth(position.line - 1)?;
            Some(Line { text, position })
        };
        Row {
            output: line_at(self.actual, output),
            answer: line_at(self.expected, answer),
            differs: true,
        }
    }

    /// Tells whether the first difference lies in `row`. If it does not lie in the first row that
    /// differs, the output breaks its lines elsewhere than the answer, and a table of rows would
    /// mislead.
    pub fn is_in(&self, row: &Row) -> bool {
        row.output.is_some_and(|it| it.position == self.actual)
            || row.answer.is_some_and(|it| it.position == self.expected)
    }
}
