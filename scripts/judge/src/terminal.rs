//! Writes to stdout and stderr, with colour and progress on a terminal only.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::Mutex;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Error, Result};

/// A line of progress is cut to fit a usual terminal, because a line that wraps cannot be wiped.
const MAX_PROGRESS_WIDTH: usize = MIN_WIDTH - 1;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(400);

/// The width of a report that goes to a file or a pipe.
const DEFAULT_WIDTH: usize = 120;
const MIN_WIDTH: usize = 60;
const MAX_WIDTH: usize = 1000;

/// Writes `text` to stdout at once. Unlike `print!`, it does not panic if stdout is closed.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}

/// Tells whether `error` only means that the reader of our output, such as `head`, has ended.
pub fn is_closed_output(error: &Error) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

/// Prints each of `texts` as a [`warning`].
pub fn warnings(texts: &[String]) {
    texts.iter().for_each(|text| warning(text));
}

/// Prints a warning to stderr, unless the same one has been printed before.
pub fn warning(text: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut said = SAID.lock().expect("no holder panics");
    if said.insert(text.to_owned()) {
        to_stderr(&format!("warning: {text}\n"));
    }
}

/// Returns the number of columns that a report should keep to: those of the terminal, or else
/// `COLUMNS`.
pub fn width() -> usize {
    let of_terminal = rustix::termios::tcgetwinsize(io::stdout()).map(|size| size.ws_col.into());
    let of_terminal = of_terminal.ok().filter(|&columns| columns > 0);
    let of_variable = || env::var("COLUMNS").ok()?.parse().ok();
    let columns = of_terminal.or_else(of_variable).unwrap_or(DEFAULT_WIDTH);
    columns.clamp(MIN_WIDTH, MAX_WIDTH)
}

/// Makes `text` green if it `is_good`, and red if not, provided that stdout shows colours.
pub fn coloured(text: &str, is_good: bool) -> String {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_refused || !io::stdout().is_terminal() {
        return text.to_owned();
    }
    format!("\x1b[{}m{text}\x1b[0m", if is_good { 32 } else { 31 })
}

/// Runs `work`. If that takes a while and stderr is a terminal, it shows the current `status` there
/// until `work` ends.
pub fn showing<T>(status: impl Fn() -> String + Sync, work: impl FnOnce() -> T) -> T {
    let (sender, receiver) = mpsc::channel::<()>();
    let status = &status;
    thread::scope(|scope| {
        // The thread ends when this is dropped, which it is even if `work` panics.
        let _sender = sender;
        scope.spawn(move || {
            let mut line = None;
            while receiver.recv_timeout(PROGRESS_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                drop(line.take());
                line = Some(Progress::start(&status()));
            }
        });
        work()
    })
}

/// A line on stderr that lasts as long as this value.
struct Progress {
    width: usize,
}

impl Progress {
    fn start(text: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self { width: 0 };
        }
        let text = format!("{text:.MAX_PROGRESS_WIDTH$}");
        to_stderr(&text);
        Self {
            width: text.len().min(MAX_PROGRESS_WIDTH),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.width > 0 {
            to_stderr(&format!("\r{}\r", " ".repeat(self.width)));
        }
    }
}

/// Wipes the line of progress that a process may have left when it was ended.
#[cfg(feature = "watch")]
pub fn wipe_line() {
    if io::stderr().is_terminal() {
        to_stderr("\r\x1b[K");
    }
}

/// Writes `text` to stderr, and ignores a failure, which there would be no place to report.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
