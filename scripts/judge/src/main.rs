//! The command line behind `scripts/*.sh` and `cargo judge`. The tool knows no problem: it learns
//! all from Cargo and the folders.
//!
//! `cli` reads the call, and each of the `commands` takes it through four stages:
//!
//! 1. `plan` turns flags and files into a plain value. It never writes, builds or prints.
//! 2. `prepare` removes the old bundle, writes the new one, and builds the helpers.
//! 3. `judge` runs a case once, and gives the verdict with all that the run left.
//! 4. `report` says what happened, and never changes a verdict.
//!
//! No stage imports a later one. `intake` adds new problems, and `files`
//! and `terminal` serve all.

mod cli;
mod commands;
mod files;
mod intake;
mod judge;
mod plan;
mod prepare;
mod report;
mod terminal;

use std::process::ExitCode;

use cli::Invocation;
use commands::Status;

fn main() -> ExitCode {
    let (cli, invocation) = Invocation::parse();
    let status = commands::dispatch(&cli, &invocation).unwrap_or_else(|error| {
        if !terminal::is_closed_output(&error) {
            report::error(&error);
        }
        Status::Broken
    });
    ExitCode::from(status as u8)
}
