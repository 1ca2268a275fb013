//! What the user can say about a problem and its judge, by a flag or in a file.

use std::path::PathBuf;

use bundler::Edition;
use clap::{Parser, ValueEnum};
use serde::{Deserialize, Serialize};

use super::values::*;

/// The settings that matter only where a program is run.
const FOR_RUNNING: [&str; 5] = [
    "input-file",
    "output-file",
    "memory-limit",
    "stack-limit",
    "variables",
];

/// The settings that matter only where a verdict is given.
const FOR_JUDGING: [&str; 9] = [
    "line-ends",
    "time-limit",
    "compare",
    "tolerance",
    "ignore-case",
    "checker",
    "interactor",
    "protocol",
    "no-answers",
];

// One layer of settings, in which `None` means that the layer says nothing. Each key in a file is
// read as the flag of the same name. This is no doc comment, because clap would print that.
#[derive(Parser, Clone, Default)]
#[command(next_help_heading = "Settings, which override those in Cargo.toml and judge.toml")]
pub struct Settings {
    /// The judge, such as atcoder, codeforces or none [default: from the problem's address]
    #[arg(long, value_name = "SITE")]
    pub site: Option<String>,
    /// Crates that the judge has, as NAME or NAME@VERSION, separated by commas
    #[arg(long, value_name = "CRATES", value_delimiter = ',', value_parser = parse_provided)]
    pub provided: Option<Vec<Provided>>,
    /// The judge's Rust, which selects the compiler
    #[arg(long, value_name = "VERSION", value_parser = parse_rust_version)]
    pub rust_version: Option<u32>,
    /// The judge's compiler [default: rustup's for --rust-version, or else your own]
    #[arg(long, value_name = "PATH", value_parser = parse_path)]
    pub rustc: Option<PathBuf>,
    /// The judge's platform, for which the file must also type-check
    #[arg(long, value_name = "TRIPLE", value_parser = parse_target)]
    pub target: Option<String>,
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
    /// The edition to compile under [default: the package's if the site has it, but at least 2021]
    #[arg(long, value_name = "YEAR", value_parser = parse_edition)]
    pub edition: Option<Edition>,
    /// The judge's size limit, above which the libraries are compacted [default: the site's, or 64]
    #[arg(long, value_name = "KB", value_parser = parse_limit)]
    pub source_limit: Option<f64>,
    /// CPU time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = parse_limit)]
    pub time_limit: Option<f64>,
    /// Peak resident memory [default: 256]
    #[arg(long, value_name = "MB", value_parser = parse_limit)]
    pub memory_limit: Option<f64>,
    /// The size of the stack [default: the site's, or the memory limit]
    #[arg(long, value_name = "MB", value_parser = parse_limit)]
    pub stack_limit: Option<f64>,
    /// The line ends of the program's input [default: the site's, or lf]
    #[arg(long, value_name = "KIND", ignore_case = true)]
    pub line_ends: Option<LineEnds>,
    /// A variable that the judge sets for the program; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_variable)]
    pub variables: Option<Vec<String>>,
    /// The program reads this file, and not stdin
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// The program writes this file, and not stdout
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
    /// How to compare the output with the answer [default: the site's, or exact]
    #[arg(long, value_name = "HOW")]
    pub compare: Option<Compare>,
    /// Compare tokens, and numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<Tolerance>,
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
    #[arg(long, value_name = "FILE", value_parser = parse_path)]
    pub template: Option<PathBuf>,
}

/// How an output is compared with the answer.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Compare {
    Exact,
    Tokens,
    /// Only cargo-compete asks for it.
    #[value(skip)]
    #[cfg_attr(not(feature = "compete"), expect(dead_code))]
    Bytes,
}

/// How the lines of a program's input end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
pub enum LineEnds {
    #[default]
    Lf,
    Crlf,
}

/// How a checker or an interactor is called, and how it gives its verdict.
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
    /// The folder of the settings file that gives the command. It is `None` for a flag, whose
    /// command runs in the caller's folder.
    pub folder: Option<PathBuf>,
}

impl Settings {
    /// Tells whether these settings choose a way of judging: a comparison, a checker or an
    /// interactor.
    pub fn has_way(&self) -> bool {
        self.compare.is_some()
            || self.tolerance.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
    }

    /// Merges two layers of settings, of which `later` wins. A problem is judged in one way, so a
    /// way of judging in `later` replaces all of the earlier one.
    pub fn overridden_by(self, later: Self) -> Self {
        let keeps_way = !later.has_way();
        Self {
            site: later.site.or(self.site),
            provided: later.provided.or(self.provided),
            rust_version: later.rust_version.or(self.rust_version),
            rustc: later.rustc.or(self.rustc),
            target: later.target.or(self.target),
            cfg: later.cfg.or(self.cfg),
            features: later.features.or(self.features),
            no_default_features: later.no_default_features.or(self.no_default_features),
            edition: later.edition.or(self.edition),
            source_limit: later.source_limit.or(self.source_limit),
            time_limit: later.time_limit.or(self.time_limit),
            memory_limit: later.memory_limit.or(self.memory_limit),
            stack_limit: later.stack_limit.or(self.stack_limit),
            line_ends: later.line_ends.or(self.line_ends),
            variables: later.variables.or(self.variables),
            input_file: later.input_file.or(self.input_file),
            output_file: later.output_file.or(self.output_file),
            compare: later.compare.or(self.compare.filter(|_| keeps_way)),
            tolerance: later.tolerance.or(self.tolerance.filter(|_| keeps_way)),
            ignore_case: later.ignore_case.or(self.ignore_case),
            checker: later.checker.or(self.checker.filter(|_| keeps_way)),
            interactor: later.interactor.or(self.interactor.filter(|_| keeps_way)),
            protocol: later.protocol.or(self.protocol),
            no_answers: later.no_answers.or(self.no_answers),
            on_pass: later.on_pass.or(self.on_pass),
            generator: later.generator.or(self.generator),
            reference: later.reference.or(self.reference),
            template: later.template.or(self.template),
        }
    }
}

impl CommandLine {
    /// Resolves `word` as a path from the folder in which this command runs.
    pub fn path_of(&self, word: &str) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(word)
    }
}

impl From<String> for CommandLine {
    fn from(text: String) -> Self {
        Self { text, folder: None }
    }
}

/// Whether `flag` has no effect in `command`, which accepts it only because it is a setting.
pub fn is_idle_in(command: &str, flag: &str) -> bool {
    match flag {
        "template" => matches!(command, "bundle" | "run" | "check" | "stress"),
        "on-pass" => !matches!(command, "check" | "watch"),
        "generator" | "reference" => !matches!(command, "stress" | "watch"),
        _ if FOR_RUNNING.contains(&flag) => command == "bundle",
        _ if FOR_JUDGING.contains(&flag) => matches!(command, "bundle" | "run"),
        _ => false,
    }
}
