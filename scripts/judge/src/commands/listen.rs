//! The command `listen`.

use std::path::{self, PathBuf};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use bundler::Stamp;

use super::Status;
use crate::cli::{quoted, ListenArgs};
use crate::intake::companion::{self, Filed, Task};
use crate::intake::Scaffold;
use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};

/// Adds each problem that arrives, until the process is ended.
pub fn listen(project: Project, flags: &ListenArgs) -> Result<Status> {
    let (arrived, arrivals) = mpsc::channel();
    let mut receiver = Receiver::open(project, flags, arrived)?;
    for task in arrivals {
        receiver.receive(task)?;
    }
    Ok(Status::Broken)
}

/// Adds the problems that arrive to the package around the caller.
pub struct Receiver {
    /// The workspace as Cargo last read it. The extension sends nothing twice, so a broken manifest must not
    /// lose a problem.
    project: Project,
    template: Option<PathBuf>,
}

impl Receiver {
    /// Starts to listen. Another thread sends each request to `arrived`, and the caller passes it
    /// on to [`Receiver::receive`].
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

    /// Adds a problem, or reports why not. Returns a stamp of its source file, if that is new. Only
    /// a closed stdout is an error.
    pub fn receive(&mut self, task: Result<Task>) -> Result<Option<Stamp>> {
        task.and_then(|task| self.add(&task)).or_else(|error| {
            if terminal::is_closed_output(&error) {
                return Err(error);
            }
            report::error(&error);
            Ok(None)
        })
    }

    fn add(&mut self, task: &Task) -> Result<Option<Stamp>> {
        if let Ok(project) = Project::open(self.project.workspace.root()) {
            self.project = project;
        }
        let title = one_line(&task.name);
        let failure = || format!("cannot add {title}");
        let scaffold = Scaffold::new(&self.project, self.template.clone()).with_context(failure)?;
        let Filed {
            name,
            news,
            has_new_source,
        } = companion::file(&scaffold, task).with_context(failure)?;
        let source = scaffold.source(&name);
        let news = news.join("; ");
        // These come before the line is printed, because the user may act on that at once.
        let stamp = Stamp::of(&path::absolute(&source)?);
        let now = scaffold.reopened();
        let unseen = now.as_ref().map(|it| scaffold.unseen(it, &[&name]));
        let typed = now.and_then(|it| it.name_to_type(&it.problem(source.to_str()?, false).ok()?));
        let name = quoted([typed.unwrap_or(name.clone())]);
        print(&format!(
            "{title} ({}, {news}): cargo judge check {name}\n",
            source.display()
        ))?;
        terminal::warnings(&unseen.unwrap_or_default());
        Ok(has_new_source.then_some(stamp))
    }
}
