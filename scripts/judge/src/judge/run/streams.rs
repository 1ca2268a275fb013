//! What the supervisor does with the bytes that programs print.

use std::io::{self, Read};

use super::messages::{Stderr, KEPT_BYTES};

pub const CHUNK_BYTES: usize = 16 << 10;
const PANIC: &[u8] = b"panicked at ";

/// Hands the stream over piece by piece, and tells whether it ended within `limit` bytes.
pub fn each_chunk(
    stream: impl Read,
    limit: usize,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<bool> {
    let (mut stream, mut chunk) = (
        stream.take((limit as u64).saturating_add(1)),
        [0; CHUNK_BYTES],
    );
    loop {
        match stream.read(&mut chunk)? {
            0 => return Ok(stream.limit() > 0),
            length => take(&chunk[..length])?,
        }
    }
}

pub fn read_stderr(stream: impl Read) -> io::Result<Stderr> {
    let Stderr {
        mut end,
        mut panic,
        mut lines,
    } = Stderr::default();
    each_chunk(stream, usize::MAX, |chunk| {
        if panic.is_empty() {
            // The words may be split between two chunks.
            let text = [&end[end.len().saturating_sub(PANIC.len())..], chunk].concat();
            let start = memchr::memmem::find(&text, PANIC);
            panic.extend(&text[start.unwrap_or(text.len())..]);
        } else if panic.len() < KEPT_BYTES {
            panic.extend(chunk);
        }
        lines += memchr::memchr_iter(b'\n', chunk).count();
        keep_end(&mut end, chunk, KEPT_BYTES + 1); // The one byte tells that there was more.
        Ok(())
    })?;
    lines += usize::from(end.last().is_some_and(|&it| it != b'\n'));
    Ok(Stderr { end, panic, lines })
}

/// Keeps at least the last `bytes`. It cuts seldom, so that a flood does not slow its source down.
pub fn keep_end(text: &mut Vec<u8>, more: &[u8], bytes: usize) {
    text.extend(more);
    if text.len() > 2 * bytes {
        text.drain(..text.len() - bytes);
    }
}
