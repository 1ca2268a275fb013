//! A reader of tokens that are separated by white space, in any line layout.
//!
//! Any Unicode white space separates tokens, and so does a byte order mark.
//!
//! ```
//! use grid::input::Reader;
//!
//! let mut reader = Reader::new("3\r\n\t9".as_bytes());
//! assert_eq!(reader.integer("N", 1..=15)?, 3);
//!
//! let error = reader.integer("r", 0..=7).unwrap_err();
//! assert_eq!(error.to_string(), r#"r: expected an integer from 0 to 7, found "9""#);
//! # Ok::<(), grid::input::Error>(())
//! ```

use std::fmt::{self, Display};
use std::io::{self, BufRead};
use std::ops::RangeInclusive;

const END: &str = "the end of the input";

/// Reads tokens from UTF-8 text of any length, whose lines have up to 16 MiB each.
///
/// A read takes time linear in the lines that it passes, and holds one of them in memory. It never
/// waits for a line that it does not need.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    line: String,
    /// Where the unread part of the line starts.
    at: usize,
}

impl<R: BufRead> Reader<R> {
    /// Reads nothing yet. O(1).
    pub fn new(source: R) -> Self {
        let (line, at) = (String::new(), 0);
        Self { source, line, at }
    }

    /// Reads the decimal integer called `name`.
    ///
    /// # Errors
    /// If it is outside `range` or `i128`, and as [`Reader::value`].
    pub fn integer<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let (min, max) = range.into_inner();
        let parse = |token: &str| {
            let number = T::try_from(token.parse().ok()?).ok()?;
            (min <= number && number <= max).then_some(number)
        };
        self.value(name, format_args!("an integer from {min} to {max}"), parse)
    }

    /// Reads the token called `name` as any type that can be parsed.
    ///
    /// # Errors
    /// If it cannot be parsed, and as [`Reader::value`].
    pub fn read<T: std::str::FromStr>(&mut self, name: &str) -> Result<T, Error> {
        self.value(name, "a valid value", |token| token.parse().ok())
    }

    /// Whether no token is left. It waits for the next token, which stays to be read.
    ///
    /// # Errors
    /// If its line is too long, not UTF-8 or unreadable.
    pub fn is_at_end(&mut self) -> Result<bool, Error> {
        match self.token().map(str::len) {
            Ok(length) => self.at -= length,
            Err(found) if found == END => return Ok(true),
            Err(found) => return Err(Error(format!("expected a value or the end, found {found}"))),
        }
        Ok(false)
    }

    /// Reads the token called `name` and converts it with `parse`.
    ///
    /// # Errors
    /// If `parse` gives `None`, the token is missing, or its line is too long, not UTF-8 or
    /// unreadable. The message holds `name`, `expected` and what was found.
    pub fn value<T>(
        &mut self,
        name: &str,
        expected: impl Display,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Error> {
        (self.token())
            .and_then(|token| parse(token).ok_or_else(|| quoted(token)))
            .map_err(|found| Error(format!("{name}: expected {expected}, found {found}")))
    }

    /// An error tells what stood in its place.
    fn token(&mut self) -> Result<&str, String> {
        while self.line[self.at..].chars().all(is_space) {
            let mut source = io::Read::take(&mut self.source, (16 << 20) + 1);
            let mut line = String::new();
            (self.line, self.at) = match source.read_line(&mut line) {
                _ if source.limit() == 0 => Err("a line longer than 16 MiB")?,
                Err(error) => Err(format!("unreadable input: {error}"))?,
                Ok(0) => Err(END)?,
                Ok(_) => (line, 0),
            };
        }
        let rest = self.line[self.at..].trim_start_matches(is_space);
        let length = rest.find(is_space).unwrap_or(rest.len());
        self.at = self.line.len() - rest.len() + length;
        Ok(&rest[..length])
    }
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Escaped and clipped to 64 bytes, so that a message stays one short line.
fn quoted(token: &str) -> String {
    let mut shown = format!("{token:.64}");
    while format!("{shown:?}").len() > 66 {
        shown.pop();
    }
    format!("{shown:?}{}", if shown == token { "" } else { "..." })
}

/// Bad input. It prints as one line that names the value and what is wrong with it.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    /// An error that prints as `name: problem`. Linear in that text.
    pub fn new(name: &str, problem: impl Display) -> Self {
        Self(format!("{name}: {problem}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
