//! The command `watch`. Each run is a `check` in a process of its own, which can be ended at any
//! moment and has said no warning before.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, iter, thread};

use anyhow::{ensure, Context, Result};

use super::listen::Inbox;
use super::Status;
use crate::cli::{CheckArgs, Invocation, ListenArgs, WatchArgs};
use crate::files::shortened;
use crate::intake::companion::Task;
use crate::judge::this_tool;
use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};
use crate::watching::{folders_to_watch, Subject, WatchedFolders};

/// An editor takes several steps to save, which are to count as one change.
const TIME_TO_SAVE: Duration = Duration::from_millis(30);

enum News {
    Changed(PathBuf),
    Arrived(Box<Result<Task>>),
}

struct Watch<'a> {
    /// As Cargo last read it.
    project: Project,
    flags: &'a CheckArgs,
    /// The same, as words for `check`.
    words: Vec<OsString>,
    folders: WatchedFolders,
    /// Only a file that is not among these can be a new solution.
    known: HashSet<PathBuf>,
    /// The sources that `--listen` has written, which are not worth judging as they are.
    templates: HashMap<PathBuf, Vec<u8>>,
    subject: Option<Subject>,
    run: Option<Child>,
}

pub fn watch(project: Project, invocation: &Invocation, flags: &WatchArgs) -> Result<Status> {
    let (sender, news) = mpsc::channel();
    let (changed, template) = (sender.clone(), &flags.check.judging.build.settings.template);
    let folders = WatchedFolders::new(move |path| drop(changed.send(News::Changed(path))))?;
    let mut watch = Watch::new(project, folders, invocation, &flags.check)?;
    let mut inbox = None;
    if flags.listen {
        let flags = ListenArgs {
            port: flags.port,
            template: template.clone(),
        };
        let arrived = move |task| drop(sender.send(News::Arrived(Box::new(task))));
        inbox = Some(Inbox::open(
            Project::open(watch.project.workspace.root())?,
            &flags,
            arrived,
        )?);
    } else if template.is_some() {
        terminal::warning("`watch` has no use for --template without --listen");
    }
    let subject = flags
        .check
        .names
        .first()
        .map_or("whichever solution is saved", |it| it);
    print(&format!("Watching, to judge {subject}. Ctrl-C ends it.\n"))?;
    watch.judge()?;

    loop {
        let (first, mut files) = (news.recv()?, Vec::new());
        thread::sleep(TIME_TO_SAVE);
        for item in iter::once(first).chain(news.try_iter()) {
            match (item, &mut inbox) {
                (News::Changed(path), _) => files.extend(watch.folders.files_at(path)?),
                (News::Arrived(task), Some(inbox)) => watch.templates.extend(inbox.receive(*task)?),
                (News::Arrived(_), None) => {}
            }
        }
        watch.respond(files)?;
    }
}

impl<'a> Watch<'a> {
    fn new(
        project: Project,
        mut folders: WatchedFolders,
        invocation: &Invocation,
        flags: &'a CheckArgs,
    ) -> Result<Self> {
        let is_named = !flags.names.is_empty();
        ensure!(
            is_named || flags.judging.command.is_none(),
            "--command needs a NAME, to tell what to watch"
        );
        let problems = is_named
            .then(|| project.problems_to_check(flags))
            .transpose()?;
        Ok(Self {
            subject: problems.map(|it| Subject::of(&it[0])),
            known: HashSet::from_iter(folders.add(folders_to_watch(&project, flags))?),
            words: invocation.flags_for("check", &[]),
            templates: HashMap::new(),
            run: None,
            project,
            flags,
            folders,
        })
    }

    fn respond(&mut self, mut files: Vec<PathBuf>) -> Result<()> {
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()) && !self.is_template(file));
        let is_source =
            |file: &&PathBuf| file.extension().is_some_and(|it| it == "rs") && file.exists();
        let new_sources = files
            .iter()
            .filter(is_source)
            .filter(|&it| self.known.insert(it.clone()));
        let has_new_source = new_sources.count() > 0;
        let mut manifest = has_new_source.then(|| self.reopen());

        let cause = files.iter().filter(|file| self.turn_to(file)).last();
        if let Some(file) = cause.filter(|_| self.subject.as_ref().is_some_and(Subject::exists)) {
            self.stop();
            print(&format!(
                "--- {}\n",
                one_line(&shortened(file).to_string_lossy())
            ))?;
            self.judge()?;
        }
        // After the start of the run, which need not wait for it.
        if files.iter().any(|it| it.ends_with("Cargo.toml")) {
            manifest = manifest.or_else(|| Some(self.reopen()));
        }
        // A run says so itself.
        if let Some(Err(error)) = manifest.filter(|_| cause.is_none()) {
            report::error(&error);
        }
        Ok(())
    }

    fn is_template(&mut self, file: &Path) -> bool {
        self.templates
            .remove(file)
            .is_some_and(|text| fs::read(file).is_ok_and(|it| it == text))
    }

    fn reopen(&mut self) -> Result<()> {
        self.project = Project::open(self.project.workspace.root())?;
        let files = self
            .folders
            .add(folders_to_watch(&self.project, self.flags))?;
        self.known.retain(|file| file.exists());
        self.known.extend(files);
        Ok(())
    }

    /// Whether a change of `file` calls for a run. It may also change the subject.
    fn turn_to(&mut self, file: &Path) -> bool {
        let (project, flags) = (&self.project, self.flags);
        match (Subject::owning(project, file), &self.subject) {
            (Some(owner), Some(it))
                if it.name == owner.name || it.is_helped_by(&owner, project, flags) =>
            {
                true
            }
            (Some(owner), _) if flags.names.is_empty() => {
                self.subject = Some(owner);
                true
            }
            (None, Some(it)) => it.depends_on(file, project, flags),
            _ => false,
        }
    }

    fn judge(&mut self) -> Result<()> {
        let Some(subject) = &self.subject else {
            return Ok(());
        };
        let mut check = this_tool()?;
        check
            .arg("--tethered")
            .arg("--workspace")
            .arg(self.project.workspace.root());
        check
            .arg("check")
            .args(&self.words)
            .args(["--", &subject.name]);
        self.run = Some(
            check
                .stdin(Stdio::piped())
                .spawn()
                .context("cannot start a run")?,
        );
        Ok(())
    }

    /// The compilers and programs of a run end with it.
    fn stop(&mut self) {
        if let Some(mut run) = self.run.take() {
            let _ = run.kill().and_then(|()| run.wait());
        }
    }
}
