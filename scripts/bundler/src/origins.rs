//! From a line of a bundle back to the line of the solution that it is.
//!
//! The stages add and drop lines, but leave nearly all of the solution's as they are. So a line is
//! known by its text and by that of its neighbours.

use std::fs;
use std::path::{Path, PathBuf};

use crate::write::Text;

#[derive(Debug)]
pub struct Origins {
    /// One for each line of the bundle. Only the solution's have a text.
    lines: Vec<Option<String>>,
    /// The solution's files as they were bundled, the main one first.
    files: Vec<(PathBuf, Vec<String>)>,
}

impl Origins {
    pub fn new<'a>(text: &Text, files: impl Iterator<Item = &'a PathBuf>) -> Self {
        let lines = text.parts.iter().flat_map(|part| {
            let own = |line: &str| (part.krate == 0).then(|| line.trim().to_owned());
            part.text.lines().map(own)
        });
        let read = |path: &PathBuf| {
            let text = fs::read_to_string(path).ok()?;
            let lines = text.trim_start_matches('\u{feff}').lines();
            Some((path.clone(), lines.map(|it| it.trim().to_owned()).collect()))
        };
        let sources = files.filter(|it| it.extension().is_some_and(|it| it == "rs"));
        Self {
            lines: lines.collect(),
            files: sources.filter_map(read).collect(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| &**path)
    }

    /// The first line is 1, on both sides.
    pub fn of(&self, line: usize) -> Option<(&Path, usize)> {
        let at = line.checked_sub(1)?;
        self.lines.get(at)?.as_ref()?;
        let candidates = self.files.iter().flat_map(|(path, file)| {
            (0..file.len()).map(move |index| (self.likeness(at, file, index), path, index))
        });
        // Of equals, the last is taken.
        let ((is_equal, neighbours), path, index) = candidates.rev().max_by_key(|it| it.0)?;
        (is_equal || neighbours > 0).then_some((path, index + 1))
    }

    /// Whether two lines are equal, and how many in a row around them are.
    fn likeness(&self, at: usize, file: &[String], index: usize) -> (bool, usize) {
        let is_equal = |(ours, theirs): &(&Option<String>, &String)| ours.as_ref() == Some(theirs);
        let before = (self.lines[..at].iter().rev()).zip(file[..index].iter().rev());
        let after = self.lines[at + 1..].iter().zip(&file[index + 1..]);
        let neighbours = before.take_while(is_equal).count() + after.take_while(is_equal).count();
        (is_equal(&(&self.lines[at], &file[index])), neighbours)
    }
}
