//! Time and memory limits: from the command line, else from the manifest, else the defaults.

use std::fmt;
use std::time::Duration;

use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::Package;

/// In seconds or in MB. Anything larger is a mistake.
const MAX_LIMIT: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub seconds: f64,
    /// Of 2^20 bytes.
    pub megabytes: f64,
}

impl Limits {
    const DEFAULT: Self = Self {
        seconds: 2.0,
        megabytes: 256.0,
    };

    /// The limits under the package's `[package.metadata.judge]`.
    pub fn of(package: Option<&Package>) -> Result<Self> {
        let Some(package) = package else {
            return Ok(Self::DEFAULT);
        };
        Self::read(package)
            .with_context(|| format!("{}: [package.metadata.judge]", package.manifest_path))
    }

    pub fn overridden(self, seconds: Option<f64>, megabytes: Option<f64>) -> Self {
        Self {
            seconds: seconds.unwrap_or(self.seconds),
            megabytes: megabytes.unwrap_or(self.megabytes),
        }
    }

    pub fn allow_time(self, time: Duration) -> bool {
        time.as_secs_f64() <= self.seconds
    }

    pub fn allow_memory(self, bytes: u64) -> bool {
        megabytes(bytes) <= self.megabytes
    }

    fn read(package: &Package) -> Result<Self> {
        let mut limits = Self::DEFAULT;
        let Some(table) = package.metadata.get("judge") else {
            return Ok(limits);
        };
        for (key, value) in table.as_object().context("expected a table")? {
            let limit = match key.as_str() {
                "time-limit" => &mut limits.seconds,
                "memory-limit" => &mut limits.megabytes,
                _ => {
                    bail!("unknown key {key:?}; expected time-limit (seconds) or memory-limit (MB)")
                }
            };
            *limit = parse_limit(&value.to_string())
                .map_err(|problem| anyhow!("{key} = {value}: {problem}"))?;
        }
        Ok(limits)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} s, {} MB", self.seconds, self.megabytes)
    }
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

pub fn parse_limit(text: &str) -> Result<f64, String> {
    let limit = text
        .parse()
        .ok()
        .filter(|&limit| limit > 0.0 && limit <= MAX_LIMIT);
    limit.ok_or(format!(
        "expected a number above 0 and at most {MAX_LIMIT}, without a unit"
    ))
}
