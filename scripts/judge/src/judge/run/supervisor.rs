//! The supervisor's main loop, which takes jobs from the judge and replies to each.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::child_exits::ChildExits;
use super::messages::{Job, STDIN_FILE, STDOUT_FILE};
use super::processes::become_supervisor;
use super::supervision;

/// Makes a folder for the runs' files `within` another, and tells the judge where it is.
/// Then takes jobs from stdin and replies on stdout, until stdin ends.
pub fn supervise(within: &Path) -> Result<()> {
    become_supervisor();
    let exits = ChildExits::listen()?;
    let folder = tempfile::tempdir_in(within).context("cannot make a temporary folder")?;
    for name in [STDIN_FILE, STDOUT_FILE] {
        File::create_new(folder.path().join(name))?;
    }
    reply(&folder.path().as_os_str())?;

    // A judge that is killed can leave half of a line.
    let mut line = String::new();
    while io::stdin().read_line(&mut line).is_ok() && line.ends_with('\n') {
        let job: Job = serde_json::from_str(&line)?;
        reply(&supervision::run(&job, folder.path(), &exits)?)?;
        line.clear();
    }
    Ok(())
}

fn reply(value: &impl Serialize) -> Result<()> {
    let line = serde_json::to_string(value)? + "\n";
    Ok(io::stdout().write_all(line.as_bytes())?)
}
