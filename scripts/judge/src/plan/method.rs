//! The way of judging, settled once from the settings.

use anyhow::{bail, ensure, Result};

use super::helper::take_flags;
use super::{BuildPlan, Helper, HelperRole, Project};
use crate::cli::{CommandLine, Compare, Protocol, Settings, Tolerance};

/// How a program's output is judged. `H` stands for a helper: in a plan it is the helper as the
/// settings name it, and later it is a program that can be run.
pub enum Method<H> {
    /// The output is compared with the answer.
    Compare(Comparison),
    /// A checker judges the output.
    Checker(Validator<H>),
    /// An interactor talks to the program. If it accepts, any checker judges its output file.
    Interactor {
        interactor: Validator<H>,
        checker: Option<Validator<H>>,
    },
}

/// A checker or an interactor.
pub struct Validator<H> {
    pub helper: H,
    pub protocol: Protocol,
    /// The arguments that it gets after the paths of its files.
    pub flags: Vec<String>,
    /// Whether it cannot judge a case that has no answer. That is never so for an interactor.
    pub needs_answer: bool,
}

/// How an output is compared with the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub strictness: Strictness,
    pub ignores_case: bool,
}

/// What must be the same in an output and the answer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strictness {
    /// Every byte must be the same.
    Bytes,
    /// The lines must be the same, apart from blanks at their ends and blank lines at the end of
    /// the text.
    #[default]
    Exact,
    /// The words between white space must be the same.
    Tokens,
    /// The words must be the same, but two numbers may differ within the tolerance, unless both are
    /// integers.
    TokensWithin(Tolerance),
}

/// The files that a program has in place of stdin and stdout.
#[derive(Clone, Default, PartialEq)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl BuildPlan<'_> {
    /// Returns the files that the program has in place of stdin and stdout.
    pub fn named_files(&self) -> Result<NamedFiles> {
        NamedFiles::of(&self.settings)
    }
}

impl NamedFiles {
    /// Reads the names from `settings`. An empty name means none, so it can override an earlier
    /// one.
    pub(super) fn of(settings: &Settings) -> Result<Self> {
        let unless_empty = |name: &Option<String>| name.clone().filter(|it| !it.is_empty());
        let files = Self {
            input: unless_empty(&settings.input_file),
            output: unless_empty(&settings.output_file),
        };
        ensure!(
            !files.are_used() || settings.interactor.is_none(),
            "an interactor talks on stdin and stdout, so it cannot have `input-file` or `output-file`"
        );
        Ok(files)
    }

    /// Tells whether there is an input file, an output file, or both.
    pub fn are_used(&self) -> bool {
        *self != Self::default()
    }
}

impl Comparison {
    fn of(settings: &Settings) -> Result<Self> {
        let strictness = match (settings.compare, settings.tolerance) {
            (Some(Compare::Exact), Some(_)) => bail!("an exact comparison cannot have a tolerance"),
            (_, Some(tolerance)) => Strictness::TokensWithin(tolerance),
            (Some(Compare::Tokens), None) => Strictness::Tokens,
            (Some(Compare::Bytes), None) => Strictness::Bytes,
            (Some(Compare::Exact) | None, None) => Strictness::Exact,
        };
        Ok(Self {
            strictness,
            ignores_case: settings.ignore_case == Some(true),
        })
    }
}

impl<'a> Validator<Helper<'a>> {
    /// Makes the validator that a command `line` of the `settings` names, if there is such a line.
    fn of(
        project: &'a Project,
        role: HelperRole,
        mut line: Option<CommandLine>,
        settings: &Settings,
    ) -> Result<Option<Self>> {
        let protocol = settings.protocol.unwrap_or_default();
        let flags = match &mut line {
            Some(line) if protocol == Protocol::Kattis => take_flags(line),
            _ => Vec::new(),
        };
        let Some(helper) = Helper::of(project, role, &line)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            helper,
            protocol,
            flags,
            needs_answer: role == HelperRole::Checker && settings.no_answers != Some(true),
        }))
    }
}

impl<'a> Method<Helper<'a>> {
    pub(super) fn of(project: &'a Project, settings: &Settings) -> Result<Self> {
        let validator = |role, line| Validator::of(project, role, line, settings);
        let checker = validator(HelperRole::Checker, settings.checker.clone())?;
        let interactor = validator(HelperRole::Interactor, settings.interactor.clone())?;
        let comparison = Comparison::of(settings)?;
        Ok(match (interactor, checker) {
            (Some(_), Some(_)) if settings.protocol == Some(Protocol::Kattis) => {
                bail!("under Kattis's protocol an interactor writes no file for a checker to judge")
            }
            (Some(interactor), checker) => Self::Interactor {
                interactor,
                checker,
            },
            (None, Some(checker)) => Self::Checker(checker),
            (None, None) => Self::Compare(comparison),
        })
    }

    /// Returns a warning if the tolerance or one of the `flags` is unlikely to do what was meant.
    pub(super) fn doubts(&self, flags: &Settings) -> Option<String> {
        let Self::Compare(comparison) = self else {
            let warning = "--ignore-case has no effect on a checker or an interactor";
            return (flags.ignore_case == Some(true)).then(|| warning.to_owned());
        };
        match comparison.strictness {
            Strictness::TokensWithin(Tolerance { relative, .. }) if relative >= 1.0 => {
                Some(format!(
                    "a tolerance of {relative} accepts almost any number: \
                 is a minus missing, as in 1e-6?"
                ))
            }
            _ if flags.no_answers == Some(true) => {
                Some("--no-answers has no effect without a checker".to_owned())
            }
            _ if flags.protocol.is_some() => {
                Some("--protocol has no effect without a checker or an interactor".to_owned())
            }
            _ => None,
        }
    }
}

impl<H> Method<H> {
    /// Tells whether a case without an answer cannot be judged.
    pub fn needs_answer(&self) -> bool {
        matches!(self, Self::Compare(_)) || self.checker().is_some_and(|it| it.needs_answer)
    }

    pub fn checker(&self) -> Option<&Validator<H>> {
        match self {
            Self::Compare(_) => None,
            Self::Checker(checker) => Some(checker),
            Self::Interactor { checker, .. } => checker.as_ref(),
        }
    }

    /// Returns the interactor and the checker, as far as it has them.
    pub fn validators(&self) -> impl Iterator<Item = &Validator<H>> {
        let interactor = match self {
            Self::Interactor { interactor, .. } => Some(interactor),
            _ => None,
        };
        interactor.into_iter().chain(self.checker())
    }

    /// Returns the same method, with each helper converted by `make`.
    pub fn try_map<T>(&self, make: impl Fn(&H) -> Result<T>) -> Result<Method<T>> {
        let make = |validator: &Validator<H>| {
            anyhow::Ok(Validator {
                helper: make(&validator.helper)?,
                protocol: validator.protocol,
                flags: validator.flags.clone(),
                needs_answer: validator.needs_answer,
            })
        };
        Ok(match self {
            Self::Compare(comparison) => Method::Compare(*comparison),
            Self::Checker(checker) => Method::Checker(make(checker)?),
            Self::Interactor {
                interactor,
                checker,
            } => Method::Interactor {
                interactor: make(interactor)?,
                checker: checker.as_ref().map(make).transpose()?,
            },
        })
    }
}
