//! The workspace, its problems, and where things are in it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{bail, ensure, Context, Result};
use bundler::{Solution, Workspace};

use crate::invocation::Invocation;
use crate::report::Progress;
use crate::settings::Settings;

pub struct Project {
    workspace: Workspace,
    pub invocation: Invocation,
}

/// What a NAME stands for.
pub struct Problem<'a> {
    /// `PACKAGE/NAME` where the bare name is ambiguous. It is also the path of the problem's files.
    pub name: String,
    /// With `--command` there need be none.
    pub solution: Option<Solution<'a>>,
}

impl Project {
    pub fn open(root: &Path, invocation: Invocation) -> Result<Self> {
        Ok(Self {
            workspace: Workspace::open(root)?,
            invocation,
        })
    }

    /// The named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        if !names.is_empty() {
            return names.iter().map(|name| self.problem(name)).collect();
        }
        let all = self.solutions();
        ensure!(!all.is_empty(), "the workspace has no binary target");
        Ok(all
            .iter()
            .map(|&solution| problem_of(solution, &all))
            .collect())
    }

    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let all = self.solutions();
        let is_named = |it: &&Solution| it.name() == name || full_name(**it) == name;
        let named: Vec<Solution> = all.iter().filter(is_named).copied().collect();
        let list = |some: &[Solution]| {
            some.iter()
                .map(|&it| problem_of(it, &all).name)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match named[..] {
            [only] => Ok(problem_of(only, &all)),
            [] => bail!(
                "no solution is named {name:?}; the solutions are: {}",
                list(&all)
            ),
            _ => bail!(
                "several packages have a binary named {name:?}; choose one of: {}",
                list(&named)
            ),
        }
    }

    pub fn settings(&self, problem: &Problem, flags: &Settings) -> Result<Settings> {
        flags.over_manifests(&self.workspace, problem.solution)
    }

    pub fn samples_folder(&self, name: &str) -> PathBuf {
        shortened(self.workspace.root().join("samples").join(name))
    }

    /// A path under `target/`.
    pub fn output(&self, name: &str) -> PathBuf {
        shortened(self.workspace.root().join("target").join(name))
    }

    /// Every binary but this tool.
    fn solutions(&self) -> Vec<Solution<'_>> {
        let mut solutions = self.workspace.binaries();
        solutions.retain(|solution| solution.name() != env!("CARGO_BIN_NAME"));
        solutions
    }
}

impl Problem<'_> {
    /// The name of `examples/NAME_ROLE.rs`, if there is one, and the solution that it is for.
    pub fn example(&self, role: &str) -> Result<(String, Solution<'_>)> {
        let missing = || format!("no solution is named {:?}", self.name);
        let solution = self.solution.with_context(missing)?;
        let (name, package) = (format!("{}_{role}", solution.name()), solution.package);
        let mut examples = package.targets.iter().filter(|target| target.is_example());
        ensure!(
            examples.any(|example| example.name == name),
            "cannot build {name}: package `{}` has no examples/{name}.rs",
            package.name
        );
        Ok((name, solution))
    }

    pub fn build_example(&self, role: &str) -> Result<PathBuf> {
        let (name, solution) = self.example(role)?;
        let _progress = Progress::start(&format!("building {name}"));
        let executable = solution.build_example(&name);
        executable.with_context(|| format!("cannot build {name}"))
    }
}

/// The root of the workspace around the current directory.
pub fn find_root() -> Result<PathBuf> {
    let arguments = ["locate-project", "--workspace", "--message-format=plain"];
    let located = Command::new("cargo").args(arguments).output().ok();
    if let Some(output) = located.filter(|output| output.status.success()) {
        return Ok(Path::new(&String::from_utf8(output.stdout)?).with_file_name(""));
    }
    // Opening the workspace will tell what is wrong. Until then, its old bundles must be found.
    let here = env::current_dir()?;
    let has_bundles = |folder: &&Path| {
        folder.join("Cargo.toml").exists() && folder.join("target/bundle").exists()
    };
    Ok(here
        .ancestors()
        .find(has_bundles)
        .unwrap_or(&here)
        .to_owned())
}

fn problem_of<'a>(solution: Solution<'a>, all: &[Solution]) -> Problem<'a> {
    let namesakes = all.iter().filter(|other| other.name() == solution.name());
    Problem {
        name: match namesakes.count() {
            1 => solution.name().to_owned(),
            _ => full_name(solution),
        },
        solution: Some(solution),
    }
}

fn full_name(solution: Solution) -> String {
    format!("{}/{}", solution.package.name, solution.name())
}

/// Relative to the caller's directory, if it is in there.
fn shortened(path: PathBuf) -> PathBuf {
    let relative = env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    relative
        .filter(|it| it.file_name().is_some())
        .map_or(path.clone(), Path::to_owned)
}
