//! Runs one job to its end: starts the program and any interactor, reads what they print, stops
//! them at a limit, and kills all of their processes.
//!
//! One thread waits for everything at once, because to start threads would take a good part of the
//! time of a small case. Only a dialogue has a second one, its relay.

use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, iter};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};

use super::child_exits::ChildExits;
use super::messages::{Dialogue, Job, Run, Stop, Usage, EXTRA_SECONDS, STDIN_FILE, STDOUT_FILE};
use super::pipes::{is_ready, wait_for_any};
use super::process_table::{take_family, Process, ProcessTable};
use super::processes::{kill_descendants, limit_files, pause_with_the_judge, set_stack};
use super::relay::{connect, Relay};
use super::started::Started;
use super::streams::{Stdout, Stream};

/// The limits are checked this often, so a program that allocates without end has this long to
/// overshoot.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// A job that is under way.
struct Supervision<'a> {
    job: &'a Job,
    exits: &'a ChildExits,
    program: Started,
    /// In a dialogue this has no pipe, since the relay reads the program's output.
    stdout: Stream<Stdout>,
    interactor: Option<Interactor>,
    table: ProcessTable,
    /// The time since the start, without pauses by Ctrl-Z.
    wall_time: Duration,
    /// The part of `wall_time` in which no process was busy. Waiting for a core does not add to it.
    waiting_time: Duration,
    /// Whether the judge has ended, or has asked for the job to end.
    is_cancelled: bool,
}

struct Interactor {
    started: Started,
    relay: Relay,
    accepting_status: i32,
}

/// What can wake the supervisor.
#[derive(Clone, Copy, PartialEq)]
enum Event {
    Cancellation,
    ChildExit,
    Stdout,
    Stderr,
    InteractorsStderr,
}

/// Runs `job` on the files in `folder`.
pub fn run(job: &Job, folder: &Path, exits: &ChildExits) -> Result<Run> {
    let run = Supervision::start(job, folder, exits).and_then(Supervision::complete);
    if run.is_err() {
        kill_descendants();
    }
    run
}

impl<'a> Supervision<'a> {
    fn start(job: &'a Job, folder: &Path, exits: &'a ChildExits) -> Result<Self> {
        let mut command = job.program.command();
        if let Some(bytes) = job.stack_bytes {
            set_stack(&mut command, bytes);
        }
        if job.has_output_file {
            limit_files(&mut command, job.output_limit as u64 + 1);
        }

        let stdout_file = File::options().write(true).open(folder.join(STDOUT_FILE))?;
        let mut stdout = Stream {
            pipe: None,
            sink: Stdout::new(stdout_file, job.output_limit),
        };
        let mut interactor = None;
        if let Some(its_job) = &job.interactor {
            let mut its_command = its_job.program.command();
            let channels = connect(&mut command, &mut its_command)?;
            let started = Started::new(its_command, its_job.limits)?;
            interactor = Some(Interactor {
                relay: Relay::start(channels, job.output_limit, started.root),
                started,
                accepting_status: its_job.accepting_status,
            });
        } else {
            // Stdin is a file, as on most judges, so the program need not read it.
            command.stdin(File::open(folder.join(STDIN_FILE))?);
            let (reader, writer) = io::pipe()?;
            command.stdout(writer);
            stdout.pipe = Some(reader);
        }

        Ok(Self {
            job,
            exits,
            program: Started::new(command, job.limits)?,
            stdout,
            interactor,
            table: ProcessTable::default(),
            wall_time: Duration::ZERO,
            waiting_time: Duration::ZERO,
            is_cancelled: false,
        })
    }

    /// Waits for the job to end, kills what is left of its processes, and collects the result.
    fn complete(mut self) -> Result<Run> {
        let stop = self.wait_until(Self::program_has_ended, Self::check_limits)?;
        let usage = self.program.end(stop)?;
        let interactors_usage = self.end_interactor(stop)?;
        kill_descendants();

        let stdout = self.stdout.finish()?;
        let mut is_over_output_limit = stdout.is_over_limit;
        let mut dialogue = None;
        if let Some((interactor, usage)) = self.interactor.zip(interactors_usage) {
            let (mut transcript, has_said_too_much) = interactor.relay.finish()?;
            is_over_output_limit |= has_said_too_much;
            transcript.interactor_left_first |= stop == Some(Stop::Rejection);
            dialogue = Some(Dialogue {
                usage,
                stderr: interactor.started.stderr.finish()?.end,
                transcript,
            });
        }
        Ok(Run {
            usage,
            stdout_bytes: stdout.bytes_written,
            stdout: Vec::new(),
            exceeded_output_limit: is_over_output_limit.then_some(self.job.output_limit),
            missing_file: None,
            stderr: self.program.stderr.finish()?,
            dialogue,
        })
    }

    /// Ends the interactor, if there is one, and returns what it took. If the program has ended by
    /// itself, the interactor first gets time to do the same.
    fn end_interactor(&mut self, programs_stop: Option<Stop>) -> io::Result<Option<Usage>> {
        let deadline = self.wall_time + Duration::from_secs_f64(EXTRA_SECONDS);
        let stop = self.wait_until(Self::interactor_has_ended, |this, _| {
            if programs_stop.is_some() {
                return Ok(Some(Stop::Cancelled));
            }
            Ok((this.wall_time > deadline).then_some(Stop::Time))
        })?;
        let Some(interactor) = &mut self.interactor else {
            return Ok(None);
        };
        let usage = interactor.started.end(stop)?;
        interactor.relay.note_end_of_interactor();
        Ok(Some(usage))
    }

    fn program_has_ended(&self) -> bool {
        self.program.exit.is_some()
    }

