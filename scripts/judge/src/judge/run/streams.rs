//! What the supervisor does with the bytes that programs print.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};

use serde::{Deserialize, Serialize};

use super::messages::KEPT_BYTES;

/// This much is read from a pipe at a time.
pub const CHUNK_BYTES: usize = 16 << 10;

/// Rust's report of a panic has these words in its first line.
const PANIC: &[u8] = b"panicked at ";

/// What is kept of a program's stderr.
#[derive(Default, Serialize, Deserialize)]
pub struct Stderr {
    /// The last part, which is longer than [`KEPT_BYTES`] if anything was left out.
    pub end: Vec<u8>,
    /// The text from the first `panicked at ` on, up to about [`KEPT_BYTES`]. It is kept even if it
    /// lies before `end`, and is empty if the program did not panic.
    pub panic: Vec<u8>,
    line_breaks: usize,
}

/// A program's stdout, which goes into a file up to a limit.
pub struct Stdout {
    file: File,
    limit: usize,
    pub bytes_written: usize,
    pub is_over_limit: bool,
}

/// A pipe that a program prints to, and the `sink` that takes what comes.
pub struct Stream<Sink> {
    /// The pipe, until it has ended.
    pub pipe: Option<PipeReader>,
    pub sink: Sink,
}

impl<Sink: Write> Stream<Sink> {
    /// Moves one chunk from the pipe to the sink, and waits for it if need be.
    pub fn read_chunk(&mut self) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(());
        };
        let mut chunk = [0; CHUNK_BYTES];
        let length = pipe.read(&mut chunk)?;
        if length == 0 {
            self.pipe = None;
        }
        self.sink.write_all(&chunk[..length])
    }

    /// Reads the pipe to its end, and returns the sink. It blocks until every process has closed
    /// the pipe.
    pub fn finish(mut self) -> io::Result<Sink> {
        while self.pipe.is_some() {
            self.read_chunk()?;
        }
        Ok(self.sink)
    }
}

impl Stdout {
    pub fn new(file: File, limit: usize) -> Self {
        Self {
            file,
            limit,
            bytes_written: 0,
            is_over_limit: false,
        }
    }
}

impl Write for Stdout {
    /// Drops what is over the limit. To close the pipe instead would make the program fail in
    /// another way before it is stopped.
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let room = self.limit - self.bytes_written;
        let kept = &chunk[..chunk.len().min(room)];
        self.file.write_all(kept)?;
        self.bytes_written += kept.len();
        self.is_over_limit |= chunk.len() > room;
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stderr {
    /// Counts the lines of all that was printed, kept or not.
    pub fn lines(&self) -> usize {
        let has_unfinished_line = self.end.last().is_some_and(|&byte| byte != b'\n');
        self.line_breaks + usize::from(has_unfinished_line)
    }

    /// Tells whether more may have followed the panic than `panic` holds.
    pub fn has_cut_panic(&self) -> bool {
        self.panic.len() >= KEPT_BYTES
    }
}

impl Write for Stderr {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        if self.panic.is_empty() {
            // The words may be split between two chunks.
            let overlap = &self.end[self.end.len().saturating_sub(PANIC.len())..];
            let text = [overlap, chunk].concat();
            if let Some(start) = memchr::memmem::find(&text, PANIC) {
                self.panic.extend(&text[start..]);
            }
        } else if self.panic.len() < KEPT_BYTES {
            self.panic.extend(chunk);
        }
        self.line_breaks += memchr::memchr_iter(b'\n', chunk).count();
        keep_end(&mut self.end, chunk, KEPT_BYTES + 1);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Appends `more` to `text`, and keeps at least the last `bytes` of the result. It cuts seldom, so
/// that a program that prints much is not slowed down.
pub fn keep_end(text: &mut Vec<u8>, more: &[u8], bytes: usize) {
    text.extend(more);
    if text.len() > 2 * bytes {
        text.drain(..text.len() - bytes);
    }
}
