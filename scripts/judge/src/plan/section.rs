//! The settings in one `Cargo.toml`.

use std::path::PathBuf;

use anyhow::{ensure, Context, Result};
use cargo_metadata::Package;
use serde_json::{Map, Value};
use walkdir::WalkDir;

use super::site::{Site, Sites};
use super::{folder_of, table, Project};
use crate::cli::Settings;

/// `[workspace.metadata.judge]` or `[package.metadata.judge]`, with the tables inside it.
pub struct Section<'a> {
    manifest: PathBuf,
    /// `workspace` or `package`.
    heading: &'static str,
    table: &'a Value,
}

impl<'a> Section<'a> {
    pub fn of_workspace(project: &'a Project) -> Self {
        Self {
            manifest: project.workspace.root().join("Cargo.toml"),
            heading: "workspace",
            table: &project.workspace.metadata().workspace_metadata["judge"],
        }
    }

    pub fn of_package(package: &'a Package) -> Self {
        Self {
            manifest: package.manifest_path.clone().into(),
            heading: "package",
            table: &package.metadata["judge"],
        }
    }

    /// The settings for every problem, which are its keys outside the inner tables.
    pub fn settings(&self) -> Result<Settings> {
        let groups: &[&str] = match self.heading {
            "package" => &["sites", "bin"],
            _ => &["sites"],
        };
        self.read(self.table, groups)
            .with_context(|| self.place(""))
    }

    /// The settings in its table `bin.NAME`.
    pub fn settings_for_binary(&self, name: &str) -> Result<Settings> {
        let settings = self.read(&self.group("bin")?[name], &[]);
        settings.with_context(|| self.place(&format!(".bin.{name}")))
    }

    /// The settings in its table `sites.NAME`.
    pub fn settings_for_site(&self, name: &str) -> Result<Settings> {
        let settings = self.read(&self.group("sites")?[name], &Site::OWN_KEYS);
        settings.with_context(|| self.place(&format!(".sites.{name}")))
    }

    /// Adds to `sites` what its tables say about hosts and editions. A table for a site that is
    /// still unknown after that is an error, since its name is likely misspelt.
    pub fn describe(&self, sites: &mut Sites) -> Result<()> {
        for name in self.names_in("sites") {
            let described = sites.describe(name, &self.table["sites"][name]);
            described.with_context(|| self.place(&format!(".sites.{name}")))?;
            sites.named(name).with_context(|| self.place(".sites"))?;
        }
        Ok(())
    }

    /// Reads a `table` of this manifest as settings, and skips the keys in `no_settings`.
    fn read(&self, table: &Value, no_settings: &[&str]) -> Result<Settings> {
        let mut table = table.clone();
        if let Some(keys) = table.as_object_mut() {
            keys.retain(|key, _| !no_settings.contains(&key.as_str()));
        }
        table::in_file(&table, &self.manifest)
    }

    /// The table `bin` or `sites`, which holds a table for each name.
    fn group(&self, group: &str) -> Result<&'a Value> {
        let tables = &self.table[group];
        ensure!(
            tables.is_object() || tables.is_null(),
            "{}: expected a table",
            self.place(&format!(".{group}"))
        );
        Ok(tables)
    }

    fn names_in(&self, group: &str) -> impl Iterator<Item = &'a String> {
        let tables = self.table[group].as_object();
        tables.into_iter().flat_map(Map::keys)
    }

    /// The file and the heading of the table at `keys`, for a message.
    fn place(&self, keys: &str) -> String {
        let manifest = self.manifest.display();
        format!("{manifest}: [{}.metadata.judge{keys}]", self.heading)
    }
}

/// A warning for each `bin` table of `package` that names none of its programs.
pub fn idle_tables(package: &Package) -> Vec<String> {
    let section = Section::of_package(package);
    let place = section.place(".bin");
    let mut warnings = Vec::new();
    for name in section.names_in("bin") {
        let mut namesakes = package.targets.iter().filter(|it| it.name == *name);
        let is_for_target = namesakes.any(|it| it.is_bin() || it.is_example());
        if !is_for_target && !has_loose_file(package, name) {
            warnings.push(format!("{place}: the package has no binary named {name:?}"));
        }
    }
    warnings
}

/// Returns whether there is a file `NAME.rs` in any folder of `package`, outside its build output.
fn has_loose_file(package: &Package, name: &str) -> bool {
    let file_name = format!("{name}.rs");
    let walk = WalkDir::new(folder_of(package)).min_depth(1).into_iter();
    let entries = walk.filter_entry(|it| it.file_name() != "target" && it.file_name() != ".git");
    entries.flatten().any(|it| it.file_name() == &*file_name)
}
