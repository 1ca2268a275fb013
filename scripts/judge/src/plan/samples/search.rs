//! Finds the files in a folder that may make cases, and tells what their names and folders say.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use super::pairing::{pair_up, Candidate, Role, Spelling};
use super::{is_added_case, CaseFiles, Sample, Samples};
use crate::plan::PROBLEM_FILE;

/// The extensions that a case's file may have, apart from numbers and those that give it a role.
/// Without this limit, a statement's `input.tex` and `output.tex`, or an editor's `1.in~` and
/// `1.out~`, would pair up.
const DATA_EXTENSIONS: [&str; 8] = ["", "txt", "text", "dat", "data", "csv", "input", "output"];

/// What has been found in a folder of samples so far.
#[derive(Default)]
struct Search {
    candidates: Vec<Candidate>,
    strays: Vec<String>,
    /// The folders that have been searched, since links can lead in a circle.
    visited: HashSet<PathBuf>,
}

/// What a folder holds, in order. Hidden entries, such as macOS's `._1.in`, are left out.
struct Listing {
    subfolders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

/// Finds the cases in `folder`. If it has files such as `1.in` itself, its subfolders are passed
/// over.
pub fn cases_in(folder: &Path) -> Result<Samples> {
    let listing = Listing::of(folder)?;
    let mut search = Search::default();
    search.add_files(&listing.files, "");
    let has_own_cases = search.candidates.iter().any(|it| it.role != Role::Unknown);
    if !has_own_cases {
        search.visited.extend(folder.canonicalize());
        search.add_subfolders(&listing.subfolders, "")?;
    }

    let mut samples = search.into_samples(folder);
    if has_own_cases || samples.list.is_empty() {
        let subfolders = listing.subfolders.iter();
        samples.others = subfolders.map(|it| name_of(it) + "/").collect();
    }
    if samples.list.is_empty() {
        let files = listing.files.iter().map(|file| name_of(file));
        samples.others.extend(files.filter(|it| it != PROBLEM_FILE));
    }
    Ok(samples)
}

/// Takes each file in `folder` but the `known` ones as an input, as a heuristic contest's
/// `0000.txt` is one.
pub fn every_file_in(folder: &Path, known: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut cases = BTreeMap::<String, CaseFiles>::new();
    for file in Listing::of(folder)?.files {
        if name_of(&file) != PROBLEM_FILE && !known.contains(&file) {
            let case = cases.entry(case_name_of(&file)).or_default();
            case.inputs.push(file);
        }
    }
    Ok(cases.into_iter().map(Sample::of_files).collect())
}

impl Search {
    /// Adds the `files` of one folder. `prefix` is that folder's path below the top one.
    fn add_files(&mut self, files: &[PathBuf], prefix: &str) {
        let has_in_files = files
            .iter()
            .any(|file| extension_of(file) == "in" && !is_added_case(&name_of(file)));
        for file in files {
            let path = format!("{prefix}{}", name_of(file));
            let stem = format!("{prefix}{}", stem_of(file));
            if let Some((role, extension)) = role_by_extension(file, has_in_files) {
                self.add(file, role, &format!("{stem}.{extension}"), stem);
            } else if holds_data(file) {
                let case_name = format!("{prefix}{}", case_name_of(file));
                self.add(file, Role::Unknown, &path, case_name);
            } else if looks_like_a_case(file) {
                self.strays.push(path);
            }
        }
    }

    /// Adds the `files` of a folder such as `in`, which gives each its `role` whatever it is
    /// called. That folder is no part of a case's name.
    fn add_files_in_role(&mut self, files: &[PathBuf], role: Role, prefix: &str, folder: &str) {
        for file in files {
            let extension = match role {
                Role::Input => "in",
                _ if extension_of(file) == "ans" => "ans",
                _ => "out",
            };
            let name = case_name_of(file);
            let path = format!("{prefix}{folder}/{name}.{extension}");
            self.add(file, role, &path, format!("{prefix}{name}"));
        }
    }

    fn add_subfolders(&mut self, folders: &[PathBuf], prefix: &str) -> Result<()> {
        let roles = Vec::from_iter(folders.iter().filter_map(|it| Role::named(&name_of(it))));
        let is_split_by_role = roles.contains(&Role::Input) && roles.contains(&Role::Answer);
        for folder in folders {
            if !self.visited.insert(folder.canonicalize()?) {
                continue;
            }
            let name = name_of(folder);
            let prefix_inside = format!("{prefix}{name}/");
            // In folders named `invalid_*`, Kattis keeps the data that its validators must refuse.
            if name.to_ascii_lowercase().starts_with("invalid_") {
                self.strays.push(prefix_inside);
                continue;
            }
            let listing = Listing::of(folder)?;
            let gives_role = is_split_by_role || name.eq_ignore_ascii_case("in");
            match Role::named(&name).filter(|_| gives_role) {
                Some(role) => self.add_files_in_role(&listing.files, role, prefix, &name),
                None => self.add_files(&listing.files, &prefix_inside),
            }
            self.add_subfolders(&listing.subfolders, &prefix_inside)?;
        }
        Ok(())
    }

