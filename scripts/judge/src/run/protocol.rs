//! What passes between the judge and a supervisor.
//!
//! The job goes on the command line. The supervisor's standard input is a socket: the program's
//! input goes down it, closing it means "stop", and the usage comes back.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::Program;
use crate::limits::Limits;

#[derive(clap::Args)]
pub struct Job {
    pub(super) input_size: u64,
    pub(super) seconds: f64,
    pub(super) megabytes: f64,
    #[arg(last = true, required = true)]
    pub(super) program: Vec<OsString>,
}

impl Job {
    pub(super) fn arguments(program: &Program, input_size: usize, limits: Limits) -> Vec<OsString> {
        let head = format!(
            "supervise {input_size} {} {} --",
            limits.seconds, limits.megabytes
        );
        head.split(' ')
            .map(OsString::from)
            .chain(program.0.clone())
            .collect()
    }
}

/// How a program ended, and what it took.
pub struct Usage {
    pub status: ExitStatus,
    pub wall_time: Duration,
    pub peak_bytes: u64,
}

impl Usage {
    pub fn megabytes(&self) -> f64 {
        megabytes(self.peak_bytes)
    }

    pub(super) fn encode(&self) -> String {
        format!(
            "{} {} {}",
            self.status.into_raw(),
            self.wall_time.as_nanos(),
            self.peak_bytes
        )
    }

    pub(super) fn decode(text: &str) -> Option<Self> {
        let mut fields = text.split(' ');
        Some(Self {
            status: ExitStatus::from_raw(fields.next()?.parse().ok()?),
            wall_time: Duration::from_nanos(fields.next()?.parse().ok()?),
            peak_bytes: fields.next()?.parse().ok()?,
        })
    }
}

pub(super) fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}
