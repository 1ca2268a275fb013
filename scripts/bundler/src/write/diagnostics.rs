//! rustc's errors about a bundle, rewritten to name the files and lines where the code was written.
//!
//! ```text
//!    --> Main.rs:212:5                  --> mylib/src/right.rs:2:5
//!     |                      becomes     |
//! 212 |     values[index]              2 |     values[index]
//! ```

use std::ptr;

use super::SourceMap;
use crate::find::Crate;
use crate::syntax::Position;
use crate::toolchain::FILE_NAME;

/// Later errors mostly follow from the first ones, and a large crate can have thousands.
const MAX_ERRORS: usize = 3;

/// One line of a message of rustc's.
enum Row {
    /// It starts with the margin, which holds a line number or is blank.
    WithMargin { number: String, rest: String },
    /// It has no margin, as the line `error: ..` has none.
    Plain(String),
}

/// Returns the first errors among what rustc has `printed`, without its warnings and its summary.
pub fn first_errors(printed: &str, map: &SourceMap, solution: &Crate) -> String {
    let is_error = |message: &&str| {
        let left_out = [
            "warning",
            "error: aborting due to",
            "For more information",
            "Some errors",
        ];
        !left_out.iter().any(|start| message.starts_with(start))
    };
    let messages = printed.trim_end().split("\n\n").filter(is_error);
    let errors = messages.take(MAX_ERRORS);
    Vec::from_iter(errors.map(|error| rewritten(error, map, solution))).join("\n\n")
}

/// Returns one `error` with the real files in its positions, and the real lines in its margin.
fn rewritten(error: &str, map: &SourceMap, solution: &Crate) -> String {
    // The arrow before the first position stands right after the margin.
    let arrow = error
        .lines()
        .find(|line| line.trim_start().starts_with("--> "));
    let Some(margin) = arrow.and_then(|line| line.find("-->")) else {
        return error.to_owned();
    };
    let shown = |at: Position| {
        let path = solution.shown(&at.file.path);
        format!("{path}:{}:{}", at.line, at.column)
    };
    let mut rows = Vec::new();
    // Whether the code that is being quoted is the bundle's, and not that of `std`, say.
    let mut is_in_bundle = false;
    // The last position that was named.
    let mut named: Option<Position> = None;
    for line in error.lines() {
        let Some((number, rest)) = split_margin(line, margin) else {
            rows.push(Row::Plain(line.to_owned()));
            continue;
        };
        let mut number = number.to_owned();
        let mut rest = rest.to_owned();
        if rest.starts_with("--> ") || rest.starts_with("::: ") {
            let (arrow, position) = rest.split_at("--> ".len());
            let in_bundle = line_and_column(position);
            is_in_bundle = in_bundle.is_some();
            named = in_bundle.and_then(|(line, column)| map.of_character(line, column));
            if let Some(position) = named {
                rest = format!("{arrow}{}", shown(position));
            }
        } else if let Some(line) = number.parse().ok().filter(|_| is_in_bundle) {
            let origin = map.of_line(line);
            // rustc takes the bundle for one file, so it does not say where another one starts.
            let is_named = |at: &Position| named.is_some_and(|it| ptr::eq(it.file, at.file));
            if let Some(position) = origin.filter(|at| !is_named(at)) {
                rows.push(Row::WithMargin {
                    number: String::new(),
                    rest: format!("::: {}", shown(position)),
                });
                named = origin;
            }
            number = origin.map(|at| at.line.to_string()).unwrap_or_default();
        }
        rows.push(Row::WithMargin { number, rest });
    }
    aligned(&rows)
}

/// Splits `line` into the number in its margin and the rest. `None` means that it has no margin.
fn split_margin(line: &str, margin: usize) -> Option<(&str, &str)> {
    let (number, rest) = line.split_at_checked(margin)?;
    let number = number.trim();
    let is_margin = number.bytes().all(|byte| byte.is_ascii_digit());
    is_margin.then_some((number, rest))
}

/// Reads `Main.rs:LINE:COLUMN`. `None` means that the position is in another file.
fn line_and_column(position: &str) -> Option<(usize, usize)> {
    let numbers = position.strip_prefix(FILE_NAME)?.strip_prefix(':')?;
    let (line, column) = numbers.split_once(':')?;
    Some((line.parse().ok()?, column.parse().ok()?))
}

/// Joins `rows`, with a margin that is as wide as the longest number.
fn aligned(rows: &[Row]) -> String {
    let widths = rows.iter().map(|row| match row {
        Row::WithMargin { number, .. } => number.len(),
        Row::Plain(_) => 1,
    });
    let width = widths.max().unwrap_or(1);
    let lines = rows.iter().map(|row| match row {
        Row::WithMargin { number, rest } => format!("{number:>width$}{rest}"),
        Row::Plain(line) => line.clone(),
    });
    Vec::from_iter(lines).join("\n")
}
