//! The command `new`.

use anyhow::Result;

use super::{Call, Status};
use crate::cli::NewArgs;
use crate::intake::Scaffold;
use crate::terminal::print;

pub fn new(Call { project, .. }: &Call, flags: &NewArgs) -> Result<Status> {
    let scaffold = Scaffold::new(project, flags.template.clone())?;
    let mut status = Status::Passed;
    for name in &flags.names {
        let (source, samples) = (scaffold.source(name), scaffold.samples(name));
        match scaffold.create(name) {
            Ok(()) => print(&format!("{}  {}/\n", source.display(), samples.display()))?,
            Err(error) => status = Status::reporting(&error),
        }
    }
    Ok(status)
}
