//! What the user can say about a problem and its judge, by a flag or in a manifest.

mod manifest;

use std::path::PathBuf;

use anyhow::{bail, Result};
use bundler::{Edition, Options, Workspace};
use cargo_metadata::Package;
use clap::{Parser, ValueEnum};

use crate::helper::Helpers;
use crate::judging::{Comparison, Method, Unit};
use crate::limits::Limits;
use crate::report;
use crate::run::ShellCommand;

/// In seconds, MB or KB. Anything larger is a mistake.
const MAX_LIMIT: f64 = 1e6;

/// The settings that affect a bundle. The others are about judging.
pub const FOR_BUNDLING: [&str; 6] = [
    "provided",
    "cfg",
    "features",
    "no_default_features",
    "edition",
    "source_limit",
];

// Each key of a manifest is read as the flag of the same name, so this is the only list of them.
#[derive(Parser, Clone, Default)]
#[command(next_help_heading = "Settings, which override those in Cargo.toml")]
pub struct Settings {
    /// Crates that the judge has, separated by commas
    #[arg(long, value_name = "CRATES", value_delimiter = ',')]
    provided: Option<Vec<String>>,
    /// Pass this to the compiler's --cfg; may be repeated
    #[arg(long, value_name = "SPEC", value_parser = parse_cfg)]
    cfg: Option<Vec<String>>,
    /// Features of the package to switch on, as for Cargo
    #[arg(short = 'F', long, value_name = "FEATURES", value_delimiter = ',')]
    features: Option<Vec<String>>,
    /// Leave the package's default features off
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    no_default_features: Option<bool>,
    /// The edition to compile under [default: 2021, or a newer one that the code needs]
    #[arg(long, value_name = "YEAR", value_parser = parse_edition)]
    edition: Option<Edition>,
    /// Compact the libraries of a larger file [default: 64]
    #[arg(long, value_name = "KB", value_parser = parse_limit)]
    source_limit: Option<f64>,
    /// Wall time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = parse_limit)]
    time_limit: Option<f64>,
    /// Peak resident memory, and the size of the stack [default: 256]
    #[arg(long, value_name = "MB", value_parser = parse_limit)]
    memory_limit: Option<f64>,
    /// How to compare the output with the answer [default: exact]
    #[arg(long, value_name = "HOW")]
    compare: Option<Compare>,
    /// Compare tokens, and numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Take upper and lower case of ASCII letters as the same
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    ignore_case: Option<bool>,
    /// Judge the output by `CMD input output answer`; any CMD may be a .rs or .cpp file
    #[arg(long, value_name = "CMD", conflicts_with_all = ["compare", "tolerance"])]
    checker: Option<ShellCommand>,
    /// Let the program talk to `CMD input output [answer]`
    #[arg(long, value_name = "CMD", conflicts_with_all = ["compare", "tolerance"])]
    interactor: Option<ShellCommand>,
    /// Make a stress case by `CMD SEED SIZE` [default: examples/NAME_generate.rs]
    #[arg(long, value_name = "CMD")]
    pub generator: Option<ShellCommand>,
    /// Answer a stress case by CMD [default: examples/NAME_reference.rs]
    #[arg(long, value_name = "CMD")]
    pub reference: Option<ShellCommand>,
    /// The text of a new solution
    #[arg(long, value_name = "FILE", hide = true)]
    pub template: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Compare {
    Exact,
    Tokens,
}

impl Settings {
    /// These flags, and where they are silent, the manifests.
    pub fn over_manifests(
        &self,
        workspace: &Workspace,
        package: Option<&Package>,
        binary: Option<&str>,
    ) -> Result<Self> {
        let layers = manifest::layers(workspace, package, binary)?;
        Ok(layers.into_iter().fold(self.clone(), Self::over))
    }

    pub fn limits(&self) -> Limits {
        Limits {
            seconds: self.time_limit.unwrap_or(2.0),
            megabytes: self.memory_limit.unwrap_or(256.0),
        }
    }

    pub fn method(&self, helpers: &Helpers) -> Result<Method> {
        let program = |role, setting: &Option<ShellCommand>| {
            (setting.as_ref().map(|it| helpers.program(role, it))).transpose()
        };
        Ok(
            match (
                program("interactor", &self.interactor)?,
                program("checker", &self.checker)?,
            ) {
                (Some(interactor), checker) => Method::Interactor {
                    interactor,
                    checker,
                },
                (None, Some(checker)) => Method::Checker(checker),
                (None, None) => Method::Compare(self.comparison()?),
            },
        )
    }

