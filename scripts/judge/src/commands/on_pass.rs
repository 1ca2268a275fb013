//! The setting `on-pass`, by which a bundle is handed on.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{ensure, Context, Result};
use bundler::{Bundle, Workspace};
use serde::{Deserialize, Serialize};
use tempfile::tempfile;

use super::Status;
use crate::cli::{CheckArgs, CommandLine};
use crate::plan::BuildPlan;
use crate::prepare::Program;
use crate::report::one_line;
use crate::terminal::print;

/// What a run has to hand on.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub parcel: Option<Parcel>,
    /// Why it is not to be handed on unasked.
    pub obstacle: Option<String>,
}

/// A bundle that has compiled, and was not refused.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Parcel {
    pub label: String,
    pub path: PathBuf,
    pub text: String,
    url: String,
}

impl Offer {
    /// `is_alone` says that the call was for no other solution.
    pub fn new(
        parcel: Option<Parcel>,
        status: Status,
        plan: &BuildPlan,
        flags: &CheckArgs,
        is_alone: bool,
    ) -> Self {
        let obstacle = match &parcel {
            _ if flags.judging.command.is_some() => "a --command was judged, and not the bundle",
            None => "there is no bundle",
            _ if status == Status::Broken => "it could not be judged",
            _ if status == Status::Failed => "not every sample passed",
            _ if !is_alone => "the call is for several solutions",
            _ if flags.case.is_some() => "--case leaves samples out",
            _ if flags.samples.is_some() => "--samples replaces the solution's own",
            _ if flags.judging.debug => "--debug is not the judge's build",
            Some(it) if !plan.options.source_limit.allows(&it.text) => {
                "the bundle is over `source-limit`"
            }
            Some(_) => "",
        };
        let obstacle = Some(obstacle.to_owned()).filter(|it| !it.is_empty());
        Self { parcel, obstacle }
    }
}

impl Parcel {
    pub fn new(plan: &BuildPlan, bundle: &Bundle, path: &Path) -> Self {
        Self {
            label: plan.problem.label().to_owned(),
            path: path.to_owned(),
            text: bundle.source.clone(),
            url: plan.page.url.clone().unwrap_or_default(),
        }
    }

    /// The command gets a copy in the store, which no later save changes.
    pub fn hand_to(&self, command: &CommandLine, workspace: &Workspace) -> Result<()> {
        let Self {
            label,
            path,
            text,
            url,
        } = self;
        let name = path.file_name().unwrap_or_default();
        // The time is in the key, because a command may have edited the copy that it got earlier.
        let store = workspace.store()?;
        let entry = store.entry(("handed on", text, SystemTime::now()));
        let folder = entry.get_or_make(|folder| {
            fs::create_dir(folder)?;
            Ok(fs::write(folder.join(name), text)?)
        })?;
        let copy = folder.join(name);
        print(&format!("{label}: on-pass: {}\n", one_line(&command.text)))?;
        run(command, text, &copy, url).context("on-pass failed")?;
        print(&format!(
            "{label}: handed on {} ({} bytes)\n",
            path.display(),
            text.len()
        ))
    }
}

/// A clipboard program may stay in the background for hours, so it is given no pipe to hold.
fn run(line: &CommandLine, source: &str, path: &Path, url: &str) -> Result<()> {
    let (mut input, mut output, mut errors) = (tempfile()?, tempfile()?, tempfile()?);
    input.write_all(source.as_bytes())?;
    input.rewind()?;
    let shell = Program::new("sh", line.folder.clone()).with_arguments(["-c", &line.text]);
    let mut command = shell.command();
    command.stdin(input).env("BUNDLE", path).env("URL", url);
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
