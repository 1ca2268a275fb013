//! Which files make a case: `1.in` with `1.out` or `1.ans`, Polygon's `01` with `01.a`, or
//! AtCoder's `in/X` with `out/X`. Kattis keeps the first kind in nested groups.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{CaseFiles, Sample, Samples};
use crate::plan::PROBLEM_FILE;

#[derive(Default)]
struct Walk {
    samples: BTreeMap<String, CaseFiles>,
    strays: Vec<String>,
    /// Links can lead in a circle.
    visited: HashSet<PathBuf>,
}

pub fn search(folder: &Path) -> Result<Samples> {
    let mut walk = Walk::default();
    let (subfolders, files) = entries(folder)?;
    let mut others: Vec<String> = subfolders.iter().map(|it| name_of(it) + "/").collect();
    walk.add_files(&files, "");
    if walk.samples.is_empty() {
        walk.visited.extend(folder.canonicalize());
        walk.add_subfolders(&subfolders, "")?;
        others.extend(files.iter().map(|file| name_of(file)));
        others.retain(|name| walk.samples.is_empty() && name != PROBLEM_FILE);
    }
    let (mut samples, mut strays) = (Vec::new(), walk.strays);
    for (name, mut sample) in walk.samples {
        // On Kattis, such an `.out` is only what the statement shows.
        let has_extension = |file: &PathBuf, extension| parts_of(file).1 == extension;
        if sample.answers.iter().any(|it| has_extension(it, "ans")) {
            sample.answers.retain(|it| !has_extension(it, "out"));
        }
        // An answer alone, deep in a problem package, is a copy for the statement.
        match name.rsplit_once('/').filter(|_| sample.inputs.is_empty()) {
            Some((folder, _)) => strays.push(format!("{folder}/{}", name_of(&sample.answers[0]))),
            None => samples.push(Sample::of_files((name, sample))),
        }
    }
    Ok(Samples {
        folder: folder.to_owned(),
        list: samples,
        others,
        strays,
        searched_too: Vec::new(),
    })
}

/// Each file as an input, as a heuristic contest's `0000.txt` is one.
pub fn every_file(folder: &Path) -> Result<Vec<Sample>> {
    let (_, files) = entries(folder)?;
    let mut walk = Walk::default();
    for file in files.iter().filter(|it| name_of(it) != PROBLEM_FILE) {
        walk.add(case_name_of(file), file, true);
    }
    Ok(walk.samples.into_iter().map(Sample::of_files).collect())
}

/// For a file whose folder tells what it is.
fn case_name_of(file: &Path) -> String {
    match parts_of(file) {
        (stem, extension) if matches!(&*extension, "txt" | "in" | "out" | "ans") => stem,
        _ => name_of(file),
    }
}

/// Such as `2.in.txt` or `output1.txt`.
fn looks_like_a_case(file: &Path) -> bool {
    let name = name_of(file).to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    matches!(&*parts_of(file).1, "txt" | "")
        && words.any(|word| matches!(word, "in" | "input" | "out" | "output" | "ans" | "answer"))
        || [".in.", ".out.", ".ans."]
            .iter()
            .any(|part| name.contains(part))
}

impl Walk {
    fn add_files(&mut self, files: &[PathBuf], prefix: &str) {
        let has_in_files = files.iter().any(|file| parts_of(file).1 == "in");
        for file in files {
            let (stem, extension) = parts_of(file);
            // Beside `.in` files, a file that is just called `1` is more likely something else.
            let is_polygons = || {
                let has_both =
                    file.with_extension("a").is_file() && file.with_extension("").is_file();
                has_both || !has_in_files && stem.bytes().all(|byte| byte.is_ascii_digit())
            };
            let is_input = match &*extension {
                "in" | "out" | "ans" => extension == "in",
                "" | "a" if is_polygons() => extension.is_empty(),
                _ => {
                    let stray =
                        looks_like_a_case(file).then(|| format!("{prefix}{}", name_of(file)));
                    self.strays.extend(stray);
                    continue;
                }
            };
            self.add(format!("{prefix}{stem}"), file, is_input);
        }
    }

    fn add_subfolders(&mut self, folders: &[PathBuf], prefix: &str) -> Result<()> {
        let is_split = folders
            .iter()
            .any(|folder| name_of(folder).eq_ignore_ascii_case("in"));
        for folder in folders {
            if !self.visited.insert(folder.canonicalize()?) {
                continue;
            }
            let (name, (subfolders, files)) = (name_of(folder), entries(folder)?);
            let prefix_inside = format!("{prefix}{name}/");
            match &*name.to_ascii_lowercase() {
                role @ ("in" | "out") if is_split => {
                    for file in &files {
                        self.add(
                            format!("{prefix}{}", case_name_of(file)),
                            file,
                            role == "in",
                        );
                    }
                }
                // Kattis keeps there what its validators must refuse.
                name if name.starts_with("invalid_") => {
                    self.strays.push(prefix_inside);
                    continue;
                }
                _ => self.add_files(&files, &prefix_inside),
            }
            self.add_subfolders(&subfolders, &prefix_inside)?;
        }
        Ok(())
    }

    fn add(&mut self, name: String, file: &Path, is_input: bool) {
        let files = self.samples.entry(name).or_default();
        files.add(file.to_owned(), is_input);
    }
}

/// The subfolders and the files. Hidden ones, such as macOS's `._1.in`, are left out.
fn entries(folder: &Path) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let list = || match folder.try_exists()? {
        true => fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect(),
        false => std::io::Result::Ok(Vec::new()),
    };
    let mut paths: Vec<PathBuf> =
        list().with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| !name_of(path).starts_with('.'));
    paths.sort();
    Ok(paths.into_iter().partition(|path| path.is_dir()))
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// The stem, and the extension in lower case.
fn parts_of(file: &Path) -> (String, String) {
    let [stem, extension] =
        [file.file_stem(), file.extension()].map(|it| it.unwrap_or_default().display().to_string());
    (stem, extension.to_ascii_lowercase())
}
