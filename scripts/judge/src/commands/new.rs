//! The command `new`.

use anyhow::Result;

use super::Status;
use crate::cli::NewArgs;
use crate::intake::{Additions, Scaffold};
use crate::plan::Project;
use crate::terminal::{self, print};

pub fn new(project: &Project, flags: &NewArgs) -> Result<Status> {
    let scaffold = Scaffold::new(project, flags.template.clone())?;
    let (mut status, mut added) = (Status::Passed, Vec::new());
    for name in &flags.names {
        let mut additions = Additions::default();
        if let Err(error) = scaffold.create(name, &mut additions) {
            status = Status::reporting(&error);
            continue;
        }
        additions.keep();
        added.push(name.as_str());
        let (source, samples) = (scaffold.source(name), scaffold.samples(name));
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
