//! The calls of procedural macros, as `recorder.rs` has printed them.

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::syntax::{lex, Lines, Tokens};

/// One call. Its offsets are in the text that was expanded.
pub struct Call {
    pub kind: MacroKind,
    /// The offset of the attribute, of the path in a `derive`, or of the path before the `!`.
    pub start: usize,
    /// The offsets of the outermost tokens that the macro was given.
    pub input_starts: Vec<usize>,
    pub output: Vec<Piece>,
}

/// The three kinds of procedural macro.
pub enum MacroKind {
    FunctionLike,
    Attribute,
    /// A derive macro. `helpers` are the names of the attributes that only this derive understands.
    Derive {
        helpers: Vec<String>,
    },
}

/// A token of a macro's output, or one bracket of a group.
pub struct Piece {
    pub kind: PieceKind,
    pub text: String,
    /// The offset at which the very same text stands, if the macro only passed it on.
    pub copied_from: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum PieceKind {
    /// A name, a keyword or a lifetime.
    Word,
    Literal,
    Punct,
    /// A character that forms one operator with the next.
    JoinedPunct,
    Opening,
    Closing,
}

#[derive(Deserialize)]
struct PrintedCall {
    export: String,
    start: LineAndColumn,
    input_starts: Vec<Option<LineAndColumn>>,
    output: Vec<PrintedPiece>,
}

#[derive(Deserialize)]
struct PrintedPiece {
    kind: PieceKind,
    text: String,
    start: Option<LineAndColumn>,
}

type LineAndColumn = (usize, usize);

/// Returns the calls among what was `printed` for `text`, in the order in which rustc made them.
pub fn calls_in(printed: &str, text: &str) -> Result<Vec<Call>> {
    const UNREADABLE: &str = "cannot read what a procedural macro has given";
    let lines = Lines::of(text);
    let offset_of = |(line, column): LineAndColumn| lines.offset(text, line, column);
    let piece_of = |piece: PrintedPiece| {
        let start = piece.start.and_then(offset_of);
        Piece {
            copied_from: start.filter(|&at| text[at..].starts_with(&piece.text)),
            kind: piece.kind,
            text: piece.text,
        }
    };
    let mut calls = Vec::new();
    for json in printed
        .lines()
        .filter_map(|it| it.strip_prefix("bundler-call "))
    {
        let call: PrintedCall = serde_json::from_str(json).context(UNREADABLE)?;
        let input_starts = call.input_starts.into_iter().flatten();
        calls.push(Call {
            kind: kind_of(&call.export)?,
            start: offset_of(call.start).context(UNREADABLE)?,
            input_starts: input_starts.filter_map(offset_of).collect(),
            output: call.output.into_iter().map(piece_of).collect(),
        });
    }
    Ok(calls)
}

/// Reads an attribute's content such as `proc_macro_derive(Name, attributes(helper))`.
fn kind_of(export: &str) -> Result<MacroKind> {
    let tokens = lex(export)?;
    Ok(match tokens.word(0) {
        "proc_macro" => MacroKind::FunctionLike,
        "proc_macro_attribute" => MacroKind::Attribute,
        _ => {
            let helpers = tokens.inner(1).inner(3).comma_separated();
            let helpers = helpers.iter().map(|it| it.word(0).to_owned()).collect();
            MacroKind::Derive { helpers }
        }
    })
}
