//! The files of the package that we generate so that Cargo can build a loose file.
//!
//! Its manifest repeats what the user's manifests say about dependencies, and its lock file starts
//! as a copy of the user's. So Cargo chooses the same releases, and writes only to the copy.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Edition, Package};
use toml::{Table, Value};

use super::crates::library_of;
use crate::changes::hash_of;

/// The name of the binary. The file's own, such as `1. A+B`, need not be one that Cargo allows.
const BINARY_NAME: &str = "loose_file";

/// The tables of a package that declare dependencies. A feature may refer to any of them.
const DEPENDENCY_TABLES: [&str; 6] = [
    "dependencies",
    "build-dependencies",
    "build_dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "target",
];

/// Returns the name and the text of each file of the package whose binary is `file`. `root` is the
/// root of the workspace that `host` is a member of.
pub fn files_for(
    file: &Utf8Path,
    host: Option<&Package>,
    edition: Edition,
    root: &Path,
) -> Result<Vec<(&'static str, String)>> {
    let mut files = Vec::new();
    let mut manifest = table([("workspace", Table::new().into())]);
    if let Some(host) = host {
        manifest.extend(tables_of_workspace(root)?);
        manifest.extend(tables_of_host(host)?);
        if let Ok(lock_file) = fs::read_to_string(root.join("Cargo.lock")) {
            files.push(("Cargo.lock", lock_file));
        }
    }
    let binary = table([("name", BINARY_NAME.into()), ("path", file.as_str().into())]);
    manifest.insert("bin".into(), vec![binary].into());

    // In a shared target folder, Cargo tells packages apart only by their names and versions.
    let name = host.map_or(BINARY_NAME, |host| &host.name);
    let hash = hash_of((manifest.to_string(), &files, edition));
    let package = table([
        ("name", name.into()),
        ("version", format!("0.0.0-loose{hash:x}").into()),
        ("edition", edition.as_str().into()),
    ]);
    manifest.insert("package".into(), package.into());
    files.push(("Cargo.toml", manifest.to_string()));
    Ok(files)
}

/// Copies what the manifest at `root` says about the dependencies of all members.
fn tables_of_workspace(root: &Path) -> Result<Table> {
    let users = read_manifest(&root.join("Cargo.toml"))?;
    let mut workspace = Table::new();
    for heading in ["package", "workspace"] {
        if let Some(Value::Table(section)) = users.get(heading) {
            workspace.extend(only(section, &["dependencies", "resolver"]));
        }
    }
    let mut tables = only(&users, &["patch", "replace"]);
    tables.insert("workspace".into(), workspace.into());
    Ok(tables)
}

/// Copies the dependencies and features of `host`, and adds its library as one more dependency.
fn tables_of_host(host: &Package) -> Result<Table> {
    let users = read_manifest(host.manifest_path.as_ref())?;
    let mut tables = only(&users, &DEPENDENCY_TABLES);
    let mut features = host.features.clone();

    let name = host.name.as_str();
    let dependencies = tables.entry("dependencies").or_insert(Table::new().into());
    let dependencies = dependencies.as_table_mut().context("expected a table")?;
    if library_of(host).is_some() && !dependencies.contains_key(name) {
        let folder = host.manifest_path.with_file_name("");
        let library = table([
            ("path", folder.as_str().into()),
            ("default-features", false.into()),
        ]);
        dependencies.insert(name.into(), library.into());
        // A package's binaries and its library have the same features.
        for (feature, implied) in &mut features {
            implied.push(format!("{name}/{feature}"));
        }
    }
    tables.insert("features".into(), features.into());
    Ok(tables)
}

/// Reads a manifest, and makes the paths of its dependencies absolute.
fn read_manifest(path: &Path) -> Result<Table> {
    let failure = || format!("cannot read {}", path.display());
    let text = fs::read_to_string(path).with_context(failure)?;
    let mut manifest = text.parse().with_context(failure)?;
    make_paths_absolute(&mut manifest, &path.with_file_name(""));
    Ok(manifest)
}

/// Joins each `path` in `table`, at any depth, to `folder`.
fn make_paths_absolute(table: &mut Table, folder: &Path) {
    for (key, value) in table.iter_mut() {
        match value {
            Value::Table(inner) => make_paths_absolute(inner, folder),
            // The key can also be the name of a crate, and the value then is a version.
            Value::String(path) if key == "path" && folder.join(&*path).is_dir() => {
                *path = folder.join(&*path).display().to_string();
            }
            _ => {}
        }
    }
}

/// Copies those of the `keys` that `table` has.
fn only(table: &Table, keys: &[&str]) -> Table {
    let mut copy = table.clone();
    copy.retain(|key, _| keys.contains(&key));
    copy
}

fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    Table::from_iter(entries.map(|(key, value)| (key.to_owned(), value)))
}
