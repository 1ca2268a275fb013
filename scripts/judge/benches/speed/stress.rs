//! `stress` against the shell loop that a contestant would write.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::measure::{command, medians, ratio, seconds, INSTALLED};
use crate::workspaces::package;

const CASES: u32 = 2000;

const GENERATOR: &str = r#"fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    (1..=50).for_each(|index| println!("{}", seed * index % 1009));
}"#;

/// It is both the solution and the reference.
const SUM: &str = r#"fn main() {
    let numbers = std::io::stdin().lines().map(|it| it.unwrap().parse::<u64>().unwrap());
    println!("{}", numbers.sum::<u64>());
}"#;

const SHELL_LOOP: &str = r#"cd stressed && for seed in $(seq "$0"); do
    ./gen "$seed" > in && ./brute < in > answer && ./brute < in > output && cmp output answer || exit 1
done"#;

pub fn against_a_shell_loop() -> Result<()> {
    package("stressed", "edition = '2024'\n[workspace]", "main", SUM)?;
    fs::create_dir("stressed/src/bin")?;
    for (name, text) in [("gen", GENERATOR), ("brute", SUM)] {
        fs::write(format!("stressed/src/bin/{name}.rs"), text)?;
        let compile =
            format!("rustc --edition=2021 -O --out-dir=stressed stressed/src/bin/{name}.rs");
        seconds(&mut command(&compile))?;
    }
    let stress = format!(
        "{INSTALLED} --workspace=stressed stress stressed --generator=gen --reference=brute --cases={CASES}"
    );
    let times = medians(5, &[Some(&stress), None], |line| match line {
        Some(line) => seconds(&mut command(line)),
        None => seconds(Command::new("bash").args(["-c", SHELL_LOOP, &CASES.to_string()])),
    })?;
    let what = format!("stress on {CASES} cases, against a shell loop");
    ratio(&what, times[0], times[1], 0.5, "x");
    Ok(())
}
