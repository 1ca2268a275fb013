//! Macros that read the author's machine, which a judge does not have: `include_str!`, `env!`
//! and their kin. Each `call` here is the three tokens of `name!(..)`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::File;
use crate::cargo::Crate;
use crate::syntax::{Token, Tokens};

/// In a bundle, these words mark a call that reads a file and that could not be replaced.
pub const NOT_INLINED: &str = "cannot be inlined, because its path is not written out";

/// The file that an `include!` of any kind names, unless that depends on a macro's arguments.
pub fn included_path(call: &[Token], file: &File, krate: &Crate) -> Option<PathBuf> {
    let folder = file.path.parent().unwrap_or(&file.path);
    Some(folder.join(text_of(call.inner(2), krate)?))
}

/// The literal that replaces an `include_str!` or `include_bytes!` of `path`.
pub fn file_literal(call: &[Token], path: &Path, file: &File) -> Result<String> {
    let literal = match call.word(0) {
        "include_str" => fs::read_to_string(path).map(|text| format!("{text:?}")),
        _ => fs::read(path).map(|bytes| format!("b\"{}\"", bytes.escape_ascii())),
    };
    literal.map_err(|why| file.error_at(call[0].start, format!("cannot include the file: {why}")))
}

/// What replaces an `include!` of an unknown file. Only rustc knows if the program uses it.
pub fn error_if_expanded(call: &[Token], file: &File) -> String {
    let (name, package) = (call.word(0), &file.krate.package.name);
    let message = format!("an `{name}!` in `{package}` {NOT_INLINED}: ");
    // The arguments stay, because a repetition around the call needs their metavariables.
    let arguments = call[2].text;
    format!("compile_error!(concat!({message:?}, stringify!{arguments}))")
}

/// The literal that replaces an `env!` or `option_env!` of a variable that Cargo sets.
pub fn variable_literal(call: &[Token], file: &File, krate: &Crate) -> Result<Option<String>> {
    let name = text_of(call.inner(2).get(..1).unwrap_or_default(), krate).unwrap_or_default();
    if matches!(&*name, "OUT_DIR" | "CARGO_MANIFEST_DIR") {
        let problem = format!("it uses a folder of this machine ({name})");
        return Err(file.error_at(call[0].start, problem));
    }
    Ok(variable(&name, krate).map(|value| match call.word(0) {
        "env" => format!("{value:?}"),
        _ => format!("::std::option::Option::Some({value:?})"),
    }))
}

/// The text that a list of strings, `concat!`s and `env!`s adds up to.
fn text_of(arguments: &[Token], krate: &Crate) -> Option<String> {
    let text = |part: &[Token]| match part {
        [literal] => literal.string(),
        [.., name, _, arguments] if name.text == "concat" => text_of(&arguments.inner, krate),
        [.., name, _, arguments] if name.text == "env" => {
            variable(&arguments.inner.first()?.string()?, krate)
        }
        _ => None,
    };
    arguments.comma_separated().into_iter().map(text).collect()
}

/// The value that Cargo gives a variable. Other variables are left to the judge.
fn variable(name: &str, krate: &Crate) -> Option<String> {
    let (package, script) = (krate.package, krate.build_output.get());
    let optional = |value: &Option<String>| value.clone().unwrap_or_default();
    Some(match name {
        "OUT_DIR" => script?.out_dir.to_string(),
        "CARGO_MANIFEST_DIR" => krate.folder().display().to_string(),
        "CARGO_BIN_NAME" if !krate.is_library() => krate.target.name.clone(),
        "CARGO_CRATE_NAME" => krate.name(),
        "CARGO_PKG_NAME" => package.name.to_string(),
        "CARGO_PKG_AUTHORS" => package.authors.join(":"),
        "CARGO_PKG_DESCRIPTION" => optional(&package.description),
        "CARGO_PKG_REPOSITORY" => optional(&package.repository),
        "CARGO_PKG_VERSION" => package.version.to_string(),
        "CARGO_PKG_VERSION_MAJOR" => package.version.major.to_string(),
        "CARGO_PKG_VERSION_MINOR" => package.version.minor.to_string(),
        "CARGO_PKG_VERSION_PATCH" => package.version.patch.to_string(),
        _ => script?.env.iter().find(|(key, _)| key == name)?.1.clone(),
    })
}
