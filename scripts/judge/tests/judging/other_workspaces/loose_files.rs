//! Source files that are no targets of Cargo's.

use std::fs;
use std::process::Command;

use crate::support::{installed_in, Outcome, Scratch, SUM};

/// Doubles the number in its input, with nothing but std.
const DOUBLE: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", 2 * text.trim().parse::<u32>().unwrap());
}
"#;

/// A scratch folder in which `lone/` is in no package.
fn without_package() -> Scratch {
    let scratch = Scratch::new();
    fs::remove_file(scratch.path("Cargo.toml")).unwrap();
    scratch.write("lone/a.rs", DOUBLE);
    scratch.write("lone/samples/a/1.in", "2\n");
    scratch.write("lone/samples/a/1.out", "4\n");
    scratch
}

fn run_in(scratch: &Scratch, folder: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(&mut installed_in(scratch.path(folder), arguments))
}

fn names_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name().display().to_string()));
    names.sort();
    names
}

/// Adds a release of a crate to the registry in `vendor/`. Its `VERSION` is `version`.
fn publish(scratch: &Scratch, name: &str, version: &str) {
    let folder = format!("vendor/{name}-{version}");
    let manifest =
        format!("[package]\nname = '{name}'\nversion = '{version}'\nlicense = 'CC0-1.0'");
    scratch.write(&format!("{folder}/Cargo.toml"), manifest);
    scratch.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files":{}}"#);
    let source = format!("pub const VERSION: &str = {version:?};");
    scratch.write(&format!("{folder}/src/lib.rs"), source);
}

#[test]
fn a_file_in_a_package_has_its_library_dependencies_features_and_settings() {
    let scratch = Scratch::new();
    scratch.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'mine'\nsource.mine.directory = 'vendor'",
    );
    publish(&scratch, "locked", "1.0.0");
    publish(&scratch, "patched", "1.0.0");
    publish(&scratch, "patched", "1.0.1");
    fs::rename(scratch.path("vendor/patched-1.0.1"), scratch.path("fork")).unwrap();
    let shared = "dependencies.renamed = { package = 'locked', version = '1' }\n\
                  [patch.crates-io]\npatched.path = 'fork'";
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + shared);
    let manifest = "renamed.workspace = true\npatched = '1'\n[features]\nloud = []\n\
                    [package.metadata.judge]\nfeatures = ['loud']\n\
                    bin.'1. A+B'.time-limit = 7\nbin.sum.time-limit = 8";
    scratch.solution("sum", SUM, manifest);
    let library =
        r#"pub fn word() -> &'static str { if cfg!(feature = "loud") { "HI" } else { "hi" } }"#;
    scratch.write("crates/sum/src/lib.rs", library);
    let mut cargo = Command::new("cargo");
    cargo.arg("generate-lockfile").current_dir(scratch.path(""));
    Outcome::of(&mut cargo).expect(0, &[]);
    let lock_file = scratch.read("Cargo.lock");
    publish(&scratch, "locked", "1.1.0");

    let source = r#"mod beside;
fn main() {
    println!("{} {} {}", renamed::VERSION, patched::VERSION, sum::word());
    println!("{} {}", maths::add(beside::ONE, 2), cfg!(feature = "loud"));
}"#;
    let file = "crates/sum/round \"1\"/1. A+B.rs";
    scratch.write(file, source);
    scratch.write("crates/sum/round \"1\"/beside.rs", "pub const ONE: u8 = 1;");
    scratch.write("crates/sum/samples/1. A+B/1.in", "");
    scratch.write("crates/sum/samples/1. A+B/1.out", "1.0.0 1.0.1 HI\n3 true");
    let outcome = scratch.run(&["check", file]).expect(0, &["7 s", "1  AC"]);
    assert_eq!(outcome.stderr, "");
    assert!(scratch.read("target/bundle/1. A+B.rs").contains("fn add"));
    assert_eq!(scratch.read("Cargo.lock"), lock_file);

    // A failure prints a command that finds the file again.
    scratch.write("crates/sum/round \"1\"/beside.rs", "pub const ONE: u8 = 2;");
    scratch
        .run(&["check", file])
        .expect(1, &["1  WA", "/1. A+B.rs' --case 1"]);
}

#[test]
fn a_file_and_its_helpers_make_no_lock_file_and_are_compared_with_cargos_build() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/old/a.rs", SUM);
    scratch.write(
        "make.rs",
        r#"fn main() { println!("{} 1", maths::add(1, 2)) }"#,
    );
    let file = "crates/sum/old/a.rs";
    let helpers = ["--generator=make.rs", "--reference=echo 4"];
    scratch
        .run(&[&["stress", file, "--cases=2"][..], &helpers].concat())
        .expect(0, &["a: 2 of 2 passed"]);

    let library = "pub fn add(a: u8, b: u8) -> u8 { a + b + line!() as u8 }\n";
    scratch.write("crates/core/src/lib.rs", library);
    scratch.run(&["bundle", file]).expect(1, &["Cargo's build"]);
    assert!(!scratch.path("target/bundle/a.rs").exists());
    assert!(!scratch.path("Cargo.lock").exists());

    // A target does need the lock file, and its making is no change that spoils a bundle.
    let both = scratch.run(&["bundle", "--no-check", file, "sum"]);
    both.expect(0, &["bundle/a.rs", "bundle/sum.rs"]);
}

