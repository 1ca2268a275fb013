//! Decides whether a watch hands a bundle on, and does it.

use anyhow::Result;
use bundler::hash_of;

use super::Watch;
use crate::report;
use crate::terminal::print;

impl Watch<'_> {
    /// Hands the last run's bundle on, or says why not. `is_wanted` says that the user typed `s`.
    pub(super) fn hand_on(&mut self, is_wanted: bool) -> Result<()> {
        let Some(offer) = &self.offer else {
            return Ok(());
        };
        let refuse = |reason: &str| report::not_handed_on(&offer.label, &format!("{reason}\n"));
        if offer.command.is_none() && !is_wanted {
            return print("\n");
        }
        let Some(submission) = &offer.submission else {
            let obstacle = offer.obstacle.as_deref().unwrap_or("there is no bundle");
            return refuse(&format!("{obstacle}; Enter runs it again"));
        };
        let hash = hash_of(submission);
        if offer.command.is_none() {
            return refuse("none is set");
        }
        if !is_wanted {
            if let Some(obstacle) = &offer.obstacle {
                return refuse(&format!("{obstacle}; s hands it on all the same"));
            }
            // A second submission of one text costs points on Codeforces.
            if self.handed_on.contains(&hash) {
                return refuse("this text has been handed on before; s sends it again");
            }
        }
        match offer.hand_on(&self.files.project().workspace) {
            Ok(line) => {
                self.handed_on.insert(hash);
                // An `s` that was typed meanwhile has asked for this very hand-on.
                self.keyboard.forget_sends();
                print(&line)?;
            }
            Err(error) => print(&format!("{}: {error:#}; s tries again\n", offer.label))?,
        }
        print("\n")?;
        let mut saves = self.files.look();
        saves.retain(|save| !save.may_be_from_handing_on(&submission.text));
        self.on_saves(saves).map(drop)
    }
}
