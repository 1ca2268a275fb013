//! Which of the user's files a build has read.

use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::{Artifact, BuildScript, Package};

use super::record::Reading;

/// Lists the files that a compiler has read, by the first rule of what it wrote for `make`.
pub fn files_in_dep_info(text: &str) -> Vec<PathBuf> {
    // A NUL stands for an escaped space until the words are split.
    let text = text.replace("\\\n", "").replace("\\ ", "\0");
    let text = text.replace("\\#", "#").replace("$$", "$");
    let Some((_, files)) = text.lines().find_map(|line| line.split_once(": ")) else {
        return Vec::new();
    };
    let words = files.split(' ').filter(|word| !word.is_empty());
    words.map(|word| word.replace('\0', " ").into()).collect()
}

/// Lists the source files of a compiled crate. A path may be relative to the workspace.
pub fn sources_of(artifact: &Artifact) -> Vec<PathBuf> {
    let Some(output) = artifact.filenames.first() else {
        return Vec::new();
    };
    let mut lists: Vec<PathBuf> = vec![output.with_extension("d").into()];
    if artifact.target.is_custom_build() {
        // A build script's `.d` file has a hash in its name, but it is the only one in its folder.
        lists = children_of(output.with_file_name("").as_ref());
        lists.retain(|file| file.extension().is_some_and(|it| it == "d"));
    } else if let Some(name) = output.file_name().and_then(|it| it.strip_prefix("lib")) {
        lists.push(output.with_file_name(name).with_extension("d").into());
    }
    let text = lists.iter().find_map(|it| fs::read_to_string(it).ok());
    files_in_dep_info(&text.unwrap_or_default())
}

/// Lists the files and folders for whose change Cargo runs a build script again.
///
/// These are the ones that it names by `rerun-if-changed`. If it names nothing, they are all the
/// files of its package.
pub fn triggers_of(
    script: &BuildScript,
    package: &Package,
    target: &Path,
) -> (Vec<PathBuf>, Reading) {
    let folder = package.manifest_path.with_file_name("").into_std_path_buf();
    let printed = printed_by(script).unwrap_or_default();
    let directives = printed.lines().filter_map(|it| it.strip_prefix("cargo:"));
    let mut triggers = Vec::new();
    let mut names_any = false;
    for directive in directives.map(|it| it.trim_start_matches(':')) {
        names_any |= directive.starts_with("rerun-if-");
        if let Some(path) = directive.strip_prefix("rerun-if-changed=") {
            add_tree(folder.join(path.trim()), &mut triggers, target);
        }
    }
    if names_any {
        return (triggers, Reading::Now);
    }
    add_tree(folder, &mut triggers, target);
    // The folders are left out, or any new file, such as a log, would call for another build.
    triggers.retain(|path| !path.is_dir());
    (triggers, Reading::Perhaps)
}

/// Returns all that a build script has printed. Cargo's messages lack the `rerun-if` lines, but it
/// keeps them in a file, whose name depends on its version.
fn printed_by(script: &BuildScript) -> Option<String> {
    let files = ["output", "run/stdout"].map(|name| script.out_dir.with_file_name(name));
    let bytes = files.iter().find_map(|file| fs::read(file).ok())?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Adds `path` and all below it, but for hidden files, build output and other packages.
fn add_tree(path: PathBuf, found: &mut Vec<PathBuf>, target: &Path) {
    for child in children_of(&path) {
        let name = child.file_name().unwrap_or_default().as_encoded_bytes();
        let is_output = child == target || (name == b"target" && child.is_dir());
        let may_lead_back = child.is_symlink() && child.is_dir();
        let is_package = child.join("Cargo.toml").exists();
        if !(name.starts_with(b".") || is_output || may_lead_back || is_package) {
            add_tree(child, found, target);
        }
    }
    found.push(path);
}

fn children_of(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}
