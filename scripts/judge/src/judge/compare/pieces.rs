//! Cuts a text into the lines or tokens that are compared.

use super::Position;
use crate::plan::Strictness;

/// A line or a token, and where it starts.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub text: &'a [u8],
    pub start: Position,
}

/// Returns the lines of `text` for an exact comparison, and its tokens for any other. The
/// `skipped_lines` at its start are left out.
pub fn pieces(
    strictness: Strictness,
    text: &[u8],
    skipped_lines: usize,
) -> impl Iterator<Item = Piece<'_>> {
    let by_tokens = strictness != Strictness::Exact;
    let numbered_lines = (1..).zip(significant_lines(text)).skip(skipped_lines);
    let pieces = numbered_lines.flat_map(move |(line, whole_line)| {
        let parts = whole_line.split(move |&byte| by_tokens && is_space(byte));
        let mut column = 0;
        parts.map(move |text| {
            let start = Position { line, column };
            column += text.len() + 1;
            Piece { text, start }
        })
    });
    pieces.filter(move |piece| !by_tokens || !piece.text.is_empty())
}

/// Tells whether `byte` is white space to C's `isspace`, and so to the judges.
pub fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'\x0b'
}

/// Returns the lines of `text`, which may end with LF, CRLF or CR. Blanks at their ends are left
/// out, and so are blank lines at the end of the text.
pub fn significant_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = without_trailing(b" \t\r\n", text);
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
        let (line, after) = rest.split_at(length);
        rest = match after {
            [b'\r', b'\n', next @ ..] | [_, next @ ..] => next,
            [] => after,
        };
        Some(without_trailing(b" \t", line))
    })
}

fn without_trailing<'a>(unwanted: &[u8], text: &'a [u8]) -> &'a [u8] {
    let last_wanted = text.iter().rposition(|byte| !unwanted.contains(byte));
    &text[..last_wanted.map_or(0, |index| index + 1)]
}
