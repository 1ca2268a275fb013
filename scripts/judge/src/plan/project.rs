//! The workspace, its problems, and where things are in it.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use bundler::{Solution, Workspace};
use cargo_metadata::Package;

use super::names::Catalogue;
use super::places::stays_inside;
use super::sources::{is_source_path, nearest, source_file_for};
use crate::cli::CheckArgs;
use crate::files::shortened;

/// The workspace of a call. Outside any package it is a folder that has only loose files.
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
    /// Opens the workspace around `folder`, which is an absolute path.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_with(Workspace::open, folder)
    }

    /// Opens the workspace again, as it is now. It reads no more of it than a loose file needs.
    #[cfg(feature = "watch")]
    pub fn reopened(&self) -> Result<Self> {
        Self::open_with(Workspace::open_members, self.workspace.root())
    }

    /// Has `read` open the workspace around `folder`, if there is a manifest to read.
    pub(super) fn open_with(read: fn(&Path) -> Result<Workspace>, folder: &Path) -> Result<Self> {
        let workspace = match nearest("Cargo.toml", folder) {
            Some(_) => read(folder)?,
            None => Workspace::without_package(folder)?,
        };
        Ok(Self { workspace })
    }

    /// Whether it is a workspace of Cargo's, and not just a folder.
    pub fn has_manifest(&self) -> bool {
        self.workspace.root().join("Cargo.toml").exists()
    }

    /// Fails where a call that names no solution cannot find any.
    pub fn ensure_manifest(&self) -> Result<()> {
        ensure!(
            self.has_manifest(),
            "there is no package here: name a source file, such as a.rs, or run `cargo init`"
        );
        Ok(())
    }

    /// Returns the problems that have these `names`, or those of all binaries if there is no name.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        if names.is_empty() {
            return self.all_problems();
        }
        let mut problems = Vec::new();
        let mut sources = HashMap::new();
        for name in names {
            let problem = self.problem(name, false)?;
            // Only the label of a loose file can be another solution's too.
            let source = problem.solution().map(|it| it.source());
            let other = sources.insert(problem.label().to_owned(), source);
            ensure!(
                other.is_none_or(|other| other == source),
                "two of these solutions are named {:?}, and would share one bundle: name one at a time",
                problem.label()
            );
            problems.push(problem);
        }
        Ok(problems)
    }

    fn all_problems(&self) -> Result<Vec<Problem<'_>>> {
        self.ensure_manifest()?;
        let catalogue = self.catalogue();
        ensure!(
            !catalogue.binaries.is_empty(),
            "the workspace has no binary target: name a source file"
        );
        let named = catalogue.binaries.iter().map(|&it| catalogue.named(it));
        Ok(named.map(Problem::Solved).collect())
    }

    /// Returns the problems that a `check` with these `flags` is about.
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

    /// Finds the problem that a NAME means. If no solution has the `name`, that is an error unless
    /// the call `may_lack_solution`. An ambiguous name is always an error.
    pub fn problem(&self, name: &str, may_lack_solution: bool) -> Result<Problem<'_>> {
        let catalogue = self.catalogue();
        let target = catalogue.find(name, self.callers_package())?;
        if let Some(solution) = target.or_else(|| self.by_letter(name)) {
            if name == solution.name() {
                self.ensure_no_later_namesake(solution)?;
            }
            return Ok(Problem::Solved(catalogue.named(solution)));
        }
        let file = source_file_for(name);
        let is_meant = match file.canonicalize() {
            Ok(real) => {
                is_source_path(name) || self.holds(&real) && self.target_at(&real).is_none()
            }
            Err(_) => is_source_path(name) && !may_lack_solution,
        };
        if is_meant {
            let solution = self.loose_solution(&file)?;
            return Ok(Problem::Solved(NamedSolution::of_loose_file(solution)));
        }
        if !may_lack_solution {
            self.ensure_manifest()?;
            return Err(catalogue.lack_of(name));
        }
        Ok(Problem::NameOnly(name.to_owned()))
    }

    /// Finds the problem with this `letter` in the latest contest of the caller's package. Outside
    /// the members, it must be in just one of them.
    fn by_letter(&self, letter: &str) -> Option<Solution<'_>> {
        let packages = match self.callers_package() {
            Some(own) => vec![own],
            None => self.workspace.metadata().workspace_packages(),
        };
        let in_latest_contest = |package| self.in_latest_contest(package, letter);
        match Vec::from_iter(packages.into_iter().filter_map(in_latest_contest))[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Fails if `solution` is named by a letter that a later contest has too.
    fn ensure_no_later_namesake(&self, solution: Solution) -> Result<()> {
        let Some((later, page)) = self.later_namesake(solution) else {
            return Ok(());
        };
        bail!(
            "{:?} is ambiguous: say `{}` for a later contest's \"{}\", or `{}` for the other",
            solution.name(),
            self.catalogue().named(later).label,
            page.title.unwrap_or_default().escape_debug(),
            shortened(solution.source()).display()
        );
    }

    /// The NAME by which a call can ask for `problem`.
    pub fn name_to_type(&self, problem: &Problem) -> Option<String> {
        match problem.solution() {
            Some(solution) if solution.is_loose() || self.later_namesake(solution).is_some() => {
                Some(shortened(solution.source()).display().to_string())
            }
            _ => problem.name().map(str::to_owned),
        }
    }

    /// The innermost member around the current directory.
    pub fn callers_package(&self) -> Option<&Package> {
        self.package_around(&env::current_dir().ok()?)
    }

    /// The innermost member whose folder holds `path`, which is absolute.
    pub fn package_around(&self, path: &Path) -> Option<&Package> {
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
        ensure!(
            package.manifest_path.exists(),
            "outside a package there is no examples/{name}.rs"
        );
        let mut programs = [self.workspace.examples(), self.workspace.binaries()].concat();
        programs
            .retain(|it| it.name() == name && it.package.manifest_path == package.manifest_path);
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

impl<'a> NamedSolution<'a> {
    /// A loose file's problem goes by its stem, but only its path tells it from other files.
    fn of_loose_file(solution: Solution<'a>) -> Self {
        Self {
            label: solution.name().to_owned(),
            full_name: solution.source().display().to_string(),
            solution,
        }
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
