//! `cargo bench -p judge [PART]...`: the speeds in `../README.md`, on a fresh copy of the project.

mod dialogue;
mod edits;
mod growth;
mod measure;
mod stress;
mod watching;
mod workspaces;

use std::cell::Cell;
use std::process::Command;
use std::{env, fs};

use anyhow::{ensure, Context, Result};

use measure::{command, medians, ratio, row, run_on, seconds, COMPILE_EMPTY, INSTALLED};

/// Each problem, and its sample with the most work.
const WORST_CASES: [(&str, &str); 3] = [
    ("q1", "deepest-mixed-digits"),
    ("z1074", "deepest-last-cell"),
    ("dragon15685", "twenty-of-generation-10"),
];

type Part = fn() -> Result<()>;

const PARTS: [(&str, Part); 7] = [
    ("scripts", scripts),
    ("edits", edits::against_rustc),
    ("sites", edits::on_sites),
    ("stress", stress::against_a_shell_loop),
    ("growth", growth::growth),
    ("watch", watching::watching),
    ("dialogue", dialogue::dialogue),
];

fn main() -> Result<()> {
    let chosen = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with('-')));
    let names = PARTS.map(|(name, _)| name);
    ensure!(
        chosen.iter().all(|it| names.contains(&&**it)),
        "the parts are {names:?}"
    );

    let copy = tempfile::tempdir()?;
    env::set_current_dir(&copy)?;
    let export = r#"tar -cC "$0/../.." --exclude=target --exclude=.git . | tar -x"#;
    seconds(Command::new("sh").args(["-c", export, env!("CARGO_MANIFEST_DIR")]))?;
    fs::write("empty.rs", "fn main() {}")?;
    fs::copy(env!("CARGO_BIN_EXE_cargo-judge"), INSTALLED)?;
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|it| it == name) {
            part()?;
        }
    }
    Ok(())
}

/// All that is measured on the tool as the scripts build it.
fn scripts() -> Result<()> {
    row(
        "first check.sh",
        seconds(&mut command("scripts/check.sh"))?,
        60.0,
        "s",
    );
    tools()?;
    edit_to_verdict()?;
    workspaces::migration()?;
    workspaces::first_check()?;
    workspaces::many_packages()?;
    workspaces::scaling()?;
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
        ratio(line, *time, times[0], *target, "R");
    }
    Ok(())
}

/// Each edit changes the code, so that nothing of the solution can come from a cache.
fn edit_to_verdict() -> Result<()> {
    let path = "crates/q1/src/main.rs";
    let edits = Cell::new(0);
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
    ratio("check.sh q1 after an edit", times[1], times[0], 10.0, "R");
    Ok(fs::write(path, original)?)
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
