//! The file to submit: never stale, never half written, and the very one that is judged.

use std::fs;
use std::thread;

use crate::support::{is_running, wait_until, Scratch, SUM};

#[test]
fn stdout_holds_the_source_and_nothing_else() {
    let scratch = Scratch::new();
    let listing = scratch.run(&["bundle"]).expect(0, &[]).stdout;
    let file = scratch.read("target/bundle/sum.rs");
    let start = format!(
        "target/bundle/sum.rs  {} bytes  site none, edition 2021, Rust 1.",
        file.len()
    );
    assert!(
        listing.starts_with(&start) && listing.lines().count() == 1,
        "{listing}"
    );
    assert!(file.starts_with(SUM) && file.contains("a + b"), "{file}");
    assert_eq!(
        scratch
            .run(&["bundle", "sum", "--stdout"])
            .expect(0, &[])
            .stdout,
        file
    );
}

#[test]
#[ignore = "slow: compiles several times"]
fn an_edit_in_core_is_seen_even_with_the_same_size_and_time() {
    let scratch = Scratch::new();
    scratch.run(&["check"]).expect(0, &["one  AC"]);
    let name = "crates/core/src/lib.rs";
    let path = scratch.path(name);
    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    scratch.write(name, scratch.read(name).replace("a + b", "a * b"));
    fs::File::open(path)
        .unwrap()
        .set_modified(modified)
        .unwrap();
    scratch.run(&["check"]).expect(1, &["one  WA"]);
    assert!(scratch.read("target/bundle/sum.rs").contains("a * b"));
}

