//! The report of `run`, which adds to what the program prints only after a panic in a library.

use std::sync::Arc;

use super::excerpt::Detail;
use super::panics::Panic;
use super::SecondRun;
use crate::judge::Stderr;
use crate::plan::Case;
use crate::terminal;

/// Prints the place in the solution that led to a panic in a library, if `stderr` shows such a
/// panic. `read_input` returns the program's input, if that can be read again.
pub fn call_behind_panic(
    second_run: &SecondRun,
    stderr: &Stderr,
    read_input: impl FnOnce() -> Option<String>,
) {
    let Some(panic) = Panic::in_stderr(stderr).filter(|it| second_run.is_in_library(it)) else {
        return;
    };
    let Some(input) = read_input() else {
        terminal::to_stderr("  to see which call led to the panic, run it with --debug\n");
        return;
    };
    let case = Arc::new(Case {
        input,
        answer: None,
    });
    if let Some(text) = second_run.locate(&case, &panic, Detail::Brief) {
        terminal::to_stderr(&text);
    }
}
