//! The way of judging, settled once from the settings.

use anyhow::{bail, ensure, Result};

use super::helper::take_flags;
use super::{BuildPlan, Helper, HelperRole, Project};
use crate::cli::{CommandLine, Compare, Protocol, Settings, Tolerance};

/// `H` is a helper: in a plan as it is named, and later as it can be run.
pub enum Method<H> {
    Compare(Comparison),
    Checker(Validator<H>),
    /// If the interactor accepts, the checker judges what it wrote to its output file.
    Interactor {
        interactor: Validator<H>,
        checker: Option<Validator<H>>,
    },
}

/// A checker or an interactor.
pub struct Validator<H> {
    pub helper: H,
    pub protocol: Protocol,
    /// Its own, which follow the paths.
    pub flags: Vec<String>,
    /// Only a checker can.
    pub needs_answer: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub strictness: Strictness,
    pub ignores_case: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Strictness {
    Bytes,
    #[default]
    Exact,
    Tokens,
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
    /// An empty name overrides another with none.
    pub(super) fn of(settings: &Settings) -> Result<Self> {
        let [input, output] = [&settings.input_file, &settings.output_file]
            .map(|name| name.clone().filter(|it| !it.is_empty()));
        let files = Self { input, output };
        ensure!(
            !files.are_used() || settings.interactor.is_none(),
            "an interactor talks on stdin and stdout, so it cannot have `input-file` or `output-file`"
        );
        Ok(files)
    }

    pub fn are_used(&self) -> bool {
        *self != Self::default()
    }
}

impl<'a> Method<Helper<'a>> {
    pub(super) fn of(project: &'a Project, settings: &Settings) -> Result<Self> {
        let protocol = settings.protocol.unwrap_or_default();
        let validator = |role, setting: &Option<CommandLine>| {
            let mut line = setting.clone();
            let flags = line
                .as_mut()
                .filter(|_| protocol == Protocol::Kattis)
                .map(take_flags);
            let helper = Helper::of(project, role, &line)?;
            let needs_answer = role == HelperRole::Checker && settings.no_answers != Some(true);
            anyhow::Ok(helper.map(|helper| Validator {
                helper,
                protocol,
                flags: flags.unwrap_or_default(),
                needs_answer,
            }))
        };
        let checker = validator(HelperRole::Checker, &settings.checker)?;
        let interactor = validator(HelperRole::Interactor, &settings.interactor)?;
        let strictness = match (settings.compare, settings.tolerance) {
            (Some(Compare::Exact), Some(_)) => bail!("an exact comparison cannot have a tolerance"),
            (_, Some(error)) => Strictness::TokensWithin(error),
            (Some(Compare::Tokens), None) => Strictness::Tokens,
            (Some(Compare::Bytes), None) => Strictness::Bytes,
            (_, None) => Strictness::Exact,
        };
        let ignores_case = settings.ignore_case == Some(true);
        Ok(match (interactor, checker) {
            (Some(_), Some(_)) if protocol == Protocol::Kattis => {
                bail!("under Kattis's protocol an interactor writes no file for a checker to judge")
            }
            (Some(interactor), checker) => Self::Interactor {
                interactor,
                checker,
            },
            (None, Some(checker)) => Self::Checker(checker),
            (None, None) => Self::Compare(Comparison {
                strictness,
                ignores_case,
            }),
        })
    }

    /// What the user may not have meant.
    pub(super) fn doubts(&self, flags: &Settings) -> Option<String> {
        match self {
            Self::Compare(Comparison {
                strictness:
                    Strictness::TokensWithin(Tolerance {
                        relative: error @ 1.0..,
                        ..
                    }),
                ..
            }) => Some(format!(
                "a tolerance of {error} accepts almost any number: is a minus missing, as in 1e-6?"
            )),
            Self::Compare(_) if flags.no_answers == Some(true) => {
                Some("--no-answers has no effect without a checker".to_owned())
            }
            Self::Compare(_) => (flags.protocol)
                .map(|_| "--protocol has no effect without a checker or an interactor".to_owned()),
            _ => (flags.ignore_case == Some(true))
                .then(|| "--ignore-case has no effect on a checker or an interactor".to_owned()),
        }
    }
}

impl<H> Method<H> {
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

    pub fn try_map<T>(&self, make: impl Fn(&H) -> Result<T>) -> Result<Method<T>> {
        let make = |it: &Validator<H>| {
            anyhow::Ok(Validator {
                helper: make(&it.helper)?,
                protocol: it.protocol,
                flags: it.flags.clone(),
                needs_answer: it.needs_answer,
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
