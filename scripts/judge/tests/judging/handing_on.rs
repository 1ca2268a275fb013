//! What `watch` hands on, and its keys.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::listener::Listener;
use crate::support::{wait_until, Scratch, SUM};
use crate::watching::watch;

const APPEND: &str = "--on-pass=cat >> ../../sent";

fn printing(number: u8) -> String {
    format!("fn main() {{ eprintln!(\"noise\"); println!(\"{number}\") }}\n")
}

fn sent(watch: &Listener) -> String {
    fs::read_to_string(watch.scratch.path("sent")).unwrap_or_default()
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_slow_command_gets_what_passed_once_and_what_it_writes_starts_no_run() {
    let slow = r#"--on-pass=cd ../..; until [ -e go ]; do sleep 0.01; done; cat "$BUNDLE" >> sent
        cp "$BUNDLE" crates/sum/src/bin/submit.rs; [ -e once ] || date > samples/sum/new.out; touch once; touch samples/sum/*"#;
    let scratch = Scratch::new();
    scratch.solution("sum", &printing(3), "");
    scratch.write("crates/sum/src/bin/submit.rs", "");
    let mut watch = watch(scratch, &[slow]);
    watch.write("src/main.rs", &printing(3));
    watch.until("on-pass: ");
    watch.write("src/main.rs", &printing(4));
    watch.scratch.run(&["bundle", "sum"]).expect(0, &[]);
    watch.scratch.write("go", "");
    watch.until("sum: handed on");
    watch.until("because it could not be judged; s hands");
    assert_eq!(sent(&watch), printing(3));

    fs::remove_file(watch.scratch.path("samples/sum/new.out")).unwrap();
    watch.until("because not every sample passed");
    watch.write("src/main.rs", &printing(3));
    watch.until("because this text has been handed on before");
    watch.press("s");
    watch.until("sum: handed on");
    watch.press("help");
    assert!(!watch.until("Enter runs it again").contains("---"));
    assert_eq!(sent(&watch), printing(3).repeat(2));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn of_several_saves_at_once_none_is_handed_on() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/src/bin/b.rs", SUM);
    let mut watch = watch(scratch, &[APPEND]);
    watch.write("src/main.rs", &printing(4));
    watch.until("because not every sample passed");
    watch.write("src/main.rs", &printing(3));
    watch.write("src/bin/b.rs", &printing(3));
    let printed = watch.until("because several solutions were saved; s hands");
    assert!(printed.contains("not judged: src/bin/b.rs\n") && printed.contains("sum: 1 of 1"));
    assert_eq!(sent(&watch), "");
    watch.press("");
    watch.until("sum: handed on");
    assert_eq!(sent(&watch), printing(3));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn s_hands_on_any_bundle_of_the_current_text_and_d_shows_stderr() {
    let mut watch = watch(Scratch::new(), &[APPEND]);
    watch.write("src/bin/b.rs", &printing(1));
    watch.until("b: on-pass is not run");
    watch.press("s");
    watch.until("b: handed on");
    watch.write("src/bin/b.rs", "fn main() { mistake }");
    watch.press("s");
    assert!(watch.until("because there is no bundle").contains("b  CE"));
    watch.write("samples/b/1.out", "an answer without an input");
    watch.write("src/bin/b.rs", &printing(2));
    watch.press("s");
    assert!(watch.until("b: handed on").contains("has no input"));
    assert_eq!(sent(&watch), printing(1) + &printing(2));

    watch.write("src/main.rs", &printing(3));
    let printed = watch.until("sum: handed on");
    assert!(printed.contains("1 line went to stderr") && !printed.contains("noise"));
    watch.press("d");
    assert!(watch
        .until("because --debug is not")
        .contains("stderr:\n    noise\n"));
    watch.press("d");
    assert!(!watch.until("handed on before").contains("noise"));
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_command_that_failed_is_tried_again() {
    let mut watch = watch(
        Scratch::new(),
        &[
            "sum",
            "--on-pass=mkdir ../../once || touch ../../twice; false",
        ],
    );
    watch.until("on-pass failed: it ended with exit status: 1; s tries again");
    watch.press("");
    wait_until(|| watch.scratch.path("twice").exists());
}

#[test]
#[ignore = "slow: compiles solutions"]
fn each_text_is_handed_on_once_and_only_a_save_turns_to_another_solution() {
    let scratch = Scratch::new();
    let other = "fn main() { println!(\"7\") }\n";
    scratch.write("crates/sum/src/bin/make_equal.rs", other);
    scratch.write("samples/make_equal/1.in", "");
    scratch.write("samples/make_equal/1.out", "7");
    let mut watch = watch(scratch, &[APPEND]);
    watch.write("src/main.rs", &printing(3));
    watch.until("sum: handed on");

    let mode = Permissions::from_mode(0o600);
    fs::set_permissions(watch.path("src/bin/make_equal.rs"), mode).unwrap();
    watch.press("");
    assert!(!watch
        .until("sum: on-pass is not run")
        .contains("make_equal"));

    watch.write("src/bin/make_equal.rs", other);
    watch.until("make_equal: handed on");
    watch.write("src/main.rs", &printing(3));
    watch.until("sum: on-pass is not run, because this text has been handed on before; s sends");
    assert_eq!(sent(&watch), printing(3) + other);

    fs::remove_file(watch.path("src/main.rs")).unwrap();
    for key in ["", "d"] {
        watch.until("src/main.rs is gone");
        watch.press(key);
    }
    watch.until("src/main.rs is gone");
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_name_alone_makes_a_helper_only_without_a_samples_folder() {
    let mut watch = watch(Scratch::new(), &[APPEND]);
    watch.write("src/main.rs", &printing(3));
    watch.until("sum: handed on");
    watch.write("src/bin/make_equal.rs", &printing(5));
    let printed = watch.until("sum: on-pass is not run");
    assert!(printed.contains("src/bin/make_equal.rs is taken for a helper because of its name"));

    fs::create_dir(watch.scratch.path("samples/make_equal")).unwrap();
    watch.write("src/bin/make_equal.rs", &printing(6));
    watch.press("s");
    watch.until("make_equal: handed on");
    assert_eq!(sent(&watch), printing(3) + &printing(6));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_sample_or_a_library_that_changes_during_a_hand_on_starts_a_run() {
    let edit = r#"--on-pass=cd ../..; if mkdir first; then echo 2 2 > samples/sum/two.in
        echo 4 > samples/sum/two.out; else sed -i.old "s/+/|/" crates/core/src/lib.rs; fi"#;
    let mut watch = watch(Scratch::new(), &["sum", edit]);
    watch.until("sum: 1 of 1 passed");
    watch.until("sum: 2 of 2 passed");
    watch.until("handed on before");
    watch.press("s");
    watch.until("sum: 1 of 2 passed");
}

#[test]
#[ignore = "slow: runs a build script"]
fn the_files_of_a_build_script_are_watched() {
    let scratch = Scratch::new();
    scratch.solution("sum", "fn main() { println!(env!(\"NUMBER\")) }", "");
    let script = r#"fn main() {
        println!("cargo:rerun-if-changed=table.txt");
        println!("cargo:rustc-env=NUMBER={}", std::fs::read_to_string("table.txt").unwrap());
    }"#;
    scratch.write("crates/sum/build.rs", script);
    scratch.write("crates/sum/table.txt", "3");
    let mut watch = watch(scratch, &["sum", APPEND]);
    watch.until("sum: handed on");
    watch.write("table.txt", "7");
    watch.press("s");
    watch.until("sum: handed on");
    assert!(sent(&watch).contains("\"7\""));
    watch.write("build.rs", &script.replace("={}", "=3{:.0}"));
    watch.until("sum: 1 of 1 passed");
}

#[test]
#[ignore = "slow: compiles a solution"]
fn an_overflow_behind_ac_is_named_after_the_hand_on_and_only_by_the_watch() {
    let lucky = "fn main() {
        let side = std::hint::black_box(100_000i32);
        let area = side * side;
        println!(\"{}\", if area > 0 { 3 } else { 0 });
    }\n";
    let scratch = Scratch::new();
    scratch.solution("sum", lucky, "");
    let checked = scratch.run(&["check", "sum"]).expect(0, &["1 of 1 passed"]);
    assert!(!checked.stdout.contains("overflow"));

    let mut watch = watch(scratch, &["sum", APPEND]);
    assert!(!watch.until("sum: handed on").contains("overflow"));
    assert!(watch.until("overflow").contains("src/main.rs:3"));
    assert_eq!(sent(&watch), lucky);
}

#[test]
#[ignore = "slow: compiles a solution"]
fn an_s_that_is_typed_during_a_hand_on_does_not_send_the_text_twice() {
    let slow = "--on-pass=cd ../..; until [ -e go ]; do sleep 0.01; done; cat >> sent";
    let scratch = Scratch::new();
    scratch.solution("sum", &printing(3), "");
    let mut watch = watch(scratch, &["sum", slow]);
    watch.until("on-pass: ");
    watch.press("s");
    watch.press("");
    watch.scratch.write("go", "");
    watch.until("handed on before");
    assert_eq!(sent(&watch), printing(3));
}
