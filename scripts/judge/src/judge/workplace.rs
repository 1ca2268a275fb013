//! A run in a fresh folder, where a program finds its named files and can harm none of the user's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::run::{Job, Run, Runner};
use crate::plan::NamedFiles;

impl Runner {
    /// The run's output is its output file, if it has written that. `stdin` is what it finds there.
    pub fn run_among(
        &mut self,
        files: &NamedFiles,
        mut job: Job,
        input: &str,
        stdin: &str,
    ) -> Result<Run> {
        let folder = emptied(&self.folder, "work")?;
        if let Some(name) = &files.input {
            put(&folder, name, input.as_bytes())?;
        }
        job.program.folder = Some(folder.clone());
        job.has_output_file = files.output.is_some();
        let mut run = self.run(&job, stdin.as_bytes())?;
        let Some(name) = &files.output else {
            return Ok(run);
        };
        match folder.join(name) {
            file if file.is_file() => run.stdout = fs::read(file)?,
            _ => run.missing_file = Some(name.clone()),
        }
        if run.stdout.len() > job.output_limit {
            run.exceeded_output_limit = Some(job.output_limit);
        }
        Ok(run)
    }
}

/// A folder in which nothing of an earlier run stays.
pub fn emptied(parent: &Path, name: &str) -> Result<PathBuf> {
    let folder = parent.join(name);
    // To make one takes as long as a small case.
    if fs::read_dir(&folder).is_ok_and(|mut it| it.next().is_none()) {
        return Ok(folder);
    }
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

pub fn put(folder: &Path, name: &str, content: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
