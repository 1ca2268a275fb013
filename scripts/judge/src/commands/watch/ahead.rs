//! Prepares for the first save of each new problem, while the user reads its statement.
//!
//! A child gets the site's compiler ready and bundles the fresh template, which builds the
//! template's crates. It writes no bundle.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::child::Child;
use crate::cli::Invocation;
use crate::terminal;

/// The new solutions that are prepared for, one after the other.
pub struct Preparations {
    root: PathBuf,
    flags: Vec<OsString>,
    waiting: VecDeque<PathBuf>,
    child: Option<Child>,
    /// What the children say, such as rustup's progress. The watch's own thread prints it, and
    /// so never during a hand-on.
    lines: Receiver<String>,
    line_sender: Sender<String>,
}

impl Preparations {
    pub fn new(root: &Path, invocation: &Invocation) -> Self {
        let (line_sender, lines) = mpsc::channel();
        Self {
            root: root.to_owned(),
            flags: invocation.flags_for("bundle", &[]),
            waiting: VecDeque::new(),
            child: None,
            lines,
            line_sender,
        }
    }

    pub fn add(&mut self, source: &Path) {
        self.waiting.push_back(source.to_owned());
    }

    /// Prints what has been said, and starts the next child if the last has ended. It never waits.
    pub fn advance(&mut self) -> Result<()> {
        for line in self.lines.try_iter() {
            terminal::to_stderr(&format!("{line}\n"));
        }
        // Such a child sends no message, so its only event is its end.
        self.child
            .take_if(|it| it.next_event(Duration::ZERO).is_some());
        if self.child.is_none() {
            if let Some(source) = self.waiting.pop_front() {
                self.child = Some(self.start(&source)?);
            }
        }
        Ok(())
    }

    fn start(&self, source: &Path) -> Result<Child> {
        let (reader, writer) = io::pipe()?;
        let mut call = Child::command(&self.root, "bundle", &self.flags, source.as_ref())?;
        call.stderr(writer);
        let sender = self.line_sender.clone();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Child::start(call)
    }
}
