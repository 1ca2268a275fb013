//! The call as the user typed it, for help texts and for commands to paste.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches};

use super::settings::is_idle_in;
use super::Cli;

/// Each command, its usage, and an example.
const HELP: [(&str, &str, &str); 6] = [
    ("bundle", "[NAME]... [OPTIONS]", "a --stdout | pbcopy"),
    ("run", "NAME [OPTIONS]", "a < input.txt"),
    ("watch", "[NAME] [OPTIONS]", "--listen --on-pass pbcopy"),
    ("check", "[NAME]... [OPTIONS]", "a --command 'python3 a.py'"),
    (
        "stress",
        "NAME [OPTIONS]",
        "a --generator src/bin/make.rs --reference brute.cpp --max-size 10",
    ),
    ("draw", "NAME < CASE.in > CASE.svg", "a < 1.in > 1.svg"),
];

#[derive(Clone)]
pub struct Invocation {
    /// Without one, the call starts with `cargo judge`.
    script: Option<PathBuf>,
    command: String,
    /// Each flag that was given, without its dashes, and the words that give it again.
    flags: Vec<(String, Vec<OsString>)>,
}

impl Invocation {
    /// Exits if the call is wrong, or asks for help.
    pub fn parse() -> (Cli, Self) {
        let mut words: Vec<OsString> = env::args_os().collect();
        // Cargo passes the name of its subcommand on.
        if words.get(1).is_some_and(|word| word == "judge") {
            words.remove(1);
        }
        let is_script = (words.iter()).any(|it| it.as_encoded_bytes().starts_with(b"--script="));
        let mut parser = parser(is_script);
        let matches = (parser.try_get_matches_from_mut(words)).unwrap_or_else(|error| error.exit());
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());

        let (name, matches) = matches.subcommand().expect("a command is required");
        let arguments = parser
            .find_subcommand(name)
            .into_iter()
            .flat_map(|it| it.get_arguments());
        let invocation = Self {
            script: cli.script.clone(),
            command: name.to_owned(),
            flags: arguments.filter_map(|it| as_typed(it, matches)).collect(),
        };
        (cli, invocation)
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> + '_ {
        let idle = self
            .flags
            .iter()
            .filter(|it| is_idle_in(&self.command, &it.0));
        idle.map(|(flag, _)| format!("`{}` has no use for --{flag}", self.command))
    }

    /// The line that repeats this call for one problem, and perhaps for one case.
    pub fn rerun(&self, name: Option<&str>, case: Option<&str>) -> String {
        self.line(
            self.script.clone(),
            &self.command,
            name,
            Vec::from_iter(case.map(|it| ["--case", it])),
        )
    }

    /// The line with which `check` judges a case that this call of `stress` has saved in `folder`.
    pub fn replay(&self, name: Option<&str>, folder: &Path, case: &str) -> String {
        let real = |link: &PathBuf| link.canonicalize().ok().filter(|_| link.is_symlink());
        let script = (self.script.as_ref())
            .map(|it| real(it).unwrap_or(it.clone()).with_file_name("check.sh"));
        let folder = folder.display().to_string();
        self.line(
            script,
            "check",
            name,
            vec![["--samples", &folder], ["--case", case]],
        )
    }

    /// Those of the flags that `command` uses, without the ones named in `except`.
    pub fn flags_for(&self, command: &str, except: &[&str]) -> Vec<OsString> {
        let parser = Cli::command();
        let known = parser
            .find_subcommand(command)
            .into_iter()
            .flat_map(|it| it.get_arguments());
        let mut used = Vec::from_iter(known.filter_map(Arg::get_long));
        used.retain(|it| !is_idle_in(command, it) && !except.contains(it));
        let flags = self.flags.iter().filter(|it| used.contains(&&*it.0));
        flags.flat_map(|it| it.1.clone()).collect()
    }

    fn line(
        &self,
        script: Option<PathBuf>,
        command: &str,
        name: Option<&str>,
        more: Vec<[&str; 2]>,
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
        words.extend(more.concat().into_iter().map(OsString::from));
        format!("  rerun: {}\n", quoted(words.iter().map(|it| it.display())))
    }
}

/// Words as a shell takes them. Quoting fails only on a NUL, which no argument or path can hold.
pub fn quoted(words: impl IntoIterator<Item = impl Display>) -> String {
    let words = Vec::from_iter(words.into_iter().map(|word| word.to_string()));
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

fn parser(is_script: bool) -> clap::Command {
    Cli::command().mut_subcommands(|command| {
        let Some((name, usage, example)) = HELP.into_iter().find(|it| it.0 == command.get_name())
        else {
            return command;
        };
        let start = match is_script {
            true => format!("scripts/{name}.sh"),
            false => format!("cargo judge {name}"),
        };
        // They stay accepted, so that one set of flags serves every command.
        let hide_idle = |it: Arg| {
            let is_idle = it.get_long().is_some_and(|flag| is_idle_in(name, flag));
            it.hide(is_idle)
        };
        let command = command
            .mut_args(hide_idle)
            .override_usage(format!("{start} {usage}"));
        command.after_help(format!("Example:\n  {start} {example}"))
    })
}

fn as_typed(argument: &Arg, matches: &ArgMatches) -> Option<(String, Vec<OsString>)> {
    let (id, flag) = (
        argument.get_id().as_str(),
        argument.get_long().filter(|&it| it != "help")?,
    );
    (matches.value_source(id)? == ValueSource::CommandLine).then_some(())?;
    let is_switch = !argument.get_action().takes_values() || argument.is_require_equals_set();
    let words = |value: &OsStr| match is_switch {
        true if value == "true" => vec![format!("--{flag}").into()],
        false if !value.as_encoded_bytes().starts_with(b"-") => {
            vec![format!("--{flag}").into(), value.into()]
        }
        _ => vec![OsString::from_iter([format!("--{flag}=").as_ref(), value])],
    };
    Some((
        flag.to_owned(),
        matches.get_raw(id)?.flat_map(words).collect(),
    ))
}
