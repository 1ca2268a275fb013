//! Sets a long line of an output above that of the answer.
//!
//! ```text
//!   > output, line 2: ...7·8·9·0·11·12...
//!     answer, line 2: ...7·8·9·10·11·1...
//!                              ^
//! ```

use unicode_width::UnicodeWidthStr;

use super::{placeholder, with_dots, MARK};
use crate::judge::{Line, Row};
use crate::report::excerpt::{end_of, fits, padded, start_of};
use crate::terminal::{self, coloured};

/// Two lines that are ready to print.
pub struct Pair {
    pub text: String,
    /// Whether a part of either is left out.
    pub is_cut: bool,
}

/// Shows the two lines of a `row` that differs, so that the starts of their differences are in one
/// column of the screen.
pub fn pair(row: &Row, answers_name: &str) -> Pair {
    let outputs_label = label(&format!("{MARK} output"), row.output);
    let answers_label = label(&format!("  {answers_name}"), row.answer);
    let label_width = outputs_label.width().max(answers_label.width());
    let room = terminal::width() - label_width;

    // Long lines get half of the room for what comes before the difference.
    let lines = || row.output.iter().chain(&row.answer);
    let widest_start = lines().map(|it| before_difference(it, room).width()).max();
    let mut start_width = widest_start.unwrap_or(0);
    let is_whole = |line: &Line| {
        fits(&line.text[..line.position.column], room)
            && fits(from_difference(line), room - start_width)
    };
    let is_cut = !lines().all(is_whole);
    if is_cut {
        start_width = start_width.min(room / 2);
    }

    let show = |line: Option<Line>| match (line, placeholder(line)) {
        (Some(line), None) => {
            let start = with_dots(&before_difference(&line, start_width));
            let rest = with_dots(&start_of(from_difference(&line), room - start_width));
            " ".repeat(start_width - start.width()) + &start + &rest
        }
        (_, placeholder) => placeholder.unwrap_or_default().to_owned(),
    };
    let output = padded(&outputs_label, label_width) + &show(row.output);
    let answer = padded(&answers_label, label_width) + &show(row.answer);
    let mut text = format!("{}\n{answer}\n", coloured(&output, false));
    if start_width > 0 {
        text += &format!("{}^\n", " ".repeat(label_width + start_width));
    }
    Pair { text, is_cut }
}

fn label(name: &str, line: Option<Line>) -> String {
    match line {
        Some(line) => format!("  {name}, line {}: ", line.position.line),
        None => format!("  {name}: "),
    }
}

/// Shows as much of what comes just before the difference in `line` as fits in `columns`.
fn before_difference(line: &Line, columns: usize) -> String {
    end_of(&line.text[..line.position.column], columns)
}

fn from_difference<'a>(line: &Line<'a>) -> &'a [u8] {
    &line.text[line.position.column..]
}
