//! A program other than the bundle, and what the text that names it means.

use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::{Context, Result};
use bundler::RustProgram;

use super::Project;
use crate::cli::{quoted, CommandLine};

/// With one of these in a line, a shell does more than split it into words.
const SHELL_SYNTAX: &str = "|&;<>()$`*?~\n";

/// A program that a setting or a flag names.
pub struct Helper<'a> {
    pub role: HelperRole,
    /// The text that names the helper. The helper runs in this line's folder, even if it is a
    /// source file.
    pub line: CommandLine,
    pub code: Code<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelperRole {
    /// What is judged in place of the bundle.
    Command,
    Generator,
    Reference,
    Checker,
    Interactor,
}

/// What a helper is made of, which decides how it is built and started.
pub enum Code<'a> {
    /// The line is a command for `sh`.
    Shell,
    /// A binary or an example of the workspace.
    Target(RustProgram<'a>),
    /// A Rust file that is no target.
    Rust(PathBuf),
    Cpp(PathBuf),
    Python {
        /// The program and its own flags, such as `python3 -u`.
        interpreter: Vec<String>,
        script: PathBuf,
        arguments: Vec<String>,
    },
}

impl<'a> Helper<'a> {
    /// Works out the helper that `setting` names, if it is set.
    pub(super) fn of(
        project: &'a Project,
        role: HelperRole,
        setting: &Option<CommandLine>,
    ) -> Result<Option<Self>> {
        let Some(line) = setting.clone() else {
            return Ok(None);
        };
        let code = Code::of(project, role, &line)?;
        Ok(Some(Self { role, line, code }))
    }

    /// Makes a helper of a `program` that no setting names, such as `examples/NAME_generate.rs`.
    pub(super) fn example(role: HelperRole, program: RustProgram<'a>) -> Self {
        Self {
            role,
            line: program.name().to_owned().into(),
            code: Code::Target(program),
        }
    }

    pub fn name(&self) -> &str {
        &self.line.text
    }
}

impl<'a> Code<'a> {
    /// Interprets `line` as a source file if it can, or else as the NAME of a Rust program, or else
    /// as a command.
    fn of(project: &'a Project, role: HelperRole, line: &CommandLine) -> Result<Self> {
        // The name of a file needs no quotes.
        let words = if line.path_of(&line.text).is_file() {
            vec![line.text.clone()]
        } else {
            plain_words(line)
        };
        if let [word] = &words[..] {
            let source = Self::of_source_file(project, line, word);
            if let Some(code) = source.with_context(|| format!("cannot build the {role}"))? {
                return Ok(code);
            }
            if let Some(program) = program_named(project, line, word).context(role)? {
                return Ok(Self::Target(program));
            }
        }
        if role.is_validator() {
            return Ok(python_in(line, &words).unwrap_or(Self::Shell));
        }
        Ok(Self::Shell)
    }

    /// Interprets `word`, which is all of `line`, as a source file. Returns `None` if its language
    /// is not known, or if it is to be run as a command.
    fn of_source_file(
        project: &'a Project,
        line: &CommandLine,
        word: &str,
    ) -> Result<Option<Self>> {
        let path = line.path_of(word);
        // A source file that runs by itself, as `./check.py` may, is a command.
        let is_a_path = line.text.contains('/') && !line.text.contains(char::is_whitespace);
        if is_a_path && interpreter_of(&path).is_some() {
            return Ok(None);
        }
        let code = match path.extension().and_then(|it| it.to_str()) {
            Some("rs") => {
                let failure = || format!("cannot open {}", path.display());
                path.metadata().with_context(failure)?;
                let target = project.target_at(&path);
                target.map_or(Self::Rust(path), Self::Target)
            }
            Some("cpp" | "cc") => Self::Cpp(path),
            // One that is not here may be a command in `PATH`.
            Some("py") if path.is_file() => Self::Python {
                interpreter: vec!["python3".to_owned()],
                script: path,
                arguments: Vec::new(),
            },
            _ => return Ok(None),
        };
        Ok(Some(code))
    }
}

