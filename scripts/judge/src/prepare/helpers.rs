//! From a helper as it is named to a program that can be run.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{anyhow, ensure, Context, Result};
use bundler::{Options, Solution};

use super::{building, Program};
use crate::cli::{quoted, CommandLine};
use crate::files::{make_whole, IfExists};
use crate::plan::{BuildPlan, Code, Helper, HelperRole, NamedFiles, Plan, Project};

pub fn build_helper<Cases>(
    project: &Project,
    plan: &Plan<Cases>,
    helper: &Helper,
) -> Result<Program> {
    let role = helper.role;
    let build = || match &helper.code {
        Code::Shell(line) if plan.files.are_used() && role.reads_the_case() => {
            shell(role, &from_anywhere(line, &plan.files)?)
        }
        Code::Shell(line) => shell(role, line),
        Code::Rust(line, program) => Ok(Program::new(
            rust(*program, &plan.build)?,
            line.folder.clone(),
        )),
        Code::Cpp(line, path) => Ok(Program::new(cpp(project, path)?, line.folder.clone())),
        Code::Python(line, path) => python(line, path),
        Code::Example(example) => Ok(Program::new(example.build(&Options::default())?, None)),
    };
    // As a plain message, since a helper that does not compile is no verdict on the solution.
    building(project, &format!("compiling the {role}"), build)
        .map_err(|error| anyhow!("cannot build the {role}: {error:#}"))
}

/// A mistake in the command is an error here, and not a verdict on every case.
fn shell(role: HelperRole, CommandLine { text, folder }: &CommandLine) -> Result<Program> {
    let sh = |arguments: &[&str]| Program::new("sh", folder.clone()).with_arguments(arguments);
    let first_word = text.split_whitespace().next().context("it is empty")?;
    let is_plain = |c: char| c.is_alphanumeric() || "./_-+".contains(c);
    if first_word.chars().all(is_plain) && !text.contains('(') {
        let lookup = output_of(&mut sh(&["-c", r#"command -v -- "$0""#, first_word]).command());
        ensure!(lookup.is_ok(), "there is no program {first_word:?}");
    }
    let script = match role.reads_the_case() {
        // Nothing follows it, so it may end in any way, such as with `done`.
        true => text.clone(),
        false => format!("{} \"$@\"", text.trim_end()),
    };
    // The shell's status for a syntax error is 2, which would be taken for WA.
    output_of(&mut sh(&["-nc", &script]).command())?;
    Ok(sh(&["-c", &script, "sh"]))
}

/// For a command that runs in a fresh folder: with the full path of each file that it names, other
/// than the named `files` and those that it redirects its output to.
fn from_anywhere(line: &CommandLine, files: &NamedFiles) -> Result<CommandLine> {
    let folder = path::absolute(line.folder.as_deref().unwrap_or(".".as_ref()))?;
    let named = Vec::from_iter(
        files
            .input
            .iter()
            .chain(&files.output)
            .map(|it| folder.join(it)),
    );
    let mut text = String::new();
    for piece in line.text.split_inclusive([' ', ';']) {
        let word = piece.trim_end_matches([' ', ';']);
        let path = folder.join(shlex::split(word).unwrap_or_default().concat());
        let is_command = text.is_empty() && !word.contains('/');
        match path.is_file()
            && !is_command
            && !named.contains(&path)
            && !text.trim_end().ends_with('>')
        {
            true => text += &(quoted([path.display()]) + &piece[word.len()..]),
            false => text += piece,
        }
    }
    Ok(CommandLine {
        text,
        ..line.clone()
    })
}

/// A helper is likely to come from the solution's template, so it gets the same `cfg`s and features.
fn rust(helper: Solution, plan: &BuildPlan) -> Result<PathBuf> {
    let mut options = Options::default();
    options.cfg = plan.options.cfg.clone();
    if (plan.problem.solution()).is_some_and(|it| it.package.id == helper.package.id) {
        options.features = plan.options.features.clone();
        options.no_default_features = plan.options.no_default_features;
    }
    helper.build(&options)
}

/// The executable is kept under a hash of the text with all of its headers.
fn cpp(project: &Project, path: &Path) -> Result<PathBuf> {
    let path = (path.canonicalize()).with_context(|| format!("cannot open {}", path.display()))?;
    let compile = |arguments: &[&Path]| {
        output_of(
            Command::new("c++")
                .args(["-O2", "-std=gnu++20"])
                .arg(&path)
                .args(arguments),
        )
    };
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one(compile(&["-E".as_ref()])?);
    let executable = (project.workspace.root()).join(format!("target/judge/cpp/{key:016x}"));
    if !executable.exists() {
        let link = |file: &Path| compile(&["-o".as_ref(), file]).map(drop);
        make_whole(&executable, IfExists::Replace, link)?;
    }
    Ok(executable)
}

/// Python's status for a syntax error is 1, which would be taken for WA.
fn python(line: &CommandLine, path: &Path) -> Result<Program> {
    let path = path::absolute(path)?;
    let parse = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    output_of(Command::new("python3").args(["-c", parse]).arg(&path))?;
    // With `-B` it leaves no `__pycache__` among the user's files.
    let python = Program::new("python3", line.folder.clone()).with_arguments(["-B"]);
    Ok(python.with_arguments([path]))
}

fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let (output, name) = (command.output(), command.get_program().display());
    let output = output.with_context(|| format!("cannot run {name}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{name} failed:\n{}",
        complaint.trim_end()
    );
    Ok(output.stdout)
}
