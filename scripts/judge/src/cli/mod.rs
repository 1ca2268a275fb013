//! The commands and their options. The doc comments of fields and variants are the texts of
//! `--help`.

mod invocation;
mod settings;
mod values;

use std::path::PathBuf;
use std::slice;

use clap::{value_parser, Args, Parser, Subcommand};

pub use invocation::{quoted, Invocation};
pub use settings::{CommandLine, Compare, LineEnds, Protocol, Settings};
#[cfg(feature = "listen")]
pub use values::is_file_name;
#[cfg(any(feature = "compete", feature = "listen"))]
pub use values::is_limit;
pub use values::{parse_edition, Tolerance};

/// Bundle contest solutions into single files, and judge them
#[derive(Parser)]
#[command(name = "cargo-judge", bin_name = "cargo judge", version)]
pub struct Cli {
    /// The workspace's root, if it is not to be found from the current directory
    #[arg(long, hide = true)]
    pub workspace: Option<PathBuf>,
    /// The script as the caller wrote it, for the commands in reports
    #[arg(long, hide = true)]
    pub script: Option<PathBuf>,
    /// The tool's sources have changed and do not build, so it must not do its work
    #[arg(long, hide = true)]
    pub outdated: bool,
    /// Stdin is a socket to `watch`: end when it does, and write the outcome there
    #[cfg(feature = "watch")]
    #[arg(long, hide = true)]
    pub watched: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Add src/bin/NAME.rs and samples/NAME to this package
    New(NewArgs),
    /// Add each problem that the browser extension Competitive Companion sends
    #[cfg(feature = "listen")]
    Listen(ListenArgs),
    /// Write each solution as one file to submit, target/bundle/NAME.rs
    Bundle(BundleArgs),
    /// Start a solution's bundle on this stdin and stdout, with no time limit
    Run(RunArgs),
    /// Judge each solution's bundle, or another program, on the samples
    Check(CheckArgs),
    /// Check a solution each time that it is saved
    #[cfg(feature = "watch")]
    Watch(WatchArgs),
    /// Judge a bundle, or another program, on generated cases
    Stress(StressArgs),
    /// Draw the case on standard input as SVG
    Draw(DrawArgs),
    /// Run the programs that another process of this tool sends, in a temporary folder
    #[command(hide = true)]
    Supervise { within: PathBuf },
}

impl Command {
    /// Returns whether a `--command` is judged, so that no bundle is made and none may be removed.
    pub fn judges_a_command(&self) -> bool {
        match self {
            Self::Check(CheckArgs { judging, .. }) | Self::Stress(StressArgs { judging, .. }) => {
                judging.command.is_some()
            }
            _ => false,
        }
    }

    /// Returns the NAMEs that were given, if the command makes bundles.
    pub fn solutions(&self) -> &[String] {
        match self {
            Self::Bundle(BundleArgs { names, .. }) | Self::Check(CheckArgs { names, .. }) => names,
            Self::Run(RunArgs { name, .. }) | Self::Stress(StressArgs { name, .. }) => {
                slice::from_ref(name)
            }
            _ => &[],
        }
    }

    /// Tells whether the command is going to write the bundle of every binary.
    pub fn takes_every_solution(&self) -> bool {
        match self {
            Self::Bundle(flags) => flags.names.is_empty() && !flags.stdout,
            Self::Check(flags) => !flags.names_what_to_judge() && flags.case.is_none(),
            _ => false,
        }
    }
}

#[derive(Args)]
pub struct NewArgs {
    /// The names of the binaries
    #[arg(value_name = "NAME", required = true)]
    pub names: Vec<String>,
    /// Start from this file, and not from the setting `template`
    #[arg(long, value_name = "FILE", value_parser = values::parse_path)]
    pub template: Option<PathBuf>,
}

#[cfg(feature = "listen")]
#[derive(Args)]
pub struct ListenArgs {
    /// Listen here [default: the first free port of those that the extension tries]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Start from this file, and not from the setting `template`
    #[arg(long, value_name = "FILE", value_parser = values::parse_path)]
    pub template: Option<PathBuf>,
}

#[derive(Args)]
pub struct BundleArgs {
    /// Solutions, as NAME, PACKAGE/NAME or a source file [default: all binaries]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Print one solution's source, and nothing else
    #[arg(long)]
    pub stdout: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Args)]
pub struct RunArgs {
    /// A solution, as NAME, PACKAGE/NAME or a source file
    pub name: String,
    /// Compile unoptimised, with overflow checks and debug assertions; a panic shows its calls
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

#[derive(Args)]
pub struct CheckArgs {
    /// Solutions, as NAME, PACKAGE/NAME or a source file [default: all binaries]
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Take the cases from this folder, or this .yml file of cargo-compete
    #[arg(long, value_name = "PATH")]
    pub samples: Option<PathBuf>,
    /// Run only this sample
    #[arg(long, allow_hyphen_values = true)]
    pub case: Option<String>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

impl CheckArgs {
    /// Tells whether the call gives a NAME or `--samples`. If it does, no problem may be skipped.
    pub fn names_what_to_judge(&self) -> bool {
        !self.names.is_empty() || self.samples.is_some()
    }
}

#[cfg(feature = "watch")]
#[derive(Args)]
#[command(mut_arg("names", |names| names
    .action(clap::ArgAction::Set)
    .num_args(1)
    .help("A solution, as NAME, PACKAGE/NAME or a source file [default: whichever is saved]")
))]
pub struct WatchArgs {
    /// Also add each problem that Competitive Companion sends
    #[arg(long)]
    pub listen: bool,
    /// Listen here [default: the first free port of those that the extension tries]
    #[arg(long, value_name = "N", requires = "listen")]
    pub port: Option<u16>,
    #[command(flatten)]
    pub check: CheckArgs,
}

#[derive(Args)]
pub struct StressArgs {
    /// A solution, as NAME, PACKAGE/NAME or a source file
    pub name: String,
    /// The number of cases, from the smallest size to the largest
    #[arg(long, value_name = "N", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub cases: u32,
    /// Choose other cases; the same seed and the same number of cases give the same ones
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// The generator's SIZE grows from 0 to N over the cases
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub max_size: u64,
    /// Run up to N cases at once [default: one for each core; 1 if a helper is a shell command]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    pub judging: JudgingArgs,
}

#[derive(Args)]
pub struct DrawArgs {
    /// A solution with examples/NAME_draw.rs
    pub name: String,
}

// The flags of `check`, `watch` and `stress`. This is not a doc comment, because clap could print
// that in place of the commands' descriptions.
#[derive(Args)]
pub struct JudgingArgs {
    /// Judge this shell command or source file instead of the bundle
    #[arg(long, value_name = "CMD", conflicts_with_all = ["debug", "rustc", "edition", "no_check"])]
    pub command: Option<CommandLine>,
    /// Show input, output, answer and stderr whole, up to 256 KB each; check shows passed cases too
    #[arg(short, long)]
    pub verbose: bool,
    /// Compile with overflow checks and debug assertions
    #[arg(long)]
    pub debug: bool,
    #[command(flatten)]
    pub build: BuildArgs,
}

// The flags of every command that makes a bundle.
#[derive(Args)]
pub struct BuildArgs {
    /// Do not compare the file with Cargo's build; `bundle` then does not compile it either, unless in doubt
    #[arg(long)]
    pub no_check: bool,
    #[command(flatten)]
    pub settings: Settings,
}
