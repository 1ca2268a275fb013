//! The command `watch`.

use std::fs;
use std::process::Command;

use crate::listener::{problem, Listener};
use crate::support::{installed_in, is_running, wait_until, Scratch, SUM};

pub fn watch(scratch: Scratch, flags: &[&str]) -> Listener {
    let words = [&["watch", "--time-limit=600"], flags].concat();
    let mut watch = Listener::of(installed_in(scratch.path("crates/sum"), &words), scratch);
    watch.until("v switches --verbose");
    watch
}

#[test]
fn a_change_of_a_sample_or_a_setting_starts_a_run_and_other_files_do_not() {
    let command = "--command=echo 3 | tee log.txt out.rs";
    let mut watch = watch(Scratch::new(), &["sum", command, "--no-answers"]);
    assert!(watch
        .until("1 of 1 passed")
        .contains("warning: --no-answers"));
    watch.write("notes.md", "");
    watch.scratch.write("samples/sum/one.out", "4.0");
    let printed = watch.until("0 of 1 passed");
    assert!(printed.contains("warning: --no-answers"));
    assert!(printed.trim_start().starts_with("--- ") && printed.contains("sum/one.out\n"));

    let manifest = watch.read("Cargo.toml");
    watch.write("Cargo.toml", "[half way");
    watch.until("Cargo.toml:1");
    watch.write(
        "Cargo.toml",
        &format!("{manifest}[package.metadata.judge]\ntolerance = 0.5"),
    );
    watch.until("1 of 1 passed");

    // As before the next contest.
    fs::remove_dir_all(watch.scratch.path("samples")).unwrap();
    watch.until("no samples");
    watch.scratch.sample("a", "", "3");
    watch.until("1 of 1 passed");
    watch.scratch.sample("b", "", "3");
    watch.until("2 of 2 passed");
}

