//! Turns a helper as it is named into a program that can be run.

use std::path::Path;

use anyhow::{anyhow, Result};
use bundler::{Checks, Edition, Options, RustProgram};

use super::{building, cpp, python, shell, Program};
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
    let build = |target: RustProgram| target.build(&options_for(*role, target, &plan.build));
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
        Code::Target(target) => build(*target)?,
        Code::Rust(path) => build(loose_helper(project, &plan.build, path)?)?,
        Code::Cpp(path) => cpp::compiled(project, path)?,
    };
    Ok(Program::new(executable, line.folder.clone()))
}

/// Makes a program of a Rust file that is no target of Cargo's. It has the solution's edition, and
/// the dependencies of the package around it, or else of the solution's.
fn loose_helper<'a>(
    project: &'a Project,
    plan: &BuildPlan,
    path: &Path,
) -> Result<RustProgram<'a>> {
    let solution = plan.problem.solution();
    let edition = solution.map_or(Edition::E2021, |it| it.edition(&Options::default()));
    let around_solution = || project.package_around(solution?.package.manifest_path.as_ref());
    let host = project.package_around(&path.canonicalize()?);
    let host = host.or_else(around_solution);
    project.workspace.loose_program(path, host, Some(edition))
}

/// Returns the options with which a Rust helper is built.
///
/// A helper is likely to come from the solution's template, so it gets the same `cfg`s, and in the
/// same package the same features. Any but a `--command` gets overflow checks, because a reference
/// that overflowed as the solution does would agree with its wrong answer.
fn options_for(role: HelperRole, target: RustProgram, plan: &BuildPlan) -> Options {
    let mut options = Options {
        cfg: plan.options.cfg.clone(),
        ..Options::default()
    };
    if role != HelperRole::Command {
        options.checks = Checks::Overflow;
    }
    if let Some(solution) = plan.problem.solution() {
        if target.package.manifest_path == solution.package.manifest_path {
            options.features = plan.options.features.clone();
            options.no_default_features = plan.options.no_default_features;
        }
    }
    options
}
