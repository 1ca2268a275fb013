//! What `watch` adds to `check`, what it takes while nothing happens, and its slowest moments.

use std::cell::{Cell, RefCell};
use std::io::{BufRead, BufReader, Lines, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result};
use serde_json::json;

use crate::measure::{command, medians, ratio, row, seconds, INSTALLED};
use crate::workspaces::{package, sample};

const IDLE: Duration = Duration::from_secs(10);

/// A quick contestant reads the first statement in this time.
const READING: Duration = Duration::from_secs(30);

const TEMPLATE: &str = "#![allow(unused_imports)]
use itertools::Itertools;
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { n: usize }
    // CODE
}
";

/// A running watch, and the lines that it prints.
struct Watch {
    process: Child,
    lines: RefCell<Lines<BufReader<ChildStdout>>>,
}

pub fn watching() -> Result<()> {
    saves_among(1)?;
    saves_among(600)?;
    many_saves()?;
    first_verdict("atcoder.jp")?;
    first_verdict("codeforces.com")
}

impl Watch {
    fn start(folder: &str, flags: &[&str]) -> Result<Self> {
        let tool = env::current_dir()?.join(INSTALLED);
        let mut call = command(&format!("{} watch", tool.display()));
        call.args(flags).current_dir(folder);
        let mut process = call.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let stdout = process.stdout.take().context("no pipe")?;
        let lines = RefCell::new(BufReader::new(stdout).lines());
        Ok(Self { process, lines })
    }

    /// Returns the next line that has `text`.
    fn wait_for(&self, text: &str) -> Result<String> {
        loop {
            let line = self
                .lines
                .borrow_mut()
                .next()
                .context("the watch has ended")??;
            if line.contains(text) {
                return Ok(line);
            }
        }
    }

    /// Saves a file, and returns the seconds until the verdict.
    fn time_save(&self, file: &str, text: &str) -> Result<f64> {
        fs::write(file, text)?;
        let saved = Instant::now();
        self.wait_for(" passed")?;
        Ok(saved.elapsed().as_secs_f64())
    }

    /// The CPU time of all its threads, from proc_pid_stat(5), which counts hundredths.
    fn cpu_seconds(&self) -> Result<f64> {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.id()))?;
        let times = stat.split(' ').skip(13).take(2);
        times.map(|it| Ok(it.parse::<f64>()? / 100.0)).sum()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

fn package_with(folder: &str, solutions: u32) -> Result<()> {
    package(folder, "edition = '2024'\n[workspace]", "lib", "")?;
    fs::create_dir(format!("{folder}/src/bin"))?;
    for index in 0..solutions {
        fs::write(format!("{folder}/src/bin/p{index}.rs"), "fn main() {}")?;
        sample(&format!("{folder}/samples/p{index}"), "")?;
    }
    Ok(())
}

/// There are two packages alike, so that the watch does not see the edits that are for `check`.
fn saves_among(solutions: u32) -> Result<()> {
    let checked = format!("checked-{solutions}");
    let watched = format!("watched-{solutions}");
    package_with(&checked, solutions)?;
    package_with(&watched, solutions)?;
    let watch = Watch::start(&watched, &[])?;
    watch.wait_for("Watching")?;

    let edits = Cell::new(0);
    let times = medians(21, &[&checked, &watched], |&folder| {
        let edit = edits.replace(edits.get() + 1);
        let text = format!("fn main() {{ std::hint::black_box({edit}); }}");
        let file = format!("{folder}/src/bin/p0.rs");
        if *folder == watched {
            let time = watch.time_save(&file, &text);
            // The search for an overflow would take a core from the next measurement.
            thread::sleep(Duration::from_millis(500));
            return time;
        }
        fs::write(file, text)?;
        seconds(&mut command(&format!(
            "{INSTALLED} --workspace={folder} check p0"
        )))
    })?;
    let what = format!(
        "among {solutions}: from a save to the verdict, beyond check's {:.2} s",
        times[0]
    );
    row(&what, times[1] - times[0], 0.3, "s");

    let before = watch.cpu_seconds()?;
    thread::sleep(IDLE);
    let share = (watch.cpu_seconds()? - before) / IDLE.as_secs_f64();
    let what = format!("among {solutions}: an idle watch, of one core");
    row(&what, share * 100.0, 1.0, "%");
    Ok(())
}

/// Ten times as many saves at once should take no more than ten times as long.
fn many_saves() -> Result<()> {
    let mut times = Vec::new();
    for solutions in [300, 3000] {
        let folder = format!("formatted-{solutions}");
        package_with(&folder, solutions)?;
        let watch = Watch::start(&folder, &[])?;
        watch.wait_for("Watching")?;
        for index in 0..solutions {
            fs::write(format!("{folder}/src/bin/p{index}.rs"), "fn main() {}\n")?;
        }
        let saved = Instant::now();
        watch.wait_for(" passed")?;
        times.push(saved.elapsed().as_secs_f64());
    }
    ratio(
        "3,000 saves at once, against 300",
        times[1],
        times[0],
        10.0,
        "x",
    );
    Ok(())
}

/// A problem arrives in a fresh package, the user reads it, and then saves several times.
fn first_verdict(host: &str) -> Result<()> {
    let folder = host.replace('.', "-");
    let manifest = "edition = '2024'\n[workspace]\n[dependencies]\nitertools = '0.14'\n\
        proconio = { version = '0.5', features = ['derive'] }";
    package(&folder, manifest, "main", "fn main() {}")?;
    fs::write(format!("{folder}/template.rs"), TEMPLATE)?;
    let watch = Watch::start(&folder, &["--listen", "--port=0", "--template=template.rs"])?;
    let line = watch.wait_for("Listening")?;
    let port = line.split(' ').find_map(|word| word.parse::<u16>().ok());

    let problem = json!({
        "name": "A. Count",
        "url": format!("https://{host}/a"),
        "tests": [{"input": "3\n", "output": "0 1 2\n"}],
    });
    let body = problem.to_string();
    let mut request = TcpStream::connect(("127.0.0.1", port.context("no port")?))?;
    let headers = format!(
        "Content-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(request, "POST / HTTP/1.1\r\n{headers}\r\n\r\n{body}")?;
    watch.wait_for("A. Count")?;
    thread::sleep(READING);

    let mut times = Vec::new();
    for edit in 0..8 {
        let code = format!(r#"std::hint::black_box({edit}); println!("{{}}", (0..n).join(" "));"#);
        let text = TEMPLATE.replace("// CODE", &code);
        times.push(watch.time_save(&format!("{folder}/src/bin/a.rs"), &text)?);
        thread::sleep(Duration::from_secs(1));
    }
    let first = times.remove(0);
    times.sort_by(f64::total_cmp);
    let what = format!("{host}: the first save of a contest, against a later one");
    ratio(&what, first, times[times.len() / 2], 2.0, "x");
    Ok(())
}
