//! The command `watch`. One thread does all in turn, so no two hand-ons can overlap, and while one
//! lasts, nothing else reads or writes the terminal.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, mem, thread};

use anyhow::{ensure, Result};

use super::listen::Inbox;
use super::on_pass::Parcel;
use super::watched_run::{Outcome, WatchedRun};
use super::Status;
use crate::cli::{CheckArgs, CommandLine, Invocation, ListenArgs, WatchArgs};
use crate::files::{hash_of, shortened};
use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};
use crate::watching::{pressed_keys, Key, Saves, Subject, KEYS};

const TICK: Duration = Duration::from_millis(25);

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
    /// The solutions whose saving started the run, and the subject before that.
    saved: (Vec<Subject>, Option<Subject>),
    /// The bundle of the current text, once its run has ended.
    parcel: Option<Parcel>,
    is_asked_for: bool,
    /// As of the last settings that could be read.
    on_pass: Option<CommandLine>,
    last_handed: Option<Parcel>,
}

pub fn watch(project: Project, invocation: &Invocation, flags: &WatchArgs) -> Result<Status> {
    let (check, template) = (&flags.check, &flags.check.judging.build.settings.template);
    let name = check.names.first();
    ensure!(
        name.is_some() || check.judging.command.is_none(),
        "--command needs a NAME, to tell what to watch"
    );
    let problems = name.map(|_| project.problems_to_check(check)).transpose()?;
    let subject = problems.map(|it| Subject::of(&it[0]));
    let ((arrived, arrivals), mut inbox) = (mpsc::channel(), None);
    if flags.listen {
        let (port, template) = (flags.port, template.clone());
        let project = Project::open(project.workspace.root())?;
        inbox = Some(Inbox::open(
            project,
            &ListenArgs { port, template },
            arrived,
        )?);
    } else if template.is_some() {
        terminal::warning("`watch` has no use for --template without --listen");
    }
    let mut watch = Watch {
        flags: check,
        words: invocation.flags_for("check", &[]),
        saves: Saves::new(project, check),
        templates: HashMap::new(),
        run: None,
        saved: Default::default(),
        parcel: None,
        is_asked_for: false,
        on_pass: None,
        last_handed: None,
    };
    let name = name.map_or("whichever solution is saved", |it| it);
    print(&format!(
        "Watching, to judge {name}. {KEYS}. Ctrl-C ends it.\n"
    ))?;
    subject.into_iter().for_each(|it| watch.saves.turn_to(it));
    watch.judge(None)?;
    loop {
        while let Some((inbox, task)) = inbox.as_mut().zip(arrivals.try_recv().ok()) {
            watch.templates.extend(inbox.receive(task)?);
        }
        watch.tick()?;
    }
}

