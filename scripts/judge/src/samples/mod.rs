//! A folder of samples: `CASE.in` with `CASE.out` or `CASE.ans`.

mod encoding;
mod order;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

pub struct Sample {
    pub name: String,
    pub input: String,
    pub answer: String,
}

#[derive(Default)]
struct Files {
    inputs: Vec<PathBuf>,
    answers: Vec<PathBuf>,
}

/// The samples in `folder`, in natural order; none if there is no such folder.
/// With `only`, just the case of that name or file name.
pub fn read_samples(folder: &Path, only: Option<&str>) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for (name, files) in
        list(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let name = name.to_string_lossy().into_owned();
        let is_wanted = only
            .is_none_or(|only| only == name || files.inputs.iter().any(|it| it.ends_with(only)));
        match (files.inputs.first(), files.answers.first()) {
            (Some(input), None) => bail!("{input:?} has no answer: add {name}.out or {name}.ans"),
            (None, Some(answer)) => bail!("{answer:?} has no input: add {name}.in"),
            _ if !is_wanted => continue,
            _ => samples.push(Sample {
                name,
                input: read_one(&files.inputs)?,
                answer: read_one(&files.answers)?,
            }),
        }
    }
    samples.sort_by_cached_key(|sample| order::natural_key(&sample.name));
    Ok(samples)
}

fn list(folder: &Path) -> Result<BTreeMap<OsString, Files>> {
    let mut cases: BTreeMap<OsString, Files> = BTreeMap::new();
    if !folder.try_exists()? {
        return Ok(cases);
    }
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let (Some(name), Some(extension)) = (path.file_stem(), path.extension()) else {
            continue;
        };
        // Hidden files include macOS's `._1.in` and editors' `.#1.in`.
        if name.as_encoded_bytes().starts_with(b".") || path.is_dir() {
            continue;
        }
        match extension.to_ascii_lowercase().to_str() {
            Some("in") => cases.entry(name.to_owned()).or_default().inputs.push(path),
            Some("out" | "ans") => cases.entry(name.to_owned()).or_default().answers.push(path),
            _ => {}
        }
    }
    Ok(cases)
}

/// The text of files that have the same role in a case, and so must agree.
fn read_one(paths: &[PathBuf]) -> Result<String> {
    let read = |path: &Path| {
        let text = fs::read(path)
            .map_err(Into::into)
            .and_then(encoding::decode);
        text.with_context(|| format!("cannot read {path:?}"))
    };
    let text = read(&paths[0])?;
    for other in &paths[1..] {
        ensure!(
            read(other)?.trim_end() == text.trim_end(),
            "{:?} and {other:?} differ: remove one",
            paths[0]
        );
    }
    Ok(text)
}
