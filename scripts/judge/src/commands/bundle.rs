//! The command `bundle`.

use anyhow::{ensure, Result};
use bundler::{Bundle, Edition, Verification};

use super::{Call, Status};
use crate::cli::BundleArgs;
use crate::plan::{BuildPlan, Problem};
use crate::prepare::bundle_all;
use crate::terminal::{self, print};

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
    let bundles = bundle_all(&call.project, &Vec::from_iter(&plans));
    for (BuildPlan { problem, .. }, bundle) in plans.iter().zip(bundles) {
        let delivered = bundle.and_then(|bundle| deliver(call, problem, &bundle, flags));
        status = status.max(Status::of(problem, delivered.map(|()| Status::Passed))?);
    }
    Ok(status)
}

fn deliver(call: &Call, problem: &Problem, bundle: &Bundle, flags: &BundleArgs) -> Result<()> {
    let path = call.bundles.write(problem, &bundle.source);
    if flags.stdout && (flags.build.no_check || path.is_ok()) {
        return print(&bundle.source);
    }
    let edition = match bundle.edition {
        Edition::E2021 => String::new(),
        other => format!("  edition {other}"),
    };
    print(&format!(
        "{}  {} bytes{edition}\n",
        path?.display(),
        bundle.source.len()
    ))
}
