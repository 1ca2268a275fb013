//! The command `watch`. One thread does all in turn, so no two hand-ons can overlap, and while one
//! lasts, nothing else reads or writes the terminal.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use anyhow::{ensure, Result};

use super::listen::Inbox;
use super::outbox::Outbox;
use super::watched_run::WatchedRun;
use super::Status;
use crate::cli::{CheckArgs, Invocation, ListenArgs, WatchArgs};
use crate::files::shortened;
use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};
use crate::watching::{pressed_keys, Change, Key, Saves, Subject, KEYS};

const TICK: Duration = Duration::from_millis(40);

/// A formatter can take this long from one file to the next.
const TIME_BETWEEN_FILES: Duration = Duration::from_millis(300);

struct Watch<'a> {
    flags: &'a CheckArgs,
    /// The same, as words for `check`.
    words: Vec<OsString>,
    saves: Saves<'a>,
    /// The sources that `--listen` has written, which are not worth judging as they are.
    templates: HashMap<PathBuf, Vec<u8>>,
    run: Option<WatchedRun>,
    /// What has started the last run.
    change: Change,
    outbox: Outbox,
}

pub fn watch(project: Project, invocation: &Invocation, flags: &WatchArgs) -> Result<Status> {
    let (check, settings) = (&flags.check, &flags.check.judging.build.settings);
    let name = check.names.first();
    ensure!(
        name.is_some() || check.judging.command.is_none(),
        "--command needs a NAME, to tell what to watch"
    );
    let problems = name.map(|_| project.problems_to_check(check)).transpose()?;
    let subject = problems.map(|it| Subject::of(&it[0]));
    let ((arrived, arrivals), mut inbox) = (mpsc::channel(), None);
    if flags.listen {
        let (port, template) = (flags.port, settings.template.clone());
        let (project, flags) = (
            Project::open(project.workspace.root())?,
            ListenArgs { port, template },
        );
        inbox = Some(Inbox::open(project, &flags, arrived)?);
    } else if settings.template.is_some() {
        terminal::warning("`watch` has no use for --template without --listen");
    }
    let mut watch = Watch {
        flags: check,
        words: invocation.flags_for("check", &[]),
        saves: Saves::new(project, check),
        templates: HashMap::new(),
        run: None,
        change: Change::after(subject),
        outbox: Outbox::default(),
    };
    let name = name.map_or("whichever solution is saved", |it| it);
    print(&format!(
        "Watching, to judge {name}. {KEYS}. Ctrl-C ends it.\n"
    ))?;
    watch.outbox.command = settings.on_pass.clone().filter(|it| !it.text.is_empty());
    watch.judge(None)?;
    loop {
        while let Some((inbox, task)) = inbox.as_mut().zip(arrivals.try_recv().ok()) {
            watch.templates.extend(inbox.receive(task)?);
        }
        watch.tick()?;
    }
}

impl Watch<'_> {
    fn tick(&mut self) -> Result<()> {
        match self
            .run
            .as_ref()
            .map(|it| (it.outcome.recv_timeout(TICK), it.started))
        {
            Some((Ok(outcome), started)) => {
                (self.saves).learn(outcome.files_read, started, outcome.is_complete);
                // Nothing is handed on without a last look for saves.
                let saved = self.saves.look(true);
                if !self.respond(saved)? {
                    (self.run, self.outbox.parcel) = (None, outcome.offer.parcel);
                    self.conclude(outcome.offer.obstacle)?;
                }
            }
            Some(_) => {}
            None => thread::sleep(TICK),
        }
        let keys = pressed_keys();
        let saved = self.saves.look(!keys.is_empty());
        self.respond(saved)?;
        keys.into_iter().try_for_each(|key| self.press(key))
    }

    /// Tells whether the `files` have put an end to the last run's verdict.
    fn respond(&mut self, mut files: Vec<PathBuf>) -> Result<bool> {
        let mut is_template = |it: &PathBuf| {
            self.templates
                .remove(it)
                .is_some_and(|text| fs::read(it).ok() == Some(text))
        };
        files.retain(|it| !is_template(it));
        let mut change = match self.run.as_ref().and_then(|it| it.started.elapsed().ok()) {
            Some(age) if age < TIME_BETWEEN_FILES => self.change.clone(),
            _ => Change::after(self.saves.subject.clone()),
        };
        let failure = self.saves.failure.take();
        let Some(cause) = change.add(files, &self.saves) else {
            failure.iter().for_each(report::error); // A run would say so itself.
            return Ok(false);
        };
        self.change = change;
        let cause = cause.canonicalize().unwrap_or(cause);
        self.judge(Some(&shortened(cause).to_string_lossy()))?;
        Ok(true)
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let (debug, has_command) = (
            OsString::from("--debug"),
            self.flags.judging.command.is_some(),
        );
        match key {
            Key::Unknown => return print(&format!("{KEYS}.\n")),
            _ if self.saves.subject.is_none() => return print("Save a solution first.\n"),
            Key::Send => {
                self.outbox.is_asked_for = true;
                return match self.run {
                    Some(_) => Ok(()),
                    None => self.conclude(None),
                };
            }
            Key::Debug if has_command => return print("A --command has no --debug.\n"),
            Key::Debug if self.words.contains(&debug) => self.words.retain(|it| *it != debug),
            Key::Debug => self.words.push(debug.clone()),
            Key::Again => {}
        }
        self.change = Change::after(self.saves.subject.clone());
        let with = self.words.contains(&debug).then_some(", with --debug");
        self.judge(Some(&format!("again{}", with.unwrap_or_default())))
    }

    /// Ends any run, and starts one unless the solution has been cleared away.
    fn judge(&mut self, cause: Option<&str>) -> Result<()> {
        (self.run, self.outbox.parcel, self.outbox.is_asked_for) = (None, None, false);
        let Some(subject) = self.change.subject().filter(|it| it.exists()) else {
            return Ok(());
        };
        self.saves.turn_to(subject.clone());
        cause.map_or(Ok(()), |it| print(&format!("--- {}\n", one_line(it))))?;
        let others = report::names(&self.change.others());
        if !others.is_empty() {
            print(&format!("Saved too, and not judged: {others}\n"))?;
        }
        let root = self.saves.project.workspace.root();
        self.run = Some(WatchedRun::start(root, &self.words, &subject.name)?);
        Ok(())
    }

    /// Hands the bundle on, or says why not.
    fn conclude(&mut self, obstacle: Option<String>) -> Result<()> {
        let (project, outbox) = (&self.saves.project, &mut self.outbox);
        let subject = self.saves.subject.as_ref().expect("it has had a run");
        let mut label = subject.name.clone();
        if let Some(plan) = subject.plan(project, self.flags) {
            (label, outbox.command) = (plan.problem.label().to_owned(), plan.on_pass().cloned());
        }
        if outbox.command.is_none() && !outbox.is_asked_for {
            return print("\n");
        }
        let has_others = !self.change.others().is_empty();
        let several = has_others.then(|| "several solutions were saved".to_owned());
        if let Some(reason) = outbox.refusal(obstacle.or(several)) {
            return report::not_handed_on(&label, &format!("{reason}\n"));
        }
        let root = bundler::Workspace::open(project.workspace.root())?;
        let text = outbox
            .parcel
            .as_ref()
            .map(|it| it.text.clone())
            .unwrap_or_default();
        let saved = self.saves.edited_during(&text, || outbox.hand_on(&root))?;
        self.respond(saved).map(drop)
    }
}
