//! Shows how an output differs from the answer.
//!
//! Where the lines that differ are short enough, the two stand side by side, and a tall input
//! stands beside them. Longer lines are stacked in pairs.

mod stacked;
mod table;

use unicode_width::UnicodeWidthStr;

use super::cases;
use super::excerpt::{counted, noting_cut, padded, Detail, MAX_LINES};
use crate::judge::{rows, Judgement, Line, Mismatch, Row, KEPT_BYTES};
use crate::terminal;
use table::Table;

/// The sign at the start of a row that differs.
const MARK: char = '>';

/// In a long output, this many rows are shown on each side of a difference.
const CONTEXT_ROWS: usize = 2;
/// At most this many rows of a long output are shown side by side.
const MAX_EXCERPT_ROWS: usize = 16;
/// At most this many rows are stacked.
const MAX_STACKED_ROWS: usize = 3;

/// An input with more lines than this stands beside the table, if there is room.
const MAX_INPUT_LINES_ABOVE: usize = 6;
/// The number of columns between the input and a table beside it.
const GAP: usize = 4;

/// A wrong output with its answer.
pub struct Difference<'a> {
    pub judgement: &'a Judgement,
    pub mismatch: &'a Mismatch,
    /// What the answer is called.
    pub answers_name: &'a str,
    pub detail: Detail,
}

/// What one pass over all rows has found.
#[derive(Default)]
struct Survey<'a> {
    total: usize,
    differing: usize,
    /// The first rows that differ, each with its index.
    first: Vec<(usize, Row<'a>)>,
}

impl<'a> Difference<'a> {
    /// Returns the report, which starts with the input.
    pub fn show(&self) -> String {
        let input = cases::input(self.judgement, self.detail);
        let survey = self.survey();
        let first_to_differ = survey.first.first();
        let is_aligned = first_to_differ.is_some_and(|(_, row)| self.mismatch.is_in(row));
        if !is_aligned {
            let row = self.mismatch.row(self.answer(), self.output());
            let pair = stacked::pair(&row, self.answers_name);
            return input + &self.both_texts() + "  the first difference:\n" + &pair.text;
        }

        let width = terminal::width();
        match self.table(&survey, width) {
            Some(table) => with_input(&input, &table, width) + &survey.count(table.is_cut),
            None => input + &self.stacked(&survey),
        }
    }

    fn output(&self) -> &'a [u8] {
        &self.judgement.run.stdout
    }

    fn answer(&self) -> &'a [u8] {
        let answer = self.judgement.case.answer.as_deref();
        answer.unwrap_or_default().as_bytes()
    }

    fn rows(&self) -> impl Iterator<Item = (usize, Row<'a>)> {
        rows(self.mismatch.comparison, self.answer(), self.output()).enumerate()
    }

    fn survey(&self) -> Survey<'a> {
        let mut survey = Survey::default();
        for (index, row) in self.rows() {
            survey.total += 1;
            survey.differing += usize::from(row.differs);
            if row.differs && survey.first.len() < MAX_EXCERPT_ROWS {
                survey.first.push((index, row));
            }
        }
        survey
    }

    /// Makes the table for a screen of this `width`. Returns `None` if the rows to show do not fit.
    fn table(&self, survey: &Survey, width: usize) -> Option<Table> {
        let rows = self.rows_to_show(survey)?;
        let table = Table::new(&rows, survey.total, self.answers_name, width)?;
        if table.is_cut && self.detail == Detail::Whole {
            return None;
        }
        Some(table)
    }

    /// Chooses the rows for a table, with their indices. Returns `None` if all are to be shown, and
    /// they are too many.
    fn rows_to_show(&self, survey: &Survey) -> Option<Vec<(usize, Row<'a>)>> {
        if self.detail == Detail::Whole {
            let bytes = self.output().len().max(self.answer().len());
            return (bytes <= KEPT_BYTES).then(|| self.rows().collect());
        }
        if survey.total <= MAX_LINES {
            return Some(self.rows().collect());
        }
        let differing = || survey.first.iter().map(|(index, _)| *index);
        let end = differing().next_back()? + CONTEXT_ROWS + 1;
        let is_near = |index: usize| differing().any(|it| it.abs_diff(index) <= CONTEXT_ROWS);
        let near = self.rows().take(end).filter(|(index, _)| is_near(*index));
        Some(near.take(MAX_EXCERPT_ROWS).collect())
    }

    /// Shows the first rows that differ, each as one line above another.
    fn stacked(&self, survey: &Survey) -> String {
        let mut text = String::new();
        if self.detail == Detail::Whole {
            text += &self.both_texts();
        }
        let mut is_cut = survey.total > survey.differing.min(MAX_STACKED_ROWS);
        for (_, row) in survey.first.iter().take(MAX_STACKED_ROWS) {
            let pair = stacked::pair(row, self.answers_name);
            text += &pair.text;
            is_cut |= pair.is_cut;
        }
        text + &survey.count(is_cut && self.detail == Detail::Brief)
    }

    fn both_texts(&self) -> String {
        self.detail.unwrapped_block("output", self.output())
            + &self
                .detail
                .unwrapped_block(self.answers_name, self.answer())
    }
}

impl Survey<'_> {
    /// Returns the line that says how many rows differ.
    fn count(&self, is_cut: bool) -> String {
        let verb = if self.differing == 1 {
            "differs"
        } else {
            "differ"
        };
        let total = counted(self.total, "line");
        let count = format!("{} of {total} {verb}", self.differing);
        format!("  {}\n", noting_cut(&count, is_cut))
    }
}

/// Puts the `table` below a short or wide `input`, and to the right of any other.
fn with_input(input: &str, table: &Table, width: usize) -> String {
    let input_lines: Vec<&str> = input.lines().collect();
    let input_width = input_lines.iter().map(|it| it.width()).max().unwrap_or(0) + GAP;
    let is_short = input_lines.len() - 1 <= MAX_INPUT_LINES_ABOVE;
    if is_short || input_width + table.width > width {
        return format!("{input}{}\n", table.lines.join("\n"));
    }

    let mut text = String::new();
    for index in 0..input_lines.len().max(table.lines.len()) {
        let left = input_lines.get(index).copied().unwrap_or_default();
        text += &match table.lines.get(index) {
            Some(right) => format!("{}{right}\n", padded(left, input_width)),
            None => format!("{left}\n"),
        };
    }
    text
}

/// Returns the text to show for a line that is missing or empty, and `None` for any other.
fn placeholder(line: Option<Line>) -> Option<&'static str> {
    match line {
        None => Some("(no line)"),
        Some(line) if line.text.is_empty() => Some("(empty line)"),
        Some(_) => None,
    }
}

/// Makes each space of a line that differs visible.
fn with_dots(text: &str) -> String {
    text.replace(' ', "·")
}
