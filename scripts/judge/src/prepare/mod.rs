//! Making the files to submit.

mod folder;

use std::thread;

use anyhow::{Context, Result};
use bundler::{Bundle, Options};

pub use folder::Folder;

use crate::project::{Problem, Project};
use crate::report;

/// Bundles several problems at once, prints their warnings, and gives the results in order.
pub fn bundle_all(project: &Project, problems: &[(&Problem, &Options)]) -> Vec<Result<Bundle>> {
    let bundle = |&(problem, options): &(&Problem, &Options)| {
        bundler::bundle(problem.solution.context("there is no solution")?, options)
    };
    let bundle_batch = |batch: &[(&Problem, &Options)]| {
        let bundle_each = || {
            thread::scope(|scope| {
                let threads: Vec<_> = batch.iter().map(|it| scope.spawn(|| bundle(it))).collect();
                let bundles = threads.into_iter().map(|it| it.join());
                Vec::from_iter(bundles.map(|it| it.expect("bundling does not panic")))
            })
        };
        let names = Vec::from_iter(batch.iter().map(|(problem, _)| &*problem.name));
        let bundles = project.showing(&format!("bundling {}", names.join(", ")), bundle_each);
        for ((problem, _), bundle) in batch.iter().zip(&bundles) {
            match bundle {
                Ok(bundle) => (bundle.warnings.iter())
                    .for_each(|warning| report::warning(&format!("{}: {warning}", problem.name))),
                Err(_) => (project.submissions().clear(problem))
                    .unwrap_or_else(|error| report::error(&error)),
            }
        }
        bundles
    };
    // Twice the cores, because much of the time goes to waiting for Cargo.
    let at_once = 2 * thread::available_parallelism().map_or(1, usize::from);
    problems.chunks(at_once).flat_map(bundle_batch).collect()
}
