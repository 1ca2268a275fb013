//! How a report points at the cause of a failure.

use crate::support::{Outcome, Scratch};

/// Judges a program that prints `output` where `answer` is expected, on a screen of so many `columns`.
fn report(columns: usize, output: &str, answer: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    scratch.sample("one", "", answer);
    scratch.write("printed", output);
    let mut tool = scratch.tool(&[&["check", "sum", "--command=cat printed"], flags].concat());
    let outcome = Outcome::of(tool.env("COLUMNS", columns.to_string())).expect(1, &["one  WA"]);
    let (_, rest) = outcome.stdout.split_once("  input: (empty)\n").unwrap();
    let (difference, _) = rest.split_once("  rerun: ").unwrap();
    difference.to_owned()
}

#[test]
fn every_comparison_marks_the_rows_that_differ_and_shows_those_around() {
    let answer = String::from_iter((1..=40).map(|it| format!("{it} 1 2\n")));
    let output = answer
        .replace("31 1 2", "31 1 9")
        .replace("33 1 2", "0 1 2");
    let table = "    line | output | answer
     ... |        |
      29 | 29 1 2 | 29 1 2
      30 | 30 1 2 | 30 1 2
  >   31 | 31·1·9 | 31·1·2
         |      ^ |
      32 | 32 1 2 | 32 1 2
  >   33 | 0·1·2  | 33·1·2
      34 | 34 1 2 | 34 1 2
      35 | 35 1 2 | 35 1 2
     ... |        |
  2 of 40 lines differ (cut; --verbose or -v shows more)
";
    for way in ["--compare=exact", "--compare=tokens", "--tolerance=0.01"] {
        assert_eq!(report(80, &output, &answer, &[way]), table);
    }
    let whole = report(80, &output, &answer, &["--verbose"]);
    assert!(whole.contains(" 1 | 1 1 2  | 1 1 2\n"), "{whole}");
    assert!(whole.ends_with("40 | 40 1 2 | 40 1 2\n  2 of 40 lines differ\n"));

    let all_wrong = report(80, &"0\n".repeat(1000), &"1\n".repeat(1000), &[]);
    assert!(all_wrong.lines().count() < 24 && all_wrong.contains("1000 of 1000 lines differ"));
}

#[test]
fn a_row_is_marked_only_if_the_comparison_minds() {
    let flags = ["--tolerance=0.01", "--ignore-case"];
    let table = "    line | output | answer
       1 | YES  1 | Yes 1
       3 | 0.501  | 0.5
  >    4 | 7      | 7·8
  1 of 3 lines differs
";
    assert_eq!(
        report(80, "YES  1\n\n0.501\n7", "Yes 1\n0.5\n7 8", &flags),
        table
    );

    // Rows mean nothing here, so only the first difference is marked.
    let shown = report(80, "1 2 3 5", "1 2\n3 4", &["--compare=tokens"]);
    let pair = "  > output, line 1: 1·2·3·5\n    answer, line 2:     3·4\n";
    assert!(shown.contains("  answer:\n    1 2\n    3 4\n"), "{shown}");
    assert!(shown.ends_with(&format!("{pair}{:26}^\n", "")), "{shown}");
}

#[test]
fn lines_that_are_too_long_for_the_screen_are_stacked_and_cut_to_it() {
    let line = |count: usize| String::from_iter((1..=count).map(|it| format!("{it} ")));
    let wrong = |count| line(count).replace("15 ", "0 ");
    assert!(report(160, &wrong(20), &line(20), &[]).contains("line | output"));
    for count in [20, 99] {
        let shown = report(80, &wrong(count), &line(count), &[]);
        let [output, answer, pointer, summary] = shown.lines().collect::<Vec<_>>()[..] else {
            panic!("{shown}");
        };
        assert_eq!(summary.contains("(cut;"), count == 99, "{shown}");
        let pointed_at = |line: &str| String::from_iter(line.chars().skip(pointer.len() - 1));
        assert!(
            output.starts_with("  > output, line 1: ") && pointed_at(output).starts_with("0·16")
        );
        assert!(pointed_at(answer).starts_with("15·16"), "{shown}");
        assert!(shown.lines().all(|it| it.chars().count() <= 80), "{shown}");
    }
}

#[test]
fn a_tall_input_stands_beside_the_table() {
    let scratch = Scratch::new();
    scratch.sample("one", "1 2\n".repeat(9), "3\n");
    let start =
        "  input:        line | output | answer\n    1 2       >    1 | 4      | 3\n    1 2\n";
    scratch.check_command("echo 4").expect(1, &[start]);
}

#[test]
fn the_hint_about_case_has_the_lines_that_settle_it_for_the_site() {
    let scratch = Scratch::new();
    scratch.sample("one", "", "Yes");
    let check = |site| scratch.run(&["check", "sum", "--command=echo YES", site]);
    assert!(!check("--site=none").expect(1, &[]).stdout.contains("sites"));
    let report = check("--site=codeforces").expect(1, &[]).stdout;
    let (_, rest) = report
        .split_once("codeforces, put in Cargo.toml:\n")
        .unwrap();
    let (lines, _) = rest.split_once("  rerun: ").unwrap();
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + lines);
    check("--site=codeforces").expect(0, &["one  AC"]);
    check("--site=none").expect(1, &["one  WA"]);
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
            .and_then(|(_, rest)| rest.split_once("` this would pass"));
        assert_eq!(hint.map(|(named, _)| named), flags);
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
        check(&[]).expect(0, &[]).cases(),
        [("one", "AC"), ("two", "??")]
    );
    check(&["--case=two"]).expect(2, &["--no-answers"]);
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
    unchecked.expect(1, &["two  ??", "--no-answers has no effect"]);
    assert!(!scratch.check_command("cat").stderr.contains("--no-answers"));
}

#[test]
fn stress_ends_with_the_slowest_case_and_the_peak_memory() {
    // The first case lasts longest, but the second takes the most CPU time: a second of it.
    let program = "--command=read seed size; case $size in
        0) sleep 3;;
        50) (ulimit -t 1; while :; do :; done);;
    esac; :";
    let flags = ["--cases=3", "--generator=echo", "--time-limit=60", program];
    let outcome = Scratch::new().run(&[&["stress", "sum"], &flags[..]].concat());
    let summary = ["sum: peak memory: ", " MB; slowest: seed-1000004-size-50, "];
    outcome.expect(0, &summary);
}
