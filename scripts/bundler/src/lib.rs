//! A binary target in, one source text out, checked against Cargo's build of the same binary.
//!
//! ```no_run
//! use bundler::{bundle, Options, Workspace};
//!
//! let workspace = Workspace::open(".".as_ref())?;
//! let mut options = Options::default();
//! options.provided = vec!["proconio".to_owned()];
//! let bundle = bundle(workspace.solution("p1000")?, &options)?;
//! bundle.warnings.iter().for_each(|warning| eprintln!("{warning}"));
//! print!("{}", bundle.source);
//! # anyhow::Ok(())
//! ```
//!
//! The bundler is a pipeline, with a folder for each stage:
//!
//! 1. `cargo` finds the crates.
//! 2. `load` reads a crate into one text.
//! 3. `relocate` turns each library into a module.
//! 4. `prune` drops what the solution does not seem to reach.
//! 5. `write` joins, compacts and credits what is left.
//! 6. `verify` compiles the result and compares it with Cargo's build.
//!
//! Stages 2 to 4 patch text by byte ranges, so layout and comments survive. They repeat until every
//! library that is reached has been read, so the others cost nothing. They go by names and can be
//! wrong, which is why the compiler has the last word. [`bundle`] runs all six stages, and a
//! [`Draft`] stops before the last.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod blame;
mod bundle;
mod cargo;
mod draft;
mod load;
mod options;
mod process;
mod prune;
mod rejection;
mod relocate;
mod syntax;
mod verify;
mod write;

pub use bundle::{bundle, Bundle};
pub use cargo::{Solution, Workspace};
pub use cargo_metadata::Edition;
pub use draft::{Draft, Pruning};
pub use options::Options;
pub use rejection::Rejection;
