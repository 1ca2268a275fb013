//! How a report points at the cause of a failure.

use crate::support::{Outcome, Scratch};

#[test]
fn every_comparison_gives_the_line_both_whole_lines_and_those_around() {
    let scratch = Scratch::new();
    scratch.sample(
        "one",
        "",
        String::from_iter((1..=40).map(|it| format!("{it} 1 2\n"))),
    );
    let command = "--command=seq 40 | sed 's/$/ 1 2/; 31s/2$/9/'";
    for way in ["--compare=exact", "--compare=tokens", "--tolerance=0.01"] {
        let outcome = scratch.run(&["check", "sum", way, command]).expect(1, &[
            "difference, line 31:\n    expected: 31·1·2\n    actual:   31·1·9\n                   ^\n",
            "output (cut; --verbose or -v shows more):\n    28 | 28 1 2\n",
            "    31 | 31 1 9\n    32 | 32 1 2\n",
            "    31 | 31 1 2\n",
        ]);
        assert!(!outcome.stdout.contains("would pass"), "{outcome:?}");
    }
    scratch.sample("one", "", "1 2\n3 4\n");
    let by_tokens = |command| scratch.run(&["check", "sum", "--compare=tokens", command]);
    by_tokens("--command=echo 1 2 3 5").expect(
        1,
        &[
            "line 1 (line 2 of the answer)",
            "answer:\n    1 2\n    3 4\n",
        ],
    );
    by_tokens("--command=echo 1 2; echo 3")
        .expect(1, &["line 2:\n    expected: 3·4\n    actual:   3\n"]);
    by_tokens("--command=echo 1 2").expect(
        1,
        &["line 2:\n    expected: 3·4\n    actual:   (end of output)"],
    );
}

#[test]
fn a_wa_names_the_flags_with_which_it_would_pass() {
    let scratch = Scratch::new();
    for (answer, output, flags) in [
        ("Yes 1", "YES 1", Some("--ignore-case")),
        ("Yes\n1", "YES 1", Some("--compare tokens --ignore-case")),
        ("0.3333333", "0.33333333", Some("--tolerance 1e-6")),
        ("2", "2.000", Some("--tolerance 1e-9")),
        ("0.33", "0.34", None),
        ("1000000007", "1000000008", None),
    ] {
        scratch.sample("one", "", answer);
        let command = format!("--command=echo {output}");
        let printed = scratch
            .run(&["check", "sum", &command])
            .expect(1, &[])
            .stdout;
        let hint = printed
            .split_once("with `")
            .and_then(|it| it.1.split_once("` this would pass"));
        assert_eq!(hint.map(|it| it.0), flags);
        if let Some(flags) = flags {
            let words = Vec::from_iter(
                ["check", "sum", &command]
                    .into_iter()
                    .chain(flags.split(' ')),
            );
            scratch.run(&words).expect(0, &[]);
        }
    }
}

#[test]
fn after_re_and_tle_the_end_of_the_output_is_shown() {
    let scratch = Scratch::new();
    for (ending, verdict) in [("exit 1", "RE"), ("sleep 600", "TLE")] {
        let command = format!("--command=seq 100; {ending}");
        let texts = [
            verdict,
            "end of the output (cut; --verbose or -v",
            "    99\n    100\n",
        ];
        scratch
            .run(&["check", "sum", "--time-limit=1", &command])
            .expect(1, &texts);
    }
}

#[test]
fn the_last_line_of_an_accepting_helper_stands_beside_ac() {
    let scratch = Scratch::new();
    for helper in [
        "--checker=echo fine; echo 'Score = 7'; echo; :",
        "--interactor=echo 'Score = 7' >&2; :",
    ] {
        scratch
            .run(&["check", "sum", "--command=true", helper])
            .expect(0, &[" MB  Score = 7\n"]);
    }
}

