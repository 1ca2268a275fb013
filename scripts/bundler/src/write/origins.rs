//! From a line of a bundle back to the line of the user's that it is.
//!
//! The stages add and drop lines, but leave nearly all of the user's as they are. So a line is
//! known by its text and by that of its neighbours.

use std::fs;
use std::path::{Path, PathBuf};

use super::Text;
use crate::changes::Stamp;
use crate::find::Crate;

#[derive(Debug)]
pub struct Origins {
    /// One for each line of the bundle. Only those of the user's code have a crate and a text.
    lines: Vec<Option<Line>>,
    files: Vec<(PathBuf, Vec<Line>)>,
}

type Line = (usize, String);

impl Origins {
    pub fn new(text: &Text, crates: &[Crate]) -> Self {
        let lines = text.parts.iter().flat_map(|part| {
            let is_known = part.krate == 0 || crates[part.krate].is_local() && !text.is_compacted;
            (part.text.lines())
                .map(move |line| is_known.then(|| (part.krate, line.trim().to_owned())))
        });
        let read = |(krate, Stamp { path, .. }): &(usize, Stamp)| {
            path.extension().filter(|&it| it == "rs")?;
            let text = fs::read_to_string(path).ok()?;
            let lines = text.trim_start_matches('\u{feff}').lines();
            Some((
                path.clone(),
                lines.map(|it| (*krate, it.trim().to_owned())).collect(),
            ))
        };
        Self {
            lines: lines.collect(),
            files: text.origin.files.iter().filter_map(read).collect(),
        }
    }

    pub fn solutions_files(&self) -> impl Iterator<Item = &Path> {
        let own = self
            .files
            .iter()
            .filter(|it| matches!(it.1[..], [(0, _), ..]));
        own.map(|(path, _)| &**path)
    }

    /// The first line is 1, on both sides.
    pub fn of(&self, line: usize) -> Option<(&Path, usize)> {
        let at = line.checked_sub(1)?;
        let (krate, _) = self.lines.get(at)?.as_ref()?;
        let candidates = self.files.iter().flat_map(|(path, file)| {
            let own = (0..file.len()).filter(|&index| file[index].0 == *krate);
            own.map(move |index| (self.likeness(at, file, index), path, index))
        });
        // Of equals, the last is taken.
        let ((is_equal, neighbours), path, index) = candidates.rev().max_by_key(|it| it.0)?;
        (is_equal || neighbours > 0).then_some((path, index + 1))
    }

    /// Whether two lines are equal, and how many in a row around them are.
    fn likeness(&self, at: usize, file: &[Line], index: usize) -> (bool, usize) {
        let is_equal = |(ours, theirs): &(&Option<Line>, &Line)| ours.as_ref() == Some(theirs);
        let before = (self.lines[..at].iter().rev()).zip(file[..index].iter().rev());
        let after = self.lines[at + 1..].iter().zip(&file[index + 1..]);
        let neighbours = before.take_while(is_equal).count() + after.take_while(is_equal).count();
        (is_equal(&(&self.lines[at], &file[index])), neighbours)
    }
}
