//! The setting `on-pass`.

use std::fs;

use crate::support::{is_running, Outcome, Scratch, SUM};

#[test]
#[ignore = "slow: compiles a solution"]
fn the_command_gets_the_text_and_variables_and_may_stay_in_the_background() {
    let scratch = Scratch::new();
    let command = r#"cat > text; cp "$BUNDLE" file; echo "to $URL"; sleep 600 & echo $! > id"#;
    scratch.write(
        "samples/sum/judge.toml",
        format!("url = '$(exit) \"x'\non-pass = '{command}'"),
    );
    Outcome::of(&mut scratch.tool(&["check", "sum"])).expect(0, &["to $(exit) \"x\n"]);
    let [text, file, id] =
        ["text", "file", "id"].map(|it| scratch.read(&format!("samples/sum/{it}")));
    assert!(is_running(&id));
    Outcome::of(std::process::Command::new("sh").args(["-c", "kill $0", id.trim()])).expect(0, &[]);
    assert_eq!(
        [text, file],
        [0; 2].map(|_| scratch.read("target/bundle/sum.rs"))
    );

    scratch.run(&["check", "--on-pass="]).expect(0, &[]);
    scratch
        .run(&["check", "--on-pass=echo refused >&2; exit 1"])
        .expect(2, &["refused\n", "on-pass failed"]);
}

#[test]
#[ignore = "slow: compiles solutions"]
fn it_runs_only_for_one_sound_bundle_that_has_passed_all_of_its_samples() {
    let scratch = Scratch::new();
    // `run` fails if the command writes this file.
    let check = |flags: &[&str]| scratch.run(&[&["check", "--on-pass=touch sent"], flags].concat());
    for (flag, reason) in [
        ("--case=one", "--case"),
        ("--samples=samples/sum", "--samples"),
        ("--debug", "--debug"),
        ("--command=echo 3", "a --command"),
        ("--source-limit=0.1", "the bundle is over `source-limit`"),
    ] {
        check(&["sum", flag]).expect(0, &[&format!("on-pass is not run, because {reason}")]);
    }
    scratch.solution("other", SUM, "");
    scratch.write("samples/other/1.in", "1");
    scratch.write("samples/other/1.out", "1");
    check(&[]).expect(0, &["several solutions"]);
    fs::remove_file(scratch.path("samples/other/1.out")).unwrap();
    check(&["other"]).expect(2, &["??"]);
    scratch.sample("two", "1", "2");
    check(&["sum"]).expect(1, &["WA"]);

    scratch.sample("two", "1", "1");
    let library = "pub fn add(a: u8, b: u8) -> u8 { std::hint::black_box(line!()); a + b }";
    scratch.write("crates/core/src/lib.rs", library);
    check(&["sum"]).expect(1, &["sum  CE", "differs from Cargo's build", "--no-check"]);
    assert!(!scratch.path("target/bundle/sum.rs").exists());
    let unchecked = scratch.run(&["check", "sum", "--no-check", "--on-pass=echo sent"]);
    let report = unchecked.expect(0, &["sent\n"]).stdout;
    assert!(report.lines().next().unwrap().contains("not compared"));
}
