//! A problem's samples, in any of the layouts that people keep them in.
//!
//! `search` finds the files in a folder, `pairing` makes cases of them, and `suite` reads the cases
//! that cargo-compete keeps in YAML.

mod order;
mod pairing;
mod search;
#[cfg(feature = "compete")]
mod suite;

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Error, Result};

use crate::cli::Settings;
use crate::files::read_text;

/// The cases that a user types in are called `mine-1`, `mine-2` and so on.
pub const OWN_CASE_PREFIX: &str = "mine-";

/// The name of a case that `stress` has made starts with this.
pub const STRESS_CASE_PREFIX: &str = "seed-";

/// Returns whether `name` is that of a case which was typed in, or kept from `stress`. Adding such a
/// case must not change how the other files are read.
fn is_added_case(name: &str) -> bool {
    name.starts_with(OWN_CASE_PREFIX) || name.starts_with(STRESS_CASE_PREFIX)
}

/// A case that is kept on disk.
pub struct Sample {
    /// The name of its input, with the subfolders that it is in.
    pub name: String,
    stored: Stored,
}

enum Stored {
    /// The files are read only while their text is needed.
    InFiles(CaseFiles),
    #[cfg_attr(not(feature = "compete"), expect(dead_code))]
    InSuite(Case),
}

/// The files of one case. Where there are several in one role, their texts must agree.
#[derive(Default)]
struct CaseFiles {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

/// The texts of one case, with LF line ends.
#[derive(Clone)]
pub struct Case {
    pub input: String,
    pub answer: Option<String>,
}

/// The cases in one folder, and what else was found there.
#[derive(Default)]
pub struct Samples {
    pub folder: PathBuf,
    pub list: Vec<Sample>,
    /// The subfolders that were passed over, or, in a folder without cases, all that it holds.
    pub others: Vec<String>,
    /// The files that look like a part of a case, but are in none.
    pub strays: Vec<String>,
    /// If the folder has no cases, these are the other places that were searched in vain.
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
    /// Lists the cases in `folder`, without reading them. A folder that is not there has none.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        search::cases_in(folder)
    }

    /// Takes each file of the folder as an input, unless there are cases already. Cases that the
    /// user has added do not count for that, or adding one would hide all other files.
    pub(super) fn or_every_file(mut self) -> Result<Self> {
        if !self.list.iter().all(|sample| is_added_case(&sample.name)) {
            return Ok(self);
        }
        let known = Vec::from_iter(self.files());
        let mut list = search::every_file_in(&self.folder, &known)?;
        if list.is_empty() {
            return Ok(self);
        }
        list.append(&mut self.list);
        Ok(Self {
            folder: self.folder,
            list,
            ..Self::default()
        })
    }

    /// Returns the path for a file of a new case. `role` is `in`, `out` or `ans`.
    pub fn path_for(&self, name: &str, role: &str) -> PathBuf {
        // A `.in` file in the top folder would hide the cases in its subfolders.
        if self.files().any(|file| file.parent() != Some(&self.folder)) {
            self.folder.join(format!("{role}/{name}.txt"))
        } else {
            self.folder.join(format!("{name}.{role}"))
        }
    }

    /// The inputs and answers of all cases that are kept in files.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> + '_ {
        self.list.iter().flat_map(|sample| match &sample.stored {
            Stored::InFiles(files) => [&files.inputs[..], &files.answers].concat(),
            Stored::InSuite(_) => Vec::new(),
        })
    }

    /// Puts the cases in natural order, and reports a broken one before anything is built or run.
    /// With `only`, just the cases of that name or file name stay.
    pub(super) fn select(&mut self, only: Option<&str>) -> Result<()> {
        let list = &mut self.list;
        if let Some(only) = only {
            if list.iter().any(|sample| sample.name == only) {
                list.retain(|sample| sample.name == only);
            } else {
                list.retain(|sample| sample.ends_with(only));
            }
        }
        list.sort_by_cached_key(|sample| order::natural_key(&sample.name));
        list.iter().try_for_each(Sample::ensure_readable)
    }
}

impl CaseFiles {
    /// Reads the input of the case `name`, which must have one.
    fn read_input(&self, name: &str) -> Result<String> {
        let Some(input) = read_agreeing(&self.inputs)? else {
            let answer = &self.answers[0];
            bail!("{answer:?} has no input: add one, such as {name}.in")
        };
        Ok(input)
    }
}

impl Sample {
    fn of_files((name, files): (String, CaseFiles)) -> Self {
        let stored = Stored::InFiles(files);
        Self { name, stored }
    }

    pub fn read(&self) -> Result<Case> {
        match &self.stored {
            Stored::InFiles(files) => Ok(Case {
                input: files.read_input(&self.name)?,
                answer: read_agreeing(&files.answers)?,
            }),
            Stored::InSuite(case) => Ok(case.clone()),
        }
    }

    /// Fails where [`Sample::read`] would, but never holds the input and the answer at once.
    fn ensure_readable(&self) -> Result<()> {
        if let Stored::InFiles(files) = &self.stored {
            files.read_input(&self.name)?;
            read_agreeing(&files.answers)?;
        }
        Ok(())
    }

    /// The error for a case that has no answer, with advice on giving it one.
    pub fn lack_of_answer(&self, has_checker: bool) -> Error {
        let name = &self.name;
        let lack = "has no answer, so it was not judged";
        let text = match &self.stored {
            Stored::InFiles(files) => {
                let input = &files.inputs[0];
                format!("{input:?} {lack}: add one, such as {name}.out")
            }
            Stored::InSuite(_) => format!("the case {name:?} {lack}: give it an `out`"),
        };
        if has_checker {
            anyhow!("{text}, or use --no-answers if the checker needs none")
        } else {
            anyhow!(text)
        }
    }

    /// Whether `end` is the last part of its name, or of the path of its input.
    fn ends_with(&self, end: &str) -> bool {
        let inputs = match &self.stored {
            Stored::InFiles(files) => &files.inputs[..],
            Stored::InSuite(_) => &[],
        };
        inputs.iter().any(|it| it.ends_with(end)) || Path::new(&self.name).ends_with(end)
    }
}

/// Reads the one text of files that have the same role in a case. `None` means that there is no
/// file.
fn read_agreeing(paths: &[PathBuf]) -> Result<Option<String>> {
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
