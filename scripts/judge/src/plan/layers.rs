//! The tables that hold settings, and which of them wins.

use std::error::Error;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure, Context, Result};
use cargo_metadata::Package;
use clap::{CommandFactory, Parser};
use serde_json::Value;

use super::{ProblemFile, Project};
use crate::cli::{Compare, Settings};

/// Each list has its outermost layer first.
pub struct Layers {
    /// The tables of the workspace and the package, and then any suite of cargo-compete.
    pub general: Vec<Settings>,
    /// `judge.toml`, the `bin` table and the flags.
    pub particular: Vec<Settings>,
}

impl Layers {
    /// Of a problem's `homes`, the first wins.
    pub fn read(
        project: &Project,
        package: Option<&Package>,
        binary: Option<&str>,
        homes: &[PathBuf],
        flags: &Settings,
    ) -> Result<Self> {
        let table = &project.workspace.metadata().workspace_metadata["judge"];
        let manifest = project.workspace.root().join("Cargo.toml");
        let mut general = vec![in_manifest(table, &manifest, "workspace.metadata.judge")?];
        let mut particular = Vec::new();
        for home in homes.iter().rev() {
            let ProblemFile { path, settings, .. } = ProblemFile::read(home)?;
            particular.push(in_file(&settings, &path).context(path.display().to_string())?);
        }
        if let Some(package) = package {
            let manifest = package.manifest_path.as_std_path();
            let mut table = package.metadata["judge"].clone();
            let binaries = table.as_object_mut().and_then(|table| table.remove("bin"));
            general.push(in_manifest(&table, manifest, "package.metadata.judge")?);
            if let Some((binaries, binary)) = binaries.zip(binary) {
                ensure!(
                    binaries.is_object(),
                    "{}: expected a table",
                    bin_heading(package)
                );
                let heading = format!("package.metadata.judge.bin.{binary}");
                particular.push(in_manifest(&binaries[binary], manifest, &heading)?);
            }
        }
        particular.push(flags.clone());
        Ok(Self {
            general,
            particular,
        })
    }

    pub fn folded(self) -> Settings {
        folded(self.general.into_iter().chain(self.particular))
    }
}

/// The outermost layer comes first.
pub fn folded(layers: impl IntoIterator<Item = Settings>) -> Settings {
    layers.into_iter().fold(Settings::default(), overridden)
}

/// A warning for each `bin` table that is for no program.
pub fn idle_tables(package: &Package) -> Vec<String> {
    let tables = package.metadata["judge"]["bin"].as_object();
    let is_idle = |name: &&String| {
        let mut programs = package
            .targets
            .iter()
            .filter(|it| it.is_bin() || it.is_example());
        !programs.any(|it| it.name == **name)
    };
    let idle = tables.into_iter().flat_map(|it| it.keys()).filter(is_idle);
    idle.map(|name| {
        format!(
            "{}: the package has no binary named {name:?}",
            bin_heading(package)
        )
    })
    .collect()
}

fn bin_heading(package: &Package) -> String {
    format!("{}: [package.metadata.judge.bin]", package.manifest_path)
}

/// A problem is judged in one way, so a more specific way replaces the other whole. Only
/// `tokens` says nothing against a tolerance.
fn overridden(outer: Settings, inner: Settings) -> Settings {
    let has_way = inner.has_way();
    let keeps_tolerance = !has_way || inner.compare == Some(Compare::Tokens);
    Settings {
        provided: inner.provided.or(outer.provided),
        cfg: inner.cfg.or(outer.cfg),
        features: inner.features.or(outer.features),
        no_default_features: inner.no_default_features.or(outer.no_default_features),
        edition: inner.edition.or(outer.edition),
        source_limit: inner.source_limit.or(outer.source_limit),
        time_limit: inner.time_limit.or(outer.time_limit),
        memory_limit: inner.memory_limit.or(outer.memory_limit),
        compare: inner.compare.or(outer.compare.filter(|_| !has_way)),
        tolerance: inner
            .tolerance
            .or(outer.tolerance.filter(|_| keeps_tolerance)),
        ignore_case: inner.ignore_case.or(outer.ignore_case),
        checker: inner.checker.or(outer.checker.filter(|_| !has_way)),
        interactor: inner.interactor.or(outer.interactor.filter(|_| !has_way)),
        protocol: inner.protocol.or(outer.protocol),
        no_answers: inner.no_answers.or(outer.no_answers),
        on_pass: inner.on_pass.or(outer.on_pass),
        generator: inner.generator.or(outer.generator),
        reference: inner.reference.or(outer.reference),
        template: inner.template.or(outer.template),
    }
}

fn in_manifest(table: &Value, manifest: &Path, heading: &str) -> Result<Settings> {
    in_file(table, manifest).with_context(|| format!("{}: [{heading}]", manifest.display()))
}

/// Paths and commands are relative to the `file` that they stand in.
fn in_file(table: &Value, file: &Path) -> Result<Settings> {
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
