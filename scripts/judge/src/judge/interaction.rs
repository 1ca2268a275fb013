//! The verdict on a dialogue, from how its two sides ended.

use super::protocol::{opinion, TESTLIB_FAILURE};
use super::{Dialogue, Mistake, Speaker, Verdict};
use crate::cli::Protocol;
use crate::plan::HelperRole;

/// `fault` is the program's. Whichever side left first cannot have failed because of the other's
/// leaving.
pub fn verdict(fault: Option<Verdict>, dialogue: &Dialogue, protocol: Protocol) -> Verdict {
    let (usage, transcript) = (&dialogue.usage, &dialogue.transcript);
    let left_first = transcript.interactor_left_first && !usage.was_stopped;
    let awaits_reply =
        (transcript.turns.back()).is_none_or(|(last, _)| *last == Speaker::Interactor);
    let blames_itself =
        protocol == Protocol::Testlib && usage.status().code() == Some(TESTLIB_FAILURE);
    match (
        fault,
        opinion(HelperRole::Interactor, protocol, usage, &dialogue.stderr),
    ) {
        (_, opinion) if left_first && opinion != Verdict::Accepted => opinion,
        (Some(fault), _) => fault,
        (None, Verdict::Unjudged(_)) if awaits_reply && !blames_itself => {
            Verdict::WrongAnswer(Mistake::EndedEarly)
        }
        (None, Verdict::Unjudged(broken)) => Verdict::Unjudged(broken.with_hint(
            "the program had ended; if that was too early, the interactor should reject it",
        )),
        (None, opinion) => opinion,
    }
}
