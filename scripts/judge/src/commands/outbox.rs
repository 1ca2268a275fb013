//! What a watch has to hand on, and whether it does.

use std::mem;

use anyhow::Result;

use super::on_pass::Parcel;
use crate::cli::CommandLine;
use crate::terminal::print;

#[derive(Default)]
pub struct Outbox {
    /// The bundle of the current text, once its run has ended.
    pub parcel: Option<Parcel>,
    pub is_asked_for: bool,
    /// `on-pass`, as of the last settings that could be read.
    pub command: Option<CommandLine>,
    last_handed: Option<Parcel>,
}

impl Outbox {
    /// Why nothing is to be handed on, with the key that helps. That uses up a request.
    pub fn refusal(&mut self, obstacle: Option<String>) -> Option<String> {
        let is_asked_for = mem::take(&mut self.is_asked_for);
        let is_old = self.last_handed == self.parcel;
        let repetition = is_old.then(|| "this text was just handed on".to_owned());
        match (&self.command, &self.parcel) {
            (None, _) => Some("none is set".to_owned()),
            (_, None) => {
                Some(obstacle.unwrap_or("there is no bundle".into()) + "; Enter runs it again")
            }
            _ if is_asked_for => None,
            _ => Some(obstacle.or(repetition)? + "; s hands it on all the same"),
        }
    }

    /// A failure of the command is said, and does not end the watch.
    pub fn hand_on(&mut self, workspace: &bundler::Workspace) -> Result<()> {
        let Some((parcel, command)) = self.parcel.as_ref().zip(self.command.as_ref()) else {
            return Ok(());
        };
        let handed = parcel.hand_to(command, workspace);
        self.last_handed = handed.is_ok().then(|| parcel.clone());
        handed.or_else(|error| print(&format!("{}: {error:#}; s tries again\n", parcel.label)))?;
        print("\n")
    }
}
