//! Tokens, a tolerance and a checker, from both sides.

use crate::support::Scratch;

/// Each case is an output, the answer, and the verdict.
fn assert_verdicts(flag: &str, cases: &[(&str, &str, &str)]) {
    let scratch = Scratch::new();
    for (number, (output, answer, _)) in cases.iter().enumerate() {
        scratch.write(&format!("cases/{number}.in"), output);
        scratch.write(&format!("cases/{number}.out"), answer);
    }
    let outcome = scratch.run(&[
        "check",
        "--samples=cases",
        "--time-limit=60",
        "--command=cat",
        flag,
    ]);
    let verdicts: Vec<&str> = outcome
        .cases()
        .into_iter()
        .map(|(_, verdict)| verdict)
        .collect();
    assert_eq!(
        verdicts,
        cases
            .iter()
            .map(|&(.., verdict)| verdict)
            .collect::<Vec<_>>(),
        "{outcome:?}"
    );
}

#[test]
fn between_tokens_any_white_space_will_do() {
    assert_verdicts(
        "--compare=tokens",
        &[
            ("\n 1\t2\x0b\x0c3", "1 2\n3\n", "AC"),
            ("12 3", "1 2 3", "WA"),
            ("1 2", "1 2 3", "WA"),
            ("1 2 3", "1 2", "WA"),
            ("1.0", "1", "WA"),
        ],
    );
}

#[test]
fn a_wa_that_tokens_would_accept_says_so() {
    let scratch = Scratch::new();
    scratch
        .check_command("echo ' 3'")
        .expect(1, &["one  WA", "--compare tokens"]);
    assert!(!scratch
        .check_command("echo 4")
        .expect(1, &["one  WA"])
        .stdout
        .contains("tokens"));
}

#[test]
fn numbers_may_be_near_and_words_must_be_equal() {
    assert_verdicts(
        "--tolerance=1e-6",
        &[
            ("0.000001 Yes", "0\nYes", "AC"),
            ("0.0000011", "0", "WA"),
            ("-1000000999", "-1e9", "AC"),
            ("1000001001", "1e9", "WA"),
            ("yes", "Yes", "WA"),
            ("INF", "INF", "AC"),
            ("NaN", "1", "WA"),
            ("1e308", "inf", "WA"),
            ("inf", "1e999", "WA"),
            ("1 1", "1", "WA"),
        ],
    );
}

#[test]
fn a_checker_gets_three_files_and_its_status_decides() {
    let scratch = Scratch::new();
    scratch.write(
        "checker",
        r#"read status < "$2"; echo $(cat "$@") >&2; exit "$status""#,
    );
    // The folder of the three files has a name that a shell would act on.
    scratch.write("$(touch injected) '/keep", "");
    let check = |command: &str| {
        let mut tool =
            scratch.tool(&["check", "sum", "--checker=sh checker", "--command", command]);
        crate::support::Outcome::of(tool.env("TMPDIR", scratch.path("$(touch injected) '")))
    };
    check("echo 0").expect(0, &["one  AC"]);
    check("echo 1").expect(
        1,
        &[
            "one  WA",
            "the checker rejected it, and printed:\n    1 2 1 3\n",
        ],
    );
    check("echo 2").expect(1, &["one  WA"]);
    let case = "input:\n    1 2\n  output:\n    3\n";
    check("echo 3").expect(2, &["one  ??", case, "the checker is broken", "1 2 3 3"]);
    check("echo 3; exit 1").expect(1, &["one  RE"]);
    assert!(!scratch.path("injected").exists());
}

#[test]
fn a_partial_score_is_not_accepted_whatever_its_status() {
    let scratch = Scratch::new();
    let check = |words: &str, status| {
        let checker = format!("--checker=echo '{words}' >&2; exit {status}; :");
        scratch.run(&["check", "sum", "--command=echo 3", &checker])
    };
    for status in [0, 1, 3, 50] {
        let words = format!("partially correct ({status}) half");
        check(&words, status).expect(1, &["one  PC", &words, "0 of 1"]);
    }
    check("points 12.5 good", 7).expect(1, &["one  PC", "points 12.5 good"]);
    check("points are in order", 0).expect(0, &[]);
}

#[test]
fn a_checker_that_cannot_start_or_crashes_gives_no_verdict() {
    let scratch = Scratch::new();
    for checker in ["./missing", "if", "sh -c 'kill -SEGV $$'", " "] {
        let outcome = scratch.run(&["check", "sum", "--command=echo 3", "--checker", checker]);
        assert!(outcome
            .expect(2, &["checker"])
            .cases()
            .iter()
            .all(|&(_, verdict)| verdict == "??"));
    }
}

#[test]
#[ignore = "slow: waits for the checker's time limit"]
fn a_checker_that_hangs_is_broken() {
    let outcome =
        Scratch::new().run(&["check", "sum", "--command=echo 3", "--checker=sleep 600; :"]);
    outcome.expect(2, &["the checker is broken: it ran out of time"]);
}

