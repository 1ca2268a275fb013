//! A streaming reader of tokens that are separated by white space, in any line layout.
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

use std::fmt;
use std::io;
use std::ops::RangeInclusive;

const MAX_TOKEN_MIB: usize = 16;
/// Room for 64 plain characters and their quotation marks.
const MAX_QUOTE_BYTES: usize = 66;

/// Reads tokens of up to 16 MiB from UTF-8 text of any length.
///
/// A read takes time linear in the text that it passes and holds one token in memory. It stops
/// at the first space after the token, so it never waits for a line that it does not need.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    /// The bytes that are left in the source's buffer.
    buffered: usize,
    token: String,
    /// The token has been looked at, but not yet read.
    has_peeked: bool,
}

impl<R: io::BufRead> Reader<R> {
    /// Reads nothing yet. O(1).
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffered: 0,
            token: String::new(),
            has_peeked: false,
        }
    }

    /// Reads the decimal integer called `name`.
    ///
    /// # Errors
    /// If it is outside `range` or `i128`, and as [`Reader::value`].
    pub fn integer<T>(&mut self, name: &str, range: RangeInclusive<T>) -> Result<T, Error>
    where
        T: TryFrom<i128> + PartialOrd + fmt::Display,
    {
        let (min, max) = range.into_inner();
        let parse = |token: &str| {
            let number = T::try_from(decimal(token)?).ok()?;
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
    /// If that token is too long, not UTF-8 or unreadable.
    pub fn is_at_end(&mut self) -> Result<bool, Error> {
        let unreadable = |found| Error(format!("expected a value or the end, found {found}"));
        self.has_peeked = !self.next_token().map_err(unreadable)?.is_empty();
        Ok(!self.has_peeked)
    }

    /// Reads the token called `name` and converts it with `parse`.
    ///
    /// # Errors
    /// If `parse` gives `None`, or the token is missing, too long, not UTF-8 or unreadable.
    /// The message holds `name`, `expected` and what was found.
    pub fn value<T>(
        &mut self,
        name: &str,
        expected: impl fmt::Display,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Error> {
        let found = match self.next_token() {
            Ok("") => "the end of the input".to_owned(),
            Ok(token) => match parse(token) {
                Some(value) => return Ok(value),
                None => quoted(token),
            },
            Err(found) => found,
        };
        Err(Error(format!("{name}: expected {expected}, found {found}")))
    }

    /// Whether a further token has begun in what has been read ahead. It never waits.
    pub(super) fn holds_more(&mut self) -> bool {
        let has_token = |rest: &[u8]| !String::from_utf8_lossy(rest).chars().all(is_space);
        self.has_peeked || self.buffered > 0 && self.source.fill_buf().is_ok_and(has_token)
    }

    /// Empty at the end of the input. An error describes what stood in the token's place.
    fn next_token(&mut self) -> Result<&str, String> {
        if std::mem::take(&mut self.has_peeked) {
            return Ok(&self.token);
        }
        self.token.clear();
        while let Some(character) = self.next_char()? {
            if !is_space(character) {
                self.token.push(character);
            } else if !self.token.is_empty() {
                break;
            }
            if self.token.len() > MAX_TOKEN_MIB << 20 {
                return Err(format!("a token longer than {MAX_TOKEN_MIB} MiB"));
            }
        }
        Ok(&self.token)
    }

    fn next_char(&mut self) -> Result<Option<char>, String> {
        let mut encoded = [0; 4];
        for last in 0..4 {
            match self.next_byte()? {
                None if last == 0 => return Ok(None),
                None => break,
                Some(byte @ 0..=127) if last == 0 => return Ok(Some(byte.into())),
                Some(byte) => encoded[last] = byte,
            }
            match std::str::from_utf8(&encoded[..=last]) {
                Ok(text) => return Ok(text.chars().next()),
                Err(error) if error.error_len().is_some() => break,
                Err(_) => {} // The character needs another byte.
            }
        }
        Err("text that is not UTF-8".to_owned())
    }

    fn next_byte(&mut self) -> Result<Option<u8>, String> {
        match self.source.fill_buf() {
            Ok([]) => Ok(None),
            Ok(&[byte, ref rest @ ..]) => {
                self.buffered = rest.len();
                self.source.consume(1);
                Ok(Some(byte))
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => self.next_byte(),
            Err(error) => Err(format!("unreadable input: {error}")),
        }
    }
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

#[inline(never)] // A copy for each integer type is slow to compile.
fn decimal(token: &str) -> Option<i128> {
    token.parse().ok()
}

/// Escaped and clipped, so that a message stays one short line.
fn quoted(token: &str) -> String {
    let mut shown = format!("{token:.MAX_QUOTE_BYTES$}");
    while format!("{shown:?}").len() > MAX_QUOTE_BYTES {
        shown.pop();
    }
    let ellipsis = if shown == token { "" } else { "..." };
    format!("{shown:?}{ellipsis}")
}

/// Bad input. It prints as one line that names the value and what is wrong with it.
#[derive(Debug)]
pub struct Error(String);

impl Error {
    /// An error that prints as `name: problem`. Linear in that text.
    pub fn new(name: &str, problem: impl fmt::Display) -> Self {
        Self(format!("{name}: {problem}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
