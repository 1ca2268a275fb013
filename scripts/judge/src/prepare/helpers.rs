//! Turns a helper as it is named into a program that can be run.

use std::path::{self, Path, PathBuf};

use anyhow::{anyhow, Result};
use bundler::{Checks, Edition, Options, Solution};

use super::lone_file::compiled;
use super::{building, python, shell, Program};
use crate::plan::{BuildPlan, Code, Helper, HelperRole, Plan, Project};

/// Builds `helper` if it needs that, and returns what to run.
pub fn build_helper<Cases>(
    project: &Project,
    plan: &Plan<Cases>,
    helper: &Helper,
) -> Result<Program> {
    let role = helper.role;
    let activity = format!("compiling the {role}");
    let built = building(project, &activity, || program_of(project, plan, helper));
    // The error becomes a plain message, since a broken helper is no CE of the solution.
    built.map_err(|error| anyhow!("cannot build the {role}: {error:#}"))
}

fn program_of<Cases>(project: &Project, plan: &Plan<Cases>, helper: &Helper) -> Result<Program> {
    let Helper { role, line, code } = helper;
    let executable = match code {
        Code::Shell if plan.files.are_used() && role.reads_the_case() => {
            return shell::program(*role, &shell::with_full_paths(line, &plan.files)?);
        }
        Code::Shell => return shell::program(*role, line),
        Code::Python {
            interpreter,
            script,
            arguments,
        } => {
            let python = Program::new(&interpreter[0], line.folder.clone());
            let python = python.with_arguments(&interpreter[1..]);
            return Ok(python::program(*role, &python, script)?.with_arguments(arguments));
        }
        Code::Target(target) => target.build(&options_for(*role, Some(*target), &plan.build))?,
        Code::Rust(path) => compile_rust(project, *role, &plan.build, path)?,
        Code::Cpp(path) => compile_cpp(project, path)?,
    };
    Ok(Program::new(executable, line.folder.clone()))
}

/// Compiles a Rust file that is no target of Cargo's, in the solution's edition.
fn compile_rust(
    project: &Project,
    role: HelperRole,
    plan: &BuildPlan,
    path: &Path,
) -> Result<PathBuf> {
    let solution = plan.problem.solution();
    let edition = solution.map_or(Edition::E2021, |it| it.edition(&Options::default()));
    let mut flags = options_for(role, None, plan).run_flags();
    flags.push(format!("--edition={edition}"));
    flags.extend(["-O", "--crate-name=helper"].map(String::from));
    compiled(project, "rustc", &flags, "--emit=dep-info", path)
}

fn compile_cpp(project: &Project, path: &Path) -> Result<PathBuf> {
    // This finds `#include <testlib.h>` beside the file. The folder comes last, so that a file of
    // the user's named `queue` does not stand in for `<queue>`.
    let folder = path::absolute(path)?.with_file_name("");
    let flags = [
        "-O2",
        "-std=gnu++20",
        "-idirafter",
        &folder.to_string_lossy(),
    ]
    .map(String::from);
    compiled(project, "c++", &flags, "-M", path)
}

/// Returns the options with which a Rust helper is built.
///
/// A helper is likely to come from the solution's template, so it gets the same `cfg`s and features.
/// It has overflow checks, because a reference that overflowed as the solution does would agree.
fn options_for(role: HelperRole, target: Option<Solution>, plan: &BuildPlan) -> Options {
    let mut options = Options {
        cfg: plan.options.cfg.clone(),
        ..Options::default()
    };
    if role != HelperRole::Command {
        options.checks = Checks::Overflow;
    }
    if let (Some(target), Some(solution)) = (target, plan.problem.solution()) {
        if target.package.id == solution.package.id {
            options.features = plan.options.features.clone();
            options.no_default_features = plan.options.no_default_features;
        }
    }
    options
}
