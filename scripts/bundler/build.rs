//! Tells the library two things that it would otherwise have to find out on every run.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let platform = env::var("TARGET").expect("Cargo sets TARGET");
    println!("cargo:rustc-env=PLATFORM={platform}");

    // What one version of the bundler has found out must not be trusted by another.
    let mut hasher = DefaultHasher::new();
    hash_tree(Path::new("src"), &mut hasher)?;
    println!("cargo:rustc-env=SOURCE_HASH={:x}", hasher.finish());
    println!("cargo:rerun-if-changed=src");
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        fs::read(path).ok().hash(hasher);
        return Ok(());
    }
    let mut children = Vec::new();
    for entry in fs::read_dir(path)? {
        children.push(entry?.path());
    }
    children.sort();
    children.iter().try_for_each(|it| hash_tree(it, hasher))
}
