//! The report on an output that differs from the answer.

use std::path::PathBuf;

use super::excerpt::{from_offset, is_too_long, CUT};
use crate::cli::Tolerance;
use crate::judge::{Mismatch, Spot};
use crate::plan::Strictness;

/// Of a line that is too long to be shown whole, this much before the difference is.
const CONTEXT_BYTES: usize = 60;

/// The two lines, one above the other.
pub fn explain(mismatch: &Mismatch) -> String {
    let Mismatch {
        expected, actual, ..
    } = mismatch;
    let mut place = format!("line {}", actual.line);
    if expected.line != actual.line {
        place += &format!(" (line {} of the answer)", expected.line);
    }
    let is_cut = [expected, actual]
        .iter()
        .any(|it| it.text.as_deref().is_some_and(is_too_long));
    if is_cut {
        place += &format!(" {CUT}");
    }
    let start_of = |it: &Spot| {
        if is_cut {
            it.column.saturating_sub(CONTEXT_BYTES)
        } else {
            0
        }
    };
    let show = |spot: &Spot| match spot.text.as_deref() {
        None => "(end of output)".to_owned(),
        Some([]) => "(empty line)".to_owned(),
        Some(line) => from_offset(line, start_of(spot)).replace(' ', "·"),
    };
    let mut text = format!(
        "  first difference, {place}:\n    expected: {}\n    actual:   {}\n",
        show(expected),
        show(actual)
    );
    // Only for ASCII is the width on the screen certain.
    let before = actual
        .text
        .as_ref()
        .map_or(&[][..], |it| &it[..actual.column]);
    if !before.is_empty() && before[start_of(actual)..].is_ascii() {
        let width = from_offset(before, start_of(actual)).len();
        text += &format!("              {:width$}^\n", "");
    }
    text
}

/// The settings with which the output would pass, as flags and as lines for the problem's `file`.
pub fn hint(mismatch: &Mismatch, file: Option<PathBuf>) -> Option<String> {
    let (strict, lenient) = (mismatch.comparison, mismatch.passes_by?);
    let setting = |flag: &str, line: &str| (flag.to_owned(), format!("`{line}`"));
    let case = setting("--ignore-case", "ignore-case = true");
    let tokens = setting("--compare tokens", "compare = \"tokens\"");
    let (reason, settings) = match lenient.strictness {
        same if same == strict.strictness => ("the case of letters differs", vec![case]),
        Strictness::TokensWithin(Tolerance {
            absolute: error, ..
        }) => {
            let (flag, line) = (
                format!("--tolerance {error:e}"),
                format!("tolerance = {error:e}"),
            );
            ("late digits differ", vec![setting(&flag, &line)])
        }
        _ if lenient.ignores_case == strict.ignores_case => ("white space differs", vec![tokens]),
        _ => ("white space and case differ", vec![tokens, case]),
    };
    let (flags, lines): (Vec<_>, Vec<_>) = settings.into_iter().unzip();
    let (flags, lines) = (flags.join(" "), lines.join(" and "));
    let lasting = file.map(|it| format!(", as with {lines} in {}", it.display()));
    let lasting = lasting.unwrap_or_default();
    Some(format!(
        "  only {reason}: with `{flags}` this would pass{lasting}\n"
    ))
}
