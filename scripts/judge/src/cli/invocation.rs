//! The call as the user typed it, for help texts and for commands to paste.

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches};

use super::settings::is_idle_in;
use super::Cli;

/// The parts of a command's help that depend on how the tool was started.
struct Help {
    command: &'static str,
    usage: &'static str,
    example: &'static str,
}

const HELP: [Help; 6] = [
    Help {
        command: "bundle",
        usage: "[NAME]... [OPTIONS]",
        example: "a --stdout | pbcopy",
    },
    Help {
        command: "run",
        usage: "NAME [OPTIONS]",
        example: "a < input.txt",
    },
    Help {
        command: "watch",
        usage: "[NAME] [OPTIONS]",
        example: "--listen --on-pass pbcopy",
    },
    Help {
        command: "check",
        usage: "[NAME]... [OPTIONS]",
        example: "a --command 'python3 a.py'",
    },
    Help {
        command: "stress",
        usage: "NAME [OPTIONS]",
        example: "a --generator src/bin/make.rs --reference brute.cpp --max-size 10",
    },
    Help {
        command: "draw",
        usage: "NAME < CASE.in > CASE.svg",
        example: "a < 1.in > 1.svg",
    },
];

/// One call of the tool, in a form from which it can be typed again.
#[derive(Clone)]
pub struct Invocation {
    /// The script that started the tool. `None` means that `cargo judge` did.
    script: Option<PathBuf>,
    command: String,
    flags: Vec<GivenFlag>,
}

/// A flag that the user has given on the command line.
#[derive(Clone)]
struct GivenFlag {
    /// Its long name, without the dashes.
    name: String,
    /// The arguments that repeat the flag with all of its values.
    words: Vec<OsString>,
}

impl Invocation {
    /// Reads this process's arguments. It exits if they are wrong, or ask for help.
    pub fn parse() -> (Cli, Self) {
        let mut words: Vec<OsString> = env::args_os().collect();
        // Cargo passes the name of its subcommand on.
        if words.get(1).is_some_and(|word| word == "judge") {
            words.remove(1);
        }
        let names_script = |word: &OsString| word.as_encoded_bytes().starts_with(b"--script=");
        let mut parser = parser(words.iter().any(names_script));
        let matches = parser.try_get_matches_from_mut(words);
        let matches = matches.unwrap_or_else(|error| error.exit());
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());

        let (command, matches) = matches.subcommand().expect("a command is required");
        let flags = arguments_of(&parser, command).filter_map(|it| GivenFlag::of(it, matches));
        let invocation = Self {
            script: cli.script.clone(),
            command: command.to_owned(),
            flags: flags.collect(),
        };
        (cli, invocation)
    }

    /// A warning for each flag that has no effect in this command.
    pub fn warnings(&self) -> impl Iterator<Item = String> + '_ {
        let command = &self.command;
        let idle = self.flags.iter().filter(|it| is_idle_in(command, &it.name));
        idle.map(move |flag| format!("`{command}` has no use for --{}", flag.name))
    }

    /// The line that repeats this call for one problem, and perhaps for one case.
    pub fn rerun(&self, name: Option<&str>, case: Option<&str>) -> String {
        let more_words = case.map_or(Vec::new(), |it| vec!["--case", it]);
        self.line(self.script.clone(), &self.command, name, &more_words)
    }

    /// The line with which `check` judges a case that this call of `stress` has saved in `folder`.
    pub fn replay(&self, name: Option<&str>, folder: &Path, case: &str) -> String {
        let script = self.script.as_deref().map(check_script_beside);
        let folder = folder.display().to_string();
        self.line(
            script,
            "check",
            name,
            &["--samples", &folder, "--case", case],
        )
    }

    /// Returns the arguments that repeat this call's flags for `command`. It leaves out the flags
    /// that `command` does not use, and those in `except`.
    pub fn flags_for(&self, command: &str, except: &[&str]) -> Vec<OsString> {
        let parser = Cli::command();
        let mut used = Vec::from_iter(arguments_of(&parser, command).filter_map(Arg::get_long));
        used.retain(|it| !is_idle_in(command, it) && !except.contains(it));
        let flags = self.flags.iter().filter(|it| used.contains(&&*it.name));
        flags.flat_map(|it| it.words.clone()).collect()
    }

    /// Returns the `rerun:` line of a report, which calls `command` with this call's flags and
    /// `more_words`.
    fn line(
        &self,
        script: Option<PathBuf>,
        command: &str,
        name: Option<&str>,
        more_words: &[&str],
    ) -> String {
        let mut words: Vec<OsString> = match script {
            // After `bash check.sh`, the name alone would be looked for in `PATH`.
            Some(script) if script.components().count() == 1 => {
                vec![Path::new(".").join(script).into()]
            }
            Some(script) => vec![script.into()],
            None => ["cargo", "judge", command].map(OsString::from).into(),
        };
        words.extend(name.map(OsString::from));
        words.extend(self.flags_for(command, &["case", "on-pass"]));
        words.extend(more_words.iter().map(OsString::from));
        format!("  rerun: {}\n", quoted(words.iter().map(|it| it.display())))
    }
}

