//! Stands between a program and its interactor, and takes notes.
//!
//! One thread serves both sides, which takes fewer context switches than two would. So it must never
//! wait for one side alone.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;

use super::messages::{Speaker, Transcript};
use super::pipes::{first_ready, never_block, Readiness};
use super::processes::never_preempt;
use super::streams::{keep_end, CHUNK_BYTES};

const KEPT_TURNS: usize = 1000;
const KEPT_BYTES_OF_TURN: usize = 1 << 10;

/// The way from one side to the other.
pub struct Channel {
    speaker: Speaker,
    from: PipeReader,
    to: PipeWriter,
    /// What the listener has had no room for yet.
    unsent: Vec<u8>,
    bytes_heard: usize,
}

/// Passes on all that is said, up to `limit` bytes from each side, and tells whether the program
/// kept to that. The first channel, which is the interactor's, wins a tie. The interactor hears
/// of the program's end only after `ends_unprompted`.
pub fn relay(
    channels: [Channel; 2],
    limit: usize,
    ends_unprompted: impl FnOnce() -> bool,
) -> io::Result<(bool, Transcript)> {
    let (mut transcript, mut chunk) = (Transcript::default(), [0; CHUNK_BYTES]);
    never_preempt();
    let (mut open, mut first_end) = (Vec::from(channels), Some(ends_unprompted));
    while !open.is_empty() {
        let at = first_ready(open.iter().map(Channel::awaited))?;
        let channel = &mut open[at];
        if channel.unsent.is_empty() {
            let length = channel.from.read(&mut chunk)?;
            channel.bytes_heard += length;
            if length == 0 || channel.bytes_heard > limit {
                let is_programs = channel.speaker == Speaker::Program;
                if length > 0 && is_programs {
                    return Ok((false, transcript));
                }
                if let Some(ends_unprompted) = first_end.take() {
                    transcript.interactor_left_first = !is_programs || ends_unprompted();
                }
                open.remove(at);
                continue;
            }
            transcript.note(channel.speaker, &chunk[..length]);
            channel.unsent.extend(&chunk[..length]);
        }
        channel.send();
    }
    Ok((true, transcript))
}

impl Channel {
    pub fn new(speaker: Speaker, from: PipeReader, to: PipeWriter) -> io::Result<Self> {
        never_block(&to)?;
        Ok(Self {
            speaker,
            from,
            to,
            unsent: Vec::new(),
            bytes_heard: 0,
        })
    }

    fn awaited(&self) -> Readiness<'_> {
        match self.unsent.is_empty() {
            true => Readiness::ToRead(self.from.as_fd()),
            false => Readiness::ToWrite(self.to.as_fd()),
        }
    }

    fn send(&mut self) {
        match self.to.write(&self.unsent) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The listener has gone. That must not end the speaker by a signal.
            Err(_) => self.unsent.clear(),
        }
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
