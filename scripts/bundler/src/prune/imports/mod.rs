//! The two ways of finding the imports that the user's code does not use.
//!
//! Names alone cannot tell: `a.max(b)` might be a method of `num::Float`, and any word might come
//! through a glob. So Cargo's build is asked. `lint` cuts what rustc calls unused, before those
//! crates are even read. rustc says nothing of a prelude's `pub use`, and counts a variable as a
//! use of its namesake, so `witness` goes by what the build calls. Neither knows the code under a
//! `cfg` that is off here, which `unseen` finds. `doubt` decides whether to ask at all.

mod doubt;
mod lint;
mod unseen;
mod witness;

pub use lint::UnusedImports;
pub use unseen::Unseen;
pub use witness::{Called, Witness};
