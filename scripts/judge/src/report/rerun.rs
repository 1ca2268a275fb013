//! A command for the user to paste into a shell.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::path::Path;

use crate::cli::RunOptions;

#[derive(Clone)]
pub struct CommandLine(Vec<String>);

impl CommandLine {
    pub fn new(script: &Path) -> Self {
        Self(vec![script.to_string_lossy().into_owned()])
    }

    pub fn word(mut self, word: Option<&str>) -> Self {
        self.0.extend(word.map(str::to_owned));
        self
    }

    pub fn option(mut self, name: &str, value: Option<impl Display>) -> Self {
        self.0.extend(
            value
                .into_iter()
                .flat_map(|value| [name.to_owned(), value.to_string()]),
        );
        self
    }

    pub fn run_options(self, options: &RunOptions) -> Self {
        self.option("--command", options.command.as_ref())
            .option("--time-limit", options.time_limit)
            .option("--memory-limit", options.memory_limit)
    }
}

impl Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Quoting fails only on a NUL, which no argument or file name can hold.
        let words: Vec<Cow<str>> = self
            .0
            .iter()
            .map(|word| shlex::try_quote(word).unwrap_or_default())
            .collect();
        f.write_str(&words.join(" "))
    }
}