#[test]
fn a_checker_that_needs_no_answer_gets_every_input() {
    let scratch = Scratch::new();
    scratch.write("inputs/0000.txt", "good\n");
    scratch.write("inputs/0001.txt", "bad\n");
    scratch.write("samples/sum/two.in", "good\n");
    let checker = r#"--checker=f() { test -f "$3" && ! grep bad "$2"; }; f"#;
    let check = |flags: &[&str]| {
        scratch.run(&[&["check", "sum", "--command=cat", checker], flags].concat())
    };
    assert_eq!(
        check(&[]).expect(2, &["--no-answers"]).cases(),
        [("one", "AC"), ("two", "??")]
    );
    assert_eq!(
        check(&["--no-answers"]).cases(),
        [("one", "AC"), ("two", "AC")]
    );
    check(&["--samples=inputs"]).expect(2, &["no samples", "--no-answers"]);
    assert_eq!(
        check(&["--samples=inputs", "--no-answers"]).cases(),
        [("0000", "AC"), ("0001", "WA")]
    );

    let unchecked = scratch.run(&["check", "sum", "--command=cat", "--no-answers"]);
    unchecked.expect(2, &["two  ??", "--no-answers has no effect"]);
    assert!(!scratch.check_command("cat").stderr.contains("--no-answers"));
}

#[test]
fn stress_ends_with_the_slowest_case_and_the_peak_memory() {
    let flags = [
        "--cases=3",
        "--generator=echo",
        "--command=read seed size; [ $size -lt 100 ] || sleep 1",
    ];
    let outcome = Scratch::new().run(&[&["stress", "sum", "--time-limit=60"], &flags[..]].concat());
    outcome.expect(
        0,
        &[
            "sum: peak memory: ",
            " MB; slowest: seed-1000005-size-100, ",
        ],
    );
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_panic_names_the_line_of_the_solution_once() {
    let scratch = Scratch::new();
    scratch.write(
        "crates/core/src/lib.rs",
        "pub fn get(at: usize) -> u8 {\n    vec![1][at]\n}",
    );
    let main = "#[cfg(test)]\nmod tests {}\nfn main() {
        let at: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        println!(\"{}\", maths::get(at));\n}";
    scratch.solution("sum", main, "");
    for (name, input) in [
        ("one", "5"),
        ("own", "x"),
        ("wrong", "0"),
        ("wrong-too", "0"),
    ] {
        scratch.sample(name, input, "7");
    }
    let check = |flags: &[&str]| {
        Outcome::of(
            scratch
                .tool(&[&["check"], flags].concat())
                .env_remove("RUST_BACKTRACE"),
        )
    };
    let outcome = check(&["--case=one"]).expect(
        1,
        &[
            "at crates/core/src/lib.rs:2:",
            "led to it at:\n    crates/sum/src/main.rs:5:",
        ],
    );
    assert_eq!(outcome.stdout.matches("index out of bounds").count(), 1);
    let verbose = check(&["--case=one", "--verbose", "--on-pass=true"]).stdout;
    assert_eq!(verbose.matches("index out of bounds").count(), 1);
    assert!(verbose.contains("sum --verbose --case one\n"), "{verbose}");
    let own = check(&["--case=own"]).expect(1, &["panicked at crates/sum/src/main.rs:4:"]);
    assert!(
        !own.stdout.contains("second run") && !own.stdout.contains("--debug"),
        "{own:?}"
    );
    assert!(!check(&["--case=wrong"])
        .expect(1, &["WA"])
        .stdout
        .contains("overflow"));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_second_run_finds_the_overflow_behind_the_first_wrong_answer() {
    let scratch = Scratch::new();
    scratch.sample("two", "200 100", "300");
    scratch.sample("zzz", "200 200", "400");
    let found = "second run of two, with overflow checks, found:\n    attempt to add with overflow at crates/core/src/lib.rs:1:";
    let outcome = scratch.run(&["check"]).expect(1, &["two  WA", found]);
    assert_eq!(outcome.stdout.matches("second run").count(), 1);

    let in_std = "fn main() {\n println!(\"{}\", std::hint::black_box(20u8).pow(2)) }";
    scratch.solution("sum", in_std, "");
    scratch
        .run(&["check"])
        .expect(1, &["with overflow at crates/sum/src/main.rs:2:"]);
}
