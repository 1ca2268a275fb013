//! `stress` on a scratch problem whose generator prints its seed and size.

use std::process::Command;

use crate::support::{Outcome, Scratch, SUM};

const GENERATOR: &str = r#"fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    println!("{} {}", numbers[0] % 100, numbers[1]);
}"#;

fn with_helpers() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("crates/sum/examples/sum_generate.rs", GENERATOR);
    scratch.write(
        "crates/sum/examples/sum_reference.rs",
        SUM.replace("maths::add", "|a: u32, b: u32| a + b"),
    );
    scratch
}

#[test]
#[ignore = "slow: builds examples"]
fn sizes_grow_from_0_to_100_and_the_seed_decides_the_cases() {
    let scratch = with_helpers();
    scratch
        .run(&["stress", "sum", "--cases=5"])
        .expect(0, &["5 of 5 passed"]);
    let inputs = |seed| {
        scratch.write("target/log", "");
        let command = "--command=read a b; echo $a $b >> target/log; echo $((a + b))";
        scratch
            .run(&["stress", "sum", "--cases=5", "--seed", seed, command])
            .expect(0, &[]);
        scratch.read("target/log")
    };
    let log = inputs("7");
    let sizes: Vec<&str> = log.split_whitespace().skip(1).step_by(2).collect();
    assert_eq!(sizes, ["0", "25", "50", "75", "100"]);
    assert_eq!(inputs("7"), log);
    assert_ne!(inputs("8"), log);
}

#[test]
#[ignore = "slow: builds examples"]
fn the_first_failure_is_shown_and_saved_as_a_sample() {
    let scratch = with_helpers();
    let wrong = "--command=read a b; echo $((a + b % 50))";
    scratch
        .run(&["stress", "sum", "--cases=5", "--seed=0", wrong])
        .expect(
            1,
            &[
                "case 3 of 5 failed",
                "input:\n    2 50\n    line | output | reference\n  >    1 | 2      | 52\n",
                "saved: target/stress/sum/seed-2-size-50.in",
                "rerun: scripts/check.sh sum --command ",
                " --samples target/stress/sum --case seed-2-size-50\n",
            ],
        );
    scratch
        .run(&["check", "sum", "--samples=target/stress/sum", wrong])
        .expect(1, &["seed-2-size-50  WA"]);
    scratch
        .run(&["check", "sum", "--samples=target/stress/sum"])
        .expect(0, &["seed-2-size-50  AC"]);
}

#[test]
#[ignore = "slow: builds examples"]
fn a_missing_or_crashing_helper_is_no_verdict() {
    Scratch::new()
        .run(&["stress", "sum"])
        .expect(2, &["no examples/sum_generate.rs"]);
    let scratch = with_helpers();
    scratch
        .run(&["stress", "sum", "--cases=0"])
        .expect(2, &["--cases"]);
    scratch.write(
        "crates/sum/examples/sum_reference.rs",
        "fn main() { std::process::exit(3) }",
    );
    scratch
        .run(&["stress", "sum"])
        .expect(2, &["the reference failed", "exit status: 3"]);
}

#[test]
fn commands_stand_in_for_the_examples_and_a_checker_for_the_reference() {
    let scratch = Scratch::new();
    scratch.write(
        "checker",
        r#"read a b < "$1"; read sum < "$2"; [ $sum = $((a + b)) ]"#,
    );
    scratch.write(
        "interactor",
        r#"read a b < "$1"; echo $a $b; read sum; [ $sum = $((a + b)) ]"#,
    );
    for way in [
        "--reference=read a b; echo $((a + b))",
        "--checker=sh checker",
        "--interactor=sh interactor",
    ] {
        let stress = |command| {
            scratch.run(&[
                "stress",
                "sum",
                "--cases=5",
                "--seed=0",
                "--generator=echo",
                "--no-answers",
                way,
                command,
            ])
        };
        stress("--command=read a b; echo $((b + a))").expect(0, &["5 of 5 passed"]);
        let wrong = "--command=read a b; echo $((a + b % 50))";
        stress(wrong).expect(1, &["case 3 of 5 failed", "input:\n    2 50\n"]);
        scratch
            .run(&[
                "check",
                "sum",
                "--samples=target/stress/sum",
                "--no-answers",
                way,
                wrong,
            ])
            .expect(1, &["seed-2-size-50  WA"]);
        std::fs::remove_dir_all(scratch.path("target/stress")).unwrap();
    }
}