#[test]
fn case_may_be_ignored_under_any_comparison() {
    let cases = [
        ("YES\nno", "Yes\nNo", "AC"),
        ("YES no", "Yes\nNo", "WA"),
        ("YEP", "Yes", "WA"),
    ];
    assert_verdicts("--ignore-case", &cases);
    let scratch = Scratch::new();
    scratch.sample("one", "", "Yes\n1");
    scratch.solution("sum", "", "[package.metadata.judge]\nignore-case = true");
    let check =
        |flags: &[&str]| scratch.run(&[&["check", "sum", "--command=echo YES 1"], flags].concat());
    check(&["--compare=tokens"]).expect(0, &[]);
    check(&["--tolerance=0.1"]).expect(0, &[]);
    check(&["--compare=tokens", "--ignore-case=false"]).expect(1, &["one  WA"]);
}

#[test]
fn a_tolerance_of_one_or_more_gets_a_warning() {
    let scratch = Scratch::new();
    for (flag, is_a_slip) in [
        ("--tolerance=1e6", true),
        ("--tolerance=1", true),
        ("--tolerance=0.9", false),
    ] {
        let outcome = scratch
            .run(&["check", "sum", "--command=echo 3", flag])
            .expect(0, &[]);
        assert_eq!(
            outcome.stderr.contains("warning: a tolerance"),
            is_a_slip,
            "{flag}"
        );
    }
}

#[test]
fn a_kattis_validator_is_a_checker_or_an_interactor_and_its_message_is_shown() {
    let scratch = Scratch::new();
    scratch.sample("two", "", "4");
    let validator = r#"read said; [ $said != 0 ] || exit 0; [ $said = $(cat "$2") ] && exit 42
        echo "not $said" >> "$3judgemessage.txt"; exit 43"#;
    scratch.executable("validator", validator);
    for role in ["--checker=./validator", "--interactor=./validator"] {
        let check = |flags: &[&str]| scratch.run(&[&["check", "sum", role], flags].concat());
        let outcome = check(&["--protocol=kattis", "--command=echo 4"]);
        let outcome = outcome.expect(1, &["judged by the Kattis", "printed:\n    not 4\n"]);
        assert_eq!(outcome.cases(), [("one", "WA"), ("two", "AC")]);
        let outcome = check(&["--protocol=kattis", "--command=echo 5"]).expect(1, &["0 of 2"]);
        assert_eq!(outcome.stdout.matches("not 5").count(), 2);
        check(&["--protocol=kattis", "--command=echo 0"]).expect(2, &["is broken"]);
    }
    let check = |flag| scratch.run(&["check", "sum", "--case=one", "--command=echo 3", flag]);
    check("--checker=exit 42; :").expect(2, &["`--protocol kattis`"]);
    check("--protocol=kattis").expect(0, &["warning: --protocol has no effect"]);
}

#[test]
fn two_integers_must_be_equal_whatever_the_tolerance() {
    assert_verdicts(
        "--tolerance=1e-6",
        &[
            ("1000000900", "1000000007", "WA"),
            ("-1000000900", "-1000000007", "WA"),
            ("100000000000000000000001", "100000000000000000000000", "WA"),
            ("-0 +5 007", "0 5 7", "AC"),
            ("-5", "5", "WA"),
            ("1000000900.0", "1000000007", "AC"),
            ("1000000900", "1000000007.0", "AC"),
        ],
    );
}

#[test]
fn a_case_that_passed_only_by_the_tolerance_shows_its_largest_error() {
    let scratch = Scratch::new();
    scratch.sample("one", "", "0.5\n0.25\n2000.0\n");
    let check = |output| {
        let command = format!("--command=printf '{output}'");
        let outcome = scratch.run(&["check", "sum", "--tolerance=1e-3", &command]);
        outcome.expect(0, &["one  AC"])
    };
    check(r"0.5001\n0.2503\n2000.2").expect(0, &["error is 3.0e-4 (absolute), in line 2\n"]);
    check(r"0.5001\n0.25\n2001").expect(0, &["error is 5.0e-4 (relative), in line 3\n"]);
    assert!(!check("0.5 0.25 2000.0").stdout.contains("largest error"));
}

#[test]
fn a_case_without_an_answer_can_fail_but_blocks_nothing_beside_one_that_passed() {
    let scratch = Scratch::new();
    scratch.write("samples/sum/mine.in", "own");
    let outcome = scratch
        .check_command("echo 3")
        .expect(0, &["1 of 1 passed, and 1 ran"]);
    assert!(!outcome.stdout.contains("rerun"), "{outcome:?}");
    let crashes = "grep -v own > /dev/null && echo 3";
    scratch
        .check_command(crashes)
        .expect(1, &["mine  RE", "1 of 2 passed"]);
    let alone = scratch.run(&["check", "sum", "--case=mine", "--command=echo 3"]);
    alone.expect(2, &["mine.in\" has no answer", "0 of 0 passed"]);
}
