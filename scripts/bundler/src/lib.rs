//! A binary target in, one source text out, checked against Cargo's build of the same binary.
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
//! The bundler is a pipeline, with a folder for each stage:
//!
//! 1. `find` finds the crates.
//! 2. `load` reads a crate into one text. `expand` writes out its procedural macros, and `migrate`
//!    can take it to a newer edition.
//! 3. `relocate` turns each library into a module.
//! 4. `prune` drops what the solution does not seem to reach.
//! 5. `write` joins, compacts and credits what is left.
//! 6. `verify` compiles the result and compares it with Cargo's build.
//!
//! Stages 2 to 4 patch text by byte ranges, so layout and comments survive. They repeat until every
//! library that is reached has been read, so the others cost nothing. They go by names and can be
//! wrong, which is why the compiler has the last word.
//!
//! One loop in `bundle` drives the stages: `assemble` makes a text by stages 1 to 5, and if that
//! fails stage 6, `recipe` tells what to change.
//!
//! Stages 3 and 4 each resolve names, because they ask different questions: `relocate` needs the
//! one meaning that a name had in its own crate, and `prune` every meaning it may have in the bundle.
//!
//! # What a bundle holds
//!
//! The solution comes first, unless a library calls a macro with the name of one of the solution's.
//! All code loses its `deny` and `forbid` attributes, and `warn` goes or becomes `allow`. Libraries
//! also lose their doc comments, and are then pruned: an item stays if a name in the code that stays
//! can mean it, and a trait's impl stays whole if its type and its trait do. Where a licence offers
//! a choice, the shortest text is given.
//!
//! An import that the solution does not use is left out, and its lines stay.
//!
//! # The comparison with Cargo's build
//!
//! Pruning and renaming go by names, and one file has one edition, so a bundle can be wrong. Therefore
//! it is compiled with `rustc -O`, and its unoptimised LLVM IR is compared with that of Cargo's build,
//! from `main` down. That build is of the user's files with the judge's flags, and not with the user's
//! profile, rustflags, lint levels or variables. It has only the crates that the solution names, with
//! the features that they have in a full build. A bundle that is the solution's own text, in its own
//! edition, needs no comparison. After a failure, the first of these that fits it is done:
//!
//! 1. If a constant has changed, the bundle is refused at once.
//! 2. What Cargo's build calls no longer counts as evidence against an import.
//! 3. Older crates are migrated by rustc's own suggestions, as `cargo fix --edition` would do it.
//!    The user's files stay as they are.
//! 4. The bundle takes another of [`Options::editions`].
//! 5. With a warning, the user's libraries stay whole, and then all libraries do.
//!
//! The comparison is strong evidence, but it is no proof. It checks calls, branches, arithmetic,
//! constants and fields, and that they work on the same values. The moment of a drop counts if the
//! drop runs the user's code or a library's, or releases a borrow or a lock, but not if it only frees
//! memory. It ignores what `type_name` returns, the texts and positions of panics, what happens while
//! a panic unwinds, and format strings for stderr. It can miss a wrong field in a function that handles
//! a capturing closure from before edition 2021. The module `verify` follows one function through it.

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
pub use find::{make_target_folder, Solution, Workspace};
pub use finished::{recompile, Bundle};
pub use options::{first_rust_with, Checks, Options, Release, SourceLimit, Verification, EDITIONS};
pub use rejection::Rejection;
pub use store::{Entry, Store};
pub use toolchain::{files_in_dep_info, holds_std, start_tool, stdout_of, PLATFORM};
