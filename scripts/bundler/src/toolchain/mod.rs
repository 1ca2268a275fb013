//! The service that runs Cargo and rustc for the stages.
//!
//! - `process` starts every tool, and `programs` says which Cargo and rustc those are.
//! - `rustc` compiles one file, as a judge does.
//! - `builder` asks Cargo for a build, and `build` holds the answer. `reach` keeps Cargo from
//!   building too much, and `record` and `inputs` keep it from building too little.
//! - The stages ask for three kinds of build: `cargo_build` for the comparison, `expansion` for
//!   procedural macros, and `provided` for the judge's crates, whose versions `pinned` fixes.

mod build;
mod builder;
mod cargo_build;
mod expansion;
mod inputs;
mod pinned;
mod process;
mod programs;
mod provided;
mod reach;
mod record;
mod rustc;

pub use build::Build;
pub use builder::{Builder, Goal};
pub use cargo_build::{ir_flags, CargoBuild, CargoBuilds, Unit};
pub use expansion::{Expansion, MacroCopy};
pub use inputs::files_in_dep_info;
pub use process::{start_tool, stdout_of};
pub use programs::{ask_for_version, cargo_in, comparing_rustc, holds_std, own_rustc, release_in};
pub use provided::flags_for_provided;
pub use rustc::{Compilation, Rustc, FILE_NAME};

/// The platform that the bundler runs on, and so the one that it compiles for.
pub const PLATFORM: &str = env!("PLATFORM");
