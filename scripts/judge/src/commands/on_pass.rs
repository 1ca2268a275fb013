//! The setting `on-pass`, by which a bundle is handed on to the clipboard or to a submitter.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{ensure, Context, Result};
use bundler::{Bundle, Workspace};
use serde::{Deserialize, Serialize};
use tempfile::tempfile;

use super::Status;
use crate::cli::CheckArgs;
use crate::plan::BuildPlan;
use crate::prepare::Program;
use crate::report::one_line;
use crate::terminal::print;

/// What the check of one solution has to hand on, and to what.
#[derive(Serialize, Deserialize)]
pub struct Offer {
    /// What reports call the solution.
    pub label: String,
    pub command: Option<OnPass>,
    pub submission: Option<Submission>,
    /// The reason why the submission is not to be handed on unless the user asks for that.
    pub obstacle: Option<String>,
}

/// The command of the setting `on-pass`.
#[derive(Serialize, Deserialize)]
pub struct OnPass {
    text: String,
    /// Where it runs, if not in the caller's folder.
    folder: Option<PathBuf>,
}

/// A bundle that has compiled and was not refused, with the address of its problem.
#[derive(Hash, Serialize, Deserialize)]
pub struct Submission {
    path: PathBuf,
    pub text: String,
    url: String,
}

impl Offer {
    /// Makes the offer after a check that has ended with `status`.
    pub fn new(
        plan: &BuildPlan,
        submission: Option<Submission>,
        status: Status,
        flags: &CheckArgs,
    ) -> Self {
        let command = plan.on_pass().map(|line| OnPass {
            text: line.text.clone(),
            folder: line.folder.clone(),
        });
        Self {
            label: plan.problem.label().to_owned(),
            command,
            obstacle: obstacle_to(submission.as_ref(), plan, status, flags),
            submission,
        }
    }

    /// Holds the submission back for `reason`, unless another reason does so already.
    pub fn hold_back(&mut self, reason: &str) {
        self.obstacle.get_or_insert_with(|| reason.to_owned());
    }

    /// Gives the submission to the command, whatever the obstacle. Returns the line that reports it.
    pub fn hand_on(&self, workspace: &Workspace) -> Result<String> {
        let command = self.command.as_ref().context("no on-pass command is set")?;
        let submission = self.submission.as_ref().context("there is no bundle")?;
        let label = &self.label;
        let copy = submission.copy_in_store(workspace)?;
        print(&format!("{label}: on-pass: {}\n", one_line(&command.text)))?;
        command.run(submission, &copy).context("on-pass failed")?;
        Ok(format!(
            "{label}: handed on {} ({} bytes)\n",
            submission.path.display(),
            submission.text.len()
        ))
    }
}

/// Returns the first reason not to hand `submission` on unasked, if there is one.
fn obstacle_to(
    submission: Option<&Submission>,
    plan: &BuildPlan,
    status: Status,
    flags: &CheckArgs,
) -> Option<String> {
    if flags.judging.command.is_some() {
        return Some("a --command was judged, and not the bundle".to_owned());
    }
    let Some(submission) = submission else {
        return Some("there is no bundle".to_owned());
    };
    let reason = if status == Status::Broken {
        "it could not be judged"
    } else if status == Status::Failed {
        "not every sample passed"
    } else if flags.case.is_some() {
        "--case leaves samples out"
    } else if flags.samples.is_some() {
        "--samples replaces the solution's own"
    } else if !plan.options.source_limit.allows(&submission.text) {
        "the bundle is over `source-limit`"
    } else {
        return plan.departure_from_site();
    };
    Some(reason.to_owned())
}

impl Submission {
    pub fn new(plan: &BuildPlan, bundle: &Bundle, path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            text: bundle.source.clone(),
            url: plan.page.url.clone().unwrap_or_default(),
        }
    }

    /// Makes a copy of the file that no later save changes, and returns its path.
    fn copy_in_store(&self, workspace: &Workspace) -> Result<PathBuf> {
        let name = self.path.file_name().unwrap_or_default();
        let store = workspace.store()?;
        // The time is in the key, because the command may have edited the copy that it got before.
        let entry = store.entry(("handed on", self, SystemTime::now()));
        let folder = entry.get_or_make(|folder| {
            fs::create_dir(folder)?;
            Ok(fs::write(folder.join(name), &self.text)?)
        })?;
        Ok(folder.join(name))
    }
}

impl OnPass {
    /// Runs the command with the text on its stdin, and with `copy` as `$BUNDLE`.
    ///
    /// A clipboard program may stay in the background for hours. So each of its streams is a file
    /// or a terminal, and never a pipe that it could hold open.
    fn run(&self, submission: &Submission, copy: &Path) -> Result<()> {
        let mut input = tempfile()?;
        input.write_all(submission.text.as_bytes())?;
        input.rewind()?;
        let mut output = tempfile()?;
        let mut errors = tempfile()?;

        let shell = Program::new("sh", self.folder.clone()).with_arguments(["-c", &self.text]);
        let mut command = shell.command();
        command
            .stdin(input)
            .env("BUNDLE", copy)
            .env("URL", &submission.url);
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
}

fn show(file: &mut File, mut stream: impl Write) -> io::Result<()> {
    file.rewind()?;
    io::copy(file, &mut stream)?;
    stream.flush()
}
