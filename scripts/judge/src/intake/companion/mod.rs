//! Problems from the browser extension Competitive Companion.
//!
//! `server` receives a `task`, `naming` chooses its name, and `filing` writes its files. What
//! arrives is only ever treated as text.

mod address;
mod filing;
mod naming;
mod problem_file;
mod sample_files;
mod server;
mod task;

pub use filing::{file, Filed};
pub use server::serve;
pub use task::Task;
