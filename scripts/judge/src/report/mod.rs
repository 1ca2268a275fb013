//! Everything that is said to the user.

mod cases;
mod excerpt;
mod stderr;
mod terminal;

pub use cases::{case_line, case_texts, compile_error_line, fault, milliseconds};
pub use excerpt::{be_verbose, block, is_verbose, names, visible};
pub use terminal::{error, is_closed_output, print, showing, warning, Progress};
