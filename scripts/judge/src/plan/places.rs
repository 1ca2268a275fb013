//! Where a problem's samples may be, in our folders and in those of other tools.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use bundler::Solution;
use cargo_metadata::Package;

use super::names::{alias_of, compete_url};
use super::{folder_of, Page, Problem, ProblemFile, Project, Samples, PROBLEM_FILE};
use crate::files::shortened;

/// Those of oj, atcoder-cli and people's own scripts.
const TEST_FOLDERS: [&str; 2] = ["tests", "test"];

/// All paths are absolute, and each list is in the order of the search.
#[derive(Default)]
pub struct Places {
    /// `samples/NAME` of the workspace and of the package. Only these may have a `judge.toml`.
    pub homes: Vec<PathBuf>,
    named: Vec<PathBuf>,
    /// For a package's only binary. Their subfolders may be other problems'.
    unnamed: Vec<PathBuf>,
    /// cargo-compete's, which need not be there.
    suite: Option<PathBuf>,
    /// The address that cargo-compete has.
    url: Option<String>,
}

impl Places {
    pub fn of(project: &Project, problem: &Problem) -> Self {
        let mut places = (problem.solution()).map_or_else(Self::default, Self::of_solution);
        if let Some(name) = problem.name() {
            let shared = project.workspace.root().join("samples").join(name);
            places.homes.retain(|it| *it != shared);
            // A name that leads elsewhere is like `--samples`.
            match stays_inside(name) {
                true => places.homes.insert(0, shared),
                false => places.named.push(shared),
            }
        }
        // Loose files in several folders may share a name, so the samples beside one come first.
        if let Some(loose) = problem.solution().filter(Solution::is_loose) {
            let beside = loose.source().with_file_name("samples");
            if beside.is_dir() {
                let home = beside.join(loose.name());
                places.homes.retain(|it| *it != home);
                places.homes.insert(0, home);
            }
        }
        places
    }

    /// Those in `package` of a solution that has, or is going to have, these `names`.
    pub fn in_package(package: &Package, names: &[&str]) -> Self {
        let within = |folder: &str| {
            let folder = folder_of(package).join(folder);
            names.iter().map(move |name| folder.join(name))
        };
        let file = |name| folder_of(package).join(format!("testcases/{name}.yml"));
        Self {
            homes: within("samples").collect(),
            named: TEST_FOLDERS.into_iter().flat_map(within).collect(),
            suite: names.last().map(file),
            ..Self::default()
        }
    }

    fn of_solution(solution: Solution) -> Self {
        let package = solution.package;
        let names = Vec::from_iter([solution.name()].into_iter().chain(alias_of(solution)));
        let mut places = Self::in_package(package, &names);
        places.url = compete_url(solution).map(str::to_owned);
        let binaries = package.targets.iter().filter(|it| it.is_bin());
        if binaries.count() == 1 && !solution.is_example() && !solution.is_loose() {
            places.unnamed = TEST_FOLDERS.map(|it| folder_of(package).join(it)).into();
        }
        places
    }

    pub fn suite(&self) -> Option<&Path> {
        self.suite.as_deref().filter(|it| it.exists())
    }

    /// Those of the first folder that has any. Without one, the folder is where they belong.
    pub fn samples(&self) -> Result<Samples> {
        let named = self.named.iter().chain(&self.unnamed);
        let folders = Vec::from_iter(
            self.homes
                .iter()
                .chain(named.filter(|_| self.suite().is_none())),
        );
        for &folder in &folders {
            let mut found = Samples::in_folder(&shortened(folder))?;
            if self.unnamed.contains(folder) {
                found.list.retain(|sample| !sample.name.contains('/'));
            }
            if !found.list.is_empty() {
                return Ok(found);
            }
        }
        let home = self
            .homes
            .iter()
            .rfind(|it| it.is_dir())
            .unwrap_or(folders[0]);
        let others = folders
            .into_iter()
            .map(PathBuf::as_path)
            .chain(self.suite())
            .filter(|&it| it != home);
        Ok(Samples {
            searched_too: others.map(shortened).collect(),
            ..Samples::in_folder(&shortened(home))?
        })
    }

    /// Every folder and file that can have a case or a setting, whether or not it is there.
    #[cfg(feature = "watch")]
    pub fn all(self) -> Vec<PathBuf> {
        let settings = Vec::from_iter(self.homes.iter().map(|it| it.join(PROBLEM_FILE)));
        // The files of a suite's `extend` are in a folder of its name.
        let suite = self
            .suite
            .into_iter()
            .flat_map(|it| [it.with_extension(""), it]);
        [
            self.homes,
            self.named,
            self.unnamed,
            settings,
            suite.collect(),
        ]
        .concat()
    }

    /// A warning if `folder` has a `judge.toml` that is not the problem's own.
    pub fn foreign_settings_in(&self, folder: &Path) -> Option<String> {
        let (file, real) = (folder.join(PROBLEM_FILE), folder.canonicalize().ok());
        let is_own = self.homes.iter().any(|it| it.canonicalize().ok() == real);
        let reason = "is not read, since it could hold somebody else's commands";
        (file.exists() && !is_own).then(|| format!("{} {reason}", file.display()))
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

    /// The `judge.toml` that wins, or else where one belongs.
    pub fn problem_file(&self) -> Option<PathBuf> {
        let rank = |it: &&PathBuf| (!it.join(PROBLEM_FILE).exists(), !it.is_dir());
        Some(shortened(self.homes.iter().min_by_key(rank)?).join(PROBLEM_FILE))
    }
}

/// Whether a folder with `name` joined to it is inside that folder.
pub fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    parts.all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
