//! One module for each command, and what `check` and `stress` share.

mod bundle;
mod check;
mod draw;
#[cfg(feature = "listen")]
mod listen;
mod new;
mod source;
mod stress;
mod trial;

use bundler::Rejection;

pub use bundle::bundle;
pub use check::check;
pub use draw::draw;
#[cfg(feature = "listen")]
pub use listen::listen;
pub use new::new;
pub use stress::stress;

use crate::report;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// A verdict other than AC, or a solution that cannot be bundled.
    Failed = 1,
    /// A wrong call, or broken samples or helpers: nothing is known about the solution.
    Broken = 2,
}

impl Status {
    /// Prints an error that ends the work on one problem, and tells how grave it is.
    fn reporting(error: &anyhow::Error) -> Self {
        report::error(error);
        if error.is::<Rejection>() {
            Self::Failed
        } else {
            Self::Broken
        }
    }
}
