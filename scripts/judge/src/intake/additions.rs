//! New files that are written all together or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{write_whole, IfExists};

/// Unless they are kept, the files and folders go again when this value does.
#[derive(Default)]
pub struct Additions(Vec<PathBuf>);

impl Additions {
    pub fn folder(&mut self, path: &Path) -> Result<()> {
        let is_missing = |it: &&Path| it.symlink_metadata().is_err();
        let missing = Vec::from_iter(path.ancestors().take_while(is_missing));
        self.0.extend(missing.into_iter().rev().map(Path::to_owned));
        fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))
    }

    /// Fails if there is such a file.
    pub fn file(&mut self, path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
        self.folder(&path.with_file_name(""))?;
        write_whole(path, IfExists::Fail, content)?;
        self.0.push(path.to_owned());
        Ok(())
    }

    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Additions {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            // Only an empty folder can go, so whatever else has come meanwhile stays.
            let _ = fs::remove_dir(path).or_else(|_| fs::remove_file(path));
        }
    }
}
