//! The command `new`.

use anyhow::Result;

use super::Status;
use crate::cli::New;
use crate::project::Project;
use crate::report;
use crate::scaffold::Scaffold;

pub fn new(project: &Project, options: &New) -> Result<Status> {
    let scaffold = Scaffold::new(project, options.template.clone())?;
    let mut status = Status::Passed;
    for name in &options.names {
        let (source, samples) = (scaffold.source(name), scaffold.samples(name));
        match scaffold.create(name) {
            Ok(()) => report::print(&format!("{}  {}/\n", source.display(), samples.display()))?,
            Err(error) => status = Status::reporting(&error),
        }
    }
    Ok(status)
}
