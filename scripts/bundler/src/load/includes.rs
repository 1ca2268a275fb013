//! Macros that read the author's machine, which a judge does not have: `include_str!`, `env!`
//! and their kin. Each `call` here is the three tokens of `name!(..)`.
//!
//! A call that cannot be replaced becomes a `compile_error!`, because only rustc can tell whether
//! the judge's `cfg`s and the program's macros lead to it.

use std::path::PathBuf;

use cargo_metadata::camino::Utf8PathBuf;

use super::file::File;
use super::reading::Environment;
use crate::syntax::{Token, Tokens};

/// Returns the file that an `include!` of any kind names, unless that depends on a macro's arguments.
pub fn included_path(call: &[Token], file: &File, cargo: Environment) -> Option<PathBuf> {
    let folder = file.path.parent().unwrap_or(&file.path);
    Some(folder.join(text_of(call.inner(2), cargo)?))
}

/// Returns the `include_str!` or `include_bytes!` call with an absolute `path`, or a
/// `compile_error!` if the file cannot be found. The file is not read here. `write` reads it later,
/// once it knows whether the judge's build uses it.
pub fn call_with_full_path(call: &[Token], path: Option<PathBuf>, file: &File) -> String {
    let Some(path) = path else {
        return refusal(call, file, "its path is not written out");
    };
    let full_path = match path.canonicalize() {
        Ok(full_path) => full_path,
        Err(why) => {
            file.reading.will_read(&path);
            return refusal(call, file, &format!("of its file ({why})"));
        }
    };
    let Some(spelled) = full_path.to_str() else {
        return refusal(call, file, "its path is not UTF-8");
    };
    let new_call = format!("{}!({spelled:?})", call.word(0));
    file.reading
        .notes
        .borrow_mut()
        .included_files
        .push(full_path);
    new_call
}

/// Returns what replaces an `env!` or `option_env!`. `None` means that Cargo does not set its
/// variable, so the call stays.
pub fn variable_literal(call: &[Token], file: &File, cargo: Environment) -> Option<String> {
    let name = text_of(call.inner(2).get(..1)?, cargo)?;
    if matches!(
        &*name,
        "OUT_DIR" | "CARGO_MANIFEST_DIR" | "CARGO_MANIFEST_PATH"
    ) {
        return Some(refusal(call, file, "it names a folder of this machine"));
    }
    let value = variable(&name, cargo)?;
    if call.word(0) == "env" {
        Some(format!("{value:?}"))
    } else {
        Some(format!("::std::option::Option::Some({value:?})"))
    }
}

/// Returns a `compile_error!` that says for what `reason` the `call` cannot be inlined.
fn refusal(call: &[Token], file: &File, reason: &str) -> String {
    let name = call.word(0);
    let package = &file.krate.package.name;
    let message = format!("an `{name}!` in `{package}` cannot be inlined, because {reason}");
    file.reading.refusal(&message, call[2].text)
}

/// Returns the text that a list of strings, `concat!`s and `env!`s adds up to, if that is known.
fn text_of(arguments: &[Token], cargo: Environment) -> Option<String> {
    let text = |part: &[Token]| match part {
        [literal] => literal.string(),
        [.., name, _, arguments] if name.text == "concat" => text_of(&arguments.inner, cargo),
        [.., name, _, arguments] if name.text == "env" => {
            variable(&arguments.inner.first()?.string()?, cargo)
        }
        _ => None,
    };
    arguments.comma_separated().into_iter().map(text).collect()
}

/// Returns the value that Cargo gives a variable. Other variables are left to the judge.
fn variable(name: &str, cargo: Environment) -> Option<String> {
    let Environment { krate, script } = cargo;
    let package = krate.package;
    let optional = |value: &Option<String>| value.clone().unwrap_or_default();
    let path = |value: &Option<Utf8PathBuf>| value.clone().unwrap_or_default().into_string();
    Some(match name {
        "OUT_DIR" => script?.out_dir.to_string(),
        "CARGO_MANIFEST_DIR" => krate.folder().display().to_string(),
        "CARGO_BIN_NAME" if !krate.is_library() => krate.target.name.clone(),
        "CARGO_CRATE_NAME" => krate.name(),
        "CARGO_PKG_NAME" => package.name.to_string(),
        "CARGO_PKG_AUTHORS" => package.authors.join(":"),
        "CARGO_PKG_DESCRIPTION" => optional(&package.description),
        "CARGO_PKG_HOMEPAGE" => optional(&package.homepage),
        "CARGO_PKG_LICENSE" => optional(&package.license),
        "CARGO_PKG_LICENSE_FILE" => path(&package.license_file),
        "CARGO_PKG_README" => path(&package.readme),
        "CARGO_PKG_RUST_VERSION" => krate.workspace.rust_version_of(package)?,
        "CARGO_PKG_REPOSITORY" => optional(&package.repository),
        "CARGO_PKG_VERSION" => package.version.to_string(),
        "CARGO_PKG_VERSION_MAJOR" => package.version.major.to_string(),
        "CARGO_PKG_VERSION_MINOR" => package.version.minor.to_string(),
        "CARGO_PKG_VERSION_PATCH" => package.version.patch.to_string(),
        "CARGO_PKG_VERSION_PRE" => package.version.pre.to_string(),
        _ => {
            let (_, value) = script?.env.iter().find(|(key, _)| key == name)?;
            value.clone()
        }
    })
}
