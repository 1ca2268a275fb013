//! What the judge adds to 100,000 exchanges with an interactor.

use std::time::Instant;
use std::{fs, io};

use anyhow::{ensure, Result};

use crate::measure::{command, medians, ratio, seconds, INSTALLED};

/// Repeats each line. With arguments it is the interactor, which speaks first and ends the talk.
const TALKER: &str = r#"fn main() {
    let is_interactor = std::env::args().count() > 1;
    if is_interactor { println!("1") }
    let lines = std::io::stdin().lines().take(100_000 - usize::from(is_interactor));
    lines.for_each(|line| println!("{}", line.unwrap()));
    if is_interactor { std::io::stdin().lines().next(); }
}"#;

/// Left to the scheduler, the time depends mostly on which processes happen to share a core.
const ON_ONE_CORE: &str = "taskset --cpu-list 0";

pub fn dialogue() -> Result<()> {
    fs::write("talker.rs", TALKER)?;
    seconds(&mut command("rustc -O talker.rs"))?;
    fs::create_dir("dialogue")?;
    fs::write("dialogue/1.in", "")?;
    let flags = "--samples=dialogue --command=./talker --interactor=./talker --time-limit=60";
    let times = medians(11, &[false, true], |&is_judged| {
        if is_judged {
            seconds(&mut command(&format!(
                "{ON_ONE_CORE} {INSTALLED} check {flags}"
            )))
        } else {
            over_plain_pipes()
        }
    })?;
    ratio(
        "a check of 100,000 exchanges against plain pipes",
        times[1],
        times[0],
        2.0,
        "x",
    );
    Ok(())
}

fn over_plain_pipes() -> Result<f64> {
    let start = Instant::now();
    let (questions, asking) = io::pipe()?;
    let (replies, replying) = io::pipe()?;
    let mut interactor = command(&format!("{ON_ONE_CORE} ./talker input"))
        .stdin(replies)
        .stdout(asking)
        .spawn()?;
    let status = command(&format!("{ON_ONE_CORE} ./talker"))
        .stdin(questions)
        .stdout(replying)
        .status()?;
    ensure!(interactor.wait()?.success() && status.success());
    Ok(start.elapsed().as_secs_f64())
}
