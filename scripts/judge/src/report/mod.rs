//! Everything that is said to the user.

mod cases;
mod excerpt;
mod terminal;

pub use cases::{case_line, compile_error_line, fault, milliseconds};
pub use excerpt::{block, last_block, names, visible};
pub use terminal::{error, is_closed_output, print, showing, warning, Progress};
