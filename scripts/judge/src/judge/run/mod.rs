//! Runs programs under limits.
//!
//! A supervisor, which is a fresh copy of this tool, starts each program and ends all of its
//! processes. It is a separate process for two reasons. A child's peak memory starts at its
//! parent's size, and the supervisor stays tiny. And it outlives the judge: however the judge
//! ends, their socket closes and the supervisor cleans up.
//!
//! `runner` is the judge's side, and `messages` is what the two exchange. All else is the
//! supervisor's: `supervisor` takes the jobs, and `supervision` runs one of them to its end.

mod child_exits;
mod memory;
mod messages;
mod pipes;
mod process_table;
mod processes;
mod relay;
mod runner;
mod started;
mod streams;
mod supervision;
mod supervisor;

pub use memory::size_in;
pub use messages::{
    Dialogue, InteractorJob, Job, Run, Speaker, Stop, Usage, EXTRA_SECONDS, KEPT_BYTES,
};
pub use processes::{end_as, hard_stack_limit, set_stack, spawn_dependent};
#[cfg(feature = "watch")]
pub use runner::this_tool;
pub use runner::{Input, Runner};
pub use streams::Stderr;
pub use supervisor::supervise;
