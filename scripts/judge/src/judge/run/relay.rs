//! Passes on what a program and its interactor say, and records it for the report on a failure.
//!
//! One thread serves both sides, which takes fewer context switches than two would. That thread
//! must therefore never block on one side alone.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;

use super::messages::{Speaker, Transcript};
use super::pipes::{is_ready, never_block, wait_for_any};
use super::process_table::ProcessTable;
use super::processes::never_preempt;
use super::streams::{keep_end, CHUNK_BYTES};

const KEPT_TURNS: usize = 1000;
const KEPT_BYTES_OF_TURN: usize = 1 << 10;

/// After the program's end, the interactor gets this long to act on what it was told before.
const TIME_TO_REACT: Duration = Duration::from_secs(1);

/// The interactor counts as waiting when this many checks in a row find it asleep. A single check
/// can fall into the gap in which one of its processes hands over to another.
const LOOKS_TO_BE_SURE: u32 = 3;

/// One direction of a dialogue, from the speaker's stdout to the listener's stdin.
pub struct Channel {
    speaker: Speaker,
    from: PipeReader,
    to: PipeWriter,
    /// The bytes that have been read, but did not yet fit into the listener's pipe.
    unsent: Vec<u8>,
    bytes_heard: usize,
}

/// The thread that serves the two channels.
pub struct Relay {
    thread: JoinHandle<io::Result<Transcript>>,
    flags: Arc<Flags>,
}

/// What that thread and the supervisor's main thread tell each other.
#[derive(Default)]
struct Flags {
    program_is_over_limit: AtomicBool,
    interactor_has_ended: AtomicBool,
}

/// Connects the stdin and stdout of the two commands to a pair of channels. The interactor's
/// channel comes first, and so is served first if both are ready.
pub fn connect(program: &mut Command, interactor: &mut Command) -> io::Result<[Channel; 2]> {
    Ok([
        Channel::new(Speaker::Interactor, interactor, program)?,
        Channel::new(Speaker::Program, program, interactor)?,
    ])
}

impl Relay {
    /// Starts to pass on up to `limit` bytes from each side.
    pub fn start(channels: [Channel; 2], limit: usize, interactor: Pid) -> Self {
        let flags = Arc::new(Flags::default());
        let shared = Arc::clone(&flags);
        let thread = thread::spawn(move || serve(channels, limit, interactor, &shared));
        Self { thread, flags }
    }

    /// Tells whether the program has said more than the limit.
    pub fn program_is_over_limit(&self) -> bool {
        self.flags.program_is_over_limit.load(Ordering::Relaxed)
    }

    /// Lets the thread know that the interactor has ended.
    pub fn note_end_of_interactor(&self) {
        self.flags
            .interactor_has_ended
            .store(true, Ordering::Relaxed);
    }

    /// Waits until both sides have closed their pipes. Returns what they said, and whether the
    /// program said more than the limit.
    pub fn finish(self) -> io::Result<(Transcript, bool)> {
        let transcript = self.thread.join().expect("the relay does not panic")?;
        let is_over_limit = self.flags.program_is_over_limit.load(Ordering::Relaxed);
        Ok((transcript, is_over_limit))
    }
}

/// Serves the channels until both have ended.
fn serve(
    channels: [Channel; 2],
    limit: usize,
    interactor: Pid,
    flags: &Flags,
) -> io::Result<Transcript> {
    never_preempt();
    let mut transcript = Transcript::default();
    let mut chunk = [0; CHUNK_BYTES];
    let mut open = Vec::from(channels);
    while !open.is_empty() {
        let is_first_to_end = open.len() == 2;
        let index = first_ready(&open)?;
        let channel = &mut open[index];
        if !channel.unsent.is_empty() {
            channel.send();
            continue;
        }

        let length = channel.from.read(&mut chunk)?;
        channel.bytes_heard += length;
        let is_over_limit = channel.bytes_heard > limit;
        if length > 0 && !is_over_limit {
            transcript.note(channel.speaker, &chunk[..length]);
            channel.unsent.extend(&chunk[..length]);
            channel.send();
        } else if is_over_limit && channel.speaker == Speaker::Program {
            flags.program_is_over_limit.store(true, Ordering::Relaxed);
            // A closed pipe would make the program fail in another way before it is stopped.
            io::copy(&mut channel.from, &mut io::sink())?;
            break;
        } else {
            if is_first_to_end {
                transcript.interactor_left_first = channel.speaker == Speaker::Interactor
                    || ends_by_itself(interactor, &flags.interactor_has_ended);
            }
            // Dropping the channel closes the listener's stdin, so it sees the end only now.
            open.remove(index);
        }
    }
    Ok(transcript)
}

/// Waits until one of the `channels` can go on, and returns its index.
fn first_ready(channels: &[Channel]) -> io::Result<usize> {
    let mut pipes: Vec<PollFd> = channels.iter().map(Channel::awaited_pipe).collect();
    loop {
        wait_for_any(&mut pipes, None)?;
        if let Some(index) = pipes.iter().position(is_ready) {
            return Ok(index);
        }
    }
}

/// Waits until the `interactor` ends, goes to sleep, or has had [`TIME_TO_REACT`]. Returns whether
/// it ended. Its stdin is still open, so such an end cannot result from the program's.
fn ends_by_itself(interactor: Pid, has_ended: &AtomicBool) -> bool {
    let start = Instant::now();
    let mut table = ProcessTable::default();
    let mut looks_asleep = 0;
    while !has_ended.load(Ordering::Relaxed) {
        if looks_asleep == LOOKS_TO_BE_SURE || start.elapsed() > TIME_TO_REACT {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
        if table.is_asleep(interactor) {
            looks_asleep += 1;
        } else {
            looks_asleep = 0;
        }
    }
    true
}

impl Channel {
    fn new(speaker: Speaker, speaking: &mut Command, listening: &mut Command) -> io::Result<Self> {
        let (from, speakers_stdout) = io::pipe()?;
        let (listeners_stdin, to) = io::pipe()?;
        speaking.stdout(speakers_stdout);
        listening.stdin(listeners_stdin);
        never_block(&to)?;
        Ok(Self {
            speaker,
            from,
            to,
            unsent: Vec::new(),
            bytes_heard: 0,
        })
    }

    /// Returns the pipe that must be ready for the channel to go on.
    fn awaited_pipe(&self) -> PollFd<'_> {
        if self.unsent.is_empty() {
            PollFd::new(&self.from, PollFlags::IN)
        } else {
            PollFd::new(&self.to, PollFlags::OUT)
        }
    }

    /// Sends as much as the listener has room for.
    fn send(&mut self) {
        match self.to.write(&self.unsent) {
            Ok(length) => drop(self.unsent.drain(..length)),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The listener has closed its stdin. The text is dropped and the channel stays open, so
            // that the speaker gets no `SIGPIPE`.
            Err(_) => self.unsent.clear(),
        }
    }
}

impl Transcript {
    /// Returns the side that spoke last, if either has spoken.
    pub fn last_speaker(&self) -> Option<Speaker> {
        self.turns.back().map(|(speaker, _)| *speaker)
    }

    /// Adds `text` to the last turn, or starts a new turn if the speaker has changed.
    fn note(&mut self, speaker: Speaker, text: &[u8]) {
        if self.last_speaker() != Some(speaker) {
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
