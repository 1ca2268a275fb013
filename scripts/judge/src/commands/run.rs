//! The command `run`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::{env, mem};

use anyhow::{Context, Result};
use bundler::Checks;

use super::{Call, Status};
use crate::cli::RunArgs;
use crate::judge::{end_as, set_stack, spawn_dependent};
use crate::plan::BuildPlan;
use crate::prepare::{bundle_all, Bundled, Program};
use crate::report::{ends_in_position, with_real_positions};
use crate::terminal;

/// Returns only if the program cannot be started. Otherwise its exit status is the command's.
pub fn run(call: &Call, flags: &RunArgs) -> Result<Status> {
    let problem = call.project.problem(&flags.name, false)?;
    let mut plan = BuildPlan::new(&call.project, &problem, &flags.build)?;
    if flags.debug {
        plan.options.checks = Checks::Debug;
    }
    terminal::warnings(&plan.warnings);
    let Bundled { bundle, path } =
        match bundle_all(&call.project, &call.bundles, &[&plan]).remove(0) {
            Ok(bundle) => bundle,
            Err(error) => return Status::of(&problem, Err(error)),
        };
    let path = path?;
    let mut command = Program::of_bundle(&bundle)?.command();
    set_stack(&mut command, plan.limits.bytes());

    if flags.debug && env::var_os("RUST_BACKTRACE").is_none() {
        command.env("RUST_BACKTRACE", "1");
    }
    let (mut printed, end) = io::pipe()?;
    // Two streams that go to one place keep their order only if they take one way.
    if identity(io::stdout()).ok() == identity(io::stderr()).ok() {
        command.stdout(end.try_clone()?);
    }
    command.stderr(end);
    let mut program = spawn_dependent(command).context("cannot start the program")?;
    let (mut text, mut chunk, mut has_ended) = (Vec::new(), vec![0; 1 << 16], false);
    while !has_ended {
        let length = printed.read(&mut chunk)?;
        text.extend(&chunk[..length]);
        if length == 0 || !ends_in_position(&text) {
            let renamed = with_real_positions(&mem::take(&mut text), &bundle, &path);
            has_ended = io::stderr().write_all(&renamed).is_err() || length == 0;
        }
    }
    drop(printed);
    end_as(program.wait()?)
}

fn identity(stream: impl AsFd) -> io::Result<(u64, u64)> {
    let file = File::from(stream.as_fd().try_clone_to_owned()?).metadata()?;
    Ok((file.dev(), file.ino()))
}
