//! Adding problems to the package around the caller.

#[cfg(feature = "listen")]
pub mod companion;
mod scaffold;

pub use scaffold::Scaffold;
