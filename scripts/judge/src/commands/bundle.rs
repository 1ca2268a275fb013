//! The command `bundle`.

use std::io::{self, IsTerminal};

use anyhow::{ensure, Result};
use bundler::Verification;

use super::{Call, Status};
use crate::cli::BundleArgs;
use crate::plan::BuildPlan;
use crate::prepare::{bundle_all, Bundled};
use crate::report::assumptions;
use crate::terminal::{self, print};

/// Writes the bundle of each solution, and prints its path or its text.
pub fn bundle(call: &Call, flags: &BundleArgs) -> Result<Status> {
    let problems = call.project.problems(&flags.names)?;
    ensure!(
        !flags.stdout || problems.len() == 1,
        "--stdout needs exactly one NAME"
    );
    let (plans, mut status) = call.plan_each(&problems, |problem| {
        let mut plan = BuildPlan::new(&call.project, problem, &flags.build)?;
        if flags.build.no_check {
            plan.options.verification = Verification::Skip;
        }
        terminal::warnings(&plan.warnings);
        Ok(Some(plan))
    });
    let bundles = bundle_all(&call.project, &call.bundles, &Vec::from_iter(&plans));
    for (plan, bundle) in plans.iter().zip(bundles) {
        let delivered = bundle.and_then(|bundle| deliver(plan, bundle, flags));
        status = status.max(Status::of(
            &plan.problem,
            delivered.map(|()| Status::Passed),
        )?);
    }
    Ok(status)
}

/// Prints the line about one bundle, or with `--stdout` its text.
fn deliver(plan: &BuildPlan, bundled: Bundled, flags: &BundleArgs) -> Result<()> {
    let Bundled { bundle, path } = bundled;
    let assumed = assumptions(plan, Some(&bundle));
    let facts = format!("{} bytes  {assumed}\n", bundle.source.len());
    if !flags.stdout {
        return print(&format!("{}  {facts}", path?.display()));
    }
    // With `--stdout --no-check`, the command works even where nothing can be written.
    if !flags.build.no_check {
        path?;
    }
    if io::stderr().is_terminal() {
        terminal::to_stderr(&facts);
    }
    print(&bundle.source)
}
