//! The command `watch`, which is a small state machine.
//!
//! | state | it is entered by | it is left |
//! |---|---|---|
//! | `Idle` | the start, or the end of a child | by a save or a key |
//! | `Judging` | a save, Enter, `d` or `v`, in any state | at the verdict, which may be handed on |
//! | `SeekingOverflow` | the verdict | when the child ends, which is at once unless it was AC |
//! | `Stressing` | `t`, in any state | by a failure, a save or a key |
//!
//! `s` hands on the last run's bundle, or waits for the run that is under way. `c` ends any child,
//! and saves a case, which then counts as a save.
//!
//! In every state but `Idle`, a `child` process does the work, so a save can end it at any moment.
//! The child's side is `in_child`. It plans, and reports every file that it depends on; the watch
//! plans nothing. `files` notices saves, `choice` says which solution they call for, and `keys`
//! reads the terminal. `on_key` and `handing_on` are the parts of the machine for those two jobs.
//!
//! One thread does all in turn. So no two hand-ons overlap, and while one lasts, nothing else reads
//! or writes the terminal.

mod ahead;
mod child;
mod choice;
mod files;
mod handing_on;
mod in_child;
mod keys;
mod on_key;

use std::collections::HashSet;
use std::ffi::OsString;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};
use std::{mem, thread};

use anyhow::{ensure, Result};
use bundler::Change;

use super::listen::Receiver;
use super::on_pass::Offer;
use super::Status;
use crate::cli::{CheckArgs, Invocation, ListenArgs, WatchArgs};
use crate::files::shortened;

use crate::plan::Project;
use crate::report::{self, one_line};
use crate::terminal::{self, print};
use ahead::Preparations;
use child::{Child, Event, Message};
use choice::{Choice, Subject};
use files::{Save, WatchedFiles};
pub use in_child::{check, end_with_the_watch, prepare_ahead};
use keys::{Keyboard, KEYS};

const TICK: Duration = Duration::from_millis(40);

/// A formatter can take this long from one file to the next, and its saves count as one.
const TIME_BETWEEN_FILES: Duration = Duration::from_millis(300);

/// The first round of `t` has this many cases, and each further round has twice as many.
const FIRST_STRESS_CASES: u32 = 500;

enum State {
    Idle,
    Judging {
        child: Child,
        /// The user has typed `s`, so the bundle is handed on whatever the verdict is.
        is_send_wanted: bool,
    },
    /// The child that has judged now runs the samples with overflow checks.
    SeekingOverflow(Child),
    Stressing {
        child: Child,
        round: u32,
    },
}

struct Watch<'a> {
    flags: &'a CheckArgs,
    invocation: &'a Invocation,
    is_debug: bool,
    is_verbose: bool,
    state: State,
    files: WatchedFiles,
    /// The solution to judge, and any others that were saved with it.
    choice: Choice,
    /// The result for the files as they are now, once there is one.
    offer: Option<Offer>,
    /// The hashes of the submissions that have been handed on.
    handed_on: HashSet<u64>,
    keyboard: Keyboard,
}

