//! Which solution is to be judged, after files have been saved together.

use std::path::PathBuf;

use super::{Saves, Subject};
use crate::files::shortened;

#[derive(Clone, Default)]
pub struct Change {
    /// In the order of their saving.
    solutions: Vec<Subject>,
    worked_on: Option<Subject>,
}

impl Change {
    pub fn after(worked_on: Option<Subject>) -> Self {
        let solutions = Vec::new();
        Self {
            solutions,
            worked_on,
        }
    }

    /// Returns the file that calls for a run, if any of `files` does.
    pub fn add(&mut self, mut files: Vec<PathBuf>, saves: &Saves) -> Option<PathBuf> {
        files.retain(|file| match Subject::owning(&saves.project, file) {
            Some(it) if it.is_helper(saves) => true,
            Some(it) if saves.flags.names.is_empty() => {
                self.solutions.retain(|other| *other != it);
                self.solutions.push(it);
                true
            }
            _ => saves.is_input(file),
        });
        let source = self.subject().and_then(|it| it.source.clone());
        source.filter(|it| files.contains(it)).or(files.pop())
    }

    pub fn subject(&self) -> Option<&Subject> {
        let worked_on = self.worked_on.as_ref();
        let is_saved = |it: &&Subject| self.solutions.contains(it);
        (worked_on.filter(is_saved).or(self.solutions.last())).or(worked_on)
    }

    /// The sources of the solutions that are not judged.
    pub fn others(&self) -> Vec<String> {
        let others = (self.solutions.iter()).filter(|&it| Some(it) != self.subject());
        let sources = others.flat_map(|it| &it.source).map(shortened);
        sources.map(|it| it.display().to_string()).collect()
    }
}
