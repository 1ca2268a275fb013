//! Running a helper that is a command for `sh`.

use std::path::{self, PathBuf};

use anyhow::{ensure, Context, Result};
use bundler::stdout_of;

use super::Program;
use crate::cli::{quoted, CommandLine};
use crate::plan::{HelperRole, NamedFiles};

/// Returns the program by which `sh` runs `line`. A mistake in the command is an error here, so
/// that it does not become a verdict on every case.
pub fn program(role: HelperRole, line: &CommandLine) -> Result<Program> {
    let text = &line.text;
    let sh = |arguments: &[&str]| Program::new("sh", line.folder.clone()).with_arguments(arguments);
    let first_word = text.split_whitespace().next().context("it is empty")?;
    let is_plain = |c: char| c.is_alphanumeric() || "./_-+".contains(c);
    if first_word.chars().all(is_plain) && !text.contains('(') {
        let mut lookup = sh(&["-c", r#"command -v -- "$0""#, first_word]).command();
        ensure!(
            stdout_of(&mut lookup).is_ok(),
            "there is no program {first_word:?}"
        );
    }
    let script = if role.reads_the_case() {
        // It gets no arguments, so it may end in any way, such as with `done`.
        text.clone()
    } else {
        format!("{} \"$@\"", text.trim_end())
    };
    // The shell's status for a syntax error is 2, which would be taken for WA.
    stdout_of(&mut sh(&["-nc", &script]).command())?;
    Ok(sh(&["-c", &script, "sh"]))
}

/// Rewrites `line` for a run in a fresh folder, with the full path of each file that it names.
///
/// `python3 a.py > log` becomes `python3 /home/a.py > log`. The problem's named `files` keep their
/// names, and so does a file that output is redirected to.
pub fn with_full_paths(line: &CommandLine, files: &NamedFiles) -> Result<CommandLine> {
    let folder = path::absolute(line.path_of("."))?;
    let named_files = [&files.input, &files.output].into_iter().flatten();
    let named_files: Vec<PathBuf> = named_files.map(|name| folder.join(name)).collect();
    let mut text = String::new();
    // The next word, with the space or semicolon that ends it.
    let mut next = String::new();
    for piece in line.text.split_inclusive([' ', ';']) {
        next += piece;
        let word = next.trim_end_matches([' ', ';']);
        let Some(unquoted) = shlex::split(word) else {
            continue; // The space was between quotes.
        };
        let path = folder.join(unquoted.concat());
        let is_program_in_path = text.is_empty() && !word.contains('/');
        let is_redirected_to = text.trim_end().ends_with('>');
        if path.is_file()
            && !is_program_in_path
            && !is_redirected_to
            && !named_files.contains(&path)
        {
            text += &quoted([path.display()]);
            text += &next[word.len()..];
        } else {
            text += &next;
        }
        next.clear();
    }
    text += &next;
    Ok(CommandLine {
        text,
        ..line.clone()
    })
}