impl Watch<'_> {
    /// Nothing is handed on without a last look for saves.
    fn tick(&mut self) -> Result<()> {
        let outcome = self
            .run
            .as_ref()
            .and_then(|it| Some((it.outcome.recv_timeout(TICK).ok()?, it.started)));
        if self.run.is_none() {
            thread::sleep(TICK);
        }
        if let Some((Outcome { offer, files_read }, started)) = outcome {
            self.saves
                .learn(files_read, started, offer.parcel.is_some());
            let saved = self.saves.look(true);
            if !self.respond(saved)? {
                (self.run, self.parcel) = (None, offer.parcel);
                self.conclude(offer.obstacle)?;
            }
        }
        let keys = pressed_keys();
        let saved = self.saves.look(!keys.is_empty());
        self.respond(saved)?;
        keys.into_iter().try_for_each(|key| self.press(key))
    }

    /// Tells whether the `files` have put an end to the last run's verdict.
    fn respond(&mut self, mut files: Vec<PathBuf>) -> Result<bool> {
        files.retain(|it| {
            self.templates
                .remove(it)
                .is_none_or(|text| fs::read(it).ok() != Some(text))
        });
        let (project, subject) = (&self.saves.project, self.saves.subject.clone());
        let is_young =
            |it: &WatchedRun| it.started.elapsed().is_ok_and(|it| it < TIME_BETWEEN_FILES);
        let (mut solutions, worked_on) = match self.run.as_ref().is_some_and(is_young) {
            true => self.saved.clone(),
            false => (Vec::new(), subject.clone()),
        };
        files.retain(|file| match Subject::owning(project, file) {
            Some(it)
                if Some(&it) != subject.as_ref()
                    && it.is_helper(subject.as_ref(), project, self.flags) =>
            {
                true
            }
            Some(it) if self.flags.names.is_empty() => {
                solutions.retain(|other| *other != it);
                solutions.push(it);
                true
            }
            _ => self.saves.is_input(file),
        });
        let failure = self.saves.failure.take();
        let Some(file) = files.last() else {
            failure.iter().for_each(report::error); // A run would say so itself.
            return Ok(false);
        };
        let chosen = worked_on
            .as_ref()
            .filter(|it| solutions.contains(it))
            .or(solutions.last());
        chosen
            .into_iter()
            .for_each(|it| self.saves.turn_to(it.clone()));
        let source = self
            .saves
            .subject
            .as_ref()
            .and_then(|it| it.source.as_ref());
        let cause = shortened(source.filter(|it| files.contains(it)).unwrap_or(file));
        self.saved = (solutions, worked_on);
        self.judge(Some(&cause.to_string_lossy())).map(|()| true)
    }

    fn press(&mut self, key: Key) -> Result<()> {
        let debug = OsString::from("--debug");
        match key {
            Key::Unknown => return print(&format!("{KEYS}.\n")),
            _ if self.saves.subject.is_none() => return print("Save a solution first.\n"),
            Key::Send => {
                self.is_asked_for = true;
                return if self.run.is_none() {
                    self.conclude(None)
                } else {
                    Ok(())
                };
            }
            Key::Debug if self.flags.judging.command.is_some() => {
                return print("A --command has no --debug.\n")
            }
            Key::Debug if self.words.contains(&debug) => self.words.retain(|it| *it != debug),
            Key::Debug => self.words.push(debug.clone()),
            Key::Again => {}
        }
        self.saved = (Vec::new(), self.saves.subject.clone());
        self.judge(Some(if self.words.contains(&debug) {
            "again, with --debug"
        } else {
            "again"
        }))
    }

    /// Ends any run, and starts one unless the solution has been cleared away.
    fn judge(&mut self, cause: Option<&str>) -> Result<()> {
        (self.run, self.parcel, self.is_asked_for) = (None, None, false);
        let Saves {
            project, subject, ..
        } = &self.saves;
        let Some(subject) = subject
            .as_ref()
            .filter(|it| it.source.iter().all(|it| it.exists()))
        else {
            return Ok(());
        };
        cause.map_or(Ok(()), |it| print(&format!("--- {}\n", one_line(it))))?;
        let others = self
            .saved
            .0
            .iter()
            .filter(|&it| it != subject)
            .filter_map(|it| it.source.as_ref());
        let others = Vec::from_iter(others.map(|it| shortened(it).display().to_string()));
        if !others.is_empty() {
            print(&format!(
                "Saved too, and not judged: {}\n",
                report::names(&others)
            ))?;
        }
        self.run = Some(WatchedRun::start(
            project.workspace.root(),
            &self.words,
            &subject.name,
        )?);
        Ok(())
    }

    /// Hands the bundle on, or says why not.
    fn conclude(&mut self, obstacle: Option<String>) -> Result<()> {
        let Saves {
            project, subject, ..
        } = &self.saves;
        let plan = subject.as_ref().and_then(|it| it.plan(project, self.flags));
        let flag = self
            .flags
            .judging
            .build
            .settings
            .on_pass
            .clone()
            .filter(|it| !it.text.is_empty());
        self.on_pass = plan
            .as_ref()
            .map_or(flag.or(self.on_pass.take()), |it| it.on_pass().cloned());
        let label = plan
            .as_ref()
            .map(|it| it.problem.label())
            .or(subject.as_ref().map(|it| &*it.name));
        let is_asked_for = mem::take(&mut self.is_asked_for);
        let reason = match (&self.on_pass, &self.parcel, obstacle) {
            (None, ..) if !is_asked_for => return print("\n"),
            (None, ..) => "none is set".to_owned(),
            (_, None, obstacle) => {
                obstacle.unwrap_or("there is no bundle".into()) + "; Enter runs it again"
            }
            (Some(command), Some(parcel), obstacle) => {
                let several =
                    (self.saved.0.len() > 1).then(|| "several solutions were saved".to_owned());
                let again = (self.last_handed == self.parcel)
                    .then(|| "this text was just handed on".to_owned());
                match obstacle.or(several).or(again).filter(|_| !is_asked_for) {
                    Some(reason) => reason + "; s hands it on all the same",
                    None => return self.hand_on(&command.clone(), parcel.clone()),
                }
            }
        };
        report::not_handed_on(label.unwrap_or_default(), &reason)?;
        print("\n")
    }

    /// Of the files that change meanwhile, only those count that the user seems to have edited.
    fn hand_on(&mut self, command: &CommandLine, parcel: Parcel) -> Result<()> {
        let content = |file: &PathBuf| fs::read(file).ok().map(hash_of);
        let before: HashMap<_, _> = self
            .saves
            .inputs()
            .map(|it| (it.clone(), content(it)))
            .collect();
        let handed = parcel.hand_to(command, self.saves.project.workspace.root());
        self.last_handed = handed.is_ok().then(|| parcel.clone());
        if let Err(error) = handed {
            print(&format!("{}: {error:#}; s tries again\n", parcel.label))?;
        }
        print("\n")?;
        let mut saved = self.saves.look(true);
        saved.retain(|file| match before.get(file) {
            Some(old) => *old != content(file),
            None => {
                !self.saves.is_input(file)
                    && fs::read_to_string(file).is_ok_and(|it| !it.contains(&parcel.text))
            }
        });
        self.respond(saved).map(drop)
    }
}
