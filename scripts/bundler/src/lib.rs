//! A binary target in, one source text out, checked against Cargo's build of the same binary.
//!
//! ```no_run
//! use bundler::{bundle, Options, Workspace};
//!
//! let workspace = Workspace::open(".".as_ref())?;
//! let mut options = Options::default();
//! options.provided = vec!["proconio".to_owned()];
//! for solution in workspace.binaries() {
//!     let bundle = bundle(solution, &options)?;
//!     bundle.warnings.iter().for_each(|warning| eprintln!("{warning}"));
//!     print!("{}", bundle.source);
//! }
//! # anyhow::Ok(())
//! ```
//!
//! The bundler is a pipeline, with a folder for each stage:
//!
//! 1. `cargo` finds the crates.
//! 2. `load` reads a crate into one text. `migrate` can take that to a newer edition.
//! 3. `relocate` turns each library into a module.
//! 4. `prune` drops what the solution does not seem to reach.
//! 5. `write` joins, compacts and credits what is left.
//! 6. `verify` compiles the result and compares it with Cargo's build.
//!
//! Stages 2 to 4 patch text by byte ranges, so layout and comments survive. They repeat until every
//! library that is reached has been read, so the others cost nothing. They go by names and can be
//! wrong, which is why the compiler has the last word.
//!
//! Four files drive the stages, each calling the next:
//!
//! - `bundle` is the entry point. It first has `usage` ask rustc which imports are needless.
//! - `search` chooses among the attempts, and says what the user must know of its choice.
//! - `attempts` lists the ways to make a text, and has them verified in turn.
//! - `draft` makes one text by stages 1 to 5. A [`Draft`] can be had by itself, unverified.
//!
//! Stages 3 and 4 each resolve names, because they ask different questions: `relocate` needs the
//! one meaning that a name had in its own crate, and `prune` every meaning it may have in the bundle.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod attempts;
mod blame;
mod bundle;
mod cache;
mod cargo;
mod draft;
mod load;
mod memo;
mod migrate;
mod options;
mod origins;
mod process;
mod prune;
mod rejection;
mod relocate;
mod rustc;
mod search;
mod syntax;
mod usage;
mod verify;
mod write;

pub use bundle::{bundle, Bundle};
pub use cargo::{Solution, Workspace};
pub use cargo_metadata::Edition;
pub use draft::{Draft, Pruning};
pub use options::Options;
pub use rejection::Rejection;
