//! The call as the user typed it, for help texts and for commands to paste.

use std::env;
use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches};

use crate::cli::Cli;
use crate::settings::FOR_BUNDLING;

/// Each command, its usage, and an example.
const HELP: [(&str, &str, &str); 4] = [
    ("bundle", "[NAME]... [OPTIONS]", "q1 --stdout | pbcopy"),
    (
        "check",
        "[NAME]... [OPTIONS]",
        "z1074 --command 'python3 z.py'",
    ),
    ("stress", "NAME [OPTIONS]", "q1 --command ./a.out --seed 7"),
    ("draw", "NAME < CASE.in > CASE.svg", "q1 < 1.in > 1.svg"),
];

pub struct Invocation {
    /// A script, or `cargo judge` and a command.
    start: Vec<String>,
    /// Those of its options that hold for any case.
    options: Vec<String>,
}

impl Invocation {
    /// Exits if the call is wrong, or asks for help.
    pub fn parse() -> (Cli, Self) {
        let mut words: Vec<OsString> = env::args_os().collect();
        // Cargo passes the name of its subcommand on.
        if words.get(1).is_some_and(|word| word == "judge") {
            words.remove(1);
        }
        let is_script = words
            .iter()
            .any(|it| it.as_encoded_bytes().starts_with(b"--script="));
        let mut parser = Cli::command();
        for (name, usage, example) in HELP {
            let start = match is_script {
                true => format!("scripts/{name}.sh"),
                false => format!("cargo judge {name}"),
            };
            parser = parser.mut_subcommand(name, |command| {
                let command = command.override_usage(format!("{start} {usage}"));
                command.after_help(format!("Example:\n  {start} {example}"))
            });
        }
        // They stay accepted, so that one set of flags serves every command.
        let hide_judging = |it: Arg| {
            let is_setting = it.get_help_heading().is_some();
            let is_hidden = is_setting && !FOR_BUNDLING.contains(&it.get_id().as_str());
            it.hide(is_hidden)
        };
        parser = parser.mut_subcommand("bundle", |command| command.mut_args(hide_judging));
        let matches = parser
            .try_get_matches_from_mut(words)
            .unwrap_or_else(|error| error.exit());
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());

        let (name, matches) = matches.subcommand().expect("a command is required");
        let arguments = parser
            .find_subcommand(name)
            .into_iter()
            .flat_map(|it| it.get_arguments());
        let options = arguments.flat_map(|it| as_typed(it, matches)).collect();
        let start = match &cli.script {
            // After `bash check.sh`, the name alone would be looked for in `PATH`.
            Some(script) if script.components().count() == 1 => {
                vec![format!("./{}", script.display())]
            }
            Some(script) => vec![script.display().to_string()],
            None => ["cargo", "judge", name].map(String::from).into(),
        };
        (cli, Self { start, options })
    }

    /// The line that repeats this call for one problem, and perhaps for one case.
    pub fn rerun(&self, name: Option<&str>, case: Option<&str>) -> String {
        let words = (self.start.iter().map(String::as_str).chain(name))
            .chain(self.options.iter().map(String::as_str))
            .chain(case.into_iter().flat_map(|case| ["--case", case]));
        // Quoting fails only on a NUL, which no argument or file name can hold.
        format!("  rerun: {}\n", shlex::try_join(words).unwrap_or_default())
    }
}

/// The words that give `argument` its values again.
fn as_typed(argument: &Arg, matches: &ArgMatches) -> Vec<String> {
    let id = argument.get_id().as_str();
    let flag = argument
        .get_long()
        .filter(|&it| it != "case" && it != "help");
    let Some(flag) = flag.filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine))
    else {
        return Vec::new();
    };
    let is_switch = !argument.get_action().takes_values() || argument.is_require_equals_set();
    let words = |value: String| match is_switch {
        true if value == "true" => vec![format!("--{flag}")],
        false if !value.starts_with('-') => vec![format!("--{flag}"), value],
        _ => vec![format!("--{flag}={value}")],
    };
    let values = matches.get_raw(id).into_iter().flatten();
    values
        .flat_map(|value| words(value.display().to_string()))
        .collect()
}
