//! Turns a Rust program and its libraries into one source text, and checks that text against
//! Cargo's build of the same program.
//!
//! ```no_run
//! use bundler::{bundle, Options, Workspace};
//!
//! let workspace = Workspace::open(".".as_ref())?;
//! let provided = vec!["proconio".to_owned()];
//! let options = Options { provided, ..Options::default() };
//! for solution in workspace.binaries() {
//!     print!("{}", bundle(solution, &options)?.source);
//! }
//! # anyhow::Ok(())
//! ```
//!
//! The stages are `find`, `load`, `relocate`, `prune`, `write` and `verify`. Start reading at the
//! loop in `bundle`. `scripts/docs/contributing.md` says what each stage does and what must stay true
//! of it.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod assemble;
mod bundle;
mod changes;
mod expand;
mod find;
mod finished;
mod load;
mod memo;
mod migrate;
mod options;
mod prune;
mod recipe;
mod rejection;
mod relocate;
mod store;
mod syntax;
mod toolchain;
mod verify;
mod write;

pub use bundle::bundle;
pub use cargo_metadata::Edition;
pub use changes::{hash_of, Change, InputLog, Stamp};
pub use find::{make_target_folder, RustProgram, Workspace};
pub use finished::{recompile, Bundle};
pub use options::{first_rust_with, Checks, Options, Release, SourceLimit, Verification, EDITIONS};
pub use rejection::Rejection;
pub use store::{Entry, Store};
pub use toolchain::{files_in_dep_info, holds_std, start_tool, stdout_of, PLATFORM};
