//! Stage 2: read a crate into one text, with its modules inlined and its `cfg`s settled.

mod attributes;
mod cfg;
mod file;
mod includes;
mod modules;
mod walk;

use anyhow::{ensure, Result};

use crate::cargo::Crate;

/// The text of `krate`, or the reason why it cannot be inlined into `solution`.
pub fn load(krate: &Crate, solution: &Crate) -> Result<String> {
    ensure!(
        !krate.target.is_proc_macro(),
        "it is a procedural macro, which runs inside the compiler"
    );
    match &krate.build_output {
        Some(output) => ensure!(
            output.linked_libs.is_empty(),
            "its build script links a native library"
        ),
        None => ensure!(
            !krate.has_build_script(),
            "its build script did not succeed; `cargo check` shows why"
        ),
    }
    let root = krate.target.src_path.as_std_path();
    let file = file::File::read(root, krate, None)?;
    walk::inline(&file, &modules::Folders::beside(root), solution)
}
