//! The verdict on a dialogue, from how its two sides ended.

use super::protocol::{verdict_of_validator, TESTLIB_FAILURE};
use super::{Dialogue, Mistake, Speaker, Stop, Usage, Verdict};
use crate::cli::Protocol;
use crate::plan::HelperRole;

/// Decides between the program's `fault`, such as an RE, and the interactor's verdict. When one
/// side ends, the other often fails as a result, so the failure of the side that ended first
/// counts.
pub fn verdict(
    program: &Usage,
    fault: Option<Verdict>,
    dialogue: &Dialogue,
    protocol: Protocol,
) -> Verdict {
    let interactor = &dialogue.usage;
    let interactors_verdict = verdict_of_validator(
        HelperRole::Interactor,
        protocol,
        interactor,
        &dialogue.stderr,
    );
    let left_first = dialogue.transcript.interactor_left_first && interactor.stop.is_none();
    let was_first_to_fail = left_first || program.stop == Some(Stop::InteractorOverLimit);
    if was_first_to_fail && interactors_verdict != Verdict::Accepted {
        return interactors_verdict;
    }
    if let Some(fault) = fault {
        return fault;
    }
    let Verdict::Unjudged(broken) = interactors_verdict else {
        return interactors_verdict;
    };

    // The program ended well, and then the interactor failed.
    let awaited_reply = dialogue.transcript.last_speaker() != Some(Speaker::Program);
    let blames_itself =
        protocol == Protocol::Testlib && interactor.exit_code() == Some(TESTLIB_FAILURE);
    if awaited_reply && !blames_itself {
        return Verdict::WrongAnswer(Mistake::EndedEarly);
    }
    let hint = "the program had ended; if that was too early, the interactor should reject it";
    Verdict::Unjudged(broken.with_hint(hint))
}
