//! Cargo's own builds of a solution. All use the release profile and one target folder.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, BuildScript, Message};

use super::{Crate, Solution, PLATFORM};
use crate::options::Options;
use crate::process::{run_tethered, stderr_of};

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// What the build scripts print and write.
    BuildScripts,
    /// The solution's dependencies, but not the solution.
    Libraries,
    /// The solution, with these further arguments for its own rustc.
    Binary(&'a [String]),
    Example(&'a str),
}

/// What Cargo made. After a failure, that is all that it could make.
#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    scripts: Vec<BuildScript>,
    /// The compiler's errors, as Cargo shows them.
    pub compile_errors: String,
    /// What Cargo itself said, if it failed.
    failure: Option<String>,
}

impl Build {
    /// Every crate that is not a part of the compiler gets `flags`, and no others from the user.
    pub fn of(solution: Solution, goal: Goal, flags: &[String]) -> Result<Self> {
        Self::run(command(solution, goal, flags)?)
    }

    /// With the compiler and the flags of the bundle's own executable.
    pub fn like_the_judge(solution: Solution, goal: Goal, options: &Options) -> Result<Self> {
        let mut cargo = command(solution, goal, &options.run_flags())?;
        cargo.envs(options.rustc()?.map(|path| ("RUSTC", path)));
        Self::run(cargo)
    }

    fn run(mut cargo: Command) -> Result<Self> {
        let output = run_tethered(&mut cargo)?;
        let mut build = Self {
            failure: (!output.status.success()).then(|| stderr_of(&output)),
            ..Self::default()
        };
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(it) if it.message.level == DiagnosticLevel::Error => {
                    build.compile_errors.extend(it.message.rendered);
                }
                _ => {}
            }
        }
        Ok(build)
    }

    pub fn ensure_success(&self) -> Result<()> {
        match &self.failure {
            Some(failure) => bail!("cargo failed:\n{}{failure}", self.compile_errors),
            None => Ok(()),
        }
    }

    pub fn script_of(&self, krate: &Crate) -> Option<&BuildScript> {
        let scripts = self.scripts.iter();
        let own = scripts.filter(|script| script.package_id == krate.package.id);
        own.max_by_key(|script| is_for_program(script.out_dir.as_ref()))
    }

    /// The file to give to rustc's `--extern`.
    pub fn library_of(&self, krate: &Crate) -> Result<&Path> {
        let own = (self.artifacts.iter()).filter(|it| it.target.src_path == krate.target.src_path);
        let files = own.flat_map(|it| &it.filenames).map(|it| it.as_std_path());
        let file = files
            .filter(|file| file.extension() != Some("rmeta".as_ref()))
            .max_by_key(|file| {
                (
                    is_for_program(file),
                    file.extension() == Some("rlib".as_ref()),
                )
            });
        if file.is_none() {
            self.ensure_success()?;
        }
        file.with_context(|| format!("cargo did not build `{}`", krate.package.name))
    }

    fn executable(self) -> Result<PathBuf> {
        self.ensure_success()?;
        let executable = self.artifacts.into_iter().find_map(|it| it.executable);
        Ok(executable.context("cargo built no executable")?.into())
    }
}

impl Solution<'_> {
    /// Has Cargo build the solution from its own files, and returns the executable. Unlike a
    /// bundle's, its panics name the real file and line.
    pub fn build(self, options: &Options) -> Result<PathBuf> {
        Build::like_the_judge(self, Goal::Binary(&[]), options)?.executable()
    }

    /// Has Cargo build an example of the solution's package, and returns the executable.
    pub fn build_example(self, name: &str) -> Result<PathBuf> {
        Build::of(self, Goal::Example(name), &[])?.executable()
    }
}

/// Runs a build when it is first needed, and keeps its result, even if that is an error.
pub fn once<T>(cell: &OnceLock<Result<T>>, build: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(build)
        .as_ref()
        .map_err(|error| anyhow!("{error:#}"))
}

fn command(solution: Solution, goal: Goal, flags: &[String]) -> Result<Command> {
    let mut cargo = solution.cargo(match goal {
        Goal::BuildScripts => "check",
        _ => "rustc",
    });
    cargo
        .args([
            "--release",
            "--quiet",
            "--keep-going",
            "--message-format=json",
        ])
        .args(["--config=profile.release.lto=false", "--target-dir"])
        .arg(solution.workspace.output_folder("cargo")?)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_INCREMENTAL", "0");
    match goal {
        Goal::Example(name) => cargo.args(["--example", name]),
        _ => cargo.args(["--bin", solution.name()]),
    };
    match goal {
        // When rustc is asked a question, it compiles nothing.
        Goal::Libraries => cargo.args(["--", "--print=sysroot"]),
        Goal::Binary(arguments) => cargo.arg("--").args(arguments),
        _ => &mut cargo,
    };
    Ok(cargo)
}

/// A crate that a procedural macro uses too is built a second time, outside the platform's folder.
fn is_for_program(path: &Path) -> bool {
    path.iter().any(|part| part == PLATFORM)
}
