//! Waits for several pipes at once, which the standard library cannot do.

use std::io::{self, PipeWriter};
use std::time::Duration;

use rustix::event::{poll, PollFd, Timespec};
use rustix::fs::{fcntl_setfl, OFlags};
use rustix::io::Errno;

/// Waits until one of the `pipes` is ready, the `timeout` has passed, or a signal has come.
pub fn wait_for_any(pipes: &mut [PollFd], timeout: Option<Duration>) -> io::Result<()> {
    let timeout = timeout.and_then(|it| Timespec::try_from(it).ok());
    match poll(pipes, timeout.as_ref()) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// Tells whether the last wait found `pipe` ready, or found that it has lost its other end.
pub fn is_ready(pipe: &PollFd) -> bool {
    !pipe.revents().is_empty()
}

/// Makes a write to a full `pipe` fail instead of waiting.
pub fn never_block(pipe: &PipeWriter) -> io::Result<()> {
    Ok(fcntl_setfl(pipe, OFlags::NONBLOCK)?)
}
