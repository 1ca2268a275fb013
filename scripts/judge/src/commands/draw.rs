//! The command `draw`.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use bundler::Options;

use super::{Call, Status};
use crate::cli::DrawArgs;
use crate::prepare::building;

/// Becomes the drawing program, so that its errors and exit status are the command's.
pub fn draw(Call { project, .. }: &Call, flags: &DrawArgs) -> Result<Status> {
    let example = project.example(&project.problem(&flags.name, false)?, "draw")?;
    let name = example.name();
    let program = building(project, &format!("compiling {name}"), || {
        example.build(&Options::default())
    });
    let program = program.with_context(|| format!("cannot build {name}"))?;
    Err(Command::new(&program).exec()).with_context(|| format!("cannot run {}", program.display()))
}
