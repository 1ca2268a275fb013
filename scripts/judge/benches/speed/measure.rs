//! What is compared runs in turns and gives a median, so that a noisy moment hits all alike.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{ensure, Result};

pub const COMPILE_EMPTY: &str = "rustc -O empty.rs";

/// The tool that the scripts have built.
pub const TOOL: &str = "target/tools/judge.current";

/// The tool as `cargo install` builds it.
pub const INSTALLED: &str = "./cargo-judge";

pub fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    // As from a shell, without what Cargo and rustup set for a benchmark.
    command
        .args(words)
        .env_remove("LD_LIBRARY_PATH")
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("RUSTUP_TOOLCHAIN");
    command
}

pub fn run_on(program: &str, input: &str) -> Result<f64> {
    seconds(command(program).stdin(File::open(input)?))
}

pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?}: {status}");
    Ok(start.elapsed().as_secs_f64())
}

pub fn medians<T>(
    rounds: usize,
    subjects: &[T],
    measure: impl Fn(&T) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut columns = vec![Vec::new(); subjects.len()];
    for _ in 0..rounds {
        for (subject, column) in subjects.iter().zip(&mut columns) {
            column.push(measure(subject)?);
        }
    }
    columns
        .iter_mut()
        .for_each(|column| column.sort_by(f64::total_cmp));
    Ok(columns.iter().map(|column| column[rounds / 2]).collect())
}

pub fn row(what: &str, measured: f64, target: f64, unit: &str) {
    let verdict = if measured <= target { "met" } else { "MISSED" };
    println!("{what:78} {measured:6.2} {unit:2}  target {target:4}  {verdict}");
}

/// A row for a time in seconds, whose target is a multiple of another time.
pub fn ratio(what: &str, time: f64, base: f64, target: f64, unit: &str) {
    row(
        &format!("{what}: {time:.2} s to {base:.2} s"),
        time / base,
        target,
        unit,
    );
}
