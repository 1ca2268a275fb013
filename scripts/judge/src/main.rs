//! The command line behind `scripts/*.sh` and `cargo judge`.
//!
//! `cli` reads the call, and each of the `commands` takes it through the stages `plan`, `prepare`,
//! `judge` and `report`. `scripts/docs/contributing.md` says what each does and what must stay true
//! of it.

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
