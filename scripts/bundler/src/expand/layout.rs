//! A macro's output as text that a person can read.
//!
//! Tokens that follow each other as they did in the source keep what stood between them, so the
//! body of a `#[fastout]` function looks as it was written. All others get a plain layout.

use std::ops::Range;

use super::calls::{Piece, PieceKind};
use crate::syntax::{is_keyword, lex, TracedText};

const INDENT: &str = "    ";

/// Returns the text of `pieces`, for the place of the call at the offset `call` of `source`.
pub fn text_of(pieces: &[Piece], source: &TracedText, call: usize) -> TracedText {
    let margin = margin_at(source, call);
    let mut text = TracedText::default();
    let mut open_brackets = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let is_in_block = open_brackets.last().is_none_or(|&it| it == "{");
        if piece.kind == PieceKind::Closing {
            open_brackets.pop();
        }
        if let Some(previous) = pieces[..index].last() {
            if let Some(gap) = gap_in_source(previous, piece, source) {
                text.push_slice(source, gap);
            } else if is_in_block && starts_a_line(previous, piece) {
                let depth = open_brackets.iter().filter(|&&it| it == "{").count();
                text.push_str(&format!("\n{margin}{}", INDENT.repeat(depth)));
            } else if needs_a_space(previous, piece) {
                text.push_str(" ");
            }
        }
        match piece.copied_from {
            Some(start) => text.push_slice(source, start..start + piece.text.len()),
            None => text.push_str(&piece.text),
        }
        if piece.kind == PieceKind::Opening {
            open_brackets.push(&*piece.text);
        }
    }
    text
}

/// Returns the indentation of the line that holds the offset `at`.
pub fn margin_at(source: &str, at: usize) -> &str {
    let line_start = source[..at].rfind('\n').map_or(0, |it| it + 1);
    let line = &source[line_start..at];
    &line[..line.len() - line.trim_start().len()]
}

/// Returns the blanks and comments between two pieces, if those are neighbours in `source` too.
fn gap_in_source(previous: &Piece, next: &Piece, source: &str) -> Option<Range<usize>> {
    let range = previous.copied_from? + previous.text.len()..next.copied_from?;
    let gap = source.get(range.clone())?.trim_start();
    let has_no_token = gap.is_empty() || gap.starts_with('/') && lex(gap).ok()?.is_empty();
    has_no_token.then_some(range)
}

/// Returns whether `next` goes on a new line, given that both pieces stand directly in a block.
fn starts_a_line(previous: &Piece, next: &Piece) -> bool {
    match (&*previous.text, &*next.text) {
        ("{", "}") | ("}", "else" | "as") => false,
        ("{" | ";", _) | (_, "}") | ("}" | "]", "#") => true,
        ("}" | "]", _) => next.kind == PieceKind::Word && next.text != "as",
        _ => false,
    }
}

/// Returns whether to put a space between two pieces. It returns `false` only if they cannot merge
/// into one token.
fn needs_a_space(previous: &Piece, next: &Piece) -> bool {
    use PieceKind::{Closing, JoinedPunct, Opening, Punct, Word};
    let is_name = previous.kind == Word && !is_keyword(&previous.text);
    let ends_operand = is_name || previous.kind == Closing;
    match (previous.kind, &*previous.text, next.kind, &*next.text) {
        (JoinedPunct | Opening, ..) | (_, _, Closing, _) | (_, _, _, "," | ";") => false,
        (_, _, Opening, "{") => true,
        (Punct, "#" | "!" | "$" | "&" | "<", Opening, _) => false,
        (Punct, "." | "$" | "&" | "<" | ":", Word, _) => false,
        (Punct, "<" | ">", JoinedPunct, ":") | (Closing, ")", Punct, "*") => false,
        (_, _, Opening, _) | (_, _, _, "." | "?" | ":" | "<") | (_, _, Punct, "!" | ">") => {
            !ends_operand
        }
        _ => true,
    }
}
