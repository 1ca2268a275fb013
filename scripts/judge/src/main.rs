//! The command line behind `scripts/*.sh` and `cargo judge`.
//!
//! It knows no problem: it learns all from Cargo and the folders.

mod cli;
mod commands;
mod invocation;
mod judging;
mod limits;
mod project;
mod report;
mod run;
mod samples;
mod settings;
mod submission;

use std::process::ExitCode;

use anyhow::Result;

use cli::Command;
use commands::Status;
use invocation::Invocation;
use project::Project;

fn main() -> ExitCode {
    let status = dispatch().unwrap_or_else(|error| {
        if !report::is_closed_output(&error) {
            report::error(&error);
        }
        Status::Broken
    });
    ExitCode::from(status as u8)
}

fn dispatch() -> Result<Status> {
    let (cli, invocation) = Invocation::parse();
    let project = || {
        let root = cli.workspace.clone().map_or_else(project::find_root, Ok)?;
        submission::withdraw(&root, &cli.command);
        anyhow::ensure!(!cli.outdated, "the tool could not be rebuilt");
        Project::open(&root, invocation)
    };
    match &cli.command {
        Command::Bundle(options) => commands::bundle(&project()?, options),
        Command::Check(options) => commands::check(&project()?, options),
        Command::Stress(options) => commands::stress(&project()?, options),
        Command::Draw(options) => commands::draw(&project()?, options),
        Command::Supervise { desk } => run::supervise(desk).map(|()| Status::Passed),
    }
}
