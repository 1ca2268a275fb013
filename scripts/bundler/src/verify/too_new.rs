//! The items of `std` that this compiler has, and the judge's has not. clippy knows their age.

use std::fs;

use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

use crate::store::Store;
use crate::toolchain::Rustc;

const LINT: &str = "clippy::incompatible_msrv";

/// An error for each item in `source` that is newer than Rust 1.`minor`, as rustc would show it.
/// `None` if clippy cannot tell, as when it is not installed.
pub fn items_newer_than(
    minor: u32,
    source: &str,
    flags: &[String],
    rustc: &Rustc,
    store: &Store,
) -> Result<Option<String>> {
    let settings = store.workplace()?;
    fs::write(
        settings.path().join("clippy.toml"),
        format!("msrv = '1.{minor}'"),
    )?;
    // Forced, because templates allow all of clippy's lints.
    let own = [
        "--emit=metadata",
        "--error-format=json",
        "--cap-lints=allow",
        "--force-warn",
        LINT,
    ];
    let flags = [flags, &own.map(String::from)].concat();
    let answer = rustc.clippy(settings.path()).compile(source, &flags, store);
    let Some(answer) = answer.ok().filter(|it| it.has_succeeded) else {
        return Ok(None);
    };
    let error = |line: &str| {
        let lint: Diagnostic = serde_json::from_str(line).ok()?;
        lint.code.filter(|it| it.code == LINT)?;
        let (span, needed) = (lint.spans.first()?, lint.message.rsplit('`').nth(1)?);
        let line = span.text.first()?;
        let item = line.text.chars().take(line.highlight_end - 1);
        let item = String::from_iter(item.skip(line.highlight_start - 1));
        let (place, needed) = (&span.file_name, needed.trim_end_matches(".0"));
        Some(format!(
            "error: `{item}` needs Rust {needed}, and the judge has 1.{minor}\n --> {place}:{}:{}\n\n",
            span.line_start, span.column_start
        ))
    };
    Ok(Some(answer.printed.lines().filter_map(error).collect()))
}
