//! A streaming reader of tokens that are parted by white space, in any line layout.
//!
//! Any Unicode white space parts tokens, and so does a byte order mark.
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
    bytes: io::Bytes<R>,
    token: String,
}

impl<R: io::BufRead> Reader<R> {
    /// Reads nothing yet. O(1).
    pub fn new(source: R) -> Self {
        Self {
            bytes: source.bytes(),
            token: String::new(),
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

    /// Empty at the end of the input. An error describes what stood in the token's place.
    pub(super) fn next_token(&mut self) -> Result<&str, String> {
        self.token.clear();
        while let Some(character) = self.next_char()? {
            if !character.is_whitespace() && character != '\u{feff}' {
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
            match self.bytes.next() {
                None if last == 0 => return Ok(None),
                None => break,
                Some(Err(error)) => return Err(format!("unreadable input: {error}")),
                Some(Ok(byte)) if last == 0 && byte.is_ascii() => return Ok(Some(byte.into())),
                Some(Ok(byte)) => encoded[last] = byte,
            }
            match std::str::from_utf8(&encoded[..=last]) {
                Ok(text) => return Ok(text.chars().next()),
                Err(error) if error.error_len().is_some() => break,
                Err(_) => {} // The character needs another byte.
            }
        }
        Err("text that is not UTF-8".to_owned())
    }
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