#[test]
fn outside_a_package_the_folder_of_a_file_stands_for_the_workspace() {
    let scratch = without_package();
    run_in(&scratch, "lone", &["check", "a"]).expect(0, &["a: 1 of 1 passed"]);
    // The caller's own package has no part in it.
    run_in(&scratch, "crates/core", &["check", "../../lone/a.rs"]).expect(0, &["1  AC"]);
    assert_eq!(scratch.read("lone/target/bundle/a.rs"), DOUBLE);
    assert_eq!(names_in(&scratch, "lone"), ["a.rs", "samples", "target"]);
    assert!(!scratch.path("crates/core/target").exists());

    // It is in the edition that its judge has.
    let chain = "fn main() { if let Some(n) = Some(4) && n > 0 { println!(\"{n}\") } }";
    scratch.write("lone/a.rs", chain);
    run_in(&scratch, "", &["run", "lone/a.rs", "--edition=2024"]).expect(0, &["4\n"]);

    fs::remove_file(scratch.path("lone/a.rs")).unwrap();
    run_in(&scratch, "lone", &["bundle", "a.rs"]).expect(2, &["cannot open a.rs"]);
    assert!(!scratch.path("lone/target/bundle/a.rs").exists());
}

#[test]
fn a_call_outside_a_package_that_builds_nothing_leaves_nothing() {
    let scratch = without_package();
    let run = |arguments: &[&str]| scratch.run_in("lone", arguments);
    run(&["check", "--command=echo 4", "--samples=samples/a"]).expect(0, &["1  AC"]);
    run(&["check", "b.rs"]).expect(2, &["cannot open b.rs"]);
    for call in [&["check"][..], &["bundle"], &["run", "b"], &["new", "b"]] {
        run(call).expect(2, &["no package here", "run `cargo init`"]);
    }
    if cfg!(feature = "watch") {
        for call in [&["listen"][..], &["watch"], &["watch", "--listen"]] {
            run(call).expect(2, &["run `cargo init`"]);
        }
    }
}

#[test]
fn files_of_one_name_share_neither_samples_nor_a_bundle_in_one_call() {
    let scratch = Scratch::new();
    for round in ["first", "second"] {
        scratch.write(&format!("crates/sum/{round}/sum.rs"), SUM);
        scratch.write(&format!("crates/sum/{round}/samples/sum/{round}.in"), "");
        scratch.write(&format!("crates/sum/{round}/samples/sum/{round}.out"), "");
    }
    let run = |arguments: &[&str]| scratch.run_in("crates/sum", arguments);
    let outcome = run(&["check", "second/sum.rs", "--command=cat"]);
    assert_eq!(outcome.cases(), [("second", "AC")]);
    run(&["bundle", "sum", "first/sum.rs"]).expect(2, &["name one at a time"]);
    run(&["bundle", "../core/src/lib.rs"]).expect(2, &["is no solution"]);

    scratch.write("target/bundle/mine.rs", DOUBLE);
    run(&["bundle", "../../target/bundle/mine.rs"]).expect(2, &["its own bundle"]);
    assert_eq!(scratch.read("target/bundle/mine.rs"), DOUBLE);
}

#[cfg(feature = "watch")]
#[test]
fn a_watch_follows_a_file_outside_a_package_and_its_modules() {
    let scratch = without_package();
    scratch.write("lone/a.rs", "mod b;\nfn main() { println!(\"{}\", b::N) }");
    scratch.write("lone/b.rs", "pub const N: u8 = 3;");
    let command = installed_in(scratch.path(""), &["watch", "lone/a.rs"]);
    let mut watch = crate::listener::Listener::of(command, scratch);
    watch.until("a: 0 of 1 passed");
    watch.scratch.write("lone/b.rs", "pub const N: u8 = 4;");
    watch.until("a: 1 of 1 passed");
}

#[test]
fn a_table_for_a_loose_file_gets_no_warning_from_other_solutions() {
    let scratch = Scratch::new();
    let table = "[package.metadata.judge.bin.extra]\nline-ends = 'CRLF'";
    scratch.solution("sum", "fn main() {}", table);
    let bundle = || scratch.run(&["bundle", "sum", "--no-check"]);
    bundle().expect(0, &["no binary named \"extra\""]);
    scratch.write("crates/sum/old/extra.rs", "fn main() {}");
    assert_eq!(bundle().expect(0, &[]).stderr, "");
    scratch
        .run(&["bundle", "crates/sum/old/extra.rs", "--no-check"])
        .expect(0, &[]);
}