#[test]
#[ignore = "slow: compiles a solution in several ways"]
fn the_compilers_flags_hold_as_for_check() {
    let scratch = Scratch::new();
    let stress = |flag| {
        scratch.run(&[
            "stress",
            "sum",
            "--cases=1",
            "--generator=echo 200 100; :",
            "--reference=echo 44",
            flag,
        ])
    };
    stress("--edition=2024").expect(0, &["1 of 1 passed"]);
    stress("--debug").expect(
        1,
        &[
            "RE",
            "crates/core/src/lib.rs:1",
            "attempt to add with overflow",
        ],
    );
    stress("--rustc=./nothing").expect(2, &["cannot run"]);
}

#[test]
fn the_shortest_failure_is_shown_and_the_printed_lines_replay_and_keep_it() {
    let scratch = Scratch::new();
    // SEED % 10 + SIZE + 1 lines. The program is wrong from 3 lines on.
    scratch.write("make", "seq $(($1 % 10 + $2 + 1))");
    let flags = [
        "--generator=sh make",
        "--reference=echo 0",
        "--command=grep -cx 3 || :",
    ];
    let stress = || scratch.run(&[&["stress", "sum", "--seed=2"], &flags[..]].concat());
    let first = stress().expect(
        1,
        &[
            "case 1 of 500 failed",
            "input:\n    1\n    2\n    3\n    line |",
        ],
    );
    let line = |outcome: &Outcome, start| {
        outcome
            .stdout
            .lines()
            .find_map(|it| it.strip_prefix(start))
            .unwrap()
            .to_owned()
    };
    assert_eq!(line(&first, "  saved: "), line(&stress(), "  saved: "));
    assert_eq!(
        std::fs::read_dir(scratch.path("target/stress/sum"))
            .unwrap()
            .count(),
        2
    );

    let shell = |line: String| {
        let words = ["-c", &line, env!("CARGO_BIN_EXE_cargo-judge")];
        Outcome::of(Command::new("sh").args(words).current_dir(scratch.path("")))
    };
    let case = ("seed-2000512-size-0", "WA");
    let rerun = line(&first, "  rerun: scripts/check.sh");
    assert_eq!(shell(format!("\"$0\" check {rerun}")).cases(), [case]);
    shell(line(&first, "  keep: ")).expect(0, &[]);
    assert_eq!(scratch.check_command("echo 3").cases()[1], case);
}

#[test]
fn sizes_can_be_capped_and_without_a_reference_only_faults_count() {
    let scratch = Scratch::new();
    let stress = |command| {
        scratch.run(&[
            "stress",
            "sum",
            "--cases=5",
            "--max-size=8",
            "--generator=echo",
            command,
        ])
    };
    stress("--command=read seed size; echo $size >> target/log")
        .expect(0, &["only RE, TLE and MLE", "5 of 5 passed"]);
    assert_eq!(scratch.read("target/log"), "0\n2\n4\n6\n8\n");
    stress("--command=read seed size; [ $size != 6 ]").expect(1, &["-size-6  RE"]);
}

#[test]
fn a_reference_that_exceeds_a_limit_points_to_the_cap() {
    let flags = ["--generator=echo", "--reference=yes", "--command=cat"];
    let outcome = Scratch::new().run(&[&["stress", "sum"], &flags[..]].concat());
    outcome.expect(2, &["the reference failed", "--max-size"]);
}

#[test]
fn the_last_case_has_the_largest_size_however_large() {
    let scratch = Scratch::new();
    for (cases, sizes) in [
        ("--cases=1", "200000\n"),
        ("--cases=3", "0\n100000\n200000\n"),
    ] {
        scratch.write("target/log", "");
        let command = "--command=read seed size; echo $size >> target/log";
        let flags = [
            "stress",
            "sum",
            cases,
            "--max-size=200000",
            "--generator=echo",
            command,
        ];
        scratch.run(&flags).expect(0, &[]);
        assert_eq!(scratch.read("target/log"), sizes);
    }
}

