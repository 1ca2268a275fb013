//! A problem's samples, in any of the layouts that people keep them in.

mod layouts;
mod order;
#[cfg(feature = "compete")]
mod suite;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Error, Result};

use crate::cli::Settings;
use crate::files::read_text;

pub struct Sample {
    /// With the subfolders that it is in.
    pub name: String,
    stored: Stored,
}

enum Stored {
    /// They are read only while their text is needed.
    InFiles(CaseFiles),
    #[cfg_attr(not(feature = "compete"), expect(dead_code))]
    InSuite(Case),
}

#[derive(Default)]
struct CaseFiles {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Default)]
pub struct Samples {
    pub folder: PathBuf,
    pub list: Vec<Sample>,
    /// The subfolders that were passed over, or, in a folder without cases, all that it holds.
    pub others: Vec<String>,
    /// The files that look like a part of a case, and are of none.
    pub strays: Vec<String>,
    /// The other places that have no cases, if the folder has none.
    pub searched_too: Vec<PathBuf>,
}

/// What a `.yml` file of cargo-compete says.
#[derive(Default)]
pub struct Suite {
    pub samples: Vec<Sample>,
    pub settings: Settings,
    pub warnings: Vec<String>,
}

#[cfg(not(feature = "compete"))]
impl Suite {
    pub fn read(file: &Path, _overriding: &Settings) -> Result<Self> {
        bail!("the scripts read no YAML, such as {file:?}: install `cargo judge`, which does")
    }
}

impl Samples {
    /// None if there is no such folder.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        layouts::search(folder)
    }

    /// For a folder without cases: each of its files as an input, if it has any.
    pub(super) fn or_every_file(self) -> Result<Self> {
        let list = layouts::every_file(&self.folder)?;
        Ok(match list.is_empty() {
            true => self,
            false => Self {
                folder: self.folder,
                list,
                ..Self::default()
            },
        })
    }

    #[cfg(feature = "watch")]
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.list.iter().flat_map(|sample| match &sample.stored {
            Stored::InFiles(files) => [&files.inputs[..], &files.answers].concat(),
            Stored::InSuite(_) => Vec::new(),
        })
    }

    /// Puts them in natural order. With `only`, just the cases of that name or file name stay.
    pub(super) fn select(&mut self, only: Option<&str>) -> Result<()> {
        let list = &mut self.list;
        if let Some(only) = only {
            let is_exact = list.iter().any(|sample| sample.name == only);
            list.retain(|sample| sample.name == only || !is_exact && sample.ends_with(only));
        }
        list.sort_by_cached_key(|sample| order::natural_key(&sample.name));
        // A broken file is reported before anything is built or run.
        list.iter().try_for_each(|sample| sample.read().map(drop))
    }
}

impl CaseFiles {
    fn add(&mut self, file: PathBuf, is_input: bool) {
        match is_input {
            true => self.inputs.push(file),
            false => self.answers.push(file),
        }
    }
}

impl Sample {
    fn of_files((name, files): (String, CaseFiles)) -> Self {
        let stored = Stored::InFiles(files);
        Self { name, stored }
    }

    pub fn read(&self) -> Result<Case> {
        let (name, CaseFiles { inputs, answers }) = match &self.stored {
            Stored::InFiles(files) => (&self.name, files),
            Stored::InSuite(case) => return Ok(case.clone()),
        };
        let Some(input) = read_one(inputs)? else {
            bail!("{:?} has no input: add one, such as {name}.in", answers[0])
        };
        let answer = read_one(answers)?;
        Ok(Case { input, answer })
    }

    pub fn lack_of_answer(&self, has_checker: bool) -> Error {
        let (name, lack) = (&self.name, "has no answer, so it was not judged");
        let text = match &self.stored {
            Stored::InFiles(it) => {
                format!("{:?} {lack}: add one, such as {name}.out", it.inputs[0])
            }
            Stored::InSuite(_) => format!("the case {name:?} {lack}: give it an `out`"),
        };
        match has_checker {
            true => anyhow!("{text}, or use --no-answers if the checker needs none"),
            false => anyhow!(text),
        }
    }

    fn ends_with(&self, end: &str) -> bool {
        let inputs = match &self.stored {
            Stored::InFiles(files) => &files.inputs[..],
            Stored::InSuite(_) => &[],
        };
        inputs.iter().any(|it| it.ends_with(end)) || Path::new(&self.name).ends_with(end)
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
