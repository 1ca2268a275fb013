//! Why a text is no bundle, in the terms by which the next one is chosen.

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

pub enum Failure {
    /// As rustc shows them.
    Errors(String),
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

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Symptom {
    OtherConstant,
    OtherLayout,
    UnknownName,
    MissingCode,
    Other,
}

impl Failure {
    pub fn symptom(&self) -> Symptom {
        let errors = match self {
            Self::Errors(errors) => errors,
            Self::Differs(finding) => return finding.symptom,
        };
        let first = errors.lines().find_map(|it| it.strip_prefix("error"));
        let is_among =
            |codes: &[&str]| (codes.iter()).any(|it| first.unwrap_or_default().starts_with(it));
        match (is_among(&UNKNOWN_NAME), is_among(&MISSING_IMPL)) {
            (true, _) => Symptom::UnknownName,
            (_, true) => Symptom::MissingCode,
            _ => Symptom::Other,
        }
    }

    /// The crate of `text` in which it shows first.
    pub fn krate(&self, text: &Text) -> Option<usize> {
        match self {
            Self::Errors(errors) => text.crate_of_first(errors),
            Self::Differs(finding) => finding.krate,
        }
    }
}
