//! What `check` adds to the compiler's own time, after an edit in a contestant's package.

use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};

use anyhow::{ensure, Result};

use crate::measure::{command, medians, ratio, seconds, INSTALLED};
use crate::workspaces::{package, sample};

const MANIFEST: &str = "edition = '2024'\n[workspace]\n[dependencies]
ac-library-rs = '0.2'
itertools = '0.14'
num = '0.4'
petgraph = '0.8'
proconio = { version = '0.5', features = ['derive'] }
rand = '0.8'
superslice = '1'";

/// Each program prints 1 for an empty input. EDIT stands for a number that is new each time.
const WITHOUT_LIBRARY: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut values: Vec<u64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
    values.push(std::hint::black_box(EDIT));
    values.sort();
    println!("{}", values.len());
}"#;

const WITH_THREE_LIBRARIES: &str = r#"use ac_library::FenwickTree;
use itertools::Itertools;
use proconio::{input, source::once::OnceSource};
fn main() {
    input! { from OnceSource::from("2 EDIT 0"), n: usize, values: [u32; n] }
    let (mut seen, mut inversions) = (FenwickTree::new(n, 0u64), 0);
    for at in (0..n).sorted_by_key(|&at| values[at]) {
        inversions += seen.sum(at..);
        seen.add(at, 1);
    }
    println!("{inversions}");
}"#;

const TEMPLATE: &str = "#![allow(unused_imports)]
use num::*;
use petgraph::prelude::*;
use proconio::{fastout, marker::*};
use rand::Rng;
use superslice::Ext;
";

/// The row's name, its program, its settings, and the most that `check` should take.
const ROWS: [(&str, &str, &str, f64); 3] = [
    ("no-library", WITHOUT_LIBRARY, "", 1.3),
    ("inlined", WITH_THREE_LIBRARIES, "", 1.7),
    (
        "provided",
        WITH_THREE_LIBRARIES,
        "provided = ['ac-library-rs', 'itertools', 'proconio']",
        1.3,
    ),
];

pub fn against_rustc() -> Result<()> {
    for (name, program, settings, target) in ROWS {
        package(name, MANIFEST, "main", "fn main() {}")?;
        sample(&format!("{name}/samples/{name}"), "1")?;
        fs::write(format!("{name}/samples/{name}/judge.toml"), settings)?;
        let externs = if settings.is_empty() {
            String::new()
        } else {
            built_libraries(name, "rustc")?
        };
        let compile = format!(
            "rustc --edition=2024 -O -Awarnings -o bare {name}/target/bundle/{name}.rs{externs}"
        );
        let times = medians(21, &[Some(TEMPLATE), Some(""), None], |it| match it {
            Some(imports) => check(name, &format!("{imports}{program}"), ""),
            None => seconds(&mut command(&compile)),
        })?;
        let what = format!("{name}: check after an edit, against rustc -O");
        ratio(&what, times[1], times[2], target, "x");
        let what = format!("{name}: the same with a template's imports, against none");
        ratio(&what, times[0], times[1], 1.2, "x");
    }
    Ok(())
}

/// Measures with the real compiler of AtCoder and Codeforces.
pub fn on_sites() -> Result<()> {
    let sites_rustc = sites_rustc()?;
    let name = "site";
    package(name, MANIFEST, "main", "fn main() {}")?;
    sample(&format!("{name}/samples/{name}"), "1")?;

    let externs = built_libraries(name, &sites_rustc)?;
    let compile =
        format!("{sites_rustc} --edition=2024 -O -o bare {name}/target/bundle/{name}.rs{externs}");
    let times = medians(21, &[Some(" --site=atcoder"), None], |it| match it {
        Some(flags) => check(name, WITH_THREE_LIBRARIES, flags),
        None => seconds(&mut command(&compile)),
    })?;
    let what = "atcoder: check after an edit, against rustc -O";
    ratio(what, times[0], times[1], 1.3, "x");

    // The second is how a site is imitated: the user's own compiler and clippy, and no Windows.
    let ways = [
        " --site=codeforces",
        " --site=codeforces --rustc=rustc --target=",
    ];
    for (kind, program) in [
        ("no library", WITHOUT_LIBRARY),
        ("inlined", WITH_THREE_LIBRARIES),
    ] {
        let times = medians(21, &ways, |flags| check(name, program, flags))?;
        let what = format!("codeforces, {kind}: the real compiler, against clippy");
        ratio(&what, times[0], times[1], 1.15, "x");
    }

    let plain = format!("use proconio::fastout;\n{WITH_THREE_LIBRARIES}");
    let with_macro = plain.replace("fn main", "#[fastout]\nfn main");
    let programs = [&*with_macro, WITH_THREE_LIBRARIES];
    let times = medians(21, &programs, |it| check(name, it, " --site=codeforces"))?;
    let what = "codeforces: with #[fastout], against without";
    ratio(what, times[0], times[1], 1.3, "x");
    Ok(())
}

/// Makes a new edit of `text` the solution of the package `name`, and times its check.
fn check(name: &str, text: &str, flags: &str) -> Result<f64> {
    static EDITS: AtomicU32 = AtomicU32::new(1);
    let edit = EDITS.fetch_add(1, Ordering::Relaxed).to_string();
    fs::write(format!("{name}/src/main.rs"), text.replace("EDIT", &edit))?;
    seconds(&mut command(&format!(
        "{INSTALLED} --workspace={name} check{flags}"
    )))
}

/// Returns the path of rustup's Rust 1.89. The benchmark installs nothing.
fn sites_rustc() -> Result<String> {
    let answer = command("rustup which --toolchain 1.89.0 rustc").output()?;
    ensure!(
        answer.status.success(),
        "this part needs `rustup toolchain install 1.89.0 --target x86_64-pc-windows-msvc`"
    );
    Ok(String::from_utf8(answer.stdout)?.trim().to_owned())
}

/// Builds the three libraries as the judge would, and returns the flags by which `rustc` finds them.
fn built_libraries(name: &str, rustc: &str) -> Result<String> {
    let build = "cargo build --quiet --release -p ac-library-rs -p itertools -p proconio";
    seconds(command(build).current_dir(name).env("RUSTC", rustc))?;
    let flag = |it| format!(" --extern={it}={name}/target/release/lib{it}.rlib");
    let externs = ["ac_library", "itertools", "proconio"].map(flag).concat();
    Ok(format!(" -Ldependency={name}/target/release/deps{externs}"))
}
