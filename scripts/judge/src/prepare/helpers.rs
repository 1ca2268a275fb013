//! From a helper as it is named to a program that can be run.

use std::mem;
use std::path::{self, Path};
use std::process::Command;

use anyhow::{anyhow, ensure, Context, Result};
use bundler::{stdout_of, Checks, Edition, Options, Solution};

use super::lone_file::compiled;
use super::{building, Program};
use crate::cli::{quoted, CommandLine};
use crate::plan::{BuildPlan, Code, Helper, HelperRole, NamedFiles, Plan, Project};

/// Python ends with status 1 after any exception, which would be taken for WA. Only a failed
/// `assert` is meant so. After one in a thread, where people get a deep stack, it ends with 0.
const PYTHON_VALIDATOR: &str = "import os, runpy, sys, threading, traceback
def report(error):
    trace = error.__traceback__
    while trace and trace.tb_frame.f_code.co_filename != script: trace = trace.tb_next
    traceback.print_exception(type(error), error, trace)
    return 1 if isinstance(error, AssertionError) else os.EX_SOFTWARE
def end_after(failure):
    if isinstance(failure.exc_value, SystemExit): return
    status = report(failure.exc_value)
    try: sys.stdout.flush()
    finally: os._exit(status)
threading.excepthook = end_after
del sys.argv[0]
script = sys.argv[0]
sys.path[0] = os.path.dirname(os.path.realpath(script))
try: runpy.run_path(script, run_name='__main__')
except Exception as error: sys.exit(report(error))";

pub fn build_helper<Cases>(
    project: &Project,
    plan: &Plan<Cases>,
    helper: &Helper,
) -> Result<Program> {
    let Helper { role, line, code } = helper;
    let program = |executable| Program::new(executable, line.folder.clone());
    let build = || match code {
        Code::Shell if plan.files.are_used() && role.reads_the_case() => {
            shell(*role, &from_anywhere(line, &plan.files)?)
        }
        Code::Shell => shell(*role, line),
        Code::Target(it) => it
            .build(&options_for(*role, Some(*it), &plan.build))
            .map(program),
        Code::Rust(path) => {
            let mut flags = options_for(*role, None, &plan.build).run_flags();
            let own = plan
                .build
                .problem
                .solution()
                .map(|it| it.edition(&Options::default()));
            flags.push(format!("--edition={}", own.unwrap_or(Edition::E2021)));
            flags.extend(["-O", "--crate-name=helper"].map(String::from));
            compiled(project, "rustc", &flags, "--emit=dep-info", path).map(program)
        }
        Code::Cpp(path) => {
            // This finds `#include <testlib.h>` beside the file. The folder comes last, so that a
            // file of the user's named `queue` does not stand in for `<queue>`.
            let folder = path::absolute(path)?
                .with_file_name("")
                .display()
                .to_string();
            let flags = ["-O2", "-std=gnu++20", "-idirafter", &folder].map(String::from);
            compiled(project, "c++", &flags, "-M", path).map(program)
        }
        Code::Python {
            interpreter,
            script,
            arguments,
        } => {
            let python = program(interpreter[0].clone().into()).with_arguments(&interpreter[1..]);
            Ok(self::python(*role, &python, script)?.with_arguments(arguments))
        }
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
        let lookup = run_quietly(&mut sh(&["-c", r#"command -v -- "$0""#, first_word]).command());
        ensure!(lookup.is_ok(), "there is no program {first_word:?}");
    }
    let script = match role.reads_the_case() {
        // Nothing follows it, so it may end in any way, such as with `done`.
        true => text.clone(),
        false => format!("{} \"$@\"", text.trim_end()),
    };
    // The shell's status for a syntax error is 2, which would be taken for WA.
    run_quietly(&mut sh(&["-nc", &script]).command())?;
    Ok(sh(&["-c", &script, "sh"]))
}

/// For a command that runs in a fresh folder: with the full path of each file that it names, other
/// than the named `files` and those that it redirects its output to.
fn from_anywhere(line: &CommandLine, files: &NamedFiles) -> Result<CommandLine> {
    let folder = path::absolute(line.path_of("."))?;
    let named = [&files.input, &files.output].map(|it| it.as_ref().map(|it| folder.join(it)));
    let (mut text, mut next) = (String::new(), String::new());
    for piece in line.text.split_inclusive([' ', ';']) {
        next += piece;
        let word = next.trim_end_matches([' ', ';']);
        let Some(unquoted) = shlex::split(word) else {
            continue; // The space was between quotes.
        };
        let path = folder.join(unquoted.concat());
        let is_no_path = text.is_empty() && !word.contains('/') || text.trim_end().ends_with('>');
        if path.is_file() && !is_no_path && !named.contains(&Some(path.clone())) {
            next = quoted([path.display()]) + &next[word.len()..];
        }
        text += &mem::take(&mut next);
    }
    text += &next;
    Ok(CommandLine {
        text,
        ..line.clone()
    })
}

/// A helper is likely to come from the solution's template, so it gets the same `cfg`s and features.
/// A reference that overflowed as the solution does would agree with it.
fn options_for(role: HelperRole, target: Option<Solution>, plan: &BuildPlan) -> Options {
    let mut options = Options {
        cfg: plan.options.cfg.clone(),
        checks: if role == HelperRole::Command {
            Checks::Off
        } else {
            Checks::Overflow
        },
        ..Options::default()
    };
    if target
        .zip(plan.problem.solution())
        .is_some_and(|it| it.0.package.id == it.1.package.id)
    {
        options.features = plan.options.features.clone();
        options.no_default_features = plan.options.no_default_features;
    }
    options
}

/// A syntax error is an error here, and not a verdict on every case.
fn python(role: HelperRole, python: &Program, script: &Path) -> Result<Program> {
    let script = path::absolute(script)?;
    let parse = "import sys; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    run_quietly(python.command().args(["-c", parse]).arg(&script))?;
    // With `-B` it leaves no `__pycache__` among the user's files.
    let flags = ["-B", "-c", PYTHON_VALIDATOR].into_iter();
    let python = python.with_arguments(flags.take(if role.is_validator() { 3 } else { 1 }));
    Ok(python.with_arguments([script]))
}

fn run_quietly(command: &mut Command) -> Result<()> {
    stdout_of(command).map(drop)
}
