//! `cargo bench -p judge`: the speed figures of `scripts/README.md`, on a fresh copy.
//!
//! What is compared runs in turns and gives a median, so that a noisy moment hits all alike.

use std::env;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{ensure, Context, Result};

/// Each problem, and its sample with the most work.
const WORST_CASES: [(&str, &str); 3] = [
    ("q1", "deepest-mixed-digits"),
    ("z1074", "deepest-last-cell"),
    ("dragon15685", "twenty-of-generation-10"),
];

const COMPILE_EMPTY: &str = "rustc -O empty.rs";

fn main() -> Result<()> {
    let copy = tempfile::tempdir()?;
    env::set_current_dir(&copy)?;
    let export = r#"tar -cC "$0/../.." --exclude=target --exclude=.git . | tar -x"#;
    seconds(Command::new("sh").args(["-c", export, env!("CARGO_MANIFEST_DIR")]))?;
    fs::write("empty.rs", "fn main() {}")?;

    row(
        "first check.sh",
        seconds(&mut command("scripts/check.sh"))?,
        60.0,
        "s",
    );
    tools()?;
    case_overhead()?;
    WORST_CASES
        .into_iter()
        .try_for_each(|(name, case)| solution(name, case))
}

fn tools() -> Result<()> {
    let compile = |(name, _)| {
        (
            format!("rustc --edition 2021 -O target/bundle/{name}.rs"),
            5.0,
        )
    };
    let mut targets = vec![
        ("scripts/bundle.sh q1 --stdout --no-check".to_owned(), 2.5),
        ("scripts/check.sh".to_owned(), 4.0),
    ];
    targets.extend(WORST_CASES.map(compile));

    let lines: Vec<&str> = [COMPILE_EMPTY]
        .into_iter()
        .chain(targets.iter().map(|(line, _)| &**line))
        .collect();
    let times = medians(21, &lines, |line| seconds(&mut command(line)))?;
    println!("R = {:.0} ms ({COMPILE_EMPTY})", times[0] * 1e3);
    for ((line, target), time) in targets.iter().zip(&times[1..]) {
        row(line, time / times[0], *target, "R");
    }
    Ok(())
}

/// What one more case adds to `check.sh`, less the time of the program by itself.
fn case_overhead() -> Result<()> {
    let counts = [1, 100, 1000];
    for count in counts {
        fs::create_dir(format!("cases-{count}"))?;
        for case in 0..count {
            fs::write(format!("cases-{count}/{case}.in"), "2 3 1\n")?;
            fs::write(format!("cases-{count}/{case}.out"), "11\n")?;
        }
    }
    let check = |count: &u32| {
        seconds(&mut command(&format!(
            "scripts/check.sh z1074 --samples cases-{count}"
        )))
    };
    let times = medians(9, &counts, check)?;
    let alone = medians(1001, &["./z1074"], |program| {
        run_on(program, "cases-1/0.in")
    })?[0];
    for (count, time) in counts.into_iter().zip(&times).skip(1) {
        let each = (time - times[0]) / f64::from(count - 1);
        row(
            &format!("check's overhead a case, over {count}"),
            (each - alone) * 1e3,
            3.0,
            "ms",
        );
    }
    Ok(())
}

fn solution(name: &str, case: &str) -> Result<()> {
    let programs = ["./empty".to_owned(), format!("./{name}")];
    let times = medians(3001, &programs, |program| {
        run_on(program, &format!("samples/{name}/{case}.in"))
    })?;
    row(
        &format!("{name} on {case}, against empty"),
        times[1] / times[0],
        1.1,
        "x",
    );
    let peaks = medians(21, &programs, |program| peak_megabytes(name, case, program))?;
    row(
        &format!("{name} peak memory, above empty"),
        peaks[1] - peaks[0],
        0.5,
        "MB",
    );
    Ok(())
}

fn peak_megabytes(name: &str, case: &str, program: &str) -> Result<f64> {
    let output = command(&format!(
        "scripts/check.sh {name} --case {case} --command {program}"
    ))
    .output()?;
    let report = String::from_utf8(output.stdout)?;
    let line = report.lines().find_map(|line| line.strip_suffix(" MB"));
    Ok(line
        .and_then(|line| line.rsplit(' ').next())
        .context("no memory figure")?
        .parse()?)
}

fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or_default());
    // As from a shell, without what Cargo and rustup set for a benchmark.
    command
        .args(words)
        .env_remove("LD_LIBRARY_PATH")
        .env_remove("RUSTUP_TOOLCHAIN");
    command
}

fn run_on(program: &str, input: &str) -> Result<f64> {
    seconds(command(program).stdin(File::open(input)?))
}

fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).status()?;
    ensure!(status.success(), "{command:?}: {status}");
    Ok(start.elapsed().as_secs_f64())
}

fn medians<T>(
    rounds: usize,
    subjects: &[T],
    measure: impl Fn(&T) -> Result<f64>,
) -> Result<Vec<f64>> {
    let mut columns = vec![Vec::new(); subjects.len()];
    for _ in 0..rounds {
        for (subject, column) in subjects.iter().zip(&mut columns) {
            column.push(measure(subject)?);
        }
    }
    columns
        .iter_mut()
        .for_each(|column| column.sort_by(f64::total_cmp));
    Ok(columns.iter().map(|column| column[rounds / 2]).collect())
}

fn row(what: &str, measured: f64, target: f64, unit: &str) {
    let verdict = if measured <= target { "met" } else { "MISSED" };
    println!("{what:58} {measured:6.2} {unit:2}  target {target:4}  {verdict}");
}
