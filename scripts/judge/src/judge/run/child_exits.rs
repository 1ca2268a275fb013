//! Turns the end of a child process into something that `poll` can wait for.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;

use super::pipes::never_block;

static WRITER: OnceLock<PipeWriter> = OnceLock::new();

/// A pipe that becomes readable whenever a child of this process ends.
pub struct ChildExits {
    reader: PipeReader,
}

impl ChildExits {
    /// Installs the handler of `SIGCHLD`. A process calls this only once.
    pub fn listen() -> io::Result<Self> {
        extern "C" fn write_a_byte(_signal: libc::c_int) {
            if let Some(writer) = WRITER.get() {
                let _ = rustix::io::write(writer, &[0]);
            }
        }

        let (reader, writer) = io::pipe()?;
        never_block(&writer)?;
        WRITER.set(writer).expect("it is called once");
        let handler = write_a_byte as extern "C" fn(libc::c_int);
        // SAFETY: the handler makes one atomic load and one `write`, which are safe at any moment.
        unsafe { libc::signal(libc::SIGCHLD, handler as libc::sighandler_t) };
        Ok(Self { reader })
    }

    /// Consumes pending notifications. The pipe must be readable, or this blocks.
    pub fn acknowledge(&self) -> io::Result<()> {
        (&self.reader).read(&mut [0; 64]).map(drop)
    }
}

impl AsFd for ChildExits {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
