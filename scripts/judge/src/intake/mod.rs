//! Adding problems to the package around the caller.

mod additions;
#[cfg(feature = "listen")]
pub mod companion;
mod scaffold;

pub use additions::Additions;
pub use scaffold::Scaffold;
