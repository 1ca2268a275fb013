//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.
//!
//! The later stages come back here for builds: `builder` asks for one, and `build` is the answer.

mod build;
mod builder;
mod crates;
mod reach;
mod solution;
mod toolchain;
mod workspace;

pub use build::Build;
pub use builder::{Builder, Goal};
pub use crates::{crates_of, Crate};
pub use solution::Solution;
pub use toolchain::{minor_version, own_rustc};
pub use workspace::Workspace;

/// The platform that the bundler runs on, and so the one that it compiles for.
const PLATFORM: &str = env!("PLATFORM");
