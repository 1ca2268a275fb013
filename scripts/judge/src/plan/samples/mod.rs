//! A folder of samples, in any of the layouts that people keep them in.

mod layouts;
mod order;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Error, Result};

use crate::files::read_text;

/// The files of one case. Its text is read only while it is needed.
#[derive(Default)]
pub struct Sample {
    /// With the subfolders that it is in.
    pub name: String,
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

pub struct Samples {
    pub folder: PathBuf,
    pub list: Vec<Sample>,
    /// The subfolders that were passed over, or, in a folder without cases, all that it holds.
    pub others: Vec<String>,
    /// The files that look like a part of a case, and are of none.
    pub strays: Vec<String>,
}

impl Samples {
    /// The samples in `folder`, in natural order; none if there is no such folder.
    /// With `only`, just the cases of that name or file name.
    pub(super) fn find(folder: &Path, only: Option<&str>) -> Result<Self> {
        let mut found = layouts::search(folder)?;
        let list = &mut found.list;
        if let Some(only) = only {
            let is_exact = list.iter().any(|sample| sample.name == only);
            list.retain(|sample| {
                let mut names =
                    (sample.inputs.iter().map(PathBuf::as_path)).chain([sample.name.as_ref()]);
                sample.name == only || !is_exact && names.any(|name| name.ends_with(only))
            });
        }
        list.sort_by_cached_key(|sample| order::natural_key(&sample.name));
        // A broken file is reported before anything is built or run.
        list.iter().try_for_each(|sample| sample.read().map(drop))?;
        Ok(found)
    }
}

/// A folder that cannot be read counts, so that its error comes to be reported.
pub fn are_in(folder: &Path) -> bool {
    layouts::search(folder).map_or(true, |found| !found.list.is_empty())
}

impl Sample {
    pub fn read(&self) -> Result<Case> {
        let Some(input) = read_one(&self.inputs)? else {
            bail!(
                "{:?} has no input: add one, such as {}.in",
                self.answers[0],
                self.name
            )
        };
        Ok(Case {
            input,
            answer: read_one(&self.answers)?,
        })
    }

    pub fn lack_of_answer(&self) -> Error {
        anyhow!(
            "{:?} has no answer, so it was not judged: add one, such as {}.out",
            self.inputs[0],
            self.name
        )
    }
}

/// The text of files that have the same role in a case, and so must agree.
fn read_one(paths: &[PathBuf]) -> Result<Option<String>> {
    let Some((first, others)) = paths.split_first() else {
        return Ok(None);
    };
    let text = read_text(first)?;
    for other in others {
        ensure!(
            read_text(other)?.trim_end() == text.trim_end(),
            "{first:?} and {other:?} differ: remove one"
        );
    }
    Ok(Some(text))
}
