//! What is typed at a watch: a key and Enter, or a new case.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::mem;
use std::os::fd::AsFd;

use anyhow::{ensure, Context, Result};
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::process::getpgrp;
use rustix::termios::tcgetpgrp;

use crate::terminal::print;

pub const KEYS: &str = "Enter runs it again. A letter and Enter: s hands it on, c adds a case,\n\
    t runs stress, d switches --debug, v switches --verbose.";

/// Linux's terminal drops what follows this many bytes of one line, without a word.
const MAX_TYPED_LINE: usize = 4095;

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Again,
    Send,
    NewCase,
    Stress,
    Debug,
    Verbose,
    Unknown,
}

pub struct TypedCase {
    pub input: String,
    pub answer: Option<String>,
}

/// The watch's stdin. It has no buffer, so what is typed for a submitter stays for that.
pub struct Keyboard {
    stdin: File,
    /// The start of a line whose end has not come yet.
    line: Vec<u8>,
    /// A key that has been read, and not yet dealt with.
    waiting: Option<Key>,
}

impl Keyboard {
    pub fn new() -> Result<Self> {
        Ok(Self {
            stdin: io::stdin().as_fd().try_clone_to_owned()?.into(),
            line: Vec::new(),
            waiting: None,
        })
    }

    /// Returns the key of the next line, if a whole one has been typed. It never waits.
    pub fn next_key(&mut self) -> Option<Key> {
        self.waiting.take().or_else(|| self.read_key())
    }

    /// Forgets each `s` that has been typed so far, up to the first other key.
    pub fn forget_sends(&mut self) {
        while let Some(key) = self.next_key() {
            if key != Key::Send {
                self.waiting = Some(key);
                return;
            }
        }
    }

    fn read_key(&mut self) -> Option<Key> {
        let mut byte = [0];
        while self.has_input() && self.stdin.read(&mut byte).ok()? == 1 {
            if byte != *b"\n" {
                self.line.extend(byte);
                continue;
            }
            return Some(match mem::take(&mut self.line).trim_ascii() {
                b"" => Key::Again,
                b"s" => Key::Send,
                b"c" => Key::NewCase,
                b"t" => Key::Stress,
                b"d" => Key::Debug,
                b"v" => Key::Verbose,
                _ => Key::Unknown,
            });
        }
        None
    }

    /// Asks for an input and then for an answer, and waits for both. Returns `None` if the user
    /// gives no input.
    pub fn read_case(&mut self) -> Result<Option<TypedCase>> {
        print("Type or paste the input, and then press Ctrl-D on a new line:\n")?;
        let Some(input) = self.read_text()? else {
            return Ok(None);
        };
        print("Now the answer in the same way, or only Ctrl-D if you have none:\n")?;
        let answer = self.read_text()?;
        Ok(Some(TypedCase { input, answer }))
    }

    /// Reads up to Ctrl-D. Returns `None` if there was only white space.
    fn read_text(&mut self) -> Result<Option<String>> {
        let mut text = io::read_to_string(&self.stdin).context("cannot read the case")?;
        let may_be_cut = |line: &str| line.len() >= MAX_TYPED_LINE;
        ensure!(
            !self.stdin.is_terminal() || !text.lines().any(may_be_cut),
            "the terminal cuts lines at {MAX_TYPED_LINE} bytes: save this case as a file instead"
        );
        if !text.ends_with('\n') {
            text.push('\n');
        }
        Ok(Some(text).filter(|it| !it.trim().is_empty()))
    }

    /// Returns whether a read would return at once. A watch in the background has no input,
    /// because the terminal would stop it for reading.
    fn has_input(&self) -> bool {
        let is_in_background = tcgetpgrp(&self.stdin).is_ok_and(|group| group != getpgrp());
        let mut wanted = [PollFd::new(&self.stdin, PollFlags::IN)];
        let no_time = Timespec::default();
        !is_in_background && poll(&mut wanted, Some(&no_time)).is_ok_and(|ready| ready > 0)
    }
}
