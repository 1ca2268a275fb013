//! What is typed at a watch: a key and Enter, or a new case.

use std::fs::File;
use std::io::{self, Read};
use std::mem;
use std::os::fd::AsFd;

use anyhow::Result;
use rustix::event::{poll, PollFd, PollFlags, Timespec};
use rustix::process::getpgrp;
use rustix::termios::tcgetpgrp;

pub const KEYS: &str = "Enter runs it again. A letter and Enter: s hands it on,\n\
    t runs stress, d switches --debug, v switches --verbose.";

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Again,
    Send,
    Stress,
    Debug,
    Verbose,
    Unknown,
}

/// The watch's stdin. It has no buffer, so what is typed for a submitter stays for that.
pub struct Keyboard {
    stdin: File,
    /// The start of a line whose end has not come yet.
    line: Vec<u8>,
}

impl Keyboard {
    pub fn new() -> Result<Self> {
        Ok(Self {
            stdin: io::stdin().as_fd().try_clone_to_owned()?.into(),
            line: Vec::new(),
        })
    }

    /// Returns the key of the next line, if a whole one has been typed. It never waits.
    pub fn next_key(&mut self) -> Option<Key> {
        let mut byte = [0];
        while self.has_input() && self.stdin.read(&mut byte).ok()? == 1 {
            if byte != *b"\n" {
                self.line.extend(byte);
                continue;
            }
            return Some(match mem::take(&mut self.line).trim_ascii() {
                b"" => Key::Again,
                b"s" => Key::Send,
                b"t" => Key::Stress,
                b"d" => Key::Debug,
                b"v" => Key::Verbose,
                _ => Key::Unknown,
            });
        }
        None
    }

    /// Returns whether a read would return at once. In the background it would stop the watch.
    fn has_input(&self) -> bool {
        let is_in_background = tcgetpgrp(&self.stdin).is_ok_and(|group| group != getpgrp());
        let mut wanted = [PollFd::new(&self.stdin, PollFlags::IN)];
        let no_time = Timespec::default();
        !is_in_background && poll(&mut wanted, Some(&no_time)).is_ok_and(|ready| ready > 0)
    }
}
