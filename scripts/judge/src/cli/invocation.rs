//! The call as the user typed it, for help texts and for commands to paste.

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};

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
    (
        "stress",
        "NAME [OPTIONS]",
        "q1 --generator src/bin/make.rs --reference brute.cpp --max-size 10",
    ),
    ("draw", "NAME < CASE.in > CASE.svg", "q1 < 1.in > 1.svg"),
];

const ONLY_FOR_STRESS: [&str; 5] = [
    "--cases",
    "--seed",
    "--max-size",
    "--generator",
    "--reference",
];

pub struct Invocation {
    /// Without one, the call starts with `cargo judge`.
    script: Option<PathBuf>,
    command: String,
    /// Those of its options that hold for any case.
    options: Vec<Vec<String>>,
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
        let options = arguments.map(|it| as_typed(it, matches)).collect();
        let (script, command) = (cli.script.clone(), name.to_owned());
        (
            cli,
            Self {
                script,
                command,
                options,
            },
        )
    }

    /// The line that repeats this call for one problem, and perhaps for one case.
    pub fn rerun(&self, name: Option<&str>, case: Option<&str>) -> String {
        let mut words = start(self.script.as_deref(), &self.command);
        words.extend(
            name.map(String::from)
                .into_iter()
                .chain(self.options.concat()),
        );
        words.extend(
            case.into_iter()
                .flat_map(|case| ["--case".into(), case.into()]),
        );
        format!("  rerun: {}\n", quoted(words))
    }

    /// The line with which `check` judges a case that this call of `stress` has saved in `folder`.
    pub fn replay(&self, name: Option<&str>, folder: &Path, case: &str) -> String {
        let is_for_stress = |words: &Vec<String>| {
            let flag = words.first().and_then(|word| word.split('=').next());
            flag.is_some_and(|flag| ONLY_FOR_STRESS.contains(&flag))
        };
        let mut options = self.options.clone();
        options.retain(|words| !is_for_stress(words));
        options.push(vec!["--samples".to_owned(), folder.display().to_string()]);
        let real = |link: &PathBuf| link.canonicalize().ok().filter(|_| link.is_symlink());
        let script = self
            .script
            .as_ref()
            .map(|it| real(it).unwrap_or(it.clone()).with_file_name("check.sh"));
        let command = "check".to_owned();
        Self {
            script,
            command,
            options,
        }
        .rerun(name, Some(case))
    }
}

/// Words as a shell takes them. Quoting fails only on a NUL, which no argument or path can hold.
pub fn quoted(words: impl IntoIterator<Item = impl Display>) -> String {
    let words = Vec::from_iter(words.into_iter().map(|word| word.to_string()));
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

fn start(script: Option<&Path>, command: &str) -> Vec<String> {
    match script {
        // After `bash check.sh`, the name alone would be looked for in `PATH`.
        Some(script) if script.components().count() == 1 => vec![format!("./{}", script.display())],
        Some(script) => vec![script.display().to_string()],
        None => ["cargo", "judge", command].map(String::from).into(),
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
