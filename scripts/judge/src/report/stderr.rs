//! What a program wrote to stderr, with a panic picked out.

use super::excerpt::Detail;
use super::positions::with_real_positions;
use super::Reporter;
use crate::judge::{Judgement, Stderr, Verdict};

impl<Cases> Reporter<'_, Cases> {
    /// What came last before any panic, the panic, and what a second run tells about that.
    pub(super) fn stderr(&self, judgement: &Judgement) -> String {
        let (Stderr { end, panic, .. }, detail) = (&judgement.run.stderr, self.detail());
        let renamed = |text: &[u8]| match &self.prepared.bundle {
            Some((bundle, path)) => with_real_positions(text, bundle, path),
            None => text.to_vec(),
        };
        let (before, message) = (before(panic, end), parts_of(&renamed(panic)).0);
        let shown = if detail == Detail::Whole { end } else { before };
        let mut text = String::new();
        if !shown.is_empty() {
            text += &detail.last_block("stderr", &renamed(shown));
        }
        if !panic.is_empty() && shown.len() == before.len() {
            text += &detail.block("panic", message.as_bytes());
        }
        if !panic.is_empty() && judgement.verdict != Verdict::Accepted {
            text += &(self.locate(&judgement.last_pass(), panic, &message)).unwrap_or_default();
        }
        text
    }
}

/// The part of `end` that comes before the line on which `panic` starts.
fn before<'a>(panic: &[u8], end: &'a [u8]) -> &'a [u8] {
    let first_line = panic
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    match memchr::memmem::find(end, first_line) {
        Some(at) if !panic.is_empty() => {
            end[..memchr::memrchr(b'\n', &end[..at]).unwrap_or(0)].trim_ascii_end()
        }
        _ => end,
    }
}

/// A panic's position and message, and its backtrace.
pub fn parts_of(panic: &[u8]) -> (String, String) {
    let panic = String::from_utf8_lossy(panic);
    let (message, backtrace) = (panic.split_once("\nstack backtrace:\n")).unwrap_or((&panic, ""));
    let message = message.split("\nnote: run with `RUST_BACKTRACE").next();
    (message.unwrap_or_default().to_owned(), backtrace.to_owned())
}
