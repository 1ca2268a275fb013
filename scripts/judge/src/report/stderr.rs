//! Shows what a program wrote to stderr, with a panic picked out.

use memchr::{memmem, memrchr};

use super::excerpt::{lines, Detail};
use super::panics::Panic;
use super::Reporter;
use crate::judge::{Judgement, Stderr};

impl<Cases> Reporter<'_, Cases> {
    /// Shows the end of the program's stderr. After a panic, it shows the lines before the panic,
    /// the panic itself, and what a second run finds out about it.
    pub(super) fn stderr(&self, judgement: &Judgement) -> String {
        let stderr = &judgement.run.stderr;
        let detail = self.detail();
        let translated = |text: &[u8]| match self.positions() {
            Some(positions) => positions.translated(text),
            None => text.to_vec(),
        };

        let before_panic = before_panic(stderr);
        let shown = match (detail, before_panic) {
            (Detail::Brief, Some(before)) => before,
            _ => &stderr.end,
        };
        let mut text = String::new();
        if !shown.is_empty() {
            text += &detail.last_block("stderr", &translated(shown));
        }

        let Some(panic) = Panic::in_stderr(stderr) else {
            return text;
        };
        let is_shown = detail == Detail::Whole && before_panic.is_some();
        if !is_shown {
            text += &detail.block("panic", &translated(panic.message.as_bytes()));
        }
        if judgement.verdict.is_failure() {
            let located = self.second_run().locate(&judgement.case, &panic, detail);
            text += &located.unwrap_or_default();
        }
        text
    }
}

/// Returns what comes before the line of the panic, if the kept end of `stderr` has that line.
fn before_panic(stderr: &Stderr) -> Option<&[u8]> {
    let first_line = lines(&stderr.panic).next()?;
    let before = &stderr.end[..memmem::find(&stderr.end, first_line)?];
    Some(before[..memrchr(b'\n', before).unwrap_or(0)].trim_ascii_end())
}
