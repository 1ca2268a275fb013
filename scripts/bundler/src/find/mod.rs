//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.

mod crates;
mod loose;
mod solution;
mod stand_in;
mod workspace;

pub use crates::{crates_of, Crate};
pub use solution::Solution;
pub use workspace::{make_target_folder, Workspace};
