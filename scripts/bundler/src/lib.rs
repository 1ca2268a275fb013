//! A binary target in, one source text out, with only the library code that the binary uses.
//!
//! The bundler is a pipeline, a folder to a stage: `cargo` finds the crates, `load` reads each
//! into one text, `relocate` makes a module of it, `prune` drops what is out of reach, and `write`
//! joins and credits. Each stage patches text by byte ranges, so layout and comments survive.
//!
//! ```no_run
//! use bundler::{Draft, Pruning, Workspace};
//!
//! let workspace = Workspace::open(".".as_ref())?;
//! let draft = Draft::of(workspace.solution("p1000")?)?;
//! print!("{}", draft.source(Pruning::AllLibraries)?);
//! # anyhow::Ok(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod cargo;
mod draft;
mod load;
mod prune;
mod relocate;
mod syntax;
mod write;

pub use cargo::{Solution, Workspace};
pub use draft::{Draft, Pruning};
