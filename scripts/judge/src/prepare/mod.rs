//! Stage 2: removes the old bundle, finds or installs the site's compiler, writes the new bundle,
//! and builds the helpers.

mod bundles;
mod compiler;
mod cpp;
mod helpers;
mod program;
mod python;
mod shell;

use std::path::PathBuf;
use std::thread;

use anyhow::{Context, Result};
use bundler::{Bundle, Options, Stamp};

pub use bundles::BundleFolder;
use compiler::get_compiler_ready;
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
    let without_command = plans.iter().filter(|plan| plan.command.is_none());
    let to_bundle = Vec::from_iter(without_command.map(|plan| &plan.build));
    let mut bundles = bundle_all(project, folder, &to_bundle).into_iter();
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
        Ok(Prepared {
            program,
            bundle,
            method: plan.method.try_map(build)?,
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
    // The settings are stamped before anything slow, so that an edit made meanwhile is noticed.
    let jobs = Vec::from_iter(plans.iter().map(|plan| Job::new(project, plan)));
    for plan in plans {
        get_compiler_ready(project, plan);
    }
    // Two bundles are made for each core, because much of the time goes to waiting for Cargo.
    let at_once = 2 * thread::available_parallelism().map_or(1, usize::from);
    let mut results = Vec::new();
    for batch in jobs.chunks(at_once) {
        let names = Vec::from_iter(batch.iter().map(|job| job.plan.problem.label()));
        let activity = format!("bundling {}", names.join(", "));
        let bundles = building(project, &activity, || {
            run_side_by_side(batch, project, folder)
        });
        for (name, bundled) in names.iter().zip(&bundles) {
            for warning in bundled.iter().flat_map(|it| &it.bundle.warnings) {
                terminal::warning(&format!("{name}: {warning}"));
            }
        }
        results.extend(bundles);
    }
    results
}

/// The making of one bundle.
struct Job<'a> {
    plan: &'a BuildPlan<'a>,
    /// Each `judge.toml` that the plan was made from, or would have been.
    problem_files: Vec<Stamp>,
}

impl<'a> Job<'a> {
    fn new(project: &Project, plan: &'a BuildPlan) -> Self {
        let homes = Places::of(project, &plan.problem).homes;
        let stamps = homes.iter().map(|home| Stamp::of(&home.join(PROBLEM_FILE)));
        Self {
            plan,
            problem_files: stamps.collect(),
        }
    }

    fn run(&self, project: &Project, folder: &BundleFolder) -> Result<Bundled> {
        let problem = &self.plan.problem;
        let solution = problem.solution().context("there is no solution")?;
        let options = options_with_compiler(project, self.plan);
        let mut bundle = bundler::bundle(solution, &options)?;
        bundle.inputs.extend(self.problem_files.iter().cloned());
        folder.write_if_current(problem, bundle)
    }
}

/// Returns the plan's options for the bundler, once its compiler is ready.
pub fn options_with_compiler(project: &Project, plan: &BuildPlan) -> Options {
    Options {
        rustc: get_compiler_ready(project, plan).path.clone(),
        ..plan.options.clone()
    }
}

fn run_side_by_side(
    jobs: &[Job],
    project: &Project,
    folder: &BundleFolder,
) -> Vec<Result<Bundled>> {
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for job in jobs {
            threads.push(scope.spawn(|| job.run(project, folder)));
        }
        let results = threads.into_iter().map(|thread| thread.join());
        Vec::from_iter(results.map(|it| it.expect("bundling does not panic")))
    })
}

/// Runs `work`. If that takes long, a terminal shows `activity` and the crates that are being
/// built.
pub fn building<T>(project: &Project, activity: &str, work: impl FnOnce() -> T) -> T {
    let status = || match &project.workspace.building()[..] {
        [] => activity.to_owned(),
        crates => format!("building {} ({activity})", crates.join(", ")),
    };
    terminal::showing(status, work)
}
