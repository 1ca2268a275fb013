//! The `judge` tables of `Cargo.toml`.

use std::error::Error;
use std::path::Path;

use anyhow::{anyhow, ensure, Context, Result};
use bundler::Workspace;
use cargo_metadata::Package;
use clap::{CommandFactory, Parser};
use serde_json::Value;

use super::Settings;
use crate::report;

/// The settings of the binary, of its package and of the workspace, in that order.
pub fn layers(
    workspace: &Workspace,
    package: Option<&Package>,
    binary: Option<&str>,
) -> Result<Vec<Settings>> {
    let mut layers = Vec::new();
    if let Some(package) = package {
        let (manifest, mut table) = (
            package.manifest_path.as_std_path(),
            package.metadata["judge"].clone(),
        );
        let binaries = table.as_object_mut().and_then(|table| table.remove("bin"));
        if let Some((binaries, binary)) = binaries.as_ref().zip(binary) {
            let heading = format!("{}: [package.metadata.judge.bin]", manifest.display());
            let tables = binaries.as_object().context("expected a table");
            for name in tables.context(heading.clone())?.keys() {
                let mut programs = package
                    .targets
                    .iter()
                    .filter(|it| it.is_bin() || it.is_example());
                if !programs.any(|it| it.name == *name) {
                    report::warning(&format!(
                        "{heading}: the package has no binary named {name:?}"
                    ));
                }
            }
            let heading = format!("package.metadata.judge.bin.{binary}");
            layers.push(read(&binaries[binary], manifest, &heading)?);
        }
        layers.push(read(&table, manifest, "package.metadata.judge")?);
    }
    let (table, manifest) = (
        &workspace.metadata().workspace_metadata["judge"],
        workspace.root().join("Cargo.toml"),
    );
    layers.push(read(table, &manifest, "workspace.metadata.judge")?);
    Ok(layers)
}

fn read(table: &Value, manifest: &Path, heading: &str) -> Result<Settings> {
    let mut settings =
        parse(table).with_context(|| format!("{}: [{heading}]", manifest.display()))?;
    let Settings {
        checker,
        interactor,
        generator,
        reference,
        ..
    } = &mut settings;
    for command in [checker, interactor, generator, reference]
        .into_iter()
        .flatten()
    {
        command.folder = manifest.parent().map(Path::to_owned);
    }
    settings.template = settings
        .template
        .map(|file| manifest.with_file_name("").join(file));
    Ok(settings)
}

fn parse(table: &Value) -> Result<Settings> {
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
