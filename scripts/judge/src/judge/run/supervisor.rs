//! The process that starts each program, watches it, and leaves nothing of it behind.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context, Result};
use serde::Serialize;

use super::census::Gauge;
use super::interactor::Interactor;
use super::messages::{Job, Run, Transcript, STDIN_FILE, STDOUT_FILE};
use super::processes::{kill_strays, limit_files, Tree};
use super::relay::relay;
use super::started::{joined, Started};
use super::streams::each_chunk;

static JUDGE_IS_GONE: AtomicBool = AtomicBool::new(false);

/// Makes a folder for the runs' files `within` another, and says where.
/// Then takes jobs from stdin, and replies on stdout.
pub fn supervise(within: &Path) -> Result<()> {
    let folder = tempfile::tempdir_in(within).context("cannot make a temporary folder")?;
    for name in [STDIN_FILE, STDOUT_FILE] {
        File::create_new(folder.path().join(name))?;
    }
    reply(&folder.path().as_os_str())?;
    let (sender, jobs) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(line);
        }
        JUDGE_IS_GONE.store(true, Ordering::Relaxed);
    });
    jobs.iter()
        .try_for_each(|line| reply(&run(&serde_json::from_str(&line)?, folder.path())?))
}

fn reply(value: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(value)?)?)
}

fn run(job: &Job, folder: &Path) -> Result<Run> {
    let mut stdout_file = &File::options().write(true).open(folder.join(STDOUT_FILE))?;
    let limit = job.output_limit;
    let is_wanted = || !JUDGE_IS_GONE.load(Ordering::Relaxed);
    // A program that prints too much is killed. A closed pipe would make it fail first, so the
    // threads only borrow this one.
    let (says, stdout) = io::pipe()?;
    let says = &says;
    thread::scope(|scope| {
        let mut command = job.program.command();
        match job.has_backtrace {
            true => command.env("RUST_BACKTRACE", "1"),
            false => command.env_remove("RUST_BACKTRACE"),
        };
        if job.has_output_file {
            limit_files(&mut command, limit as u64 + 1);
        }
        // Without an interactor stdin is a file, as on most judges: the program need not read it.
        command
            .stdin(File::open(folder.join(STDIN_FILE))?)
            .stdout(stdout);
        let start = |it| Interactor::start(scope, it, &mut command, says);
        let (interactor, channels) = job.interactor.as_ref().map(start).transpose()?.unzip();
        let others = interactor.as_ref().map(|it| it.started.tree);
        let program = Started::new(scope, command, job.limits)
            .inspect_err(|_| others.into_iter().for_each(Tree::kill_group))?;

        let stop = program.stop.clone();
        let channels = channels.zip(interactor.as_ref().map(Interactor::ends_unprompted));
        let output = scope.spawn(move || {
            let heard = match channels {
                Some((channels, ends_unprompted)) => relay(channels, limit, ends_unprompted),
                None => each_chunk(says, limit, |chunk| stdout_file.write_all(chunk))
                    .map(|is_within_limit| (is_within_limit, Transcript::default())),
            };
            if !matches!(heard, Ok((true, _))) {
                let _ = stop.send(());
            }
            heard
        });
        let (mut gauge, mut is_given_up) = (Gauge::default(), false);
        gauge.except = others.map(Tree::root);
        let waits_too_long = |gauge: &Gauge| gauge.idle_time.as_secs_f64() > job.patience;
        let (usage, stderr) = program.finish(|interval| {
            gauge.sample(interval);
            is_given_up = interactor.as_ref().is_some_and(Interactor::has_given_up);
            let is_within_limits =
                job.limits.allow_time(gauge.cpu_time) && job.limits.allow_memory(gauge.peak_bytes);
            is_within_limits && !waits_too_long(&gauge) && !is_given_up && is_wanted()
        });
        let was_stopped = usage.as_ref().is_ok_and(|usage| usage.was_stopped);
        let dialogue = interactor.map(|it| it.finish(move || !was_stopped && is_wanted()));
        kill_strays();

        let (is_within_limit, mut transcript) = joined(output)?;
        transcript.interactor_left_first |= is_given_up;
        let mut usage = usage?;
        // The kernel's figures miss no moment, and ours miss no process.
        usage.peak_bytes = usage.peak_bytes.max(gauge.peak_bytes);
        usage.cpu_time = usage.cpu_time.max(gauge.cpu_time);
        usage.has_waited_too_long = waits_too_long(&gauge);
        Ok(Run {
            usage,
            stdout_bytes: stdout_file.stream_position()? as usize,
            stdout: Vec::new(),
            exceeded_output_limit: (!is_within_limit).then_some(limit),
            missing_file: None,
            stderr: joined(stderr)?,
            dialogue: dialogue.map(|collect| collect(transcript)).transpose()?,
        })
    })
}
