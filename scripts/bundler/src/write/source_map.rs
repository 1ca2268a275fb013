//! From a line of a bundle back to the file and line where it was written.

use std::fmt;
use std::path::{Path, PathBuf};
use std::ptr;

use super::Text;
use crate::syntax::{Lines, Position, TracedText};

/// The origin of each place in a bundle. Lines and columns start at 1.
pub struct SourceMap {
    text: TracedText,
    lines: Lines,
    solutions_files: Vec<PathBuf>,
}

impl SourceMap {
    pub fn new(text: &Text) -> Self {
        let mut solutions_files = Vec::new();
        for (krate, file) in &text.inputs.files {
            let is_rust = file.path.extension().is_some_and(|it| it == "rs");
            if *krate == 0 && is_rust && file.path.is_file() {
                solutions_files.push(file.path.clone());
            }
        }
        let text = TracedText::from_iter(text.parts.iter().map(|part| &part.text));
        Self {
            lines: Lines::of(&text),
            text,
            solutions_files,
        }
    }

    /// Returns the solution's own source files, without those of any library.
    pub fn solutions_files(&self) -> impl Iterator<Item = &Path> {
        self.solutions_files.iter().map(PathBuf::as_path)
    }

    /// Returns where the code on `line` starts in its file. `None` means that the bundler wrote the
    /// line, or joined it from several, as it does in a compacted library.
    pub fn of_line(&self, line: usize) -> Option<Position<'_>> {
        let range = self.lines.range(&self.text, line)?;
        let written = &self.text[range.clone()];
        let is_code = |character: char| !character.is_whitespace();
        let position = |at: Option<usize>| self.text.position_at(range.start + at.unwrap_or(0));
        let first = position(written.find(is_code))?;
        let last = position(written.rfind(is_code))?;
        let is_one_line = ptr::eq(first.file, last.file) && first.line == last.line;
        is_one_line.then_some(first)
    }

    /// Returns where the character at `line` and `column` was written, unless the bundler wrote it.
    pub fn of_character(&self, line: usize, column: usize) -> Option<Position<'_>> {
        let offset = self.lines.offset(&self.text, line, column)?;
        self.text.position_at(offset)
    }
}

impl fmt::Debug for SourceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceMap").finish_non_exhaustive()
    }
}
