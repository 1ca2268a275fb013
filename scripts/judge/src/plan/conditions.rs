//! What a judge gives a program to run with, apart from its limits.

use serde::{Deserialize, Serialize};

use super::Limits;
use crate::cli::{LineEnds, Settings};

/// The surroundings in which the judge runs a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conditions {
    /// The line ends of its input.
    pub line_ends: LineEnds,
    /// The site's stack, or else the memory limit.
    pub stack_bytes: u64,
    /// The name and the value of each variable that the site sets.
    pub variables: Vec<(String, String)>,
}

impl Conditions {
    pub(super) fn of(settings: &Settings, limits: Limits) -> Self {
        let stack = Limits {
            megabytes: settings.stack_limit.unwrap_or(limits.megabytes),
            ..limits
        };
        let assignments = settings.variables.iter().flatten();
        let variables = assignments
            .filter_map(|it| it.split_once('='))
            .map(|(name, value)| (name.to_owned(), value.to_owned()));
        Self {
            line_ends: settings.line_ends.unwrap_or_default(),
            stack_bytes: stack.bytes(),
            variables: variables.collect(),
        }
    }
}