#[test]
fn a_save_ends_the_run_and_the_end_of_the_watch_leaves_no_process() {
    let mut watch = watch(
        Scratch::new(),
        &["sum", "--command=echo $$ >> ids; exec sleep 600"],
    );
    let id = |watch: &Listener, number: usize| {
        let ids = || fs::read_to_string(watch.path("ids")).unwrap_or_default();
        wait_until(|| ids().matches('\n').count() > number);
        ids().lines().nth(number).unwrap().to_owned()
    };
    let first = id(&watch, 0);
    watch.write("src/.main.rs.new", SUM);
    fs::rename(watch.path("src/.main.rs.new"), watch.path("src/main.rs")).unwrap();
    watch.until("--- src/main.rs");
    let second = id(&watch, 1);
    wait_until(|| !is_running(&first));
    assert!(is_running(&second));
    drop(watch);
    wait_until(|| !is_running(&second));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn without_a_name_it_takes_the_solution_that_was_saved_last() {
    let mut watch = watch(
        Scratch::new(),
        &["--listen", "--port=0", "--on-pass=cat > ../../$URL.rs"],
    );
    let mut count = problem("A. Count", "");
    count["url"] = "a".into();
    watch.send(&count);
    watch.write("src/main.rs", SUM);
    assert!(watch.until("sum: 1 of 1").starts_with("--- src/main.rs\n"));

    let counting = watch
        .read("src/bin/a.rs")
        .replace("tokens.len()", "maths::add(tokens.len() as u8, 0)");
    watch.write("src/bin/a.rs", "fn main() { mistake }");
    watch.until("a  CE");
    watch.write("src/bin/a.rs", &counting);
    watch.until("a: 2 of 2");
    wait_until(|| {
        fs::read_to_string(watch.scratch.path("a.rs")).is_ok_and(|it| it.contains("fn add"))
    });
    watch.scratch.write(
        "crates/core/src/lib.rs",
        "pub fn add(_: u8, _: u8) -> u8 { 2 }",
    );
    watch.until("a: 1 of 2");

    // A checker is a binary too, and a module belongs to the solution beside it.
    watch.write("src/bin/lax.rs", "fn main() { std::process::exit(1) }");
    watch.until("lax: no samples");
    watch.write("samples/a/judge.toml", "checker = '../../src/bin/lax.rs'");
    watch.write("src/bin/a.rs", &counting);
    watch.until("a: 0 of 2");
    watch.write("src/bin/lax.rs", "fn main() {}");
    watch.until("a: 2 of 2");
    watch.write("src/bin/b/main.rs", "mod part;\nfn main() {}");
    watch.until("b  CE");
    watch.write("src/main.rs", SUM);
    watch.until("sum: 0 of 1");
    watch.write("src/bin/b/part.rs", "");
    watch.until("b: no samples");
}

#[test]
#[ignore = "slow: compiles solutions"]
fn every_file_that_a_run_has_read_is_watched_wherever_it_is() {
    let scratch = Scratch::new();
    let outside = tempfile::tempdir().unwrap();
    let main = r#"#[path = "../../../.snippets/one.rs"] mod one; mod linked;
        fn main() { println!("{}", maths::add(one::N + linked::N, include_str!("../word.txt").len() as u8)) }"#;
    scratch.solution("sum", main, "");
    scratch.write(".snippets/one.rs", "pub const N: u8 = 1;");
    scratch.write("crates/sum/word.txt", "x");
    let real = outside.path().join("real.rs");
    fs::write(&real, "pub const N: u8 = 1;").unwrap();
    std::os::unix::fs::symlink(&real, scratch.path("crates/sum/src/linked.rs")).unwrap();
    let mut watch = watch(scratch, &["sum"]);
    watch.until("1 of 1");
    watch
        .scratch
        .write(".snippets/one.rs", "pub const N: u8 = 2;");
    watch.until("0 of 1");
    watch.write("word.txt", "");
    watch.until("1 of 1");
    fs::write(&real, "pub const N: u8 = 0;").unwrap();
    watch.until("0 of 1");
    watch.write("src/bin/other.rs", "pub const N: u8 = 1;");
    watch.write(
        "src/main.rs",
        &watch
            .read("src/main.rs")
            .replace("mod linked", "#[path = \"bin/other.rs\"] mod linked"),
    );
    watch.until("1 of 1");
    watch.write("src/bin/other.rs", "pub const N: u8 = 0;");
    watch.until("0 of 1");

    let library = watch.scratch.path("crates/core");
    let away = watch.scratch.path("away");
    fs::rename(&library, &away).unwrap();
    watch.until("error: ");
    fs::rename(&away, &library).unwrap();
    watch.until("0 of 1");
    watch.scratch.write(
        "crates/core/src/lib.rs",
        "pub fn add(_: u8, _: u8) -> u8 { 3 }",
    );
    watch.until("1 of 1");
}

#[test]
#[ignore = "slow: compiles solutions"]
fn saving_a_helper_runs_the_last_solution_again() {
    let scratch = Scratch::new();
    scratch.write(
        "samples/sum/judge.toml",
        "reference = '../../crates/sum/src/bin/plain.rs'",
    );
    let mut watch = watch(scratch, &[]);
    watch.write("src/main.rs", SUM);
    watch.until("sum: 1 of 1");
    for helper in [
        "src/bin/plain.rs",
        "src/bin/brute.rs",
        "examples/sum_generate.rs",
    ] {
        watch.write(helper, "fn main() {}");
        let printed = watch.until("sum: 1 of 1");
        assert!(printed.contains(&format!("--- {helper}\n")) && !printed.contains("no samples"));
    }
}

#[test]
fn v_shows_every_case_and_t_runs_stress_until_a_key_or_a_failure() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/answer", "3");
    let helpers = ["--generator=echo", "--reference=cat answer"];
    let mut watch = watch(
        scratch,
        &[&["sum", "--command=echo 3"], &helpers[..]].concat(),
    );
    assert!(!watch.until("1 of 1 passed").contains("1 2"));
    watch.press("v");
    assert!(watch.until("1 of 1 passed").contains("1 2"));

    watch.press("t");
    watch.until("500 of 500 passed (seed 1)");
    watch.press("t");
    watch.until("The stress test is ended");
    watch.write("answer", "4");
    watch.press("t");
    assert!(watch.until("saved: ").contains("  WA"));
}

