//! A process that works for the watch, and the messages that it sends.
//!
//! It is a fresh copy of this tool, whose stdin is a socket to the watch. It prints on the terminal
//! itself, and writes each message to the socket as a line of JSON.

use std::ffi::{OsStr, OsString};
use std::io::{BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{self, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::files::Inputs;
use crate::commands::on_pass::Offer;
use crate::judge::this_tool;

/// What a child that judges tells the watch, in this order.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// It comes once after the planning, and once after the last case.
    Inputs(Inputs),
    Verdict(Offer),
    /// The line to print about an overflow. It comes only after [`Child::tell_to_continue`].
    Overflow(String),
}

pub enum Event {
    Message(Message),
    Ended { has_passed: bool },
}

/// Dropping this value ends the process, and with it its compilers and programs.
pub struct Child {
    process: process::Child,
    socket: UnixStream,
    messages: Receiver<Message>,
    pub started: SystemTime,
}

impl Child {
    /// Makes the call of `command` for the solution `name` of the workspace at `root`.
    pub fn command(
        root: &Path,
        command: &str,
        flags: &[OsString],
        name: &OsStr,
    ) -> Result<Command> {
        let mut call = this_tool()?;
        call.args(["--watched", "--workspace"]).arg(root);
        call.arg(command).args(flags).arg("--").arg(name);
        Ok(call)
    }

    pub fn start(mut call: Command) -> Result<Self> {
        let (socket, childs_end) = UnixStream::pair()?;
        let process = call.stdin(OwnedFd::from(childs_end)).spawn();
        let process = process.context("cannot start a run")?;
        let lines = BufReader::new(socket.try_clone()?).lines();
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                // A child that is ended may leave half a line.
                if let Ok(message) = serde_json::from_str(&line) {
                    let _ = sender.send(message);
                }
            }
        });
        Ok(Self {
            process,
            socket,
            messages,
            started: SystemTime::now(),
        })
    }

    /// Waits for a message or for the child's end, but for no longer than `patience`.
    pub fn next_event(&mut self, patience: Duration) -> Option<Event> {
        match self.messages.recv_timeout(patience) {
            Ok(message) => Some(Event::Message(message)),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                let has_passed = self.process.wait().is_ok_and(|status| status.success());
                Some(Event::Ended { has_passed })
            }
        }
    }

    /// Tells a child that has sent its verdict that any hand-on is over.
    pub fn tell_to_continue(&mut self) {
        let _ = self.socket.write_all(b"\n"); // It may have ended already.
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
