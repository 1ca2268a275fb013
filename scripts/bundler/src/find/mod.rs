//! Stage 1: ask Cargo which solutions there are, and which crates each is made of.

mod crates;
mod loose;
mod rust_program;
mod stand_in;
mod workspace;

pub use crates::{crates_of, Crate};
pub use rust_program::RustProgram;
pub use workspace::{make_target_folder, Workspace};
