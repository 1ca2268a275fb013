//! The error that is the program's fault.

use std::fmt;

/// A program that cannot be bundled or compiled. Any other error of this crate is about the
/// machine or the call, and says nothing about the program. Tell them apart with
/// [`anyhow::Error::is`].
#[derive(Debug)]
pub struct Rejection {
    message: String,
    fault: Fault,
}

/// The kind of a rejection, which decides what the bundler tries next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// The bundler found it in the user's own code, where rustc may have more to say.
    InOurCode,
    /// The judge's compiler refuses a text that Cargo's accepts.
    OnlyOnTheJudge,
    Other,
}

impl Rejection {
    pub(crate) fn error(message: impl fmt::Display) -> anyhow::Error {
        Self::of(Fault::Other, message)
    }

    pub(crate) fn in_our_code(message: impl fmt::Display) -> anyhow::Error {
        Self::of(Fault::InOurCode, message)
    }

    pub(crate) fn of(fault: Fault, message: impl fmt::Display) -> anyhow::Error {
        let message = format!("{message:#}");
        anyhow::Error::new(Self { message, fault })
    }

    /// Returns whether `error` is a rejection for this `fault`.
    pub(crate) fn is_for(fault: Fault, error: &anyhow::Error) -> bool {
        error
            .downcast_ref()
            .is_some_and(|it: &Self| it.fault == fault)
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}
