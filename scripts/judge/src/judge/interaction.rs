//! The verdict on a dialogue, from how its two sides ended.

use super::protocol::opinion;
use super::{Broken, Dialogue, Mistake, Speaker, Verdict};
use crate::cli::Protocol;
use crate::plan::HelperRole;

/// `fault` is the program's. Whichever side hung up first cannot have failed because of the
/// other's leaving.
pub fn verdict(
    fault: Option<Verdict>,
    dialogue: &Dialogue,
    protocol: Protocol,
) -> Result<Verdict, Broken> {
    let Dialogue {
        usage,
        stderr,
        transcript,
    } = dialogue;
    let left_first = transcript.first_to_leave == Some(Speaker::Interactor) && !usage.was_stopped;
    let awaits_reply =
        (transcript.turns.back()).is_none_or(|(last, _)| *last == Speaker::Interactor);
    match (
        fault,
        opinion(HelperRole::Interactor, protocol, usage, stderr),
    ) {
        (_, Err(broken)) if left_first => Err(broken),
        (Some(Verdict::RuntimeError), Ok(rejection @ Verdict::WrongAnswer(_))) if left_first => {
            Ok(rejection)
        }
        (Some(verdict), _) | (None, Ok(verdict)) => Ok(verdict),
        (None, Err(_)) if awaits_reply => Ok(Verdict::WrongAnswer(Mistake::EndedEarly)),
        (None, Err(broken)) => Err(broken.with_hint(
            "the program had ended; if that was too early, the interactor should reject it",
        )),
    }
}
