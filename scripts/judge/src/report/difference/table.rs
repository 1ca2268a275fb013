//! Sets the lines of an output beside those of the answer.
//!
//! ```text
//!     line | output | answer
//!        1 | 9      | 9
//!   >    2 | 4·0    | 4·1
//!          |   ^    |
//! ```

use unicode_width::UnicodeWidthStr;

use super::{placeholder, with_dots, MARK};
use crate::judge::{Line, Row};
use crate::report::excerpt::{fits, padded, start_of, visible};
use crate::terminal::coloured;

/// The width of the mark and the separators in a line of the table.
const FRAME_WIDTH: usize = "  > ".len() + 2 * " | ".len();

/// A table that is ready to print.
pub struct Table {
    pub lines: Vec<String>,
    /// The columns that its widest line takes on the screen.
    pub width: usize,
    /// Whether rows are left out, or the ends of lines.
    pub is_cut: bool,
}

/// The texts in one line of a table.
#[derive(Default)]
struct Cells {
    differs: bool,
    number: String,
    output: String,
    answer: String,
}

impl Table {
    /// Makes the table of some `rows`, which come with their indices among the `total`.
    /// Returns `None` if a row that differs does not fit in the `width` of the screen.
    pub fn new(
        rows: &[(usize, Row)],
        total: usize,
        answers_name: &str,
        width: usize,
    ) -> Option<Self> {
        let greatest_number = rows.iter().map(|(_, row)| number_of(row)).max()?;
        let number_width = greatest_number.to_string().len().max("line".len());
        let room = (width - FRAME_WIDTH - number_width) / 2;

        let mut all_cells = vec![Cells {
            differs: false,
            number: "line".to_owned(),
            output: "output".to_owned(),
            answer: answers_name.to_owned(),
        }];
        let mut is_cut = rows.len() < total;
        let mut next_index = 0;
        let first_to_differ = rows.iter().find(|(_, row)| row.differs);
        for (index, row) in rows {
            let mut lines = row.output.iter().chain(&row.answer);
            let row_fits = lines.all(|line| fits(line.text, room));
            if row.differs && !row_fits {
                return None;
            }
            is_cut |= !row_fits;
            if *index > next_index {
                all_cells.push(Cells::of_gap());
            }
            next_index = index + 1;
            all_cells.push(Cells::of_row(row, room));
            if first_to_differ.is_some_and(|(first, _)| first == index) {
                all_cells.extend(Cells::pointing_into(row));
            }
        }
        if next_index < total {
            all_cells.push(Cells::of_gap());
        }

        let output_width = all_cells.iter().map(|it| it.output.width()).max()?;
        let answer_width = all_cells.iter().map(|it| it.answer.width()).max()?;
        let lines = all_cells
            .iter()
            .map(|it| it.line(number_width, output_width));
        Some(Self {
            lines: lines.collect(),
            width: FRAME_WIDTH + number_width + output_width + answer_width,
            is_cut,
        })
    }
}

impl Cells {
    /// Makes the cells of `row`, each of which may take `room` columns.
    fn of_row(row: &Row, room: usize) -> Self {
        let cell = |line: Option<Line>| {
            let text = start_of(line.map_or(&[], |it| it.text), room);
            if !row.differs {
                return text;
            }
            placeholder(line).map_or_else(|| with_dots(&text), str::to_owned)
        };
        Self {
            differs: row.differs,
            number: number_of(row).to_string(),
            output: cell(row.output),
            answer: cell(row.answer),
        }
    }

    /// Makes the line that stands for rows that are left out.
    fn of_gap() -> Self {
        Self {
            number: "...".to_owned(),
            ..Self::default()
        }
    }

    /// Makes a line that points at the difference in `row`, unless that is in the first word.
    fn pointing_into(row: &Row) -> Option<Self> {
        let line = row.output?;
        let before = &line.text[..line.position.column];
        before.contains(&b' ').then(|| Self {
            output: " ".repeat(visible(before).width()) + "^",
            ..Self::default()
        })
    }

    fn line(&self, number_width: usize, output_width: usize) -> String {
        let mark = if self.differs { MARK } else { ' ' };
        let Self { number, answer, .. } = self;
        let output = padded(&self.output, output_width);
        let line = format!("  {mark} {number:>number_width$} | {output} | {answer}");
        if self.differs {
            coloured(&line, false)
        } else {
            line.trim_end().to_owned()
        }
    }
}

/// Returns the number of the row's line in the output, or else in the answer.
fn number_of(row: &Row) -> usize {
    row.output.or(row.answer).map_or(0, |it| it.position.line)
}
