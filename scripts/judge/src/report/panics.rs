//! Reads what a Rust program prints when it panics.

use super::positions::Position;
use crate::judge::Stderr;

/// Parts of the paths of code that the user did not write.
const FOREIGN_PATHS: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

/// The first panic of a run.
pub struct Panic {
    /// Its place and its message, from the words `panicked at` on.
    pub message: String,
    /// The calls in its backtrace that are not in std or a provided crate, the innermost first.
    pub frames: Vec<Frame>,
}

/// A call in a backtrace.
pub struct Frame {
    pub function: String,
    /// The file, the line and the column, as they were printed.
    pub place: String,
}

impl Panic {
    /// Returns `None` if the program did not panic.
    pub fn in_stderr(stderr: &Stderr) -> Option<Self> {
        if stderr.panic.is_empty() {
            return None;
        }
        let text = String::from_utf8_lossy(&stderr.panic);
        let Some((message, backtrace)) = text.split_once("\nstack backtrace:\n") else {
            let advice = text.find("\nnote: run with `RUST_BACKTRACE");
            return Some(Self {
                message: text[..advice.unwrap_or(text.len())].to_owned(),
                frames: Vec::new(),
            });
        };
        let mut frames = frames_in(backtrace.lines().take_while(|it| is_of_backtrace(it)));
        // The backtrace of a deep recursion is longer than what is kept of a panic.
        if backtrace.lines().all(is_of_backtrace) && stderr.has_cut_panic() {
            frames.extend(frames_in(String::from_utf8_lossy(&stderr.end).lines()));
        }
        Some(Self {
            message: message.to_owned(),
            frames,
        })
    }

    /// Returns the panic's own place, if that is in a bundle.
    pub fn position(&self) -> Option<Position> {
        // Before Rust 1.73, the place follows the message, which stands in quotes.
        let place = match self.message.strip_prefix("panicked at '") {
            Some(rest) => rest.rsplit("', ").next()?,
            None => self.message.lines().next()?,
        };
        Position::first_in(place)
    }

    /// Returns the places in a bundle that led to the panic, starting with its own.
    pub fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        let places = self.frames.iter().map(|frame| frame.place.as_str());
        let calls = places.filter_map(Position::first_in);
        self.position().into_iter().chain(calls)
    }

    /// Returns the frames without the innermost one, if that is the panic's own place.
    pub fn callers(&self) -> &[Frame] {
        let is_own_place = |frame: &Frame| {
            let position = Position::first_in(&frame.place);
            position.is_some() && position == self.position()
        };
        match &self.frames[..] {
            [innermost, callers @ ..] if is_own_place(innermost) => callers,
            all => all,
        }
    }

    /// Returns words such as `attempt to add with overflow`, if an overflow check has panicked.
    pub fn overflow(&self) -> Option<&str> {
        let from_attempt = &self.message[self.message.find("attempt to ")?..];
        // Before Rust 1.73, the message stands in quotes.
        let cause = from_attempt.split(['\'', '\n']).next()?;
        cause.ends_with(" with overflow").then_some(cause)
    }
}

/// Tells whether `line` starts as those of a backtrace do, with a frame's number or with spaces.
fn is_of_backtrace(line: &str) -> bool {
    line.starts_with(|first: char| first == ' ' || first.is_ascii_digit())
}

/// Parses the `lines` of a backtrace with `RUST_BACKTRACE=full`, in which a frame looks like this:
///
/// ```text
///    7:     0x55d0c1a2b3c4 - Main::main::h0123456789abcdef
///                                at Main.rs:7:14
/// ```
fn frames_in<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Frame> {
    let mut frames = Vec::new();
    let mut function = "";
    for line in lines {
        let Some(place) = line.trim_start().strip_prefix("at ") else {
            function = line.split_once(" - ").map_or(line, |(_, name)| name).trim();
            continue;
        };
        if place.contains(".rs:") && !FOREIGN_PATHS.iter().any(|it| place.contains(it)) {
            frames.push(Frame {
                function: without_hash(function).to_owned(),
                place: place.to_owned(),
            });
        }
    }
    frames
}

fn without_hash(function: &str) -> &str {
    match function.rsplit_once("::h") {
        Some((name, hash)) if hash.len() == 16 && u64::from_str_radix(hash, 16).is_ok() => name,
        _ => function,
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn panic_in(printed: &str) -> Panic {
        let mut stderr = Stderr::default();
        stderr.write_all(printed.as_bytes()).unwrap();
        Panic::in_stderr(&stderr).unwrap()
    }

    #[test]
    fn the_forms_before_and_after_rust_1_73_are_both_read() {
        let overflow = "attempt to add with overflow";
        for (message, cause) in [
            (overflow, Some(overflow)),
            ("two\n'lines', Main.rs:1", None),
        ] {
            for printed in [
                format!("thread 'main' panicked at '{message}', Main.rs:7:14\n"),
                format!("thread 'main' panicked at Main.rs:7:14:\n{message}\n"),
            ] {
                let panic = panic_in(&printed);
                assert!(
                    panic.position() == Position::first_in("Main.rs:7:14"),
                    "{printed}"
                );
                assert_eq!(panic.overflow(), cause);
            }
        }
    }
}
