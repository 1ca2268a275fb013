//! The command `listen`.

use std::fs;
use std::path::{self, PathBuf};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};

use super::Status;
use crate::cli::{quoted, ListenArgs};
use crate::intake::companion::{self, Receipt, Task};
use crate::intake::Scaffold;
use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};

pub fn listen(project: Project, flags: &ListenArgs) -> Result<Status> {
    let (arrived, arrivals) = mpsc::channel();
    let mut inbox = Inbox::open(project, flags, arrived)?;
    for task in arrivals {
        inbox.receive(task)?;
    }
    Ok(Status::Broken)
}

/// Its absolute path, and its text.
pub type NewSource = (PathBuf, Vec<u8>);

/// Adds the problems that arrive to the package around the caller.
pub struct Inbox {
    /// As Cargo last read it. The extension sends nothing twice, so a broken manifest must not
    /// lose a problem.
    project: Project,
    template: Option<PathBuf>,
}

impl Inbox {
    /// Another thread sends each request to `arrived`, to be given to [`Inbox::receive`].
    pub fn open(
        project: Project,
        flags: &ListenArgs,
        arrived: Sender<Result<Task>>,
    ) -> Result<Self> {
        let template = flags.template.clone();
        let package = &Scaffold::new(&project, template.clone())?.package.name;
        let port = companion::serve(flags.port, move |task| drop(arrived.send(task)))?;
        print(&format!(
            "Listening on port {port} for problems for `{package}`. Ctrl-C ends it.\n"
        ))?;
        Ok(Self { project, template })
    }

    /// Returns the source file, if one was written. Only a closed stdout is an error.
    pub fn receive(&mut self, task: Result<Task>) -> Result<Option<NewSource>> {
        task.and_then(|task| self.add(&task)).or_else(|error| {
            if terminal::is_closed_output(&error) {
                return Err(error);
            }
            report::error(&error);
            Ok(None)
        })
    }

    fn add(&mut self, task: &Task) -> Result<Option<NewSource>> {
        if let Ok(project) = Project::open(self.project.workspace.root()) {
            self.project = project;
        }
        let title = one_line(&task.name);
        let failure = || format!("cannot add {title}");
        let scaffold = Scaffold::new(&self.project, self.template.clone()).with_context(failure)?;
        let Receipt {
            name,
            news,
            has_new_source,
        } = companion::file(&scaffold, task).with_context(failure)?;
        let (source, news) = (scaffold.source(&name), news.join("; "));
        // Before the line, on which the user may act at once.
        let (now, text) = (scaffold.reopened(), fs::read(&source));
        let unseen = now.as_ref().map(|it| scaffold.unseen(it, &[&name]));
        let typed = now.and_then(|it| it.name_to_type(&it.problem(source.to_str()?, false).ok()?));
        let name = quoted([typed.unwrap_or(name.clone())]);
        print(&format!(
            "{title} ({}, {news}): cargo judge check {name}\n",
            source.display()
        ))?;
        terminal::warnings(&unseen.unwrap_or_default());
        Ok(path::absolute(source)
            .ok()
            .zip(text.ok())
            .filter(|_| has_new_source))
    }
}