impl GivenFlag {
    /// Reads what the call gives for `argument`. Returns `None` if that is no flag, or is not
    /// given.
    fn of(argument: &Arg, matches: &ArgMatches) -> Option<Self> {
        let id = argument.get_id().as_str();
        let name = argument.get_long().filter(|&it| it != "help")?;
        if matches.value_source(id)? != ValueSource::CommandLine {
            return None;
        }
        let is_switch = !argument.get_action().takes_values() || argument.is_require_equals_set();
        let mut words = Vec::new();
        for value in matches.get_raw(id)? {
            if is_switch && value == "true" {
                words.push(format!("--{name}").into());
            } else if is_switch || value.as_encoded_bytes().starts_with(b"-") {
                // As a separate argument, clap would not read this as the flag's value.
                words.push(OsString::from_iter([format!("--{name}=").as_ref(), value]));
            } else {
                words.extend([format!("--{name}").into(), value.to_owned()]);
            }
        }
        Some(Self {
            name: name.to_owned(),
            words,
        })
    }
}

/// Joins `words` into a line for a shell. Quoting fails only on a NUL, which no argument or path
/// can hold.
pub fn quoted(words: impl IntoIterator<Item = impl Display>) -> String {
    let words = Vec::from_iter(words.into_iter().map(|word| word.to_string()));
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// Returns the path of `check.sh` in the folder of `script`, or of its target if it is a link.
fn check_script_beside(script: &Path) -> PathBuf {
    match script.canonicalize() {
        Ok(real) if script.is_symlink() => real.with_file_name("check.sh"),
        _ => script.with_file_name("check.sh"),
    }
}

fn arguments_of<'p>(parser: &'p clap::Command, command: &str) -> impl Iterator<Item = &'p Arg> {
    let subcommand = parser.find_subcommand(command);
    subcommand.into_iter().flat_map(|it| it.get_arguments())
}

/// The parser, with help that starts each command as the user did: by a script, or by Cargo.
fn parser(is_script: bool) -> clap::Command {
    Cli::command().mut_subcommands(|command| {
        let Some(help) = HELP.iter().find(|it| it.command == command.get_name()) else {
            return command;
        };
        let start = if is_script {
            format!("scripts/{}.sh", help.command)
        } else {
            format!("cargo judge {}", help.command)
        };
        // Flags without effect stay accepted, so that one set of flags serves every command.
        let hide_if_idle = |argument: Arg| {
            let flag = argument.get_long();
            let is_idle = flag.is_some_and(|it| is_idle_in(help.command, it));
            argument.hide(is_idle)
        };
        command
            .mut_args(hide_if_idle)
            .override_usage(format!("{start} {}", help.usage))
            .after_help(format!("Example:\n  {start} {}", help.example))
    })
}
