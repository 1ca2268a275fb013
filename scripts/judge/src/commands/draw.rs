//! The command `draw`.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

use super::Status;
use crate::cli::Draw;
use crate::project::Project;

/// Becomes the drawing program, so that its errors and exit status are the command's.
pub fn draw(project: &Project, options: &Draw) -> Result<Status> {
    let program = project.build_example(&project.problem(&options.name)?, "draw")?;
    Err(Command::new(&program).exec()).with_context(|| format!("cannot run {}", program.display()))
}