/// Runs until the process is ended, or its output is closed.
pub fn watch(project: Project, invocation: &Invocation, flags: &WatchArgs) -> Result<Status> {
    let check = &flags.check;
    let name = check.names.first();
    ensure!(
        name.is_some() || check.judging.command.is_none(),
        "--command needs a NAME, to tell what to watch"
    );
    let subject = match name {
        Some(name) => Some(Subject::named(name, &project.problems_to_check(check)?[0])),
        None if flags.listen => None,
        None => project.ensure_manifest().map(|()| None)?,
    };
    let (arrived, arrivals) = mpsc::channel();
    let mut receiver = None;
    let template = check.judging.build.settings.template.clone();
    if flags.listen {
        let port = flags.port;
        let own_project = Project::open(project.workspace.root())?;
        receiver = Some(Receiver::open(
            own_project,
            &ListenArgs { port, template },
            arrived,
        )?);
    } else if template.is_some() {
        terminal::warning("`watch` has no use for --template without --listen");
    }
    let mut preparations = Preparations::new(project.workspace.root(), invocation);
    let mut watch = Watch {
        flags: check,
        invocation,
        is_debug: check.judging.debug,
        is_verbose: check.judging.verbose,
        state: State::Idle,
        files: WatchedFiles::new(project),
        choice: Choice::staying_with(subject),
        offer: None,
        handed_on: HashSet::new(),
        keyboard: Keyboard::new()?,
    };
    let name = name.map_or("whichever solution is saved", String::as_str);
    print(&format!(
        "Watching, to judge {name}. Ctrl-C ends it.\n{KEYS}\n"
    ))?;
    watch.start_judging(None)?;
    loop {
        if let Some(receiver) = &mut receiver {
            for task in arrivals.try_iter() {
                if let Some(source) = receiver.receive(task)? {
                    preparations.add(&source.path);
                    // A fresh copy of the template is not worth judging.
                    watch.files.take_as_seen(source);
                }
            }
        }
        preparations.advance()?;
        watch.step()?;
    }
}

