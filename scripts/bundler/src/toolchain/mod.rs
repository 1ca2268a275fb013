//! The service that runs Cargo and rustc for the stages.
//!
//! `builder` asks Cargo for a build, and `build` holds the answer. `rustc` compiles one file.

mod build;
mod builder;
mod cargo_build;
mod pinned;
mod process;
mod programs;
mod reach;
mod rustc;

pub use build::Build;
pub use builder::{Builder, Goal};
pub use cargo_build::{ir_flags, CargoBuild, CargoBuilds, Unit};
pub use process::stdout_of;
pub use programs::{ask_for_version, cargo_in, own_rustc};
pub use rustc::{Rustc, FILE_NAME};

/// The platform that the bundler runs on, and so the one that it compiles for.
pub const PLATFORM: &str = env!("PLATFORM");
