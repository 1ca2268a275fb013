//! The compiled crates that the judge provides, against which a bundle is compiled.
//!
//! They are copied out of Cargo's target folder into the store. An edit of the solution then finds
//! them there, without a call of Cargo.

use std::collections::BTreeMap;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::Artifact;

use super::build::linkable_files;
use super::{Build, Builder, Goal, Rustc};
use crate::changes::Stamp;
use crate::find::{Crate, RustProgram};
use crate::options::Options;

/// In an entry, this file lists the file names of each crate that a bundle may name.
const INDEX: &str = "index.json";

type Index = BTreeMap<String, Vec<String>>;

/// Returns rustc's flags by which a bundle finds the `provided` ones among `crates`.
pub fn flags_for_provided(
    solution: RustProgram,
    options: &Options,
    crates: &[Crate],
    provided: &[usize],
) -> Result<Vec<String>> {
    let provided = provided.iter().map(|&index| &crates[index]);
    let (pinned, as_locked): (Vec<&Crate>, Vec<&Crate>) =
        provided.partition(|krate| options.release_of(krate.package).is_some());
    let mut flags = Vec::new();
    if !pinned.is_empty() {
        let folder = in_judges_releases(solution, options, &pinned);
        let folder = folder.context(
            "cannot get the crates in the judge's releases \
             (`--provided=` puts your own into the file instead)",
        )?;
        flags.extend(flags_for(&folder)?);
    }
    if !as_locked.is_empty() {
        let folder = in_users_releases(solution, options, crates, &as_locked)?;
        flags.extend(flags_for(&folder)?);
    }
    Ok(flags)
}

/// Returns the store's folder with the `wanted` crates, in the releases that the judge has.
fn in_judges_releases(
    solution: RustProgram,
    options: &Options,
    wanted: &[&Crate],
) -> Result<PathBuf> {
    let names = Vec::from_iter(wanted.iter().map(|it| it.package.name.to_string()));
    stored(solution, options, (&names, &options.pinned), |folder| {
        let builder = Builder::wait_for_turn(solution, options)?;
        let build = builder.pinned(&names)?;
        let library = |name: &String| build.library_in_release(name, &options.pinned[name].version);
        copy_libraries(&build, names.iter().map(library), folder)
    })
}

/// Returns the store's folder with the `wanted` crates, in the releases of the user's lock file.
fn in_users_releases(
    solution: RustProgram,
    options: &Options,
    crates: &[Crate],
    wanted: &[&Crate],
) -> Result<PathBuf> {
    let packages = Vec::from_iter(wanted.iter().map(|krate| krate.package));
    let ids = Vec::from_iter(packages.iter().map(|package| &package.id));
    let copy = |build: &Build, folder: &Path| {
        copy_libraries(build, wanted.iter().map(|it| build.library_of(it)), folder)
    };

    // Only Cargo can tell what goes into a crate in a folder of the user's.
    if wanted.iter().any(|krate| reaches_local(krate, crates)) {
        let builder = Builder::wait_for_turn(solution, options)?;
        let build = builder.like_the_judge(Goal::Libraries, &packages)?;
        let outputs = Vec::from_iter(build.library_files().map(Stamp::of));
        return stored(solution, options, (ids, outputs), |it| copy(&build, it));
    }
    let features = Vec::from_iter(crates.iter().map(|it| (&it.package.id, &it.features)));
    let lock_file = Stamp::of(&solution.workspace.root().join("Cargo.lock"));
    // The first crate is the solution. It is left out, so that other solutions share the entry.
    let key = (ids, &features[1..], lock_file);
    stored(solution, options, key, |folder| {
        let builder = Builder::wait_for_turn(solution, options)?;
        copy(&builder.like_the_judge(Goal::Libraries, &packages)?, folder)
    })
}

/// Returns whether `krate`, or any crate below it, is in a folder of the user's.
fn reaches_local(krate: &Crate, crates: &[Crate]) -> bool {
    let mut pending = vec![krate];
    let mut is_seen = vec![false; crates.len()];
    while let Some(next) = pending.pop() {
        if next.is_local() {
            return true;
        }
        for &index in next.dependencies.values() {
            if !is_seen[index] {
                is_seen[index] = true;
                pending.push(&crates[index]);
            }
        }
    }
    false
}

/// Returns the entry for the crates that `key` describes, as the judge's compiler builds them.
fn stored(
    solution: RustProgram,
    options: &Options,
    key: impl Hash,
    make: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let rustc = Rustc::new(options.rustc()?, solution.workspace)?;
    let store = solution.workspace.store()?;
    let entry = store.entry(("provided crates", key, rustc, options.run_flags()));
    entry.get_or_make(make)
}

/// Makes `folder`, with every library of `build` and an index of the `named` ones.
fn copy_libraries<'a>(
    build: &Build,
    named: impl Iterator<Item = Result<&'a Artifact>>,
    folder: &Path,
) -> Result<()> {
    let mut index = Index::new();
    for library in named {
        let library = library?;
        let files = linkable_files(library).filter_map(Path::file_name);
        let names = files.map(|name| name.display().to_string());
        // The judge has each library under its own name.
        index.insert(library.target.name.replace('-', "_"), names.collect());
    }
    fs::create_dir(folder)?;
    for file in build.library_files() {
        let copy = folder.join(file.file_name().unwrap_or_default());
        fs::copy(file, &copy).with_context(|| format!("cannot write {}", copy.display()))?;
    }
    Ok(fs::write(folder.join(INDEX), serde_json::to_vec(&index)?)?)
}

fn flags_for(folder: &Path) -> Result<Vec<String>> {
    let index: Index = serde_json::from_slice(&fs::read(folder.join(INDEX))?)?;
    let folder = folder.display();
    let mut flags = vec![format!("-Ldependency={folder}")];
    for (name, files) in index {
        let flag = |file| format!("--extern={name}={folder}/{file}");
        flags.extend(files.iter().map(flag));
    }
    Ok(flags)
}
