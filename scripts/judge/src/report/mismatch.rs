//! The report on an output that differs from the answer.

use super::excerpt::{from_offset, is_too_long, CUT};
use crate::judge::{Mismatch, Spot};
use crate::plan::{Comparison, Strictness};

/// Of a line that is too long to be shown whole, this much before the difference is.
const CONTEXT_BYTES: usize = 60;

/// The two lines, one above the other, and any flags that would make them agree.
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
    text + &mismatch
        .passes_by
        .map_or(String::new(), |it| hint(mismatch.comparison, it))
}

fn hint(strict: Comparison, lenient: Comparison) -> String {
    let loosens_case = lenient.ignores_case != strict.ignores_case;
    let (reason, flags) = match lenient.strictness {
        same if same == strict.strictness => {
            ("the case of letters differs", "--ignore-case".to_owned())
        }
        Strictness::TokensWithin(error) => ("late digits differ", format!("--tolerance {error:e}")),
        _ if loosens_case => (
            "white space and case differ",
            "--compare tokens --ignore-case".to_owned(),
        ),
        _ => ("white space differs", "--compare tokens".to_owned()),
    };
    format!("  only {reason}: with `{flags}` this would pass\n")
}
