//! The tool, run as users run it. One executable, because each takes seconds to link.

mod clock;
#[cfg(feature = "compete")]
mod compete;
mod conditions;
#[cfg(feature = "listen")]
mod contests;
mod details;
mod differences;
#[cfg(feature = "watch")]
mod handing_on;
mod helpers;
mod interaction;
#[cfg(feature = "listen")]
mod listener;
#[cfg(feature = "listen")]
mod listening;
#[cfg(feature = "watch")]
mod manual;
mod methods;
mod misbehaving_programs;
mod mistakes;
mod named_files;
mod new_solutions;
mod newcomer;
mod on_pass;
mod other_workspaces;
mod own_files;
mod panics;
mod passes;
mod problems;
mod running;
mod samples;
mod settings;
mod sites;
mod stress;
mod stress_jobs;
mod submissions;
mod support;
mod toolchains;
#[cfg(feature = "watch")]
mod watching;
