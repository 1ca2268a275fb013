//! What `watch` adds to `check`, and what it takes while nothing happens.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};

use crate::measure::{command, medians, row, seconds, INSTALLED};
use crate::workspaces::{package, sample};

const IDLE: Duration = Duration::from_secs(10);

pub fn watching() -> Result<()> {
    [1, 600].into_iter().try_for_each(among)
}

/// Two packages alike, so that the watch does not see the edits that are for `check`.
fn among(solutions: u32) -> Result<()> {
    let [checked, watched] = ["checked", "watched"].map(|it| format!("{it}-{solutions}"));
    for folder in [&checked, &watched] {
        package(folder, "edition = '2024'\n[workspace]", "lib", "")?;
        fs::create_dir(format!("{folder}/src/bin"))?;
        for index in 0..solutions {
            fs::write(format!("{folder}/src/bin/p{index}.rs"), "fn main() {}")?;
            sample(&format!("{folder}/samples/p{index}"), "")?;
        }
    }
    let mut watch = command(&format!("{INSTALLED} --workspace={watched} watch"));
    let mut watch = watch.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let lines = RefCell::new(BufReader::new(watch.stdout.take().context("no pipe")?).lines());
    let wait_for = |text: &str| {
        let mut lines = lines.borrow_mut();
        let line = lines.find(|it| it.as_ref().map_or(true, |it| it.contains(text)));
        anyhow::Ok(line.context("the watch has ended")??)
    };
    wait_for("Watching")?;

    let edits = Cell::new(0);
    let times = medians(21, &[&checked, &watched], |&folder| {
        let edit = edits.replace(edits.get() + 1);
        let text = format!("fn main() {{ std::hint::black_box({edit}); }}");
        fs::write(format!("{folder}/src/bin/p0.rs"), text)?;
        if *folder == checked {
            return seconds(&mut command(&format!(
                "{INSTALLED} --workspace={folder} check p0"
            )));
        }
        let saved = Instant::now();
        wait_for(" passed").map(|_| saved.elapsed().as_secs_f64())
    })?;
    let what = format!("among {solutions}: from a save to the verdict, beyond check");
    row(
        &format!("{what}'s {:.2} s", times[0]),
        times[1] - times[0],
        0.3,
        "s",
    );

    let before = cpu_seconds(watch.id())?;
    thread::sleep(IDLE);
    let share = (cpu_seconds(watch.id())? - before) / IDLE.as_secs_f64();
    row(
        &format!("among {solutions}: an idle watch, of one core"),
        share * 100.0,
        1.0,
        "%",
    );
    watch.kill()?;
    Ok(watch.wait().map(drop)?)
}

/// Of all its threads, from proc_pid_stat(5), which counts hundredths.
fn cpu_seconds(process: u32) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let times = stat.split(' ').skip(13).take(2);
    times.map(|it| Ok(it.parse::<f64>()? / 100.0)).sum()
}
