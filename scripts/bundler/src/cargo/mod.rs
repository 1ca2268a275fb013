//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.
//!
//! The later stages come back here to run Cargo and rustc: `builder` asks for a build, `build` is
//! the answer, `rustc` compiles one file, and `cache` keeps what they make.

mod build;
mod builder;
mod cache;
mod crates;
mod inputs;
mod memo;
mod pinned;
mod process;
mod reach;
mod reference;
mod rustc;
mod solution;
mod toolchain;
mod workspace;

pub use build::Build;
pub use builder::{Builder, Goal};
pub use cache::Cache;
pub use crates::{crates_of, Crate};
pub use inputs::{files_in_dep_info, hash_of, time_of_last_change, Stamp};
pub use memo::{once, Answers};
pub use reference::{ir_flags, Reference, References, Unit};
pub use rustc::{Rustc, FILE_NAME};
pub use solution::Solution;
pub use toolchain::own_rustc;
pub use workspace::{make_target_folder, Workspace};

/// The platform that the bundler runs on, and so the one that it compiles for.
const PLATFORM: &str = env!("PLATFORM");