/// Runs a command with a terminal as its stdin. What is written to the real stdin is typed there.
const IN_A_TERMINAL: &str = "import os, sys
keyboard, terminal = os.openpty()
if os.fork() == 0:
    while typed := os.read(0, 1024):
        os.write(keyboard, typed)
    os._exit(0)
os.dup2(terminal, 0)
os.execv(sys.argv[1], sys.argv[1:])";

#[test]
#[ignore = "slow: needs python3"]
fn c_saves_a_typed_case_with_or_without_an_answer() {
    const CTRL_D: &str = "\x04";
    let scratch = Scratch::new();
    let mut python = Command::new("python3");
    python.args(["-c", IN_A_TERMINAL, env!("CARGO_BIN_EXE_cargo-judge")]);
    python.args(["watch", "sum", "--command=echo 3", "--time-limit=600"]);
    python.current_dir(scratch.path(""));
    let mut watch = Listener::of(python, scratch);
    watch.until("1 of 1 passed");

    watch.type_in(&format!("c\n2\n\n2\n{CTRL_D}4\n{CTRL_D}"));
    watch.until("1 of 2 passed");
    assert_eq!(watch.scratch.read("samples/sum/mine-1.in"), "2\n\n2\n");
    assert_eq!(watch.scratch.read("samples/sum/mine-1.out"), "4\n");

    watch.type_in(&format!("c\n5\n{CTRL_D}{CTRL_D}"));
    assert!(watch
        .until("1 of 2 passed")
        .contains("Saved as samples/sum/mine-2.in"));
    assert!(!watch.scratch.path("samples/sum/mine-2.out").exists());

    watch.type_in(&format!("c\n{CTRL_D}"));
    watch.until("No case is saved");
    watch.type_in(&format!("c\n{}\n{CTRL_D}", "9".repeat(5000)));
    watch.until("the terminal cuts lines");
    assert!(!watch.scratch.path("samples/sum/mine-3.in").exists());
}

#[test]
#[ignore = "slow: builds a library"]
fn the_crates_of_the_template_are_built_when_a_problem_arrives() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/template.rs", SUM);
    let script = r#"fn main() { std::fs::write("../../built", "").unwrap() }"#;
    scratch.write("crates/core/build.rs", script);
    let mut watch = watch(scratch, &["--listen", "--port=0", "--template=template.rs"]);
    watch.send(&problem("A. Count", "a"));
    wait_until(|| watch.scratch.path("built").exists());

    // The template itself is neither judged nor written as a bundle.
    watch.write("src/main.rs", SUM);
    assert!(!watch.until("sum: 1 of 1").contains("a.rs"));
    assert!(!watch.scratch.path("target/bundle/a.rs").exists());
}

#[test]
#[ignore = "slow: compiles a solution and a checker"]
fn saving_a_module_of_the_checker_runs_the_solution_again() {
    let scratch = Scratch::new();
    let main = "mod verdict;\nfn main() { std::process::exit(verdict::STATUS) }";
    scratch.write("crates/sum/src/bin/verify/main.rs", main);
    scratch.write(
        "crates/sum/src/bin/verify/verdict.rs",
        "pub const STATUS: i32 = 0;",
    );
    let mut watch = watch(scratch, &["--checker=verify"]);
    watch.write("src/main.rs", SUM);
    watch.until("sum: 1 of 1");
    watch.write("src/bin/verify/verdict.rs", "pub const STATUS: i32 = 1;");
    assert!(watch.until(" of 1").contains("sum: "));
}
