//! New files that are written all together or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{is_taken, write_whole, IfExists};

/// The files and folders that have been made so far. Dropping this removes them again, unless
/// [`Additions::keep`] has been called.
#[derive(Default)]
pub struct Additions {
    /// The paths in the order in which they were made, so a folder comes before its contents.
    made: Vec<PathBuf>,
}

impl Additions {
    /// Makes the folder at `path` and those above it, as far as they are missing.
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        let missing = Vec::from_iter(path.ancestors().take_while(|it| !is_taken(it)));
        self.made
            .extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))
    }

    /// Writes a new file. It is an error if there is one at `path` already.
    pub fn file(&mut self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        self.folder(&path.with_file_name(""))?;
        write_whole(path, IfExists::Fail, content)?;
        self.made.push(path.to_owned());
        Ok(())
    }

    /// Keeps all that has been made.
    pub fn keep(mut self) {
        self.made.clear();
    }
}

impl Drop for Additions {
    fn drop(&mut self) {
        for path in self.made.iter().rev() {
            // `remove_dir` fails on a folder that is not empty, so files that others have added
            // stay.
            let _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
        }
    }
}
