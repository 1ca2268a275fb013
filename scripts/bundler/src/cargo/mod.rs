//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.

mod build_scripts;
mod crates;
mod workspace;

pub use crates::{crates_of, Crate};
pub use workspace::{Solution, Workspace};