impl Watch<'_> {
    /// Waits for up to one tick, and deals with what the child, the files and the keys bring.
    fn step(&mut self) -> Result<()> {
        match &mut self.state {
            State::Idle => thread::sleep(TICK),
            State::Judging { child, .. }
            | State::SeekingOverflow(child)
            | State::Stressing { child, .. } => {
                if let Some(event) = child.next_event(TICK) {
                    self.on_event(event)?;
                }
            }
        }
        let key = self.keyboard.next_key();
        // A key acts on the files as they are, so it does not wait for the next regular look.
        let saves = if key.is_some() {
            self.files.look()
        } else {
            self.files.look_if_due()
        };
        self.on_saves(saves)?;
        key.map_or(Ok(()), |key| self.on_key(key))
    }

    fn on_event(&mut self, event: Event) -> Result<()> {
        match (event, &self.state) {
            (Event::Message(Message::Inputs(inputs)), _) => {
                let saves = self.files.learn(inputs);
                self.on_saves(saves).map(drop)
            }
            (Event::Message(Message::Verdict(offer)), _) => self.on_verdict(offer),
            (Event::Message(Message::Overflow(line)), _) => {
                print(&format!("{}\n\n", line.trim_end()))
            }
            (Event::Ended { has_passed: true }, &State::Stressing { round, .. }) => {
                self.start_stressing(round + 1)
            }
            // The child has said why it could not judge.
            (Event::Ended { .. }, State::Judging { .. }) => {
                self.state = State::Idle;
                print("\n")
            }
            (Event::Ended { .. }, _) => {
                self.state = State::Idle;
                Ok(())
            }
        }
    }

    fn on_verdict(&mut self, mut offer: Offer) -> Result<()> {
        // Nothing is handed on without a last look at the files.
        let saves = self.files.look();
        if self.on_saves(saves)? {
            return Ok(());
        }
        let State::Judging {
            child,
            is_send_wanted,
        } = mem::replace(&mut self.state, State::Idle)
        else {
            return Ok(());
        };
        if !self.choice.others().is_empty() {
            offer.hold_back("several solutions were saved");
        }
        self.offer = Some(offer);
        self.state = State::SeekingOverflow(child);
        self.hand_on(is_send_wanted)?;
        // A save during the hand-on may have started a new run.
        if let State::SeekingOverflow(child) = &mut self.state {
            child.tell_to_continue();
        }
        Ok(())
    }

    /// Starts a new run if `saves` call for one. Returns whether they did.
    fn on_saves(&mut self, mut saves: Vec<Save>) -> Result<bool> {
        let mut choice = Choice::staying_with(self.choice.subject().cloned());
        if let State::Judging { .. } | State::Stressing { .. } = self.state {
            // A build script may write its files anew, and the child has these very bytes already.
            // A solution's main file always counts, because saving it is how the user picks it.
            let is_main_file = |save: &Save| self.files.is_main_file(&save.path);
            saves.retain(|save| save.change == Change::Changed || is_main_file(save));
        }
        if let State::Judging { child, .. } = &self.state {
            let is_of_same_burst = |time: SystemTime| time < child.started + TIME_BETWEEN_FILES;
            let mut times = saves
                .iter()
                .map(|save| save.time.unwrap_or_else(SystemTime::now));
            if times.any(is_of_same_burst) {
                choice = self.choice.clone();
            }
        }
        let failure = self.files.take_failure();
        let may_switch = self.flags.names.is_empty();
        let effect = choice.add(&saves, self.files.project(), may_switch);
        for guess in effect.guesses {
            print(&format!("{guess}\n"))?;
        }
        let Some(cause) = effect.cause.filter(|_| choice.subject().is_some()) else {
            // No run starts that could report a broken manifest.
            failure.iter().for_each(report::error);
            return Ok(false);
        };
        if choice.subject() != self.choice.subject() {
            self.files.forget_inputs();
        }
        self.choice = choice;
        let cause = shortened(cause.canonicalize().unwrap_or(cause));
        self.start_judging(Some(&cause.to_string_lossy()))?;
        Ok(true)
    }

    fn judge_again(&mut self) -> Result<()> {
        self.choice = Choice::staying_with(self.choice.subject().cloned());
        match self.switches().join(" and ").as_str() {
            "" => self.start_judging(Some("again")),
            switches => self.start_judging(Some(&format!("again, with {switches}"))),
        }
    }

    /// Ends what is under way, and judges the subject, if there is one. `cause` makes the heading.
    fn start_judging(&mut self, cause: Option<&str>) -> Result<()> {
        if !matches!(mem::replace(&mut self.state, State::Idle), State::Idle) {
            terminal::wipe_line();
        }
        self.offer = None;
        let Some(subject) = self.choice.subject() else {
            return Ok(());
        };
        if let Some(message) = subject.absence() {
            return print(&message);
        }
        if let Some(cause) = cause {
            print(&format!("--- {}\n", one_line(cause)))?;
        }
        let others = report::names(&self.choice.others());
        if !others.is_empty() {
            print(&format!("Saved too, and not judged: {others}\n"))?;
        }
        self.files.begin_run(subject.source.as_deref());
        self.state = State::Judging {
            child: self.start_child("check", Vec::new())?,
            is_send_wanted: false,
        };
        Ok(())
    }

    /// Starts a round of `stress`. Each has another seed, and goes from small cases to large ones.
    fn start_stressing(&mut self, round: u32) -> Result<()> {
        self.state = State::Idle;
        if round == 1 {
            print("--- stress, until a failure, a save or a key\n")?;
        }
        let cases = FIRST_STRESS_CASES << (round - 1).min(10);
        let flags = vec![format!("--seed={round}"), format!("--cases={cases}")];
        let child = self.start_child("stress", flags)?;
        self.state = State::Stressing { child, round };
        Ok(())
    }

    /// Starts `command` on the subject, with the watch's own flags and `more_flags`.
    fn start_child(&self, command: &str, more_flags: Vec<String>) -> Result<Child> {
        let subject = self.choice.subject().expect("the callers have one");
        let mut flags = self.invocation.flags_for(command, &["debug", "verbose"]);
        flags.extend(self.switches().into_iter().map(OsString::from));
        flags.extend(more_flags.into_iter().map(OsString::from));
        let root = self.files.project().workspace.root();
        Child::start(Child::command(
            root,
            command,
            &flags,
            subject.name.as_ref(),
        )?)
    }

    /// The flags that the keys have switched on.
    fn switches(&self) -> Vec<&'static str> {
        let debug = self.is_debug.then_some("--debug");
        let verbose = self.is_verbose.then_some("--verbose");
        debug.into_iter().chain(verbose).collect()
    }
}
