//! What each key does to a watch.

use anyhow::Result;

use super::choice::Subject;
use super::keys::{Key, KEYS};
use super::{State, Watch};
use crate::files::shortened;
use crate::terminal::{self, print};
use crate::{intake, report};

impl Watch<'_> {
    /// Acts on `key`. Any key first ends a stress test.
    pub(super) fn on_key(&mut self, key: Key) -> Result<()> {
        if let State::Stressing { .. } = self.state {
            self.state = State::Idle;
            terminal::wipe_line();
            print("The stress test is ended.\n")?;
            if key == Key::Stress {
                return Ok(());
            }
        }
        if key == Key::Unknown {
            return print(&format!("{KEYS}\n"));
        }
        let Some(subject) = self.choice.subject().cloned() else {
            return print("Save a solution first.\n");
        };
        if let Some(message) = subject.absence() {
            return print(&message);
        }
        match key {
            Key::Send => return self.on_send(),
            Key::Stress => return self.start_stressing(1),
            Key::NewCase => return self.on_new_case(&subject),
            Key::Debug if self.flags.judging.command.is_some() => {
                return print("A --command has no --debug.\n");
            }
            Key::Debug => self.is_debug = !self.is_debug,
            Key::Verbose => self.is_verbose = !self.is_verbose,
            Key::Again | Key::Unknown => {}
        }
        self.judge_again()
    }

    /// Hands on the bundle of the files as they are, now or as soon as it has been made.
    fn on_send(&mut self) -> Result<()> {
        if self.offer.is_some() {
            return self.hand_on(true);
        }
        // The last run was cut short, or could not even start.
        if !matches!(self.state, State::Judging { .. }) {
            self.judge_again()?;
        }
        if let State::Judging { is_send_wanted, .. } = &mut self.state {
            *is_send_wanted = true;
        }
        Ok(())
    }

    /// Reads a case from the terminal and saves it, which starts a run.
    fn on_new_case(&mut self, subject: &Subject) -> Result<()> {
        self.state = State::Idle;
        let project = self.files.project();
        let saved = self.keyboard.read_case().and_then(|case| {
            let Some(case) = case else {
                return print("No case is saved.\n");
            };
            let problem = project.problem(&subject.name, true)?;
            let file = intake::add_case(project, &problem, &case.input, case.answer.as_deref())?;
            print(&format!("Saved as {}\n", shortened(file).display()))
        });
        saved.err().iter().for_each(report::error);
        let saves = self.files.look();
        if !self.on_saves(saves)? && self.offer.is_none() {
            self.judge_again()?;
        }
        Ok(())
    }
}