impl HelperRole {
    /// Whether its exit status is a verdict.
    pub fn is_validator(self) -> bool {
        matches!(self, Self::Checker | Self::Interactor)
    }

    /// Whether it reads the input as a solution does, and so gets no arguments.
    pub fn reads_the_case(self) -> bool {
        matches!(self, Self::Command | Self::Reference)
    }
}

impl fmt::Display for HelperRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "--command",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
        })
    }
}

/// Finds the binary or example that has the `name` in `line`. A word that the shell can run
/// stays a command, so that a solution called `cat` changes no setting's meaning.
fn program_named<'a>(
    project: &'a Project,
    line: &CommandLine,
    name: &str,
) -> Result<Option<RustProgram<'a>>> {
    if is_program_for_shell(line, name) {
        return Ok(None);
    }
    // A setting in a package's files means that package first, wherever the caller is.
    let folder = path::absolute(line.path_of("."))?;
    let own = project.package_around(&folder);
    let own = own.or_else(|| project.callers_package());
    project.catalogue().find(name, own)
}

/// Whether `word` is the path of a file, or the name of a program in `PATH`.
fn is_program_for_shell(line: &CommandLine, word: &str) -> bool {
    if word.contains('/') {
        return line.path_of(word).is_file();
    }
    let folders = env::var_os("PATH").unwrap_or_default();
    let here = line.path_of(".");
    env::split_paths(&folders).any(|folder| is_executable(&here.join(folder).join(word)))
}

fn is_executable(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
}

/// Removes the words after the last file that `line` names, and returns them.
pub fn take_flags(line: &mut CommandLine) -> Vec<String> {
    let mut words = plain_words(line);
    let last_file = words.iter().rposition(|it| line.path_of(it).is_file());
    let flags = words.split_off(last_file.map_or(words.len(), |at| at + 1));
    if !flags.is_empty() {
        line.text = quoted(words);
    }
    flags
}

/// Splits `line` into words as a shell would. The result is empty if the line has other shell
/// syntax, such as a pipe or a variable.
fn plain_words(line: &CommandLine) -> Vec<String> {
    let words = shlex::split(&line.text).unwrap_or_default();
    let sets_a_variable = words.first().is_some_and(|word| word.contains('='));
    if sets_a_variable || line.text.contains(|c| SHELL_SYNTAX.contains(c)) {
        return Vec::new();
    }
    words
}

/// Recognises a call of Python, such as `python3 -u check.py`, or a `./check.py` whose first line
/// names Python. `None` means that the `words` of `line` are some other command.
fn python_in(line: &CommandLine, words: &[String]) -> Option<Code<'static>> {
    let position = words.iter().position(|word| word.ends_with(".py"))?;
    let script = line.path_of(&words[position]);
    if !script.is_file() {
        return None;
    }
    let interpreter = match &words[..position] {
        [] => interpreter_of(&script)?,
        before_script => before_script.to_vec(),
    };
    let program = interpreter.iter().rfind(|word| !word.starts_with('-'))?;
    let program_name = program.rsplit('/').next()?;
    if !program_name.starts_with("python") && !program_name.starts_with("pypy") {
        return None;
    }
    Some(Code::Python {
        interpreter,
        script,
        arguments: words[position + 1..].to_vec(),
    })
}

/// Returns the words after the `#!` of `script`, if it is an executable file that starts so.
fn interpreter_of(script: &Path) -> Option<Vec<String>> {
    if !is_executable(script) {
        return None;
    }
    let text = fs::read_to_string(script).ok()?;
    let line = text.lines().next()?.strip_prefix("#!")?;
    // `#![` starts an attribute in Rust.
    if line.starts_with('[') {
        return None;
    }
    Some(line.split_whitespace().map(str::to_owned).collect())
}
