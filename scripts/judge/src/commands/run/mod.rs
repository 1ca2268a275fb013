//! The command `run`, which starts a bundle on the caller's streams.

mod workplace;

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::process::ExitStatus;
use std::{env, mem};

use anyhow::{Context, Result};
use bundler::{recompile, Bundle, Checks};

use super::{Call, Status};
use crate::cli::{LineEnds, RunArgs};
use crate::judge::{end_as, set_stack, spawn_dependent, Setup, Stderr, UNOPTIMISED_STACK_FACTOR};
use crate::plan::{BuildPlan, Comparison, Method};
use crate::prepare::{building, bundle_all, Bundled, Program};
use crate::report::{self, ends_in_position, Positions, SecondRun};
use crate::terminal;
use workplace::{as_file, Workplace};

/// Bundles the solution, runs it, and exits with its exit status. This function returns only if the
/// solution is rejected or an error occurs.
pub fn run(call: &Call, flags: &RunArgs) -> Result<Status> {
    let problem = call.project.problem(&flags.name, false)?;
    let mut plan = BuildPlan::new(&call.project, &problem, &flags.build)?;
    if flags.debug {
        plan.options.checks = Checks::Debug;
    }
    let files = plan.named_files()?;
    terminal::warnings(&plan.warnings);
    let bundled = bundle_all(&call.project, &call.bundles, &[&plan]).remove(0);
    let Bundled { bundle, path } = match bundled {
        Ok(bundled) => bundled,
        Err(error) => return Status::of(&problem, Err(error)),
    };
    let positions = Positions {
        bundle: &bundle,
        path: &path?,
    };

    let mut setup = Setup {
        program: Program::of_bundle(&bundle)?.with_variables(&plan.conditions.variables),
        method: &Method::Compare(Comparison::default()),
        files: &files,
        has_fresh_folder: true,
        limits: plan.limits,
        stack_bytes: plan.conditions.stack_bytes,
        line_ends: LineEnds::Lf,
    };
    if flags.debug {
        make_traceable(&mut setup, call, &plan, &bundle)?;
    }
    let workplace = Workplace::new(&files)?;
    let (status, stderr) = start_and_wait(&setup, &workplace, positions)?;
    workplace.print_output_file()?;

    if !status.success() && !flags.debug {
        let second_run = SecondRun {
            project: &call.project,
            plan: &plan,
            setup,
            positions: Some(positions),
        };
        report::call_behind_panic(&second_run, &stderr, || workplace.read_input_again());
    }
    drop(workplace);
    end_as(status)
}

/// Changes `setup` so that a panic prints a backtrace, in which no call is inlined away.
fn make_traceable(setup: &mut Setup, call: &Call, plan: &BuildPlan, bundle: &Bundle) -> Result<()> {
    let solution = plan.problem.solution().context("there is no solution")?;
    let compile = || recompile(solution, &plan.options, bundle, Checks::Debug);
    setup.program.executable = building(&call.project, "for --debug", compile)?.into();
    setup.stack_bytes = setup.stack_bytes.saturating_mul(UNOPTIMISED_STACK_FACTOR);
    if env::var_os("RUST_BACKTRACE").is_none() {
        let variable = ("RUST_BACKTRACE".to_owned(), "1".to_owned());
        setup.program = setup.program.with_variables(&[variable]);
    }
    Ok(())
}

/// Runs the program, and returns how it ended and what it printed to stderr.
fn start_and_wait(
    setup: &Setup,
    workplace: &Workplace,
    positions: Positions,
) -> Result<(ExitStatus, Stderr)> {
    let mut command = setup.program.command();
    set_stack(&mut command, setup.stack_bytes);
    workplace.apply_to(&mut command);

    let (reader, writer) = io::pipe()?;
    // If our stdout and stderr go to one place, the program's two streams share a pipe, which keeps
    // their order. They also do if it has an output file, since our stdout is reserved for that
    // file.
    let is_one_place = identity(io::stdout()).ok() == identity(io::stderr()).ok();
    if is_one_place || setup.files.output.is_some() {
        command.stdout(writer.try_clone()?);
    }
    command.stderr(writer);

    let mut program = spawn_dependent(command).context("cannot start the program")?;
    let stderr = pass_on_stderr(reader, positions)?;
    Ok((program.wait()?, stderr))
}

/// Copies `pipe` to stderr until either is closed, and translates positions in the bundle to the
/// user's files on the way. Returns what is kept of the untranslated text.
fn pass_on_stderr(mut pipe: PipeReader, positions: Positions) -> io::Result<Stderr> {
    let mut kept = Stderr::default();
    let mut unsent = Vec::new();
    let mut chunk = vec![0; 1 << 16];
    loop {
        let length = pipe.read(&mut chunk)?;
        let has_ended = length == 0;
        kept.write_all(&chunk[..length])?;
        unsent.extend(&chunk[..length]);
        if ends_in_position(&unsent) && !has_ended {
            continue;
        }
        let text = positions.translated(&mem::take(&mut unsent));
        if io::stderr().write_all(&text).is_err() || has_ended {
            return Ok(kept);
        }
    }
}

/// Returns the device and the inode of what `stream` writes to.
fn identity(stream: impl AsFd) -> io::Result<(u64, u64)> {
    let metadata = as_file(stream)?.metadata()?;
    Ok((metadata.dev(), metadata.ino()))
}
