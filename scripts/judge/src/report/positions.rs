//! Translates the positions that a bundle prints.
//!
//! Its panics, its backtraces and `dbg!` name `Main.rs`, which is no file of the user's.

use std::path::Path;

use bundler::Bundle;
use memchr::memmem;

use crate::files::shortened;

/// Translates positions in a `bundle` to the user's files. `path` is the bundle's own file, which
/// is named where a position has no other origin.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    pub bundle: &'a Bundle,
    pub path: &'a Path,
}

/// A place in a source file. The first line and the first column are 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    line: usize,
    column: Option<usize>,
}

/// A text that is split at its first position in a bundle.
struct Split<'a> {
    before: &'a [u8],
    position: Position,
    after: &'a [u8],
}

impl Positions<'_> {
    /// Returns `text` with each of its positions translated.
    pub fn translated(self, mut text: &[u8]) -> Vec<u8> {
        let mut result = Vec::new();
        while let Some(split) = split_at_position(text) {
            result.extend(split.before);
            result.extend(self.describe(split.position).bytes());
            text = split.after;
        }
        result.extend(text);
        result
    }

    /// Writes a `position` as one in the user's own file, or else as one in the bundle's.
    pub fn describe(self, position: Position) -> String {
        let (file, position) = self.origin(position).unwrap_or((self.path, position));
        let text = format!("{}:{}", shortened(file).display(), position.line);
        match position.column {
            Some(column) => format!("{text}:{column}"),
            None => text,
        }
    }

    /// Tells whether a `position` is in the solution itself, and not in a library.
    pub fn is_in_solution(self, position: Position) -> bool {
        let origin = self.origin(position);
        origin.is_some_and(|(file, _)| self.bundle.own_files().any(|own| own == file))
    }

    /// Returns where the code at `position` was written, if that is in a file of the user's.
    fn origin(&self, position: Position) -> Option<(&Path, Position)> {
        let origin_at = |column| self.bundle.origin_at(position.line, column);
        if let Some((file, line, column)) = position.column.and_then(origin_at) {
            let column = Some(column);
            return Some((file, Position { line, column }));
        }
        let (file, line) = self.bundle.origin_of(position.line)?;
        Some((file, Position { line, ..position }))
    }
}

impl Position {
    /// Finds the first position in a bundle that `text` names.
    pub fn first_in(text: &str) -> Option<Self> {
        Some(split_at_position(text.as_bytes())?.position)
    }
}

/// Tells whether `text` may end in the middle of a position.
pub fn ends_in_position(text: &[u8]) -> bool {
    let is_after_name = |byte: &u8| byte.is_ascii_digit() || *byte == b':';
    let last_of_name = text.iter().rposition(|byte| !is_after_name(byte));
    last_of_name.is_some_and(|last| text[..=last].ends_with(Bundle::FILE_NAME.as_bytes()))
}

fn split_at_position(text: &[u8]) -> Option<Split<'_>> {
    memmem::find_iter(text, Bundle::FILE_NAME).find_map(|start| {
        let mut after = &text[start + Bundle::FILE_NAME.len()..];
        let line = take_number(&mut after)?;
        let column = take_number(&mut after);
        Some(Split {
            before: &text[..start],
            position: Position { line, column },
            after,
        })
    })
}

/// Takes a colon and a number from the start of `text`, if they are there.
fn take_number(text: &mut &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b":")?;
    let length = rest.iter().take_while(|it| it.is_ascii_digit()).count();
    let (digits, after) = rest.split_at(length);
    let number = str::from_utf8(digits).ok()?.parse().ok()?;
    *text = after;
    Some(number)
}
