//! Finds the problems that the NAMEs of a call mean.
//!
//! A NAME means the first of these that it fits: a binary or an example (`names`), a letter of the
//! latest contest (`contests`), or a loose file (`sources`).

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{bail, ensure, Result};
use bundler::RustProgram;

use super::sources::{is_source_path, source_file_for};
use super::{NamedSolution, Problem, Project};
use crate::cli::CheckArgs;
use crate::files::shortened;

impl Project {
    /// Returns the problems that have these `names`, or those of all binaries if there is no name.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        if names.is_empty() {
            return self.all_problems();
        }
        let mut problems = Vec::new();
        let mut sources = HashMap::new();
        for name in names {
            let problem = self.problem(name, false)?;
            // Two different solutions can share a label only if one of them is a loose file.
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
        let names = &flags.names;
        let has_folder = flags.samples.is_some();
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
        if let Some(file) = self.loose_file_named(name, may_lack_solution) {
            let solution = self.loose_program(&file)?;
            return Ok(Problem::Solved(NamedSolution::of_loose_file(solution)));
        }
        if !may_lack_solution {
            self.ensure_manifest()?;
            return Err(catalogue.lack_of(name));
        }
        Ok(Problem::NameOnly(name.to_owned()))
    }

    /// Returns the loose file that `name` means, if it means one. A path means one even if nothing
    /// is there, so that the error is about that file, unless the call `may_lack_solution`.
    fn loose_file_named(&self, name: &str, may_lack_solution: bool) -> Option<PathBuf> {
        let file = source_file_for(name);
        let is_meant = match file.canonicalize() {
            Ok(_) if is_source_path(name) => true,
            Ok(real) => self.holds(&real) && self.target_at(&real).is_none(),
            Err(_) => is_source_path(name) && !may_lack_solution,
        };
        is_meant.then_some(file)
    }

    /// Finds the problem with this `letter` in the latest contest of the caller's package. If the
    /// caller is in no package, all members are searched, and exactly one must have such a problem.
    fn by_letter(&self, letter: &str) -> Option<RustProgram<'_>> {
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
    fn ensure_no_later_namesake(&self, solution: RustProgram) -> Result<()> {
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

    /// Finds the program `NAME_ENDING` in the problem's package: an example, or else a binary.
    pub fn example(&self, problem: &Problem, ending: &str) -> Result<RustProgram<'_>> {
        let Some(solution) = problem.solution() else {
            return Err(self.catalogue().lack_of(problem.label()));
        };
        let package = solution.package;
        let name = format!("{}_{ending}", solution.name());
        ensure!(
            package.manifest_path.exists(),
            "outside a package there is no examples/{name}.rs"
        );
        for program in [self.workspace.examples(), self.workspace.binaries()].concat() {
            if program.name() == name && program.package.manifest_path == package.manifest_path {
                return Ok(program);
            }
        }
        bail!(
            "package `{}` has no examples/{name}.rs, and no binary of that name",
            package.name
        )
    }
}
