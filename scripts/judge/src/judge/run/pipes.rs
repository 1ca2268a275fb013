//! Waiting for several pipes at once, which the standard library cannot do.

use std::io::{self, ErrorKind, PipeWriter};
use std::os::fd::{AsRawFd, BorrowedFd};

pub enum Readiness<'a> {
    ToRead(BorrowedFd<'a>),
    ToWrite(BorrowedFd<'a>),
}

/// Waits until one of the pipes is ready or has lost its other end, and returns its position.
pub fn first_ready<'a>(pipes: impl Iterator<Item = Readiness<'a>>) -> io::Result<usize> {
    let mut entries = Vec::from_iter(pipes.map(|it| {
        let (pipe, events) = match it {
            Readiness::ToRead(pipe) => (pipe, libc::POLLIN),
            Readiness::ToWrite(pipe) => (pipe, libc::POLLOUT),
        };
        libc::pollfd {
            fd: pipe.as_raw_fd(),
            events,
            revents: 0,
        }
    }));
    loop {
        // SAFETY: the pointer and the length are those of a live vector.
        unsafe { libc::poll(entries.as_mut_ptr(), entries.len() as libc::nfds_t, -1) };
        if let Some(at) = entries.iter().position(|it| it.revents != 0) {
            return Ok(at);
        }
        let error = io::Error::last_os_error();
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
}

pub fn never_block(pipe: &PipeWriter) -> io::Result<()> {
    // SAFETY: this command takes a plain number.
    match unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
