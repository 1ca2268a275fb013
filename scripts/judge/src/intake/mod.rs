//! Adding problems to the package around the caller, and cases to a problem.

mod additions;
#[cfg(feature = "listen")]
pub mod companion;
#[cfg(feature = "watch")]
mod own_case;
mod scaffold;

pub use additions::Additions;
#[cfg(feature = "watch")]
pub use own_case::add_case;
pub use scaffold::Scaffold;
