//! Asks clippy for the items of `std` that a text uses and that are newer than the judge's Rust.
//!
//! This check is used when the judge's own compiler is not available. It misses newer syntax,
//! macros and trait impls.

use std::fs;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use super::submission::{diagnostics_of, error_at, Submission};

const LINT: &str = "clippy::incompatible_msrv";

/// What clippy says about a text.
pub enum Age {
    OldEnough,
    /// An error for each item that is too new, as rustc would show it.
    TooNew(String),
    /// It cannot tell, as when it is not installed.
    Unknown,
}

/// Looks for items in `submission` that are newer than Rust 1.`minor`.
pub fn check(submission: &Submission, minor: u32) -> Result<Age> {
    let entry = submission.finding(("items newer than", minor));
    let errors = match entry.read() {
        Some(errors) => errors,
        None => {
            let Some(errors) = ask_clippy(submission, minor)? else {
                return Ok(Age::Unknown);
            };
            entry.write(&errors)?;
            errors
        }
    };
    if errors.is_empty() {
        Ok(Age::OldEnough)
    } else {
        Ok(Age::TooNew(errors))
    }
}

/// Returns the errors, which may be none. `None` means that clippy did not get through the text.
fn ask_clippy(submission: &Submission, minor: u32) -> Result<Option<String>> {
    let settings = submission.store.workplace()?;
    let msrv = format!("msrv = '1.{minor}'");
    fs::write(settings.path().join("clippy.toml"), msrv)?;
    let for_clippy = Submission {
        rustc: &submission.rustc.clippy(settings.path()),
        flags: submission.flags.clone(),
        ..*submission
    };
    // The lint is forced, because templates allow all of clippy's lints.
    let flags = [
        "--error-format=json",
        "--cap-lints=allow",
        "--force-warn",
        LINT,
    ];
    match for_clippy.type_check(&flags) {
        Ok(compilation) if compilation.has_succeeded => {
            let errors = diagnostics_of(&compilation).filter_map(|it| as_error(&it, minor));
            Ok(Some(errors.collect()))
        }
        _ => Ok(None),
    }
}

/// The error that a `warning` of the lint stands for. `None` for any other message.
fn as_error(warning: &Diagnostic, minor: u32) -> Option<String> {
    if warning.code.as_ref()?.code != LINT {
        return None;
    }
    // The message ends with "this item is stable since `1.87.0`".
    let needed = warning.message.rsplit('`').nth(1)?.trim_end_matches(".0");
    let line = warning.spans.first()?.text.first()?;
    let up_to_item = line.text.chars().take(line.highlight_end - 1);
    let item = String::from_iter(up_to_item.skip(line.highlight_start - 1));
    let message = format!("`{item}` needs Rust {needed}, and the judge has 1.{minor}");
    error_at(warning, &message)
}
