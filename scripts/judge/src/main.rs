//! The command line behind `scripts/*.sh`.
//!
//! It knows no problem: it learns all from Cargo and the folders.

mod cli;
mod commands;
mod compiler;
mod examples;
mod limits;
mod project;
mod report;
mod run;
mod samples;
mod submission;
mod toolchain;
mod verdict;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use cli::{Cli, Command};
use commands::Status;
use project::Project;

fn main() -> ExitCode {
    let status = dispatch(Cli::parse()).unwrap_or_else(|error| {
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            report::error(&error);
        }
        Status::Broken
    });
    ExitCode::from(status as u8)
}

fn dispatch(cli: Cli) -> Result<Status> {
    let project = || Project::open(&cli.workspace, &cli.scripts);
    match &cli.command {
        Command::Bundle(options) => commands::bundle(&project()?, options),
        Command::Check(options) => commands::check(&project()?, options),
        Command::Stress(options) => commands::stress(&project()?, options),
        Command::Draw(options) => commands::draw(&project()?, options),
        Command::Supervise => run::supervise().map(|()| Status::Passed),
    }
}
