//! Finds the imports that the user's code does not use.
//!
//! Names alone cannot tell: `a.max(b)` might be a method of `num::Float`, and any word might come
//! through a glob. So Cargo's build is asked, in two ways.
//!
//! `lint` cuts the imports that rustc calls unused, before their crates are even read. But rustc
//! does not report a prelude's `pub use`, and it counts a variable as a use of an import of the
//! same name. So `witness` also looks at which functions the build calls.
//!
//! Neither sees the code under a `cfg` that is off here, so `unseen` collects the names in that
//! code. `doubt` decides whether to ask Cargo at all.

mod doubt;
mod lint;
mod unseen;
mod witness;

pub use lint::UnusedImports;
pub use unseen::Unseen;
pub use witness::{Called, Witness};
