//! Measurements on generated workspaces.

use std::cell::Cell;
use std::fs;

use anyhow::Result;

use crate::measure::{command, medians, ratio, seconds, COMPILE_EMPTY, TOOL};

/// Writes a package whose one source is `file`. `manifest` goes on after `[package]` and its name.
pub fn package(folder: &str, manifest: &str, file: &str, text: &str) -> Result<()> {
    let name = folder.rsplit('/').next().unwrap_or(folder);
    fs::create_dir_all(format!("{folder}/src"))?;
    fs::write(
        format!("{folder}/Cargo.toml"),
        format!("[package]\nname = '{name}'\n{manifest}"),
    )?;
    Ok(fs::write(format!("{folder}/src/{file}.rs"), text)?)
}

pub fn sample(folder: &str, answer: &str) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(format!("{folder}/1.in"), "")?;
    Ok(fs::write(format!("{folder}/1.out"), answer)?)
}

/// `permutations` compiles in edition 2024 only once itertools is migrated.
pub fn migration() -> Result<()> {
    let manifest = "edition = '2024'\n[workspace]\n[dependencies]\nitertools = '0.16'";
    sample("migrated/samples/migrated", "12")?;
    let edits = Cell::new(0);
    let times = medians(21, &["2018", "2024"], |edition| {
        let main = format!(
            "use itertools::Itertools;
            fn main() {{ std::hint::black_box({}); println!(\"{{}}\", (0..4).permutations(2).count()) }}",
            edits.replace(edits.get() + 1)
        );
        let file = "migrated/src/main.rs";
        if fs::exists(file)? {
            fs::write(file, main)?;
        } else {
            package("migrated", manifest, "main", &main)?;
        }
        seconds(&mut command(&format!(
            "{TOOL} --workspace=migrated check --edition={edition}"
        )))
    })?;
    ratio(
        "an edit, migrated against itertools' own edition",
        times[1],
        times[0],
        1.5,
        "x",
    );
    Ok(())
}

/// Like a judge's template: 40 provided crates, of which the solution uses two.
pub fn first_check() -> Result<()> {
    let function =
        |it| format!("pub fn f{it}(v: &mut Vec<[u8; {it}]>) -> usize {{ v.sort(); v.len() }}\n");
    let text: String = (1..=8).map(function).collect();
    let names = Vec::from_iter((0..40).map(|it| format!("c{it}")));
    let mut manifest = format!(
        "edition = '2024'\nmetadata.judge.provided = {names:?}\n[workspace]\n[dependencies]\n"
    );
    for name in &names {
        package(
            &format!("template/{name}"),
            "edition = '2021'",
            "lib",
            &text,
        )?;
        manifest += &format!("{name}.path = '{name}'\n");
    }
    let main = r#"fn main() { println!("{}", c0::f1(&mut vec![[1]]) + c1::f1(&mut vec![])) }"#;
    package("template", &manifest, "main", main)?;
    sample("template/samples/template", "1")?;
    let plain = seconds(command("cargo build --quiet --release").current_dir("template"))?;
    let check = seconds(&mut command(&format!("{TOOL} --workspace=template check")))?;
    ratio(
        "a template's first check against cargo build",
        check,
        plain,
        0.4,
        "x",
    );
    Ok(())
}

/// Ten times the solutions may take ten times as long, and a little for noise.
pub fn many_packages() -> Result<()> {
    let counts = [30, 300];
    for count in counts {
        package(
            &format!("many-{count}/lib"),
            "edition = '2021'",
            "lib",
            "pub fn f() {}",
        )?;
        for index in 0..count {
            let manifest = "edition = '2021'\n[dependencies]\nlib.path = '../lib'";
            package(
                &format!("many-{count}/p{index}"),
                manifest,
                "main",
                "fn main() { lib::f() }",
            )?;
        }
        let manifest = "[workspace]\nmembers = ['p*']\nresolver = '2'";
        fs::write(format!("many-{count}/Cargo.toml"), manifest)?;
    }
    let times = medians(7, &counts, |count| {
        seconds(&mut command(&format!(
            "{TOOL} --workspace=many-{count} bundle --no-check"
        )))
    })?;
    ratio(
        "bundle --no-check, 300 packages against 30",
        times[1],
        times[0],
        12.0,
        "x",
    );
    Ok(())
}

/// Bundling must not slow down much when what the solution does not reach grows.
pub fn scaling() -> Result<()> {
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
            let mut manifest = "edition = '2021'\n[dependencies]\n".to_owned();
            manifest.extend((index + 1..=libraries).map(|it| format!("c{it}.path = '../c{it}'\n")));
            let (file, text) = if index == 0 {
                ("main", main)
            } else {
                ("lib", &*text)
            };
            package(&format!("{name}/c{index}"), &manifest, file, text)?;
        }
        fs::write(
            format!("{name}/Cargo.toml"),
            "[workspace]\nmembers = ['c0']\nresolver = '2'",
        )?;
        lines.push(format!("{TOOL} --workspace={name} bundle --no-check"));
    }
    let times = medians(11, &lines, |line| seconds(&mut command(line)))?;
    for ((name, ..), time) in shapes.iter().zip(&times[1..]) {
        ratio(
            &format!("bundle --no-check, {name}"),
            *time,
            times[0],
            2.5,
            "R",
        );
    }
    Ok(())
}
