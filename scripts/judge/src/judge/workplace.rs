//! Runs a program in a fresh folder, which holds its `input-file` and `output-file`, and keeps
//! other files that it writes away from the user's.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::run::{Input, Job, Run, Runner};
use crate::plan::NamedFiles;

impl Runner {
    /// Runs `job` with `input` in its input file, if it has one, and with this `stdin`.
    /// If the program writes its output file, that becomes the run's output.
    pub fn run_in_fresh_folder(
        &mut self,
        mut job: Job,
        files: &NamedFiles,
        input: Input,
        stdin: Input,
    ) -> Result<Run> {
        let folder = self.fresh_folder()?;
        if let Some(name) = &files.input {
            put(&folder, name, input)?;
        }
        job.program.folder = Some(folder.clone());
        job.has_output_file = files.output.is_some();
        let mut run = self.run(&job, stdin)?;

        if let Some(name) = &files.output {
            let file = folder.join(name);
            if file.is_file() {
                run.stdout = fs::read(file)?;
            } else {
                run.missing_file = Some(name.clone());
            }
        }
        if run.stdout.len() > job.output_limit {
            run.exceeded_output_limit = Some(job.output_limit);
        }
        Ok(run)
    }

    /// Returns an empty folder, which lasts until the next run or the runner's end.
    pub fn fresh_folder(&self) -> Result<PathBuf> {
        let folder = self.folder.join("work");
        make_empty(&folder)?;
        Ok(folder)
    }
}

/// Makes sure that `folder` exists, and that nothing of an earlier run is in it.
pub fn make_empty(folder: &Path) -> Result<()> {
    // An empty folder is reused, because making one takes as long as running a small case.
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(());
    }
    let _ = fs::remove_dir_all(folder);
    fs::create_dir(folder).with_context(|| format!("cannot make {}", folder.display()))
}

/// Writes the file `name` in `folder`, and returns its path.
pub fn put(folder: &Path, name: &str, content: Input) -> Result<PathBuf> {
    let path = folder.join(name);
    let written = File::create(&path).and_then(|file| content.write_over(&file));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
