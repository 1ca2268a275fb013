//! One run of `watch`: a `check` in a process of its own, which can be ended at any moment and has
//! said no warning before. It hands nothing on itself, but tells the watch what it could.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{self, Child};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::check::check_and;
use super::on_pass::{Offer, Parcel};
use super::{Call, Status};
use crate::cli::CheckArgs;
use crate::judge::this_tool;
use crate::plan::BuildPlan;
use crate::prepare::bundle_all;

pub struct WatchedRun {
    process: Child,
    pub outcome: Receiver<Outcome>,
    pub started: SystemTime,
}

#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub offer: Offer,
    pub files_read: BTreeSet<PathBuf>,
    /// Whether it got as far as the cases.
    pub is_complete: bool,
}

impl WatchedRun {
    pub fn start(root: &Path, flags: &[OsString], name: &str) -> Result<Self> {
        let ((ours, theirs), started) = (UnixStream::pair()?, SystemTime::now());
        let mut check = this_tool()?;
        check.args(["--watched", "--workspace"]).arg(root);
        check.arg("check").args(flags).args(["--", name]);
        let process = check.stdin(OwnedFd::from(theirs)).spawn();
        let (sender, outcome) = mpsc::channel();
        thread::spawn(move || {
            let _ = sender.send(serde_json::from_reader(BufReader::new(ours)).unwrap_or_default());
        });
        Ok(Self {
            process: process.context("cannot start a run")?,
            outcome,
            started,
        })
    }
}

/// The compilers and programs of a run end with it.
impl Drop for WatchedRun {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Default for Outcome {
    fn default() -> Self {
        let (parcel, obstacle) = (None, Some("it could not be judged".to_owned()));
        Self {
            offer: Offer { parcel, obstacle },
            files_read: BTreeSet::new(),
            is_complete: false,
        }
    }
}

/// The side of the run. It ends when the watch does.
pub fn check(open: impl FnOnce() -> Result<Call>, flags: &CheckArgs) -> Result<Status> {
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(Status::Broken as i32);
    });
    let (call, mut outcome) = (open()?, Outcome::default());
    let status = check_and(&call, flags, |_, offer| {
        outcome.offer = offer;
        Ok(())
    });
    let is_unjudged = !matches!(status, Ok(Status::Passed | Status::Failed));
    outcome.is_complete = !is_unjudged && outcome.offer.parcel.is_some();
    if is_unjudged && outcome.offer.parcel.is_none() && flags.judging.command.is_none() {
        outcome.offer.parcel = bundle_alone(&call, flags);
    }
    outcome.files_read = call
        .project
        .workspace
        .inputs
        .all()
        .into_iter()
        .map(|it| it.path)
        .collect();
    let mut watch = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    watch.write_all(&serde_json::to_vec(&outcome)?)?;
    status
}

/// A broken sample or helper must not keep the user from submitting.
fn bundle_alone(call: &Call, flags: &CheckArgs) -> Option<Parcel> {
    let problem = call.project.problem(&flags.names[0], false).ok()?;
    let plan = BuildPlan::new(&call.project, &problem, &flags.judging.build).ok()?;
    let it = bundle_all(&call.project, &call.bundles, &[&plan])
        .remove(0)
        .ok()?;
    Some(Parcel::new(&plan, &it.bundle, &it.path.ok()?))
}
