//! `cfg` predicates: what Cargo decides is settled, and the rest is left to the judge's compiler.

use std::fmt;

use super::reading::Environment;
use crate::syntax::{lex, Token, Tokens};

/// A `cfg` predicate, evaluated as far as Cargo decides it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Settled(bool),
    /// A predicate on the target, the compiler's flags or a macro's arguments.
    Open(String),
}

impl Condition {
    pub const ALWAYS: Self = Self::Settled(true);
    pub const NEVER: Self = Self::Settled(false);

    /// Evaluates a predicate of `source` as far as the features and the build script allow.
    pub fn of(predicate: &[Token], source: &str, cargo: Environment) -> Self {
        let operands = || {
            let parts = predicate.inner(1).comma_separated().into_iter();
            parts.map(|part| Self::of(part, source, cargo))
        };
        let value = predicate.get(2).and_then(Token::string);
        match (predicate.word(0), predicate.word(1), value) {
            ("all", "(", _) => Self::all(operands()),
            ("any", "(", _) => Self::any(operands()),
            ("not", "(", _) => Self::all(operands()).negated(),
            ("test" | "doc" | "doctest" | "false", "", _) => Self::NEVER,
            ("true", "", _) => Self::ALWAYS,
            (key, "", _) if build_script_sets(cargo, key, None) => Self::ALWAYS,
            (key, "=", Some(value)) if build_script_sets(cargo, key, Some(&value)) => Self::ALWAYS,
            ("feature", "=", Some(feature)) => {
                Self::Settled(cargo.krate.features.contains(&feature))
            }
            _ => Self::Open(source[predicate.range()].to_owned()),
        }
    }

    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::combined("all", false, operands)
    }

    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::combined("any", true, operands)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Settled(value) => Self::Settled(!value),
            Self::Open(predicate) => Self::Open(format!("not({predicate})")),
        }
    }

    /// Joins `operands` by `operator`, which is `all` or `any`. If any operand is settled as
    /// `decisive`, then so is the result.
    fn combined(operator: &str, decisive: bool, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for operand in operands {
            match operand {
                Self::Settled(value) if value == decisive => return operand,
                Self::Settled(_) => {}
                Self::Open(predicate) => open.push(predicate),
            }
        }
        match &open[..] {
            [] => Self::Settled(!decisive),
            // A macro's repetition can stand for any number of operands.
            [only] if !only.starts_with('$') => Self::Open(only.clone()),
            _ => Self::Open(format!("{operator}({})", open.join(", "))),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `cfg(true)` is too new for the judges.
        f.write_str(match self {
            Self::Settled(true) => "all()",
            Self::Settled(false) => "any()",
            Self::Open(predicate) => predicate,
        })
    }
}

/// Returns whether the build script has set the `cfg` of this `key` and `value`.
/// It may have put spaces around the `=` of `key="value"`.
fn build_script_sets(cargo: Environment, key: &str, value: Option<&str>) -> bool {
    let options = cargo.script.into_iter().flat_map(|it| &it.cfgs);
    options.filter_map(|option| lex(option).ok()).any(|option| {
        option.word(0) == key && option.get(2).and_then(Token::string).as_deref() == value
    })
}
