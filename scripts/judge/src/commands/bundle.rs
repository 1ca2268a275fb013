//! `scripts/bundle.sh`

use anyhow::{ensure, Result};

use super::Status;
use crate::cli::Bundle;
use crate::compiler::Compiler;
use crate::project::Project;
use crate::report;
use crate::submission::Submission;

pub fn bundle(project: &Project, options: &Bundle) -> Result<Status> {
    let solutions = project.solutions(&options.names)?;
    ensure!(
        !solutions.is_empty(),
        "there is no binary target under crates/"
    );
    ensure!(
        !options.stdout || solutions.len() == 1,
        "--stdout needs exactly one NAME"
    );
    let compiler = (!options.no_check)
        .then(|| Compiler::new(project, &options.compiler, false))
        .transpose()?;

    let mut status = Status::Passed;
    for (solution, made) in
        solutions
            .iter()
            .zip(Submission::make_all(project, &solutions, compiler.as_ref()))
    {
        match made {
            Ok(Submission { source, .. }) if options.stdout => report::print(&source)?,
            Ok(Submission { path, source, .. }) => {
                report::print(&format!("{}  {} bytes\n", path.display(), source.len()))?
            }
            Err(error) => {
                report::error(&error.context(solution.name().to_owned()));
                status = Status::Failed;
            }
        }
    }
    Ok(status)
}