    fn interactor_has_ended(&self) -> bool {
        let interactor = self.interactor.as_ref();
        interactor.is_none_or(|it| it.started.exit.is_some())
    }

    /// Handles events until `has_ended` holds, and then returns `None`. At each [`CHECK_INTERVAL`]
    /// it calls `check` with the time since the last call, and returns any reason to stop.
    fn wait_until(
        &mut self,
        has_ended: impl Fn(&Self) -> bool,
        check: impl Fn(&mut Self, Duration) -> io::Result<Option<Stop>>,
    ) -> io::Result<Option<Stop>> {
        let mut last_check = Instant::now();
        let mut next_check = last_check + CHECK_INTERVAL;
        while !has_ended(self) {
            if self.is_cancelled {
                return Ok(Some(Stop::Cancelled));
            }
            let now = Instant::now();
            if now < next_check {
                self.handle_events(next_check - now)?;
                continue;
            }
            if pause_with_the_judge() {
                last_check = Instant::now();
            } else {
                let interval = now - last_check;
                last_check = now;
                self.wall_time += interval;
                self.notice_exits()?;
                let stop = check(self, interval)?;
                if stop.is_some() && !has_ended(self) {
                    return Ok(stop);
                }
            }
            next_check = Instant::now() + CHECK_INTERVAL;
        }
        Ok(None)
    }

    /// Measures all processes, and returns the reason to stop the program, if there is one.
    fn check_limits(&mut self, interval: Duration) -> io::Result<Option<Stop>> {
        let mut processes = self.table.descendants();
        if !processes.iter().any(Process::is_busy) && !self.has_unread_output()? {
            self.waiting_time += interval;
        }

        let mut stop_by_interactor = None;
        if let Some(interactor) = &mut self.interactor {
            let its_own = take_family(interactor.started.root.as_raw_pid(), &mut processes);
            stop_by_interactor = interactor.check(&its_own);
        }
        let stop = self.program.measure(&processes).or(stop_by_interactor);

        let wall_clock_limit = self.job.wall_clock_limit();
        Ok(if stop.is_some() {
            stop
        } else if self.stdout.sink.is_over_limit {
            Some(Stop::Output)
        } else if self.waiting_time.as_secs_f64() > self.job.waiting_limit {
            Some(Stop::Waiting)
        } else if self.wall_time.as_secs_f64() > wall_clock_limit {
            Some(Stop::WallClock {
                seconds: wall_clock_limit,
            })
        } else {
            None
        })
    }

    /// Tells whether the program has printed what we have not read yet. It may then be waiting for
    /// us.
    fn has_unread_output(&self) -> io::Result<bool> {
        let events = self.wait_for_events(Duration::ZERO)?;
        Ok(events.contains(&Event::Stdout) || events.contains(&Event::Stderr))
    }

    /// Waits up to `timeout` for something to happen, and deals with it.
    fn handle_events(&mut self, timeout: Duration) -> io::Result<()> {
        for event in self.wait_for_events(timeout)? {
            match event {
                Event::Cancellation => self.is_cancelled = true,
                Event::ChildExit => {
                    self.exits.acknowledge()?;
                    self.notice_exits()?;
                }
                Event::Stdout => self.stdout.read_chunk()?,
                Event::Stderr => self.program.stderr.read_chunk()?,
                Event::InteractorsStderr => {
                    if let Some(interactor) = &mut self.interactor {
                        interactor.started.stderr.read_chunk()?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Waits up to `timeout` for something to happen, and returns all that has.
    fn wait_for_events(&self, timeout: Duration) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        let mut pipes = Vec::new();
        let mut watch = |event, pipe| {
            events.push(event);
            pipes.push(PollFd::from_borrowed_fd(pipe, PollFlags::IN));
        };
        // The judge sends nothing during a job, so stdin becomes ready only when it ends.
        let stdin = io::stdin();
        watch(Event::Cancellation, stdin.as_fd());
        watch(Event::ChildExit, self.exits.as_fd());
        if let Some(pipe) = &self.stdout.pipe {
            watch(Event::Stdout, pipe.as_fd());
        }
        if let Some(pipe) = &self.program.stderr.pipe {
            watch(Event::Stderr, pipe.as_fd());
        }
        let interactor = self.interactor.as_ref();
        if let Some(pipe) = interactor.and_then(|it| it.started.stderr.pipe.as_ref()) {
            watch(Event::InteractorsStderr, pipe.as_fd());
        }

        wait_for_any(&mut pipes, Some(timeout))?;
        let ready = iter::zip(events, pipes).filter(|(_, pipe)| is_ready(pipe));
        Ok(ready.map(|(event, _)| event).collect())
    }

    /// Reaps the program and the interactor if they have ended.
    fn notice_exits(&mut self) -> io::Result<()> {
        // The interactor is checked first. If its end is a result of the program's, the check of
        // the program then finds that ended too, so the interactor never seems to have ended first.
        if let Some(interactor) = &mut self.interactor {
            interactor.started.notice_exit()?;
            if interactor.started.exit.is_some() {
                interactor.relay.note_end_of_interactor();
            }
        }
        self.program.notice_exit()
    }
}

impl Interactor {
    /// Measures the interactor's `processes`. Returns a reason to stop the program if that has said
    /// too much, or if the interactor has not accepted or has exceeded a limit.
    fn check(&mut self, processes: &[Process]) -> Option<Stop> {
        let exit = self.started.exit;
        if self.relay.program_is_over_limit() {
            Some(Stop::Output)
        } else if exit.is_some_and(|it| it.exit_code() != Some(self.accepting_status)) {
            Some(Stop::Rejection)
        } else if self.started.measure(processes).is_some() {
            Some(Stop::InteractorOverLimit)
        } else {
            None
        }
    }
}