    /// Adds a `file` that is paired as if its path were `spelling`.
    fn add(&mut self, file: &Path, role: Role, spelling: &str, case_name: String) {
        self.candidates.push(Candidate {
            path: file.to_owned(),
            case_name,
            role,
            spelling: Spelling::of(spelling),
        });
    }

    fn into_samples(self, folder: &Path) -> Samples {
        let pairing = pair_up(&self.candidates);
        let mut cases = pairing.cases;
        let mut strays = self.strays;
        for file in pairing.left_over {
            let is_answer = file.role == Role::Answer;
            // An answer without an input becomes a case, so that it is reported as broken. In a
            // subfolder it is only a stray, since it is likely a copy for the statement.
            if is_answer && !file.case_name.contains('/') {
                let files = CaseFiles {
                    inputs: Vec::new(),
                    answers: vec![file.path.clone()],
                };
                cases.push((file.case_name.clone(), files));
            } else if is_answer || looks_like_a_case(&file.path) {
                let path = file.path.strip_prefix(folder).unwrap_or(&file.path);
                strays.push(path.display().to_string());
            }
        }
        strays.sort();
        Samples {
            folder: folder.to_owned(),
            list: cases.into_iter().map(Sample::of_files).collect(),
            strays,
            ..Samples::default()
        }
    }
}

impl Listing {
    /// Lists `folder`. A folder that is not there is like an empty one.
    fn of(folder: &Path) -> Result<Self> {
        let mut paths =
            paths_in(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        paths.retain(|path| !name_of(path).starts_with('.'));
        paths.sort();
        let (subfolders, files) = paths.into_iter().partition(|path| path.is_dir());
        Ok(Self { subfolders, files })
    }
}

fn paths_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.try_exists()? {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder)?;
    entries.map(|entry| Ok(entry?.path())).collect()
}

/// Returns the role that the extension of `file` gives it, and the usual extension for that.
/// Polygon's `01` and `01.a` so pair up as `01.in` and `01.ans` would.
fn role_by_extension(file: &Path, has_in_files: bool) -> Option<(Role, &'static str)> {
    let is_polygons_pair =
        || file.with_extension("").is_file() && file.with_extension("a").is_file();
    // Beside `.in` files, a file that is just called `1` is more likely something else.
    let is_numbered = !has_in_files && stem_of(file).bytes().all(|byte| byte.is_ascii_digit());
    match &*extension_of(file) {
        "in" => Some((Role::Input, "in")),
        "out" => Some((Role::Answer, "out")),
        "ans" => Some((Role::Answer, "ans")),
        "a" if is_numbered || is_polygons_pair() => Some((Role::Answer, "ans")),
        "" if is_polygons_pair() => Some((Role::Input, "in")),
        "" if is_numbered => Some((Role::LikelyInput, "in")),
        _ => None,
    }
}

/// Whether the extension of `file` is one for plain data, or a case's number as in `task.in.1a`.
fn holds_data(file: &Path) -> bool {
    let extension = extension_of(file);
    let is_number = extension.starts_with(|c: char| c.is_ascii_digit())
        && extension.chars().all(|c| c.is_ascii_alphanumeric());
    is_number || DATA_EXTENSIONS.contains(&&*extension)
}

/// Whether a user may expect `file` to be judged, as with `2.in.bak` or `output1.txt`.
fn looks_like_a_case(file: &Path) -> bool {
    let name = name_of(file).to_ascii_lowercase();
    let mut words = name.split(|c: char| !c.is_alphabetic());
    let names_a_role = words.any(|word| Role::named(word).is_some() || word == "answer");
    let inner_extensions = [".in.", ".out.", ".ans."];
    (names_a_role && holds_data(file)) || inner_extensions.iter().any(|it| name.contains(it))
}

/// The name of `file`, without an extension that says nothing about the case.
fn case_name_of(file: &Path) -> String {
    match &*extension_of(file) {
        "txt" | "in" | "out" | "ans" | "input" => stem_of(file),
        _ => name_of(file),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

/// The extension of `file`, in lower case.
fn extension_of(file: &Path) -> String {
    let extension = file.extension().unwrap_or_default();
    extension.display().to_string().to_ascii_lowercase()
}
