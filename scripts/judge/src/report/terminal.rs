//! Writing to stdout and stderr, with colour and progress on a terminal only.

use std::env;
use std::io::{self, IsTerminal, Write};

/// Unlike `print!`, this does not panic on a closed stdout.
pub fn print(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
}

/// Whoever was reading, such as `head`, has had enough.
pub fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

pub fn error(error: &anyhow::Error) {
    to_stderr(&format!("error: {error:#}\n"));
}

pub fn warning(text: &str) {
    to_stderr(&format!("warning: {text}\n"));
}

/// Green or red, for stdout.
pub(super) fn coloured(text: &str, is_good: bool) -> String {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_refused || !io::stdout().is_terminal() {
        return text.to_owned();
    }
    format!("\x1b[{}m{text}\x1b[0m", if is_good { 32 } else { 31 })
}

/// A line on stderr that lasts as long as this value.
pub struct Progress {
    width: usize,
}

impl Progress {
    pub fn start(text: &str) -> Self {
        let width = if io::stderr().is_terminal() {
            text.len()
        } else {
            0
        };
        to_stderr(&text[..width]);
        Self { width }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            to_stderr(&format!("\r{}\r", " ".repeat(self.width)));
        }
    }
}

fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
