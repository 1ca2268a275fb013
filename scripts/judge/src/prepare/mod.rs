//! Stage 2: the old bundle goes, the new one is written, and the helpers are built.

mod bundles;
mod helpers;
mod lone_file;
mod program;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result};
use bundler::{Bundle, Stamp};

pub use bundles::BundleFolder;
pub use helpers::build_helper;
pub use program::Program;

use crate::plan::{BuildPlan, Method, NamedFiles, Places, Plan, Project, PROBLEM_FILE};
use crate::terminal;

/// All that a plan is going to run.
pub struct Prepared {
    pub program: Program,
    /// The bundle that the program is, and its file. A `--command` has none.
    pub bundle: Option<(Bundle, PathBuf)>,
    pub method: Method<Program>,
    pub files: NamedFiles,
}

/// A bundle of a solution's present sources.
pub struct Bundled {
    pub bundle: Bundle,
    /// Its file in `target/bundle/`, or the reason why that could not be written.
    pub path: Result<PathBuf>,
}

/// Builds everything before any case is run, so that no compiler competes with a timed run.
pub fn prepare_all<Cases>(
    project: &Project,
    folder: &BundleFolder,
    plans: &[Plan<Cases>],
) -> Vec<Result<Prepared>> {
    let to_bundle = plans.iter().filter(|plan| plan.command.is_none());
    let mut bundles = bundle_all(
        project,
        folder,
        &Vec::from_iter(to_bundle.map(|it| &it.build)),
    )
    .into_iter();
    let prepare = |plan: &Plan<Cases>| {
        let build = |helper: &_| build_helper(project, plan, helper);
        let (program, bundle) = match &plan.command {
            Some(command) => (build(command)?, None),
            None => {
                let Bundled { bundle, path } = bundles.next().expect("one for each")?;
                let path = path?;
                (Program::of_bundle(&bundle)?, Some((bundle, path)))
            }
        };
        let method = plan.method.try_map(build)?;
        Ok(Prepared {
            program,
            bundle,
            method,
            files: plan.files.clone(),
        })
    };
    plans.iter().map(prepare).collect()
}

/// Bundles several problems at once, prints their warnings, and gives the results in order.
/// Each file is written as soon as it is ready.
pub fn bundle_all(
    project: &Project,
    folder: &BundleFolder,
    plans: &[&BuildPlan],
) -> Vec<Result<Bundled>> {
    let settings = plans
        .iter()
        .flat_map(|plan| Places::of(project, &plan.problem).homes);
    let settings = Vec::from_iter(settings.map(|home| Stamp::of(&home.join(PROBLEM_FILE))));
    let bundle = |plan: &BuildPlan| {
        let solution = plan.problem.solution().context("there is no solution")?;
        let mut bundle = bundler::bundle(solution, &plan.options)?;
        let homes = Places::of(project, &plan.problem).homes;
        let is_own = |file: &&Stamp| homes.iter().any(|home| file.path.parent() == Some(home));
        bundle
            .inputs
            .extend(settings.iter().filter(is_own).cloned());
        folder.write_if_current(&plan.problem, bundle)
    };
    let bundle_batch = |batch: &[&BuildPlan]| {
        let bundle_each = || {
            thread::scope(|scope| {
                let threads: Vec<_> = batch.iter().map(|it| scope.spawn(|| bundle(it))).collect();
                let bundles = threads.into_iter().map(|it| it.join());
                Vec::from_iter(bundles.map(|it| it.expect("bundling does not panic")))
            })
        };
        let names = Vec::from_iter(batch.iter().map(|plan| plan.problem.label()));
        let bundles = building(
            project,
            &format!("bundling {}", names.join(", ")),
            bundle_each,
        );
        for (name, bundle) in names.iter().zip(&bundles) {
            for warning in bundle.iter().flat_map(|it| &it.bundle.warnings) {
                terminal::warning(&format!("{name}: {warning}"));
            }
        }
        bundles
    };
    // Twice the cores, because much of the time goes to waiting for Cargo.
    let at_once = 2 * thread::available_parallelism().map_or(1, usize::from);
    plans.chunks(at_once).flat_map(bundle_batch).collect()
}

/// If `work` takes long, a terminal shows `activity` and the crates that are being built.
pub fn building<T>(project: &Project, activity: &str, work: impl FnOnce() -> T) -> T {
    let status = || match &project.workspace.building()[..] {
        [] => activity.to_owned(),
        crates => format!("building {} ({activity})", crates.join(", ")),
    };
    terminal::showing(status, work)
}
