//! One module for each script.

mod bundle;
mod check;
mod draw;
mod stress;

pub use bundle::bundle;
pub use check::check;
pub use draw::draw;
pub use stress::stress;

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// A verdict other than AC, or a solution that cannot be bundled.
    Failed = 1,
    /// A wrong call, or broken samples or helpers: nothing is known about the solution.
    Broken = 2,
}
