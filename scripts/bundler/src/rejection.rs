//! The error that is the program's fault.

use std::fmt;

/// A program that cannot be bundled or compiled. Any other error of this crate is about the
/// machine or the call, and says nothing about the program. Tell them apart with
/// [`anyhow::Error::is`].
#[derive(Debug)]
pub struct Rejection {
    message: String,
    /// The fault was found in the user's own code, where rustc may have more to say.
    pub(crate) is_in_our_code: bool,
}

impl Rejection {
    pub(crate) fn error(message: impl fmt::Display) -> anyhow::Error {
        anyhow::Error::new(Self {
            message: format!("{message:#}"),
            is_in_our_code: false,
        })
    }

    pub(crate) fn in_our_code(message: impl fmt::Display) -> anyhow::Error {
        anyhow::Error::new(Self {
            message: format!("{message:#}"),
            is_in_our_code: true,
        })
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}
