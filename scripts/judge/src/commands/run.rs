//! The command `run`.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Stdio};

use anyhow::{Context, Result};
use bundler::Checks;

use super::{Call, Status};
use crate::cli::RunArgs;
use crate::judge::set_stack;
use crate::plan::BuildPlan;
use crate::prepare::{bundle_all, Program};
use crate::report::with_real_positions;
use crate::terminal;

/// Returns only if the program cannot be started. Otherwise its exit status is the command's.
pub fn run(call: &Call, flags: &RunArgs) -> Result<Status> {
    let problem = call.project.problem(&flags.name, false)?;
    let mut plan = BuildPlan::new(&call.project, &problem, &flags.build)?;
    if flags.debug {
        plan.options.checks = Checks::Debug;
    }
    terminal::warnings(&plan.warnings);
    let bundle = match bundle_all(&call.project, &[&plan]).remove(0) {
        Ok(bundle) => bundle,
        Err(error) => return Status::of(&problem, Err(error)),
    };
    let path = call.bundles.write(&problem, &bundle.source)?;
    let mut command = Program::of_bundle(&bundle)?.command();
    set_stack(&mut command, plan.limits.bytes());

    // Passing stderr on can change its order with stdout, which is worth it only for `dbg!`.
    let mut lines = (1..).zip(bundle.source.lines());
    if !lines.any(|(number, line)| line.contains("dbg!") && bundle.origin_of(number).is_some()) {
        return Err(command.exec()).context("cannot start the program");
    }
    let mut program =
        (command.stderr(Stdio::piped()).spawn()).context("cannot start the program")?;
    let mut stderr = BufReader::new(program.stderr.take().expect("it is piped"));
    let mut line = Vec::new();
    while stderr.read_until(b'\n', &mut line)? > 0 {
        let _ = io::stderr().write_all(&with_real_positions(&line, &bundle, &path));
        line.clear();
    }
    let status = program.wait()?;
    // As a shell reports a signal.
    process::exit(status.code().unwrap_or(128 + status.signal().unwrap_or(0)))
}
