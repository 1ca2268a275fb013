//! What `watch` hands on, and its keys.

use std::fs;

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
        cp "$BUNDLE" crates/sum/src/bin/submit.rs; date >> samples/sum/new.in; touch samples/sum/*"#;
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

    fs::remove_file(watch.scratch.path("samples/sum/new.in")).unwrap();
    watch.until("because not every sample passed");
    watch.write("src/main.rs", &printing(3));
    watch.until("because this text was just handed on");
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
    assert!(!watch.until("just handed on").contains("noise"));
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
