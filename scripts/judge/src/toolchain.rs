//! Running `rustc` or `cargo` to its end.

use std::process::Command;

use anyhow::{Context, Result};

/// What the command printed on stdout, or on stderr if it failed.
/// The outer error is for a command that cannot be started.
pub fn output_of(command: &mut Command) -> Result<Result<Vec<u8>, String>> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {}", command.get_program().to_string_lossy()))?;
    if output.status.success() {
        return Ok(Ok(output.stdout));
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    Ok(Err(complaint.trim_end().to_owned()))
}
