//! What the user can say about a problem and its judge, by a flag or in a file.

use std::path::PathBuf;

use bundler::{Edition, EDITIONS};
use clap::{Parser, ValueEnum};

/// In seconds, MB or KB. Anything larger is a mistake.
const MAX_LIMIT: f64 = 1e6;

const FOR_JUDGING: [&str; 9] = [
    "time-limit",
    "memory-limit",
    "compare",
    "tolerance",
    "ignore-case",
    "checker",
    "interactor",
    "protocol",
    "no-answers",
];

// Each key in a file is read as the flag of the same name, so this is the only list of them.
#[derive(Parser, Clone, Default)]
#[command(next_help_heading = "Settings, which override those in Cargo.toml and judge.toml")]
pub struct Settings {
    /// Crates that the judge has, separated by commas
    #[arg(long, value_name = "CRATES", value_delimiter = ',')]
    pub provided: Option<Vec<String>>,
    /// Pass this to the compiler's --cfg; may be repeated
    #[arg(long, value_name = "SPEC", value_parser = parse_cfg)]
    pub cfg: Option<Vec<String>>,
    /// Features of the package to switch on, as for Cargo
    #[arg(short = 'F', long, value_name = "FEATURES", value_delimiter = ',')]
    pub features: Option<Vec<String>>,
    /// Leave the package's default features off
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    pub no_default_features: Option<bool>,
    /// The edition to compile under [default: 2021, or a newer one that the code needs]
    #[arg(long, value_name = "YEAR", value_parser = parse_edition)]
    pub edition: Option<Edition>,
    /// Compact the libraries of a larger file [default: 64]
    #[arg(long, value_name = "KB", value_parser = parse_limit)]
    pub source_limit: Option<f64>,
    /// Wall time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = parse_limit)]
    pub time_limit: Option<f64>,
    /// Peak resident memory, and the size of the stack [default: 256]
    #[arg(long, value_name = "MB", value_parser = parse_limit)]
    pub memory_limit: Option<f64>,
    /// How to compare the output with the answer [default: exact]
    #[arg(long, value_name = "HOW")]
    pub compare: Option<Compare>,
    /// Compare tokens, and numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// Take upper and lower case of ASCII letters as the same
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    pub ignore_case: Option<bool>,
    /// Judge the output by `CMD input output answer`; any CMD may be a .rs, .cpp, .cc or .py file
    #[arg(long, value_name = "CMD", conflicts_with_all = ["compare", "tolerance"])]
    pub checker: Option<CommandLine>,
    /// Let the program talk to `CMD input output [answer]`
    #[arg(long, value_name = "CMD", conflicts_with_all = ["compare", "tolerance"])]
    pub interactor: Option<CommandLine>,
    /// How a checker or an interactor is called, and how it answers [default: testlib]
    #[arg(long, value_name = "NAME")]
    pub protocol: Option<Protocol>,
    /// The checker needs no answer, so an input alone is a case
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", hide_possible_values = true)]
    pub no_answers: Option<bool>,
    /// When a bundle passes all of its samples, give it to CMD on stdin, with $BUNDLE and $URL
    #[arg(long, value_name = "CMD")]
    pub on_pass: Option<CommandLine>,
    /// Make a stress case by `CMD SEED SIZE` [default: examples/NAME_generate.rs]
    #[arg(long, value_name = "CMD")]
    pub generator: Option<CommandLine>,
    /// Answer a stress case by CMD [default: examples/NAME_reference.rs]
    #[arg(long, value_name = "CMD")]
    pub reference: Option<CommandLine>,
    /// The text of a new solution
    #[arg(long, value_name = "FILE")]
    pub template: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Compare {
    Exact,
    Tokens,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// A command for `sh`, or the path of a source file.
#[derive(Clone)]
pub struct CommandLine {
    pub text: String,
    /// The folder of the file that it stands in. A flag's is the caller's.
    pub folder: Option<PathBuf>,
}

impl Settings {
    /// Whether these choose a way of judging.
    pub fn has_way(&self) -> bool {
        self.compare.is_some()
            || self.tolerance.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
    }
}

impl From<String> for CommandLine {
    fn from(text: String) -> Self {
        Self { text, folder: None }
    }
}

/// Whether `command` accepts `flag` only because it is a setting.
pub fn is_idle_in(command: &str, flag: &str) -> bool {
    match flag {
        "template" => matches!(command, "bundle" | "run" | "check" | "stress"),
        "on-pass" => !matches!(command, "check" | "watch"),
        "memory-limit" if command == "run" => false, // The limit is the size of the stack.
        "generator" | "reference" => command != "stress",
        _ => matches!(command, "bundle" | "run") && FOR_JUDGING.contains(&flag),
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
    let edition = EDITIONS.into_iter().find(|it| it.as_str() == text);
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
