//! A text as the judge's compiler gets it.

use std::hash::Hash;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use crate::store::{Entry, Store};
use crate::toolchain::{Compilation, Rustc};

/// A text, with the compiler and the flags that make its executable.
pub struct Submission<'a> {
    pub source: &'a str,
    pub flags: Vec<String>,
    pub rustc: &'a Rustc,
    pub store: &'a Store,
}

impl Submission<'_> {
    /// The place of its executable in the store.
    pub fn executable(&self) -> Entry<'_> {
        self.store.entry((self.source, self.rustc, &self.flags))
    }

    /// The place in the store for the answer to a `question` about it.
    pub fn finding(&self, question: impl Hash) -> Entry<'_> {
        self.store.finding((self.executable().path(), question))
    }

    /// Makes its executable, unless that is in the store. Returns the errors, if any.
    pub fn compile(&self) -> Result<Option<String>> {
        let entry = self.executable();
        self.rustc
            .executable(self.source, &self.flags, self.store, &entry)
    }

    /// Runs the compiler with `more_flags`, and has it stop before it makes any code.
    pub fn type_check(&self, more_flags: &[&str]) -> Result<Compilation> {
        let mut flags = self.flags.clone();
        flags.push("--emit=metadata".to_owned());
        flags.extend(more_flags.iter().map(|&it| it.to_owned()));
        self.rustc.compile(self.source, &flags, self.store)
    }
}

/// The messages of a compilation that had `--error-format=json`.
pub fn diagnostics_of(compilation: &Compilation) -> impl Iterator<Item = Diagnostic> + '_ {
    let lines = compilation.printed.lines();
    lines.filter_map(|line| serde_json::from_str(line).ok())
}

/// An error of ours in rustc's form, at the place that a `diagnostic` is about.
pub fn error_at(diagnostic: &Diagnostic, message: &str) -> Option<String> {
    let span = diagnostic.spans.iter().find(|it| it.is_primary)?;
    Some(format!(
        "error: {message}\n --> {}:{}:{}\n\n",
        span.file_name, span.line_start, span.column_start
    ))
}
