//! Adding problems to the package around the caller.

mod additions;
#[cfg(feature = "listen")]
pub mod companion;
#[cfg(feature = "watch")]
#[allow(dead_code)]
mod own_case;
mod scaffold;

pub use additions::Additions;
#[cfg(feature = "watch")]
#[allow(unused_imports)]
pub use own_case::{add_case, add_case_to};
pub use scaffold::Scaffold;