#[test]
fn a_saved_case_is_never_overwritten_or_mixed_with_another() {
    let scratch = Scratch::new();
    let stress = |more: &[&str]| {
        let flags = [
            "stress",
            "sum",
            "--cases=1",
            "--seed=0",
            "--generator=echo 1; :",
            "--command=false",
        ];
        scratch.run(&[&flags, more].concat())
    };
    let name = "target/stress/sum/seed-0-size-100";
    stress(&["--reference=echo 5"]).expect(1, &[&format!("saved: {name}.in and .out\n")]);
    for _ in 0..2 {
        stress(&[]).expect(1, &[&format!("saved: {name}-2.in\n")]);
    }
    assert!(!scratch.path(&format!("{name}-2.out")).exists());
    scratch.write(&format!("{name}-2.in"), "edited");
    stress(&[]).expect(1, &[&format!("saved: {name}-3.in\n")]);
    assert_eq!(scratch.read(&format!("{name}-2.in")), "edited");
}

#[test]
fn an_ambiguous_name_is_an_error_even_for_a_command() {
    let scratch = Scratch::new();
    scratch.solution("other", SUM, "");
    scratch.write("crates/other/src/bin/sum.rs", SUM);
    let flags = ["stress", "sum", "--generator=echo", "--command=cat"];
    scratch.run(&flags).expect(2, &["choose one of"]);
}

#[test]
fn the_input_on_which_a_helper_breaks_is_shown_and_saved() {
    let scratch = Scratch::new();
    for helper in [
        "--checker=echo oops; exit 101; :",
        "--reference=echo oops >&2; exit 101",
    ] {
        let flags = [
            "stress",
            "sum",
            "--generator=echo 4 2; :",
            "--command=cat",
            "--no-answers",
            helper,
        ];
        let outcome = scratch
            .run(&flags)
            .expect(2, &["input:\n    4 2\n", "oops", "101"]);
        let saved = outcome
            .stdout
            .split("saved: ")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next();
        assert_eq!(scratch.read(saved.unwrap()), "4 2\n");
    }
}

#[test]
fn a_test_that_could_not_fail_is_refused() {
    let scratch = Scratch::new();
    let stress =
        |flags: &[&str]| scratch.run(&[&["stress", "sum", "--command=cat"], flags].concat());
    let checked = [
        "--generator=echo",
        "--cases=3",
        "--checker=true",
        "--no-answers",
    ];
    stress(&checked[..3]).expect(2, &["--reference, or --no-answers"]);
    stress(&checked).expect(0, &["distinct cases: 3\n"]);
    for generator in ["--generator=true", "--generator=echo 1; :"] {
        stress(&[generator, "--cases=9"]).expect(0, &["distinct cases: 1\n"]);
        let outcome = stress(&[generator, "--cases=10"]).expect(2, &["the generator is broken"]);
        assert!(!outcome.stdout.contains("passed"));
    }
}

#[test]
fn a_kept_case_hides_no_other_sample() {
    let layouts: [(&[&str], &[&str]); 2] = [
        (&["secret/1.in", "secret/1.ans"], &[]),
        (&["0000.txt"], &["--checker=false", "--no-answers"]),
    ];
    for (files, flags) in layouts {
        let scratch = Scratch::new();
        std::fs::remove_dir_all(scratch.path("samples/sum")).unwrap();
        for file in files {
            scratch.write(&format!("samples/sum/{file}"), "1");
        }
        let stress = [
            "stress",
            "sum",
            "--command=echo 3",
            "--generator=echo",
            "--reference=echo 4",
        ];
        let failure = scratch.run(&[&stress, flags].concat()).stdout;
        let keep = failure.lines().find_map(|it| it.strip_prefix("  keep: "));
        let mut shell = Command::new("sh");
        Outcome::of(
            shell
                .args(["-c", keep.unwrap()])
                .current_dir(scratch.path("")),
        )
        .expect(0, &[]);
        let check = scratch.run(&[&["check", "sum", "--command=echo 3"], flags].concat());
        check.expect(1, &["0 of 2 passed"]);
    }
}
