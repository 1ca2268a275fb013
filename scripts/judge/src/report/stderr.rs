//! What a program wrote to stderr, with a panic picked out.

use super::excerpt::{block, is_verbose, last_block};
use crate::run::Stderr;

/// Parts of the paths of code that the user did not write.
const FOREIGN: [&str; 4] = ["/rustc/", "/rustlib/", "/registry/src/", "/git/checkouts/"];

/// What came last before any panic, the panic, and the user's frames of its backtrace.
pub fn stderr(Stderr { end, panic }: &Stderr) -> String {
    let panic = String::from_utf8_lossy(panic);
    let first_line = panic.lines().next().unwrap_or_default().as_bytes();
    let before = match memchr::memmem::find(end, first_line) {
        Some(at) if !panic.is_empty() && !is_verbose() => {
            let line_start = memchr::memrchr(b'\n', &end[..at]).unwrap_or(0);
            end[..line_start].trim_ascii_end()
        }
        _ => end,
    };
    let mut text = String::new();
    if !before.is_empty() {
        text += &last_block("stderr", before);
    }
    let (message, backtrace) = panic
        .split_once("\nstack backtrace:\n")
        .unwrap_or((&panic, ""));
    if let Some(message) = message
        .split("\nnote: run with `RUST_BACKTRACE")
        .next()
        .filter(|it| !it.is_empty())
    {
        text += &block("panic", message.as_bytes());
    }
    match own_frames(backtrace) {
        frames if frames.is_empty() => text,
        frames => text + &block("backtrace", frames.as_bytes()),
    }
}

/// A frame is a line with its number and function, and then one with `at` and its position.
fn own_frames(backtrace: &str) -> String {
    let lines = Vec::from_iter(backtrace.lines().take_while(|line| line.starts_with(' ')));
    let frame = |pair: &[&str]| {
        let position = pair[1].trim_start().strip_prefix("at ")?;
        let function = pair[0].split_once(": ").map_or(pair[0], |it| it.1).trim();
        let is_own = position.contains(".rs:") && !FOREIGN.iter().any(|it| position.contains(it));
        is_own.then(|| format!("{} in {function}\n", position.trim_start_matches("./")))
    };
    lines.windows(2).filter_map(frame).collect()
}
