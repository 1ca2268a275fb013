//! The ways in which a text can fail verification. They decide which recipe is tried next.

use serde::{Deserialize, Serialize};

use crate::write::Text;

/// rustc's errors for a name or a method that is not in scope.
const UNKNOWN_NAME: [&str; 8] = [
    "[E0405]",
    "[E0412]",
    "[E0422]",
    "[E0425]",
    "[E0432]",
    "[E0433]",
    "[E0599]",
    ": cannot find",
];
/// Its errors for an impl that is not there, or not whole.
const MISSING_IMPL: [&str; 6] = [
    "[E0046]", "[E0277]", "[E0282]", "[E0283]", "[E0407]", "[E0790]",
];

/// Why a text has failed its check.
pub enum Failure {
    /// It does not compile. These are the errors, as rustc shows them.
    Errors(String),
    /// It compiles to other code than Cargo's build has.
    Differs(Finding),
}

/// How a text differs from Cargo's build.
#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub symptom: Symptom,
    /// The crate with the function that differs.
    pub krate: Option<usize>,
    /// Where, how, and what to do.
    pub explanation: String,
}

/// The kind of a failure, which decides the next recipe.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    OtherConstant,
    OtherLayout,
    UnknownName,
    MissingCode,
    Other,
}

impl Failure {
    /// Returns the kind of the failure. Of several errors, the first decides.
    pub fn symptom(&self) -> Symptom {
        let errors = match self {
            Self::Errors(errors) => errors,
            Self::Differs(finding) => return finding.symptom,
        };
        let first = errors.lines().find_map(|it| it.strip_prefix("error"));
        let first = first.unwrap_or_default();
        let is_among = |codes: &[&str]| codes.iter().any(|code| first.starts_with(code));
        if is_among(&UNKNOWN_NAME) {
            Symptom::UnknownName
        } else if is_among(&MISSING_IMPL) {
            Symptom::MissingCode
        } else {
            Symptom::Other
        }
    }

    /// Returns the crate of `text` in which the failure shows first, if that is known.
    pub fn krate(&self, text: &Text) -> Option<usize> {
        match self {
            Self::Errors(errors) => text.crate_of_first(errors),
            Self::Differs(finding) => finding.krate,
        }
    }
}
