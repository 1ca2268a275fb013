//! Running programs under limits.
//!
//! A supervisor, which is a fresh copy of this tool, starts each program and ends all of its
//! processes. It is a separate process for two reasons. A child's peak memory starts at its
//! parent's size, and the supervisor stays tiny. And it outlives the judge: however the judge
//! ends, their pipe closes and the supervisor cleans up.

mod census;
mod interactor;
mod messages;
mod pipes;
mod processes;
mod relay;
mod runner;
mod started;
mod streams;
mod supervisor;

pub use messages::{Dialogue, Job, Run, Speaker, Stderr, Usage, EXTRA_SECONDS, KEPT_BYTES};
pub use processes::{end_as, hard_stack_limit, set_stack, spawn_dependent};
#[cfg(feature = "watch")]
pub use runner::this_tool;
pub use runner::Runner;
pub use supervisor::supervise;
