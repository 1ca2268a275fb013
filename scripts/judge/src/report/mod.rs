//! Everything that is said to the user.

mod cases;
mod excerpt;
mod rerun;
mod terminal;

pub use cases::{case_line, compile_error_line, explanation, fault, milliseconds};
pub use excerpt::{block, visible};
pub use rerun::CommandLine;
pub use terminal::{error, print, warning, Progress};
