//! Time and memory limits.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The CPU time and the memory that a program may use for one case.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub seconds: f64,
    /// A megabyte is 2^20 bytes.
    pub megabytes: f64,
}

impl Limits {
    /// The limits of a generator or a reference. They are high, since those need not be efficient.
    pub const HELPER: Self = Self {
        seconds: 30.0,
        megabytes: 2048.0,
    };

    pub fn allow_time(self, time: Duration) -> bool {
        time.as_secs_f64() <= self.seconds
    }

    pub fn allow_memory(self, bytes: u64) -> bool {
        megabytes(bytes) <= self.megabytes
    }

    /// Returns the memory limit in bytes.
    pub fn bytes(self) -> u64 {
        (self.megabytes * f64::from(1 << 20)) as u64
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s, {} MB", self.seconds, self.megabytes)
    }
}

/// Converts `bytes` to megabytes.
pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}
