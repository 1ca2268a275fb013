//! The workspace, its problems, and where things are in it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{ensure, Context, Result};
use bundler::{Solution, Workspace};
use cargo_metadata::Package;

use crate::invocation::Invocation;
use crate::names::Names;
use crate::scaffold::OUTSIDE_A_PACKAGE;
use crate::settings::Settings;
use crate::{report, samples, submission};

pub struct Project {
    pub workspace: Workspace,
    pub invocation: Invocation,
}

/// What a NAME stands for.
pub struct Problem<'a> {
    /// `PACKAGE/NAME` where the bare name is ambiguous. It is also the path of the problem's files.
    pub name: String,
    /// The name that stays the same whatever other packages there are.
    pub full_name: String,
    /// With `--command` there need be none.
    pub solution: Option<Solution<'a>>,
}

impl Project {
    pub fn open(root: &Path, invocation: Invocation) -> Result<Self> {
        Ok(Self {
            workspace: report::showing(
                || "reading the workspace".to_owned(),
                || Workspace::open(root),
            )?,
            invocation,
        })
    }

    /// The named problems, or all of them if none is named.
    pub fn problems(&self, names: &[String]) -> Result<Vec<Problem<'_>>> {
        if !names.is_empty() {
            return names.iter().map(|name| self.problem(name)).collect();
        }
        let names = Names::of(&self.workspace);
        ensure!(
            !names.binaries.is_empty(),
            "the workspace has no binary target"
        );
        Ok(names
            .binaries
            .iter()
            .map(|&it| Problem::of(it, &names))
            .collect())
    }

    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let (names, own) = (Names::of(&self.workspace), self.callers_package());
        let solution = names.find(name, own.map(|package| package.name.as_str()))?;
        Ok(Problem::of(solution, &names))
    }

    /// The innermost member around the current directory.
    pub fn callers_package(&self) -> Option<&Package> {
        let here = env::current_dir().ok()?;
        let mut members = self.workspace.metadata().workspace_packages();
        members.retain(|package| here.starts_with(folder_of(package)));
        members.into_iter().max_by_key(|package| folder_of(package))
    }

    pub fn settings(&self, problem: &Problem, flags: &Settings) -> Result<Settings> {
        let (package, binary) = problem.solution.map(|it| (it.package, it.name())).unzip();
        flags.over_manifests(&self.workspace, package, binary)
    }

    /// `samples/NAME` of the workspace, or else that of the solution's own package.
    pub fn samples_folder(&self, problem: &Problem) -> PathBuf {
        let shared = self.workspace.root().join("samples").join(&problem.name);
        let own =
            (problem.solution).map(|it| folder_of(it.package).join("samples").join(it.name()));
        let own = own.filter(|own| *own != shared && own.is_dir() && !samples::are_in(&shared));
        shortened(own.unwrap_or(shared))
    }

    pub fn submissions(&self) -> submission::Folder {
        submission::Folder::in_workspace(self.workspace.root())
    }

    /// A path under `target/`.
    pub fn output(&self, name: &str) -> PathBuf {
        shortened(self.workspace.root().join("target").join(name))
    }

    /// If `work` takes long, a terminal shows `activity` and the crates that are being built.
    pub fn showing<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        let status = || match &self.workspace.building()[..] {
            [] => activity.to_owned(),
            crates => format!("building {} ({activity})", crates.join(", ")),
        };
        report::showing(status, work)
    }

    pub fn build_example(&self, problem: &Problem, role: &str) -> Result<PathBuf> {
        let (name, solution) = problem.example(role)?;
        let executable = self.showing(&format!("compiling {name}"), || {
            solution.build_example(&name)
        });
        executable.with_context(|| format!("cannot build {name}"))
    }
}

impl<'a> Problem<'a> {
    pub fn without_solution(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            full_name: name.to_owned(),
            solution: None,
        }
    }

    fn of(solution: Solution<'a>, names: &Names) -> Self {
        Self {
            name: names.label(solution),
            full_name: names.full_name(solution),
            solution: Some(solution),
        }
    }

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
    let mut folders = here.ancestors().filter(|it| it.join("Cargo.toml").exists());
    let nearest = folders.clone().next().context(OUTSIDE_A_PACKAGE)?;
    let with_bundles = folders.find(|it| it.join("target/bundle").exists());
    Ok(with_bundles.unwrap_or(nearest).to_owned())
}

pub fn folder_of(package: &Package) -> &Path {
    let manifest = package.manifest_path.as_std_path();
    manifest.parent().unwrap_or(manifest)
}

/// Relative to the caller's directory, if it is in there.
pub fn shortened(path: PathBuf) -> PathBuf {
    let relative = env::current_dir()
        .ok()
        .and_then(|here| path.strip_prefix(here).ok());
    relative
        .filter(|it| it.file_name().is_some())
        .map_or(path.clone(), Path::to_owned)
}
