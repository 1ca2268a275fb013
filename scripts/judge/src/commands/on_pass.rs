//! The setting `on-pass`, by which `check` hands a bundle on.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{self, Path};

use anyhow::{ensure, Context, Result};
use tempfile::tempfile;

use crate::cli::{CheckArgs, CommandLine};
use crate::plan::BuildPlan;
use crate::prepare::{Prepared, Program};
use crate::report::one_line;
use crate::terminal::print;

/// For a plan whose cases were all AC. `is_alone` says that the call was for no other solution.
pub fn hand_on(
    plan: &BuildPlan,
    prepared: &Prepared,
    flags: &CheckArgs,
    is_alone: bool,
) -> Result<()> {
    let (Some(command), label) = (plan.on_pass(), plan.problem.label()) else {
        return Ok(());
    };
    let reason = match &prepared.bundle {
        None => "a --command was judged, and not the bundle",
        _ if !is_alone => "the call is for several solutions",
        _ if flags.case.is_some() => "--case leaves samples out",
        _ if flags.samples.is_some() => "--samples replaces the solution's own",
        Some((bundle, _)) if !plan.options.source_limit.allows(&bundle.source) => {
            "the bundle is over `source-limit`"
        }
        Some((bundle, path)) => {
            print(&format!("{label}: on-pass: {}\n", one_line(&command.text)))?;
            let url = plan.page.url.as_deref().unwrap_or_default();
            return run(command, &bundle.source, path, url).context("on-pass failed");
        }
    };
    print(&format!("{label}: on-pass is not run, because {reason}\n"))
}

/// A clipboard program may stay in the background for hours, so it is given no pipe to hold.
fn run(line: &CommandLine, source: &str, path: &Path, url: &str) -> Result<()> {
    let (mut input, mut output, mut errors) = (tempfile()?, tempfile()?, tempfile()?);
    input.write_all(source.as_bytes())?;
    input.rewind()?;
    let shell = Program::new("sh", line.folder.clone()).with_arguments(["-c", &line.text]);
    let mut command = shell.command();
    command
        .stdin(input)
        .env("BUNDLE", path::absolute(path)?)
        .env("URL", url);
    if !io::stdout().is_terminal() {
        command.stdout(output.try_clone()?);
    }
    if !io::stderr().is_terminal() {
        command.stderr(errors.try_clone()?);
    }
    let status = command.status().context("cannot run sh")?;
    show(&mut output, io::stdout())?;
    show(&mut errors, io::stderr())?;
    ensure!(status.success(), "it ended with {status}");
    Ok(())
}

fn show(file: &mut File, mut stream: impl Write) -> io::Result<()> {
    file.rewind()?;
    io::copy(file, &mut stream)?;
    stream.flush()
}
