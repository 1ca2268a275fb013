//! `cargo bench -p judge`: the measurements in `scripts/README.md`, on a fresh copy.
//!
//! What is compared runs in turns and gives a median, so that a noisy moment hits all alike.

use std::cell::Cell;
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
    edit_to_verdict()?;
    scaling()?;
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

/// Each edit changes the code, so that nothing of the solution can come from a cache.
fn edit_to_verdict() -> Result<()> {
    let (path, edits) = ("crates/q1/src/main.rs", Cell::new(0));
    let original = fs::read_to_string(path)?;
    let times = medians(21, &[COMPILE_EMPTY, "scripts/check.sh q1"], |line| {
        let code = format!(
            "fn main() -> ExitCode {{ std::hint::black_box({});",
            edits.replace(edits.get() + 1)
        );
        ensure!(original.contains("fn main() -> ExitCode {"));
        fs::write(path, original.replace("fn main() -> ExitCode {", &code))?;
        seconds(&mut command(line))
    })?;
    row("check.sh q1 after an edit", times[1] / times[0], 10.0, "R");
    Ok(fs::write(path, original)?)
}

/// Bundling must not slow down much when what the solution does not reach grows.
fn scaling() -> Result<()> {
    // The name, the number of libraries, and the functions in each.
    let shapes = [
        ("unused-1000", 1, 1000),
        ("unused-100000", 1, 100_000),
        ("dense-22", 22, 1),
        ("dense-44", 44, 1),
    ];
    let mut lines = vec![COMPILE_EMPTY.to_owned()];
    for (name, libraries, functions) in shapes {
        let text: String = (0..functions)
            .map(|it| format!("pub fn f{it}() {{}}\n"))
            .collect();
        let main = if libraries == 1 {
            "fn main() {}"
        } else {
            "fn main() { c1::f0() }"
        };
        // Each crate depends on all that come after it.
        for index in 0..=libraries {
            let mut manifest =
                format!("[package]\nname = 'c{index}'\nedition = '2021'\n[dependencies]\n");
            manifest.extend((index + 1..=libraries).map(|it| format!("c{it}.path = '../c{it}'\n")));
            let (file, text) = if index == 0 {
                ("main", main)
            } else {
                ("lib", &*text)
            };
            fs::create_dir_all(format!("{name}/c{index}/src"))?;
            fs::write(format!("{name}/c{index}/Cargo.toml"), manifest)?;
            fs::write(format!("{name}/c{index}/src/{file}.rs"), text)?;
        }
        fs::write(
            format!("{name}/Cargo.toml"),
            "[workspace]\nmembers = ['c0']\nresolver = '2'",
        )?;
        lines.push(format!(
            "target/tools/judge.current --workspace={name} bundle --no-check"
        ));
    }
    let times = medians(11, &lines, |line| seconds(&mut command(line)))?;
    for ((name, ..), time) in shapes.iter().zip(&times[1..]) {
        row(
            &format!("bundle --no-check, {name}"),
            time / times[0],
            2.5,
            "R",
        );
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
            1.0,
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
        if name == "dragon15685" { 1.15 } else { 1.1 },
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
