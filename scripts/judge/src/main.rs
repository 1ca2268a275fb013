//! The command line behind `scripts/*.sh` and `cargo judge`.
//!
//! It knows no problem: it learns all from Cargo and the folders.

mod cli;
mod commands;
#[cfg(feature = "listen")]
mod companion;
mod helper;
mod invocation;
mod judging;
mod limits;
mod names;
mod project;
mod report;
mod run;
mod samples;
mod scaffold;
mod settings;
mod submission;

use std::process::ExitCode;

use anyhow::{anyhow, Result};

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
        let project = match cli.outdated {
            true => Err(anyhow!("the tool could not be rebuilt")),
            false => Project::open(&root, invocation),
        };
        // Then no solution can be bundled, and none may keep its old file.
        if let (Err(_), Some(names)) = (&project, cli.command.names_to_bundle()) {
            submission::Folder::in_workspace(&root).withdraw_by_names(names);
        }
        project
    };
    match &cli.command {
        Command::New(options) => commands::new(&project()?, options),
        #[cfg(feature = "listen")]
        Command::Listen(options) => commands::listen(&project()?, options),
        Command::Bundle(options) => commands::bundle(&project()?, options),
        Command::Check(options) => commands::check(&project()?, options),
        Command::Stress(options) => commands::stress(&project()?, options),
        Command::Draw(options) => commands::draw(&project()?, options),
        Command::Supervise { within } => run::supervise(within).map(|()| Status::Passed),
    }
}
