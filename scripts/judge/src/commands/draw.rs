//! The command `draw`.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use bundler::Options;

use super::{Call, Status};
use crate::cli::DrawArgs;
use crate::prepare::building;

/// Builds `examples/NAME_draw.rs` and replaces this process by it, so that its errors and its exit
/// status are the command's.
pub fn draw(call: &Call, flags: &DrawArgs) -> Result<Status> {
    let project = &call.project;
    let problem = project.problem(&flags.name, false)?;
    let example = project.example(&problem, "draw")?;
    let name = example.name();
    let program = building(project, &format!("compiling {name}"), || {
        example.build(&Options::default())
    });
    let program = program.with_context(|| format!("cannot build {name}"))?;
    let failure = Command::new(&program).exec();
    Err(failure).with_context(|| format!("cannot run {}", program.display()))
}
