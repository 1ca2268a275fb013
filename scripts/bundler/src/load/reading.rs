//! The reading of one crate: what it starts from, and what it notes on the way.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::BuildScript;

use super::UnusedImport;
use crate::cargo::Crate;

/// What Cargo tells rustc about a crate: its features, `cfg`s and variables.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub krate: &'a Crate<'a>,
    /// What its build script printed.
    pub script: Option<&'a BuildScript>,
}

pub struct Reading<'a> {
    pub own: Environment<'a>,
    pub solution: Environment<'a>,
    /// These are left out.
    pub unused: &'a [UnusedImport],
    pub notes: RefCell<Notes>,
}

#[derive(Default)]
pub struct Notes {
    pub files: Vec<Stamp>,
    /// The string literal of each `compile_error!` that stands for what could not be inlined.
    pub refusals: Vec<String>,
    /// Those that a library has lost, such as `#![no_std]`, and that it needs as a crate.
    pub crate_attributes: String,
}

/// A file, and when it had last been saved before it was read.
#[derive(Clone)]
pub struct Stamp {
    pub path: PathBuf,
    saved: Option<SystemTime>,
}

impl Reading<'_> {
    pub fn will_read(&self, path: &Path) {
        self.notes.borrow_mut().files.push(Stamp::of(path));
    }

    /// A macro call that fails with `message`, if the judge's compiler comes to expand it. The
    /// `arguments` stay, because a repetition around the call needs their metavariables.
    pub fn refusal(&self, message: &str, arguments: &str) -> String {
        let literal = format!("{:?}", format!("{message}: "));
        let call = format!("compile_error!(concat!({literal}, stringify!{arguments}))");
        self.notes.borrow_mut().refusals.push(literal);
        call
    }
}

impl Stamp {
    fn of(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            saved: fs::metadata(path).and_then(|it| it.modified()).ok(),
        }
    }

    pub fn is_outdated(&self) -> bool {
        Self::of(&self.path).saved != self.saved
    }
}