    fn comparison(&self) -> Result<Comparison> {
        let unit = match (self.compare, self.tolerance) {
            (Some(Compare::Exact), Some(_)) => bail!("an exact comparison cannot have a tolerance"),
            (_, Some(error)) => Unit::TokenWithin(error),
            (Some(Compare::Tokens), None) => Unit::Token,
            (_, None) => Unit::Line,
        };
        if let Some(error) = self.tolerance.filter(|&error| error >= 1.0) {
            let advice = "is a minus missing, as in 1e-6?";
            report::warning(&format!(
                "a tolerance of {error} accepts almost any number: {advice}"
            ));
        }
        let ignores_case = self.ignore_case == Some(true);
        Ok(Comparison { unit, ignores_case })
    }

    pub fn bundler_options(&self, rustc: Option<PathBuf>) -> Options {
        // An empty value overrides a list with none.
        let list = |list: &Option<Vec<String>>| {
            list.iter()
                .flatten()
                .filter(|it| !it.is_empty())
                .cloned()
                .collect()
        };
        let mut options = Options::default();
        (options.provided, options.cfg) = (list(&self.provided), list(&self.cfg));
        options.features = list(&self.features);
        options.no_default_features = self.no_default_features == Some(true);
        (options.edition, options.rustc) = (self.edition, rustc);
        if let Some(kilobytes) = self.source_limit {
            options.source_limit = (kilobytes * 1024.0) as usize;
        }
        options
    }

    /// A problem is judged in one way, so a more specific way replaces the other whole. Only
    /// `tokens` says nothing against a tolerance.
    fn over(self, other: Self) -> Self {
        let has_way = self.compare.is_some()
            || self.tolerance.is_some()
            || self.checker.is_some()
            || self.interactor.is_some();
        let keeps_tolerance = !has_way || self.compare == Some(Compare::Tokens);
        Self {
            provided: self.provided.or(other.provided),
            cfg: self.cfg.or(other.cfg),
            features: self.features.or(other.features),
            no_default_features: self.no_default_features.or(other.no_default_features),
            edition: self.edition.or(other.edition),
            source_limit: self.source_limit.or(other.source_limit),
            time_limit: self.time_limit.or(other.time_limit),
            memory_limit: self.memory_limit.or(other.memory_limit),
            compare: self.compare.or(other.compare.filter(|_| !has_way)),
            tolerance: self
                .tolerance
                .or(other.tolerance.filter(|_| keeps_tolerance)),
            ignore_case: self.ignore_case.or(other.ignore_case),
            checker: self.checker.or(other.checker.filter(|_| !has_way)),
            interactor: self.interactor.or(other.interactor.filter(|_| !has_way)),
            generator: self.generator.or(other.generator),
            reference: self.reference.or(other.reference),
            template: self.template.or(other.template),
        }
    }
}

pub fn is_limit(number: &f64) -> bool {
    *number > 0.0 && *number <= MAX_LIMIT
}

fn parse_limit(text: &str) -> Result<f64, String> {
    let limit = text.parse().ok().filter(is_limit);
    limit.ok_or(format!(
        "expected a number above 0 and at most {MAX_LIMIT}, without a unit"
    ))
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let error = text
        .parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0);
    error.ok_or("expected a number from 0 up, such as 1e-6")
}

fn parse_edition(text: &str) -> Result<Edition, &'static str> {
    let editions = [
        Edition::E2015,
        Edition::E2018,
        Edition::E2021,
        Edition::E2024,
    ];
    let edition = editions
        .into_iter()
        .find(|edition| edition.as_str() == text);
    edition.ok_or("expected 2015, 2018, 2021 or 2024")
}

fn parse_cfg(text: &str) -> Result<String, &'static str> {
    let (key, value) = text.split_once('=').unwrap_or((text, "\"\""));
    let is_name = key.trim().chars().all(|c| c.is_alphanumeric() || c == '_')
        && !key.starts_with(char::is_numeric);
    let is_quoted = value
        .trim()
        .strip_prefix('"')
        .is_some_and(|rest| rest.ends_with('"'));
    (is_name && is_quoted)
        .then(|| text.to_owned())
        .ok_or("expected one NAME or NAME=\"value\"")
}
