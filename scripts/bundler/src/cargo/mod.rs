//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.

mod build;
mod crates;
mod workspace;

pub use build::{once, Build, Goal};
pub use crates::{crates_of, Crate};
pub use workspace::{Solution, Workspace};

/// The platform that the bundler runs on, and so the one that it compiles for.
const PLATFORM: &str = env!("PLATFORM");
