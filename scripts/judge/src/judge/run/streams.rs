//! What the supervisor does with the bytes that programs print.

use std::io::{self, Read, Write};
use std::sync::Mutex;

use super::messages::{Speaker, Stderr, Transcript, KEPT_BYTES};

const KEPT_TURNS: usize = 1000;
const KEPT_BYTES_OF_TURN: usize = 1 << 10;
const PANIC: &[u8] = b"panicked at ";

/// Stands between a program and its interactor, and takes notes.
#[derive(Default)]
pub struct Relay(Mutex<Transcript>);

impl Relay {
    /// Passes on all that `speaker` says, and tells whether that was within `limit` bytes.
    pub fn pass_on(
        &self,
        speaker: Speaker,
        from: impl Read,
        mut to: impl Write,
        limit: usize,
    ) -> io::Result<bool> {
        let is_within_limit = each_chunk(from, limit, |chunk| {
            self.with_transcript(|transcript| transcript.note(speaker, chunk));
            // The listener may have gone. That must not end the speaker by a signal.
            let _ = to.write_all(chunk);
            Ok(())
        });
        self.with_transcript(|it| *it.first_to_leave.get_or_insert(speaker));
        is_within_limit
    }

    pub fn with_transcript<T>(&self, work: impl FnOnce(&mut Transcript) -> T) -> T {
        work(&mut self.0.lock().expect("no holder panics"))
    }
}

impl Transcript {
    fn note(&mut self, speaker: Speaker, text: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            if self.turns.len() == KEPT_TURNS {
                self.turns.pop_front();
            }
            self.turns.push_back((speaker, Vec::new()));
            self.exchanges += u64::from(speaker == Speaker::Program);
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            keep_end(turn, text, KEPT_BYTES_OF_TURN);
        }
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
        keep_end(&mut end, chunk, KEPT_BYTES + 1); // The one byte tells that there was more.
        Ok(())
    })?;
    Ok(Stderr { end, panic })
}

/// Keeps at least the last `bytes`. It cuts seldom, so that a flood does not slow its source down.
fn keep_end(text: &mut Vec<u8>, more: &[u8], bytes: usize) {
    text.extend(more);
    if text.len() > 2 * bytes {
        text.drain(..text.len() - bytes);
    }
}
