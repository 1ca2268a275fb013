//! A program other than the bundle: a command for `sh`, or a source file.

use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::{env, fmt, fs};

use anyhow::{Context, Result};
use bundler::Solution;

use super::Project;
use crate::cli::{quoted, CommandLine};

pub struct Helper<'a> {
    pub role: HelperRole,
    /// As the user named it. Even a source file runs in the folder of this.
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

pub enum Code<'a> {
    Shell,
    /// A binary or an example of the workspace.
    Target(Solution<'a>),
    Rust(PathBuf),
    Cpp(PathBuf),
    Python {
        interpreter: Vec<String>,
        script: PathBuf,
        arguments: Vec<String>,
    },
}

impl<'a> Helper<'a> {
    pub(super) fn of(
        project: &'a Project,
        role: HelperRole,
        setting: &Option<CommandLine>,
    ) -> Result<Option<Self>> {
        let Some(line) = setting.clone() else {
            return Ok(None);
        };
        let mut words = plain_words(&line);
        if line.path_of(&line.text).is_file() {
            words = vec![line.text.clone()];
        }
        let path = match &words[..] {
            [word] => line.path_of(word),
            _ => PathBuf::new(),
        };
        // A source file that runs by itself is a command.
        let is_command = line.text.contains('/') && !line.text.contains(char::is_whitespace);
        let is_source = !is_command || interpreter_of(&path).is_none();
        let extension = path.extension().filter(|_| is_source);
        let code = match extension.and_then(|it| it.to_str()) {
            Some("rs") => {
                let failure = || format!("cannot build the {role}: cannot open {}", path.display());
                path.metadata().with_context(failure)?;
                project
                    .target_at(&path)
                    .map_or(Code::Rust(path), Code::Target)
            }
            Some("cpp" | "cc") => Code::Cpp(path),
            // One that is not here may be a command in `PATH`.
            Some("py") if path.is_file() => Code::Python {
                interpreter: vec!["python3".to_owned()],
                script: path,
                arguments: Vec::new(),
            },
            _ => match program_named(project, &line, &words).context(role)? {
                Some(program) => Code::Target(program),
                None if role.is_validator() => python_in(&line, words).unwrap_or(Code::Shell),
                None => Code::Shell,
            },
        };
        Ok(Some(Self { role, line, code }))
    }

    /// One that is found by its name, as `examples/NAME_generate.rs` is.
    pub(super) fn example(role: HelperRole, example: Solution<'a>) -> Self {
        let (line, code) = (example.name().to_owned().into(), Code::Target(example));
        Self { role, line, code }
    }

    pub fn name(&self) -> &str {
        &self.line.text
    }
}

impl HelperRole {
    pub fn is_validator(self) -> bool {
        matches!(self, Self::Checker | Self::Interactor)
    }

    /// As a solution does, and so gets no arguments.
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

/// Finds the binary or example whose NAME is the only one of the `words` of `line`. A word that the
/// shell can run stays a command, so that a solution called `cat` changes no setting's meaning.
fn program_named<'a>(
    project: &'a Project,
    line: &CommandLine,
    words: &[String],
) -> Result<Option<Solution<'a>>> {
    let [name] = words else {
        return Ok(None);
    };
    if is_program_for_shell(line, name) {
        return Ok(None);
    }
    // A setting in a package's files means that package first, wherever the caller is.
    let folder = path::absolute(line.path_of("."))?;
    let own = project.package_around(&folder);
    project
        .catalogue()
        .find(name, own.or_else(|| project.callers_package()))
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

/// Cuts off the words after the last file that `line` names.
pub fn take_flags(line: &mut CommandLine) -> Vec<String> {
    let mut words = plain_words(line);
    let last_file = words.iter().rposition(|it| line.path_of(it).is_file());
    let flags = words.split_off(last_file.map_or(words.len(), |at| at + 1));
    if !flags.is_empty() {
        line.text = quoted(words);
    }
    flags
}

/// None if a shell would do more with the line than split it.
fn plain_words(line: &CommandLine) -> Vec<String> {
    let words =
        shlex::split(&line.text).filter(|_| !line.text.contains(|c| "|&;<>()$`*?~\n".contains(c)));
    (words.filter(|it| it.first().is_some_and(|it| !it.contains('=')))).unwrap_or_default()
}

/// For `python3 -u check.py`, or a `./check.py` whose first line says as much.
fn python_in(line: &CommandLine, mut words: Vec<String>) -> Option<Code<'static>> {
    let arguments = words.split_off(words.iter().position(|it| it.ends_with(".py"))? + 1);
    let script = Some(line.path_of(&words.pop()?)).filter(|it| it.is_file())?;
    let interpreter = match words[..] {
        [] => interpreter_of(&script)?,
        _ => words,
    };
    let program = interpreter.iter().rfind(|it| !it.starts_with('-'))?;
    let program = program.rsplit('/').next()?;
    (program.starts_with("python") || program.starts_with("pypy")).then_some(Code::Python {
        interpreter,
        script,
        arguments,
    })
}

/// The words after the `#!` of an executable script.
fn interpreter_of(script: &Path) -> Option<Vec<String>> {
    if !is_executable(script) {
        return None;
    }
    let text = fs::read_to_string(script).ok()?;
    let line = text.lines().next()?.strip_prefix("#!");
    let line = line.filter(|it| !it.starts_with('['))?;
    Some(line.split_whitespace().map(str::to_owned).collect())
}
