//! Macros that read the author's machine, which a judge does not have: `include_str!`, `env!`
//! and their kin.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::file::File;
use crate::syntax::{Token, Tokens};

/// The literal that replaces the macro call `name!(..)`, if it is one of these.
pub fn literal_for(call: &[Token], file: &File) -> Result<Option<String>> {
    let unreadable =
        |error| file.error_at(call[0].start, format!("cannot include the file: {error}"));
    Ok(match call.word(0) {
        "include_str" => match included_path(call, file)? {
            Some(path) => Some(format!(
                "{:?}",
                fs::read_to_string(path).map_err(unreadable)?
            )),
            None => None,
        },
        "include_bytes" => match included_path(call, file)? {
            Some(path) => Some(format!(
                "b\"{}\"",
                fs::read(path).map_err(unreadable)?.escape_ascii()
            )),
            None => None,
        },
        "env" => variable(call, file)?.map(|value| format!("{value:?}")),
        "option_env" => {
            variable(call, file)?.map(|value| format!("::std::option::Option::Some({value:?})"))
        }
        _ => None,
    })
}

/// The file that an `include!(..)` of any kind names, unless that depends on a macro's arguments.
pub fn included_path(call: &[Token], file: &File) -> Result<Option<PathBuf>> {
    let folder = file.path.parent().unwrap_or(&file.path);
    Ok(text_of(call.inner(2), file)?.map(|path| folder.join(path)))
}

/// The text that a list of strings, `concat!`s and `env!`s adds up to.
fn text_of(arguments: &[Token], file: &File) -> Result<Option<String>> {
    let text = |part: &[Token]| match part.word(0) {
        "concat" => text_of(part.inner(2), file),
        // Fine in a path, which goes no further than here.
        "env" if variable_name(part).as_deref() == Some("CARGO_MANIFEST_DIR") => {
            Ok(Some(file.krate.folder().to_string_lossy().into_owned()))
        }
        "env" => variable(part, file),
        _ => Ok(part[0].string()),
    };
    arguments.comma_separated().into_iter().map(text).collect()
}

fn variable_name(call: &[Token]) -> Option<String> {
    call.inner(2).first()?.string()
}

/// The value that Cargo gives a variable. Other variables are left to the judge.
fn variable(call: &[Token], file: &File) -> Result<Option<String>> {
    let (krate, name) = (file.krate, variable_name(call).unwrap_or_default());
    let version = &krate.package.version;
    let refusal = |reason: &str| Err(file.error_at(call[0].start, reason));
    Ok(match name.as_str() {
        "OUT_DIR" => return refusal("it uses code that its build script writes (OUT_DIR)"),
        "CARGO_MANIFEST_DIR" => return refusal("it uses its own folder (CARGO_MANIFEST_DIR)"),
        "CARGO_CRATE_NAME" => Some(krate.target.name.replace('-', "_")),
        "CARGO_PKG_NAME" => Some(krate.package.name.to_string()),
        "CARGO_PKG_VERSION" => Some(version.to_string()),
        "CARGO_PKG_VERSION_MAJOR" => Some(version.major.to_string()),
        "CARGO_PKG_VERSION_MINOR" => Some(version.minor.to_string()),
        "CARGO_PKG_VERSION_PATCH" => Some(version.patch.to_string()),
        _ => {
            let mut variables = krate.build_output.iter().flat_map(|output| &output.env);
            variables
                .find(|(key, _)| *key == name)
                .map(|(_, value)| value.clone())
        }
    })
}