#[test]
#[ignore = "slow: compiles several times"]
fn flags_and_the_compiler_are_part_of_the_cache_key() {
    let scratch = Scratch::new();
    scratch.sample("one", "200 100", "44");
    scratch.run(&["check"]).expect(0, &["one  AC"]);
    scratch.run(&["check", "--debug"]).expect(
        1,
        &[
            "one  RE",
            "attempt to add with overflow",
            "sum --debug --case one",
        ],
    );

    scratch.solution(
        "sum",
        "fn main() { let gen = 44; println!(\"{gen}\"); }",
        "",
    );
    scratch.run(&["check"]).expect(0, &["one  AC"]);
    scratch
        .run(&["check", "--edition=2024"])
        .expect(0, &["edition 2024"]);
    assert!(scratch.read("target/bundle/sum.rs").contains("let r#gen"));

    scratch.executable("strict", r#"exec rustc -Fmissing-docs "$@""#);
    scratch
        .run(&["check", "--rustc=./strict"])
        .expect(1, &["sum  CE", "missing documentation"]);
}

#[test]
#[ignore = "slow: compiles several times"]
fn a_failure_removes_the_old_file_and_spares_the_other_solutions() {
    let mistakes = [
        (
            "fn main() { 1 + \"\"; }",
            "--> crates/broken/src/main.rs:1:15",
        ),
        (
            "\nfn main() { let = 1; }",
            "--> crates/broken/src/main.rs:2:17",
        ),
    ];
    for (source, message) in mistakes {
        let scratch = Scratch::new();
        scratch.solution("broken", SUM, "");
        scratch
            .run(&["bundle", "--no-check"])
            .expect(0, &["broken.rs"]);
        scratch.solution("broken", source, "");
        scratch.run(&["bundle"]).expect(1, &[message, "sum.rs"]);
        let files = fs::read_dir(scratch.path("target/bundle")).unwrap();
        assert_eq!(
            files
                .map(|file| file.unwrap().file_name())
                .collect::<Vec<_>>(),
            ["sum.rs"]
        );
        assert_eq!(
            scratch
                .run(&["bundle", "broken", "--stdout"])
                .expect(1, &[message])
                .stdout,
            ""
        );
    }
}

#[test]
fn no_other_failure_leaves_an_old_file_either() {
    let scratch = Scratch::new();
    for (manifest, arguments) in [
        ("[oops", &["bundle"][..]),
        (
            "[package.metadata.judge]\nedition = 1",
            &["check", "sum/sum"],
        ),
        ("", &["check", "--rustc=./nothing"]),
        ("", &["stress", "sum"]),
        ("", &["--outdated", "bundle"]),
        ("", &["check", "sum", "--case=none"]),
        ("", &["bundle", "mistyped", "sum"]),
    ] {
        scratch.solution("sum", SUM, "");
        scratch.run(&["bundle", "--no-check"]).expect(0, &[]);
        scratch.solution("sum", SUM, manifest);
        scratch.run(arguments).expect(2, &[]);
        assert!(
            !scratch.path("target/bundle/sum.rs").exists(),
            "{arguments:?}"
        );
    }
}

#[test]
fn without_samples_check_still_bundles_and_shows_compile_errors() {
    let scratch = Scratch::new();
    scratch.solution("new", "fn main() {}", "");
    scratch.run(&["check", "new"]).expect(2, &["no samples"]);
    assert_eq!(scratch.read("target/bundle/new.rs"), "fn main() {}\n");
    scratch.solution("new", "fn main() { }", "");
    scratch
        .run(&["check", "new", "--samples=nowhere"])
        .expect(2, &["nowhere"]);
    assert_eq!(scratch.read("target/bundle/new.rs"), "fn main() { }\n");
    scratch.solution("new", "fn main() { x }", "");
    scratch
        .run(&["check", "new"])
        .expect(2, &["new  CE", "E0425", "no samples"]);
    assert!(!scratch.path("target/bundle/new.rs").exists());
}

#[test]
fn a_target_folder_that_cannot_be_written_is_no_verdict() {
    let scratch = Scratch::new();
    scratch.write("target", "a file, because root can write to any folder");
    for arguments in [&["check"][..], &["bundle"], &["bundle", "--no-check"]] {
        let outcome = scratch.run(arguments).expect(2, &["target/bundle"]);
        assert!(!outcome.stdout.contains("CE"));
    }
    scratch
        .run(&["bundle", "--stdout", "--no-check"])
        .expect(0, &[SUM]);
}

#[test]
fn an_error_in_a_library_is_shown_at_its_own_line() {
    let scratch = Scratch::new();
    scratch.write(
        "crates/core/src/lib.rs",
        "/// Doc.\n\npub fn add(a: u8, b: u8) -> u8 { a + c }",
    );
    scratch.run(&["check"]).expect(
        1,
        &["sum  CE", "error[E0425]", "--> crates/core/src/lib.rs:3:38"],
    );
}

#[test]
fn a_signal_during_compilation_leaves_no_compiler_behind() {
    let scratch = Scratch::new();
    scratch.executable(
        "slow",
        r#"[ "$1" = -vV ] && exit; sleep 600 & echo $! $$ > "$0.new"; mv "$0.new" "$0.ids"; wait"#,
    );
    let mut judge = scratch.tool(&["check", "--rustc=./slow"]).spawn().unwrap();
    wait_until(|| scratch.path("slow.ids").exists());
    judge.kill().unwrap();
    judge.wait().unwrap();
    wait_until(|| !scratch.read("slow.ids").split(' ').any(is_running));
}

#[test]
fn no_check_skips_the_compiler_and_a_large_file_gets_a_warning() {
    let scratch = Scratch::new();
    scratch.solution("sum", &format!("// {}\n", "no main ".repeat(9000)), "");
    scratch
        .run(&["bundle", "--no-check"])
        .expect(0, &["warning: sum: 72004 bytes is over the 64 KB"]);
}

#[test]
#[ignore = "slow: compiles several times"]
fn runs_at_the_same_time_do_not_disturb_each_other() {
    let scratch = Scratch::new();
    scratch.sample("one", "200 100", "44");
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                scratch
                    .run(&["check", "--time-limit=60"])
                    .expect(0, &["one  AC"])
            });
            scope.spawn(|| {
                scratch
                    .run(&["check", "--time-limit=60", "--debug"])
                    .expect(1, &["one  RE"])
            });
        }
    });
}

#[test]
fn a_further_binary_of_a_package_is_a_solution() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/src/bin/again.rs", SUM);
    scratch
        .run(&["check", "again", "--samples=samples/sum"])
        .expect(0, &["again: 1 of 1 passed"]);
    scratch
        .run(&["bundle", "--stdout"])
        .expect(2, &["exactly one NAME"]);
}
