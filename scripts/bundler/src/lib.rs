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
//!
//! # What a bundle holds
//!
//! The solution comes first, unless a library calls a macro with the name of one of the solution's.
//! All code loses its `deny` and `forbid` attributes, and `warn` goes or becomes `allow`. Libraries
//! also lose their doc comments, and are then pruned: an item stays if a name in the code that stays
//! can mean it, and a trait's impl stays whole if its type and its trait do. Where a licence offers
//! a choice, the shortest text is given.
//!
//! An import that the solution does not use is left out, and its lines stay. rustc says which those
//! are. Where rustc cannot, as in a prelude module or in code under the judge's `cfg`s, the pruner
//! goes by names and by what Cargo's build calls.
//!
//! # The comparison with Cargo's build
//!
//! Pruning and renaming go by names, and one file has one edition, so a bundle can be wrong. Therefore
//! it is compiled with `rustc -O`, and its unoptimised LLVM IR is compared with that of Cargo's build,
//! from `main` down. That build is of the user's files with the judge's flags, and not with the user's
//! profile or rustflags. It has only the crates that the solution names, with the features that they
//! have in a full build. If the bundle fails either test, these are tried in turn:
//!
//! 1. Older libraries are migrated by rustc's own suggestions, as `cargo fix --edition` would do it.
//!    The user's files and the solution's text stay as they are.
//! 2. If no [`Options::edition`] is set and a library has a newer one, the bundle takes that.
//! 3. With a warning: no compacting, then the user's libraries whole, then all libraries whole.
//!
//! The comparison is strong evidence, but it is no proof. It checks calls, branches, arithmetic,
//! constants and fields, and that they work on the same values. The moment of a drop counts if the
//! drop runs the user's code or a library's, or releases a borrow or a lock, but not if it only frees
//! memory. It ignores what `type_name` returns, the texts and positions of panics, what happens while
//! a panic unwinds, and format strings for stderr. It can miss a wrong field in a function that handles
//! a capturing closure from before edition 2021, and a wrong method of a `dyn` trait if a vtable was
//! pruned. The module `verify` follows one function through it.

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
