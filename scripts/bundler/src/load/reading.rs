//! The reading of one crate: what it starts from, and what it notes on the way.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use cargo_metadata::BuildScript;

use crate::changes::Stamp;
use crate::find::Crate;

/// Changes the text of the file at a path, before anything else does.
pub type Edit<'a> = &'a dyn Fn(String, &Path) -> String;

/// What Cargo tells rustc about a crate: its features, `cfg`s and variables.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub krate: &'a Crate<'a>,
    /// What its build script printed.
    pub script: Option<&'a BuildScript>,
}

/// The state of reading one crate.
pub struct Reading<'a> {
    /// The environment of the crate that is read.
    pub own: Environment<'a>,
    /// The environment of the solution, which applies inside an exported macro.
    pub solution: Environment<'a>,
    pub edit: Edit<'a>,
    pub notes: RefCell<Notes>,
}

/// What was found out while a crate was read, besides its text.
#[derive(Default)]
pub struct Notes {
    /// The files that were read, if the crate is local. A published one never changes.
    pub files: Vec<Stamp>,
    /// The files that `include_str!` and `include_bytes!` name. None of them has been read.
    pub included_files: Vec<PathBuf>,
    /// The string literal of each `compile_error!` that stands for what could not be inlined.
    pub refusals: Vec<String>,
    /// The attributes that a library has lost and needs as a crate, such as `#![no_std]`.
    pub crate_attributes: String,
}

impl Reading<'_> {
    /// Notes that the text depends on the file at `path`, which need not exist.
    pub fn will_read(&self, path: &Path) {
        if self.own.krate.is_local() {
            self.notes.borrow_mut().files.push(Stamp::of(path));
        }
    }

    /// Returns a `compile_error!` with `message`, which fails only if the judge's compiler expands
    /// it. The `arguments` of the replaced call stay in it, because a `$(..)*` around the call
    /// needs their metavariables.
    pub fn refusal(&self, message: &str, arguments: &str) -> String {
        let literal = format!("{:?}", format!("{message}: "));
        let call = format!("compile_error!(concat!({literal}, stringify!{arguments}))");
        self.notes.borrow_mut().refusals.push(literal);
        call
    }
}
