//! The scripts' options and help.

use std::path::PathBuf;

use clap::{value_parser, Args, Parser, Subcommand};

use crate::limits::parse_limit;

#[derive(Parser)]
pub struct Cli {
    /// The workspace's folder
    #[arg(long, default_value = ".")]
    pub workspace: PathBuf,
    /// The scripts' folder as the caller wrote it, for the commands in reports
    #[arg(long, default_value = "scripts")]
    pub scripts: PathBuf,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write each solution as one file to submit, target/bundle/NAME.rs
    #[command(
        override_usage = "scripts/bundle.sh [NAME]... [OPTIONS]",
        after_help = "Example:\n  scripts/bundle.sh q1 --stdout | pbcopy"
    )]
    Bundle(Bundle),
    /// Judge each solution's bundle, or another program, on the samples
    #[command(
        override_usage = "scripts/check.sh [NAME]... [OPTIONS]",
        after_help = "Example:\n  scripts/check.sh z1074 --command 'python3 z.py'"
    )]
    Check(Check),
    /// Judge a bundle, or another program, against the reference on generated cases
    #[command(
        override_usage = "scripts/stress.sh NAME [OPTIONS]",
        after_help = "Example:\n  scripts/stress.sh q1 --command ./a.out --seed 7"
    )]
    Stress(Stress),
    /// Draw the case on standard input as SVG
    #[command(
        override_usage = "scripts/draw.sh NAME < CASE.in > CASE.svg",
        after_help = "Example:\n  echo 3 7 7 | scripts/draw.sh z1074 > case.svg"
    )]
    Draw(Draw),
    #[command(hide = true)]
    Supervise,
}

#[derive(Args)]
pub struct Bundle {
    /// Binary targets under crates/ [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Print one solution's source, and nothing else
    #[arg(long)]
    pub stdout: bool,
    /// Do not compile the file first
    #[arg(long)]
    pub no_check: bool,
    #[command(flatten)]
    pub compiler: CompilerOptions,
}

#[derive(Args)]
pub struct Check {
    /// Binary targets under crates/ [default: all]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Take the cases from DIR instead of samples/NAME
    #[arg(long, value_name = "DIR")]
    pub samples: Option<PathBuf>,
    /// Run only this sample
    #[arg(long, allow_hyphen_values = true)]
    pub case: Option<String>,
    /// Compile with overflow checks and debug assertions
    #[arg(long, conflicts_with = "command")]
    pub debug: bool,
    #[command(flatten)]
    pub run: RunOptions,
    #[command(flatten)]
    pub compiler: CompilerOptions,
}

#[derive(Args)]
pub struct Stress {
    /// A solution with examples/NAME_generate.rs and examples/NAME_reference.rs
    pub name: String,
    /// The number of cases, from the smallest size to the largest
    #[arg(long, value_name = "N", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub cases: u32,
    /// The same seed and N give the same cases
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Args)]
pub struct Draw {
    /// A solution with examples/NAME_draw.rs
    pub name: String,
}

#[derive(Args)]
pub struct RunOptions {
    /// Judge this shell command instead of the bundle
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// Wall time for each case [default: the solution's own, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = parse_limit)]
    pub time_limit: Option<f64>,
    /// Peak resident memory [default: the solution's own, or 256]
    #[arg(long, value_name = "MB", value_parser = parse_limit)]
    pub memory_limit: Option<f64>,
}

#[derive(Args, Default)]
pub struct CompilerOptions {
    /// The compiler [default: rustc]
    #[arg(long, value_name = "PATH")]
    pub rustc: Option<PathBuf>,
    /// The edition to compile under [default: 2021]
    #[arg(long, value_name = "YEAR", value_parser = ["2015", "2018", "2021", "2024"])]
    pub edition: Option<String>,
}
