//! Where a problem's samples may be, in our folders and in those of other tools.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use bundler::RustProgram;
use cargo_metadata::Package;

use super::names::{alias_of, compete_url};
use super::{folder_of, Page, Problem, ProblemFile, Project, Samples, PROBLEM_FILE};
use crate::files::shortened;

/// The folders in which oj, atcoder-cli and people's own scripts keep samples.
const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

/// The places of one problem. All paths are absolute, and each list is in the order of the search.
#[derive(Default)]
pub struct Places {
    /// The folders `samples/NAME`. Only these may have a `judge.toml`.
    pub homes: Vec<PathBuf>,
    /// Other tools' folders that have the problem's name, such as `tests/NAME`.
    named: Vec<PathBuf>,
    /// Folders such as `tests`, if the package has only one binary. Their subfolders may be those
    /// of other problems.
    unnamed: Vec<PathBuf>,
    /// The file of cargo-compete, which need not be there.
    suite: Option<PathBuf>,
    /// The address that cargo-compete has for the problem.
    url: Option<String>,
}

impl Places {
    /// Lists the places of `problem`, in its package, in the workspace and beside a loose file.
    pub fn of(project: &Project, problem: &Problem) -> Self {
        let solution = problem.solution();
        let mut places = solution.map_or_else(Self::default, Self::of_solution);
        if let Some(name) = problem.name() {
            let in_workspace = project.workspace.root().join("samples").join(name);
            if stays_inside(name) {
                places.put_first(in_workspace);
            } else {
                // A name such as `../x` leads out of `samples/`. As with `--samples`, the cases
                // there are read, but a `judge.toml` is not.
                places.named.push(in_workspace);
            }
        }
        // Loose files in several folders may share a name, so the samples beside one come first.
        if let Some(loose) = solution.filter(RustProgram::is_loose) {
            let beside = loose.source().with_file_name("samples");
            if beside.is_dir() {
                places.put_first(beside.join(loose.name()));
            }
        }
        places
    }

    /// Lists the places in `package` for a solution that has, or is going to have, these `names`.
    /// An alias is the last of them.
    pub fn in_package(package: &Package, names: &[&str]) -> Self {
        let within = |folder: &str| {
            let folder = folder_of(package).join(folder);
            names.iter().map(move |name| folder.join(name))
        };
        let suite_for = |name| folder_of(package).join(format!("testcases/{name}.yml"));
        Self {
            homes: within("samples").collect(),
            named: TEST_FOLDERS.into_iter().flat_map(within).collect(),
            suite: names.last().map(suite_for),
            ..Self::default()
        }
    }

    fn of_solution(solution: RustProgram) -> Self {
        let package = solution.package;
        let mut names = vec![solution.name()];
        names.extend(alias_of(solution));
        let mut places = Self::in_package(package, &names);
        places.url = compete_url(solution).map(str::to_owned);
        let binaries = package.targets.iter().filter(|it| it.is_bin());
        if binaries.count() == 1 && !solution.is_example() && !solution.is_loose() {
            places.unnamed = TEST_FOLDERS.map(|it| folder_of(package).join(it)).into();
        }
        places
    }

    fn put_first(&mut self, home: PathBuf) {
        self.homes.retain(|other| *other != home);
        self.homes.insert(0, home);
    }

    /// The problem's file of cargo-compete, if it has one.
    pub fn suite(&self) -> Option<&Path> {
        self.suite.as_deref().filter(|it| it.exists())
    }

    /// Finds the samples in the first folder that has any. If none has, the result names the folder
    /// in which they belong.
    pub fn samples(&self) -> Result<Samples> {
        let mut folders = Vec::from_iter(&self.homes);
        if self.suite().is_none() {
            folders.extend(self.named.iter().chain(&self.unnamed));
        }
        for &folder in &folders {
            let mut found = Samples::in_folder(&shortened(folder))?;
            if self.unnamed.contains(folder) {
                found.list.retain(|sample| !sample.name.contains('/'));
            }
            if !found.list.is_empty() {
                return Ok(found);
            }
        }
        let existing_home = self.homes.iter().rfind(|home| home.is_dir());
        let home = existing_home.unwrap_or(folders[0]);
        folders.retain(|&folder| folder != home);
        let mut searched_too = Vec::from_iter(folders.into_iter().map(shortened));
        searched_too.extend(self.suite().map(shortened));
        Ok(Samples {
            searched_too,
            ..Samples::in_folder(&shortened(home))?
        })
    }

    /// Lists every folder and file that can have a case or a setting, whether or not it is there.
    #[cfg(feature = "watch")]
    pub fn all(self) -> Vec<PathBuf> {
        let settings = Vec::from_iter(self.homes.iter().map(|it| it.join(PROBLEM_FILE)));
        let mut paths = [self.homes, self.named, self.unnamed, settings].concat();
        if let Some(suite) = self.suite {
            // The files of a suite's `extend` are in a folder of its name.
            paths.push(suite.with_extension(""));
            paths.push(suite);
        }
        paths
    }

    /// Returns a warning if `folder` has a `judge.toml` that is not the problem's own.
    pub fn foreign_settings_in(&self, folder: &Path) -> Option<String> {
        let file = folder.join(PROBLEM_FILE);
        let real = folder.canonicalize().ok();
        let is_own = self.homes.iter().any(|it| it.canonicalize().ok() == real);
        if is_own || !file.exists() {
            return None;
        }
        let reason = "is not read, since it could hold somebody else's commands";
        Some(format!("{} {reason}", file.display()))
    }

    /// The page in the first `judge.toml` that names one. A file that cannot be read names none.
    pub fn page(&self) -> Page {
        let files = self.homes.iter().flat_map(|it| ProblemFile::read(it));
        let pages = Vec::from_iter(files.map(|file| file.page));
        let is_named = |page: &&Page| page.title.is_some() || page.url.is_some();
        let mut page = pages.iter().find(is_named).cloned().unwrap_or_default();
        page.url = page.url.or(self.url.clone());
        page.is_interactive = pages.iter().any(|page| page.is_interactive);
        page
    }

    /// The `judge.toml` whose settings win, or else the place where one belongs.
    pub fn problem_file(&self) -> Option<PathBuf> {
        let with_file = self.homes.iter().find(|it| it.join(PROBLEM_FILE).exists());
        let existing = self.homes.iter().find(|it| it.is_dir());
        let home = with_file.or(existing).or(self.homes.first())?;
        Some(shortened(home).join(PROBLEM_FILE))
    }
}

/// Whether a folder with `name` joined to it is inside that folder.
pub fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
