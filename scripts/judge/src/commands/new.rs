//! The command `new`.

use anyhow::Result;

use super::Status;
use crate::cli::NewArgs;
use crate::intake::{Additions, Scaffold};
use crate::plan::Project;
use crate::terminal::{self, print};

/// Adds a source file and a folder of samples for each name. One failure does not stop the others.
pub fn new(project: &Project, flags: &NewArgs) -> Result<Status> {
    let scaffold = Scaffold::new(project, flags.template.clone())?;
    let mut status = Status::Passed;
    let mut added = Vec::new();
    for name in &flags.names {
        let mut additions = Additions::default();
        if let Err(error) = scaffold.create(name, &mut additions) {
            status = Status::reporting(&error);
            continue;
        }
        additions.keep();
        added.push(name.as_str());
        let source = scaffold.source(name);
        let samples = scaffold.samples(name);
        print(&format!("{}  {}/\n", source.display(), samples.display()))?;
        if scaffold.has_table(name) {
            print(&format!(
                "  the table [package.metadata.judge.bin.{name}] in Cargo.toml applies to it\n"
            ))?;
        }
    }
    if let Some(now) = scaffold.reopened() {
        terminal::warnings(&scaffold.unseen(&now, &added));
    }
    Ok(status)
}
