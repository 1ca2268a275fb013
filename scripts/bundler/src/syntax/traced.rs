//! A text that knows where each of its bytes was written.
//!
//! Every stage cuts and patches a [`TracedText`], so the origins arrive in the bundle with the code.

use std::fmt;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A text, and the origin of each of its bytes. It dereferences to the plain text.
#[derive(Clone, Default)]
pub struct TracedText {
    text: String,
    /// In the order of the text. A run ends where the next one starts.
    runs: Vec<Run>,
}

/// A source file as it was read.
pub struct SourceFile {
    pub path: PathBuf,
    /// Whether it belongs to a crate in a folder of the user's.
    pub is_local: bool,
    text: String,
    lines: OnceLock<Lines>,
}

/// A place in a source file. Lines and columns start at 1, and a column is a character.
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub file: &'a SourceFile,
    pub line: usize,
    pub column: usize,
}

/// The offset at which each line of a text starts.
pub struct Lines(Vec<usize>);

/// Consecutive bytes with one origin.
#[derive(Clone)]
struct Run {
    start: usize,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    /// The bytes are a copy of those of a file, from this offset on.
    Copied(Arc<SourceFile>, usize),
    /// The bundler wrote the bytes in place of what stood at this offset of a file.
    Replaces(Arc<SourceFile>, usize),
    /// The bundler wrote the bytes, and they stand for nothing in a file.
    Generated,
}

impl TracedText {
    /// Makes the text of a whole file, in which each byte is its own origin.
    pub fn of_file(path: &Path, is_local: bool, text: String) -> Self {
        let file = SourceFile {
            path: path.to_owned(),
            is_local,
            text: text.clone(),
            lines: OnceLock::new(),
        };
        let mut traced = Self::default();
        traced.push_run(&text, Origin::Copied(Arc::new(file), 0));
        traced
    }

    /// Appends text that has no origin.
    pub fn push_str(&mut self, text: &str) {
        self.push_run(text, Origin::Generated);
    }

    /// Appends all of `other`, with its origins.
    pub fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.len());
    }

    /// Appends a `range` of `other`, with its origins.
    pub fn push_slice(&mut self, other: &Self, range: Range<usize>) {
        for (text, origin) in other.pieces(range) {
            self.push_run(text, origin);
        }
    }

    /// Appends `replacement`, which stands for what `source` has at the offset `at`. Those of its
    /// bytes that have no origin of their own get that place as theirs.
    pub fn push_replacement(&mut self, replacement: &Self, source: &Self, at: usize) {
        for (text, mut origin) in replacement.pieces(0..replacement.len()) {
            if let (Origin::Generated, Some((file, offset))) = (&origin, source.origin_at(at)) {
                origin = Origin::Replaces(Arc::clone(file), offset);
            }
            self.push_run(text, origin);
        }
    }

    /// Returns a `range` of the text, with its origins.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut slice = Self::default();
        slice.push_slice(self, range);
        slice
    }

    /// Returns the text with `before` and `after` around it, which have no origin.
    pub fn between(&self, before: &str, after: &str) -> Self {
        let mut whole = Self::from(before);
        whole.push(self);
        whole.push_str(after);
        whole
    }

    /// Shortens the text to `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        let kept = self.runs.partition_point(|run| run.start < length);
        self.runs.truncate(kept);
    }

    /// Returns where the byte at `offset` was written, unless the bundler made it up.
    pub fn position_at(&self, offset: usize) -> Option<Position<'_>> {
        let (file, offset) = self.origin_at(offset)?;
        let lines = file.lines.get_or_init(|| Lines::of(&file.text));
        let (line, column) = lines.line_and_column(&file.text, offset);
        Some(Position { file, line, column })
    }

    fn origin_at(&self, offset: usize) -> Option<(&Arc<SourceFile>, usize)> {
        if offset >= self.len() {
            return None;
        }
        let run = &self.runs[self.index_of_run_at(offset)];
        match &run.origin {
            Origin::Copied(file, start) => Some((file, start + offset - run.start)),
            Origin::Replaces(file, at) => Some((file, *at)),
            Origin::Generated => None,
        }
    }

    fn index_of_run_at(&self, offset: usize) -> usize {
        let started = self.runs.partition_point(|run| run.start <= offset);
        started.saturating_sub(1)
    }

    /// Splits a `range` of the text into pieces that have one origin each.
    fn pieces(&self, range: Range<usize>) -> impl Iterator<Item = (&str, Origin)> {
        (self.index_of_run_at(range.start)..self.runs.len()).map_while(move |index| {
            let run = &self.runs[index];
            let run_end = self.runs.get(index + 1).map_or(self.len(), |it| it.start);
            let start = run.start.max(range.start);
            let end = run_end.min(range.end);
            if start >= end {
                return None;
            }
            let mut origin = run.origin.clone();
            if let Origin::Copied(_, offset) = &mut origin {
                *offset += start - run.start;
            }
            Some((&self.text[start..end], origin))
        })
    }

    fn push_run(&mut self, text: &str, origin: Origin) {
        if text.is_empty() {
            return;
        }
        let start = self.len();
        self.runs.push(Run { start, origin });
        self.text += text;
    }
}

impl Deref for TracedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl From<&str> for TracedText {
    fn from(text: &str) -> Self {
        let mut traced = Self::default();
        traced.push_str(text);
        traced
    }
}

impl From<String> for TracedText {
    fn from(text: String) -> Self {
        Self::from(&*text)
    }
}

impl<'a> FromIterator<&'a TracedText> for TracedText {
    fn from_iter<I: IntoIterator<Item = &'a TracedText>>(texts: I) -> Self {
        let mut whole = Self::default();
        for text in texts {
            whole.push(text);
        }
        whole
    }
}

/// Two texts are equal if their bytes are, wherever those were written.
impl PartialEq for TracedText {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Display for TracedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        Self(starts)
    }

    /// Returns the bytes of a `line` of `text`, with its line break. The first line is 1.
    pub fn range(&self, text: &str, line: usize) -> Option<Range<usize>> {
        let Self(starts) = self;
        let start = *starts.get(line.checked_sub(1)?)?;
        Some(start..starts.get(line).copied().unwrap_or(text.len()))
    }

    /// Returns the offset in `text` of a `line` and a `column`, as rustc counts them.
    pub fn offset(&self, text: &str, line: usize, column: usize) -> Option<usize> {
        let range = self.range(text, line)?;
        let mut characters = text[range.clone()].char_indices();
        let (at, _) = characters.nth(column.checked_sub(1)?)?;
        Some(range.start + at)
    }

    fn line_and_column(&self, text: &str, offset: usize) -> (usize, usize) {
        let Self(starts) = self;
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts[line - 1];
        let characters = text[start..].char_indices();
        let column = characters.take_while(|(at, _)| start + at <= offset);
        (line, column.count())
    }
}
