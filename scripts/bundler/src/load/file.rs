//! One source file, and errors that point into it.

use std::fmt::Display;
use std::fs;
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure, Context, Error, Result};

use super::reading::Reading;
use crate::find::Crate;
use crate::syntax::{items, lex, Item, Token, TracedText};

/// The longest chain of tokens that syn is asked to parse. syn recurses even without brackets, as
/// in `- - - 1`, and could overflow the stack. A file with a longer chain is left to rustc to
/// check.
const MAX_PARSED_CHAIN: usize = 4096;
const MAX_FILE_DEPTH: usize = 128;

/// A source file of a crate that is being read.
pub struct File<'a> {
    pub path: PathBuf,
    /// The file's content, without a byte order mark or a shebang, and with lines that end in LF.
    pub text: TracedText,
    pub krate: &'a Crate<'a>,
    pub reading: &'a Reading<'a>,
    /// The file that names this one.
    parent: Option<&'a File<'a>>,
}

impl<'a> File<'a> {
    /// Reads the crate's root file.
    pub fn root(reading: &'a Reading<'a>) -> Result<Self> {
        Self::read(reading.own.krate.target.src_path.as_ref(), reading, None)
    }

    /// Reads a file that this one names.
    pub fn child(&'a self, path: &Path) -> Result<Self> {
        Self::read(path, self.reading, Some(self))
    }

    fn read(path: &Path, reading: &'a Reading<'a>, parent: Option<&'a Self>) -> Result<Self> {
        let krate = reading.own.krate;
        let unreadable = || format!("cannot read {}", krate.shown(path));
        reading.will_read(path);
        let real_path = path.canonicalize().with_context(unreadable)?;
        let text = fs::read_to_string(path).with_context(unreadable)?;
        let text = (reading.edit)(text, &real_path);
        let text = as_rustc_reads_it(&text);
        let mut ancestors = iter::successors(parent, |file| file.parent);
        ensure!(
            ancestors.clone().count() < MAX_FILE_DEPTH,
            "{}: files name each other more than {MAX_FILE_DEPTH} deep",
            krate.shown(path)
        );
        ensure!(
            ancestors.all(|file| file.path.canonicalize().ok().as_ref() != Some(&real_path)),
            "{} includes itself",
            krate.shown(path)
        );
        Ok(Self {
            path: path.to_owned(),
            text: TracedText::of_file(path, krate.is_local(), text),
            krate,
            reading,
            parent,
        })
    }

    pub fn tokens(&self) -> Result<Vec<Token<'_>>> {
        lex(&self.text).map_err(|error| self.error_at(error.at, error))
    }

    /// Fails unless the file parses as a module's content or as an expression. `tokens` are the
    /// file's.
    pub fn check_syntax(&self, tokens: &[Token]) -> Result<()> {
        if longest_chain(tokens) > MAX_PARSED_CHAIN {
            return Ok(());
        }
        let Err(error) = syn::parse_file(&self.text) else {
            return Ok(());
        };
        if syn::parse_str::<syn::Expr>(&self.text).is_ok() {
            return Ok(());
        }
        // At the end of the file there is no token to point at, and the span is empty.
        let span = error.span().byte_range();
        let at = if span.is_empty() {
            self.text.trim_end().len()
        } else {
            span.start
        };
        Err(self.error_at(at, format!("syntax error: {error}")))
    }

    /// Returns whether the file holds one expression and not items. `include!` takes either.
    pub fn is_expression(&self) -> Result<bool> {
        let tokens = self.tokens()?;
        let first = items(&tokens).first().map(|item| item.tokens);
        Ok(first.is_some_and(|first| Item::starting(first).is_none()))
    }

    /// Makes an error that names the line of a byte offset.
    pub fn error_at(&self, at: usize, problem: impl Display) -> Error {
        let line = 1 + self.text[..at].matches('\n').count();
        anyhow!("{}:{line}: {problem}", self.krate.shown(&self.path))
    }
}

/// Drops a byte order mark and a shebang, and ends each line in LF. The lines keep their numbers.
fn as_rustc_reads_it(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let after_hash_bang = text.strip_prefix("#!");
    let has_shebang = after_hash_bang.is_some_and(|rest| !rest.trim_start().starts_with('['));
    if has_shebang {
        text.drain(..text.find('\n').unwrap_or(text.len()));
    }
    // A `//` comment on the last line would swallow what is put after the file.
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// Returns an upper bound on the depth of the syntax tree. It is the number of tokens in a
/// statement plus the same measure of its deepest bracket, for the statement where that is largest.
fn longest_chain(tokens: &[Token]) -> usize {
    let chain = |statement: &[Token]| {
        let inner = statement.iter().map(|token| longest_chain(&token.inner));
        statement.len() + inner.max().unwrap_or(0)
    };
    let statements = tokens.split(|token| token.text == ";");
    statements.map(chain).max().unwrap_or(0)
}
