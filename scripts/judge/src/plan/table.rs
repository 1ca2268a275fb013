//! A table of settings in a file. Each key is read as the flag of the same name.

use std::error::Error;
use std::path::Path;

use anyhow::{anyhow, ensure, Context, Result};
use clap::{CommandFactory, Parser};
use serde_json::Value;

use crate::cli::Settings;

/// Paths and commands are relative to the `file` that they stand in.
pub fn in_file(table: &Value, file: &Path) -> Result<Settings> {
    let (mut settings, folder) = (parse(table)?, file.with_file_name(""));
    let Settings {
        checker,
        interactor,
        generator,
        reference,
        on_pass,
        ..
    } = &mut settings;
    for command in [checker, interactor, generator, reference, on_pass]
        .into_iter()
        .flatten()
    {
        command.folder = Some(folder.clone());
    }
    settings.template = settings.template.map(|it| folder.join(it));
    // A bare name is left to be found in `PATH`.
    if let Some(rustc) = &mut settings.rustc {
        if rustc.components().count() > 1 {
            *rustc = folder.join(&rustc);
        }
    }
    Ok(settings)
}

pub fn parse(table: &Value) -> Result<Settings> {
    if table.is_null() {
        return Ok(Settings::default());
    }
    let parser = Settings::command();
    let keys: Vec<&str> = parser
        .get_arguments()
        .filter_map(|it| it.get_long())
        .collect();
    let is_switch = |key: &str| {
        let mut switches = parser
            .get_arguments()
            .filter(|it| it.is_require_equals_set());
        switches.any(|it| it.get_long() == Some(key))
    };
    let mut flags = vec![String::new()]; // The name of the program.
    let mut settings = Settings::default();
    for (key, value) in table.as_object().context("expected a table")? {
        ensure!(
            keys.contains(&&**key),
            "unknown key {key:?}; expected one of {}",
            keys.join(", ")
        );
        let values = match value {
            Value::Array(values) if values.is_empty() => &[Value::from("")][..],
            Value::Array(values) => values,
            value => std::slice::from_ref(value),
        };
        for value in values {
            flags.push(match value {
                Value::String(text) => format!("--{key}={text}"),
                Value::Number(number) => format!("--{key}={number}"),
                Value::Bool(switch) if is_switch(key) => format!("--{key}={switch}"),
                _ => return Err(anyhow!("{key} = {value}: expected a string or a number")),
            });
        }
        // After each key, so that an error can name it.
        settings = Settings::try_parse_from(&flags).map_err(|error| {
            let message = error.to_string();
            let message = message
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ");
            anyhow!(
                "{key} = {value}: {}",
                error
                    .source()
                    .map_or(message.to_owned(), ToString::to_string)
            )
        })?;
    }
    Ok(settings)
}
