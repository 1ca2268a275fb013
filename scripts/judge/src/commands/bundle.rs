//! The command `bundle`.

use anyhow::{ensure, Result};
use bundler::Edition;

use super::Status;
use crate::cli::Bundle;
use crate::project::Project;
use crate::{report, submission};

pub fn bundle(project: &Project, options: &Bundle) -> Result<Status> {
    let problems = project.problems(&options.names)?;
    ensure!(
        !options.stdout || problems.len() == 1,
        "--stdout needs exactly one NAME"
    );
    let mut status = Status::Passed;
    let mut ready = Vec::new();
    for problem in &problems {
        project.submissions().withdraw(problem);
        match project.settings(problem, &options.settings) {
            Ok(settings) => {
                let mut bundling = settings.bundler_options(options.rustc.clone());
                bundling.check = !options.no_check;
                ready.push((problem, bundling));
            }
            Err(error) => status = status.max(Status::reporting(&error)),
        }
    }

    let ready: Vec<_> = ready
        .iter()
        .map(|(problem, bundling)| (*problem, bundling))
        .collect();
    for (&(problem, _), bundle) in ready.iter().zip(submission::bundle_all(project, &ready)) {
        let text = bundle.and_then(|bundle| {
            let path = project.submissions().write(problem, &bundle.source);
            if options.stdout && (options.no_check || path.is_ok()) {
                return Ok(bundle.source);
            }
            let edition = match bundle.edition {
                Edition::E2021 => String::new(),
                other => format!("  edition {other}"),
            };
            Ok(format!(
                "{}  {} bytes{edition}\n",
                path?.display(),
                bundle.source.len()
            ))
        });
        match text {
            Ok(text) => report::print(&text)?,
            Err(error) => {
                status = status.max(Status::reporting(&error.context(problem.name.clone())))
            }
        }
    }
    Ok(status)
}
