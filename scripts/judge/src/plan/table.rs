//! A table of settings in a file. Each key is read as the flag of the same name.

use std::error::Error;
use std::path::Path;
use std::slice;

use anyhow::{anyhow, bail, Context, Result};
use clap::{Arg, CommandFactory, Parser};
use serde_json::Value;

use crate::cli::Settings;

/// Reads a `table` that stands in `file`. Its paths and commands start from that file's folder.
pub fn in_file(table: &Value, file: &Path) -> Result<Settings> {
    let mut settings = parse(table)?;
    let folder = file.with_file_name("");
    let commands = [
        &mut settings.checker,
        &mut settings.interactor,
        &mut settings.generator,
        &mut settings.reference,
        &mut settings.on_pass,
    ];
    for command in commands.into_iter().flatten() {
        command.folder = Some(folder.clone());
    }
    settings.template = settings.template.map(|it| folder.join(it));
    if let Some(rustc) = &mut settings.rustc {
        // A bare name is left to be found in `PATH`.
        if rustc.components().count() > 1 {
            *rustc = folder.join(&rustc);
        }
    }
    Ok(settings)
}

/// Reads a `table`, and leaves its paths as they are written. A missing table has no settings.
pub fn parse(table: &Value) -> Result<Settings> {
    let mut settings = Settings::default();
    if table.is_null() {
        return Ok(settings);
    }
    let parser = Settings::command();
    let mut words = vec![String::new()]; // The first word is the name of the program.
    for (key, value) in table.as_object().context("expected a table")? {
        let Some(flag) = parser.get_arguments().find(|it| it.get_long() == Some(key)) else {
            let keys = Vec::from_iter(parser.get_arguments().filter_map(Arg::get_long));
            bail!("unknown key {key:?}; expected one of {}", keys.join(", "));
        };
        words.extend(as_flags(key, value, flag)?);
        // The words are parsed after each key, so that an error can name its key.
        settings = Settings::try_parse_from(&words)
            .map_err(|error| anyhow!("{key} = {value}: {}", cause_of(&error)))?;
    }
    Ok(settings)
}

/// The words that give `flag` this `value`: one for each item of a list.
fn as_flags(key: &str, value: &Value, flag: &Arg) -> Result<Vec<String>> {
    let items = match value {
        Value::Array(items) if items.is_empty() => return Ok(vec![format!("--{key}=")]),
        Value::Array(items) => items,
        single => slice::from_ref(single),
    };
    let is_switch = flag.is_require_equals_set();
    let mut words = Vec::new();
    for item in items {
        words.push(match item {
            Value::String(text) => format!("--{key}={text}"),
            Value::Number(number) => format!("--{key}={number}"),
            Value::Bool(switch) if is_switch => format!("--{key}={switch}"),
            _ => bail!("{key} = {item}: expected a string or a number"),
        });
    }
    Ok(words)
}

/// Returns clap's error message, without its advice on how to use the command line.
fn cause_of(error: &clap::Error) -> String {
    if let Some(cause) = error.source() {
        return cause.to_string();
    }
    let message = error.to_string();
    let first_paragraph = message.split("\n\n").next().unwrap_or_default();
    first_paragraph.trim_start_matches("error: ").to_owned()
}
