//! Problems from the browser extension Competitive Companion. All that arrives is only text.

mod manifest;
mod naming;
mod server;
mod task;

pub use manifest::add_limits;
pub use server::serve;
pub use task::Task;
