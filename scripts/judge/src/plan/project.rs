//! The workspace, its problems, and where things are in it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use bundler::{Solution, Workspace};
use cargo_metadata::Package;

use super::names::Catalogue;
use super::places::stays_inside;
use crate::cli::CheckArgs;
use crate::files::shortened;

pub const OUTSIDE_A_PACKAGE: &str =
    "there is no package here: run `cargo new NAME`, and go into it";

pub struct Project {
    pub workspace: Workspace,
}

/// What a call is about. Only `--command` can do without a solution.
#[derive(Clone)]
pub enum Problem<'a> {
    Solved(NamedSolution<'a>),
    NameOnly(String),
    /// The cases of `--samples`.
    Nameless,
}

#[derive(Clone)]
pub struct NamedSolution<'a> {
    /// `PACKAGE/NAME` where the bare name is ambiguous. The problem's files have it in their paths.
    pub label: String,
    /// The name that stays the same whatever other packages there are.
    pub full_name: String,
    pub solution: Solution<'a>,
}

impl Project {
    /// The workspace around `folder`, which is an absolute path.
    pub fn open(folder: &Path) -> Result<Self> {
        ensure!(
            folder.ancestors().any(|it| it.join("Cargo.toml").exists()),
            OUTSIDE_A_PACKAGE
        );
        Ok(Self {
            workspace: Workspace::open(folder)?,
        })
    }

    /// The named solutions, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        if !names.is_empty() {
            return names.iter().map(|name| self.problem(name, false)).collect();
        }
        let catalogue = self.catalogue();
        ensure!(
            !catalogue.binaries.is_empty(),
            "the workspace has no binary target"
        );
        let problem = |&it: &_| Problem::Solved(catalogue.named(it));
        Ok(catalogue.binaries.iter().map(problem).collect())
    }

    pub fn problems_to_check(&self, flags: &CheckArgs) -> Result<Vec<Problem<'_>>> {
        let (names, has_folder) = (&flags.names, flags.samples.is_some());
        if flags.judging.command.is_none() {
            let problems = self.problems(names)?;
            ensure!(
                !has_folder || !names.is_empty() || problems.len() == 1,
                "--samples needs a NAME or --command, to tell what to judge"
            );
            return Ok(problems);
        }
        if names.is_empty() {
            ensure!(
                has_folder,
                "--command needs a NAME or --samples, to tell which cases to run"
            );
            return Ok(vec![Problem::Nameless]);
        }
        let has_samples = |name| self.workspace.root().join("samples").join(name).is_dir();
        names
            .iter()
            .map(|name| self.problem(name, has_samples(name)))
            .collect()
    }

    /// An ambiguous name is always an error.
    pub fn problem(&self, name: &str, may_lack_solution: bool) -> Result<Problem<'_>> {
        let catalogue = self.catalogue();
        let own = self.callers_package();
        let by_letter = || {
            let members = self.workspace.metadata().workspace_packages();
            let packages = own.map_or(members, |it| vec![it]).into_iter();
            let mut found = packages.filter_map(|it| self.in_latest_contest(it, name));
            found.next().filter(|_| found.next().is_none())
        };
        let Some(solution) = catalogue.find(name, own)?.or_else(by_letter) else {
            ensure!(may_lack_solution, catalogue.lack_of(name));
            return Ok(Problem::NameOnly(name.to_owned()));
        };
        let namesake = (name == solution.name()).then(|| self.later_namesake(solution));
        if let Some((later, page)) = namesake.flatten() {
            let (title, later) = (page.title.unwrap_or_default(), catalogue.named(later).label);
            bail!(
                "{name:?} is ambiguous: say `{later}` for a later contest's \"{}\", or `{}` for the other",
                title.escape_debug(),
                shortened(solution.source()).display()
            );
        }
        Ok(Problem::Solved(catalogue.named(solution)))
    }

    /// The NAME by which a call can ask for `problem`.
    pub fn name_to_type(&self, problem: &Problem) -> Option<String> {
        let has_lost_its_name = |it: &Solution| self.later_namesake(*it).is_some();
        match problem.solution().filter(has_lost_its_name) {
            Some(solution) => Some(shortened(solution.source()).display().to_string()),
            None => problem.name().map(str::to_owned),
        }
    }

    /// The innermost member around the current directory.
    pub fn callers_package(&self) -> Option<&Package> {
        self.package_around(&env::current_dir().ok()?)
    }

    /// The innermost member whose folder holds `path`, which is absolute.
    pub(super) fn package_around(&self, path: &Path) -> Option<&Package> {
        let mut members = self.workspace.metadata().workspace_packages();
        members.retain(|package| path.starts_with(folder_of(package)));
        members.into_iter().max_by_key(|package| folder_of(package))
    }

    /// Finds the program `NAME_ENDING` in the problem's package: an example, or else a binary.
    pub fn example(&self, problem: &Problem, ending: &str) -> Result<Solution<'_>> {
        let Some(solution) = problem.solution() else {
            return Err(self.catalogue().lack_of(problem.label()));
        };
        let package = solution.package;
        let name = format!("{}_{ending}", solution.name());
        let mut programs = [self.workspace.examples(), self.workspace.binaries()].concat();
        programs.retain(|it| it.name() == name && it.package.id == package.id);
        programs.first().copied().with_context(|| {
            format!(
                "package `{}` has no examples/{name}.rs, and no binary of that name",
                package.name
            )
        })
    }

    pub(super) fn catalogue(&self) -> Catalogue<'_> {
        Catalogue::of(&self.workspace)
    }

    pub(super) fn stress_folder(&self, problem: &Problem) -> Result<PathBuf> {
        let name = problem.label();
        ensure!(
            stays_inside(name),
            "{name:?} is no solution, and cannot name a folder in target/stress"
        );
        Ok(shortened(
            self.workspace.root().join("target/stress").join(name),
        ))
    }
}

impl<'a> Problem<'a> {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Solved(named) => Some(&named.label),
            Self::NameOnly(name) => Some(name),
            Self::Nameless => None,
        }
    }

    /// What reports call it.
    pub fn label(&self) -> &str {
        self.name().unwrap_or("samples")
    }

    pub fn named(&self) -> Option<&NamedSolution<'a>> {
        match self {
            Self::Solved(named) => Some(named),
            _ => None,
        }
    }

    pub fn solution(&self) -> Option<Solution<'a>> {
        self.named().map(|it| it.solution)
    }
}

pub fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}
