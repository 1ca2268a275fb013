//! What the supervisor does with the bytes that programs print.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Mutex, OnceLock};

use super::protocol::{Speaker, Stderr};

const KEPT_BYTES: usize = 4 << 10;
const KEPT_TURNS: usize = 12;
const PANIC: &[u8] = b"panicked at ";

/// What a program and its interactor have said lately, and who stopped first.
#[derive(Default)]
pub struct Transcript {
    pub turns: Mutex<VecDeque<(Speaker, Vec<u8>)>>,
    pub first_to_leave: OnceLock<Speaker>,
}

impl Transcript {
    /// Passes on all that `speaker` says, and tells whether that was within `limit` bytes.
    pub fn relay(
        &self,
        speaker: Speaker,
        from: impl Read,
        mut to: impl Write,
        limit: usize,
    ) -> io::Result<bool> {
        let is_within_limit = each_chunk(from, limit, |chunk| {
            let mut turns = self.turns.lock().expect("no holder panics");
            match turns.back_mut() {
                Some((last, text)) if *last == speaker => keep_end(text, chunk),
                _ => turns.push_back((
                    speaker,
                    chunk[chunk.len().saturating_sub(KEPT_BYTES)..].to_vec(),
                )),
            }
            if turns.len() > KEPT_TURNS {
                turns.pop_front();
            }
            drop(turns);
            // The listener may have gone. That must not end the speaker by a signal.
            let _ = to.write_all(chunk);
            Ok(())
        });
        let _ = self.first_to_leave.set(speaker);
        is_within_limit
    }
}

/// Hands the stream over piece by piece, and tells whether it ended within `limit` bytes.
pub fn each_chunk(
    stream: impl Read,
    limit: usize,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<bool> {
    let (mut stream, mut chunk) = (stream.take((limit as u64).saturating_add(1)), [0; 16 << 10]);
    loop {
        match stream.read(&mut chunk)? {
            0 => return Ok(stream.limit() > 0),
            length => take(&chunk[..length])?,
        }
    }
}

pub fn read_stderr(stream: impl Read) -> io::Result<Stderr> {
    let Stderr { mut end, mut panic } = Stderr::default();
    each_chunk(stream, usize::MAX, |chunk| {
        if panic.is_empty() {
            // The words may be split between two chunks.
            let text = [&end[end.len().saturating_sub(PANIC.len())..], chunk].concat();
            let start = memchr::memmem::find(&text, PANIC);
            panic.extend(&text[start.unwrap_or(text.len())..]);
        } else if panic.len() < KEPT_BYTES {
            panic.extend(chunk);
        }
        keep_end(&mut end, chunk);
        Ok(())
    })?;
    panic.truncate(KEPT_BYTES);
    Ok(Stderr { end, panic })
}

fn keep_end(text: &mut Vec<u8>, more: &[u8]) {
    text.extend(more);
    text.drain(..text.len().saturating_sub(KEPT_BYTES));
}
