//! Problems from the browser extension Competitive Companion. All that arrives is only text.

mod address;
mod filing;
mod naming;
mod server;
mod task;

pub use filing::{file, Receipt};
pub use server::serve;
pub use task::Task;
