//! Sample files as people have them, and the calls that choose among them.

use std::fs;
use std::process::Command;

use crate::support::{installed_in, Outcome, Scratch};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes)
        .collect()
}

#[test]
fn any_encoding_reaches_the_program_as_utf8_with_lf() {
    let scratch = Scratch::new();
    let windows = "한 1\r\n2\r\n";
    scratch.write("clean", "한 1\n2\n");
    scratch.sample("one", format!("\u{feff}{windows}"), "\u{feff}3\r\n");
    scratch.sample("old-mac", "한 1\r2\r", "3\r");
    scratch.sample(
        "little",
        utf16(windows, u16::to_le_bytes),
        utf16("3\r\n", u16::to_le_bytes),
    );
    scratch.sample(
        "big",
        utf16(windows, u16::to_be_bytes),
        utf16("3", u16::to_be_bytes),
    );
    scratch
        .check_command("cmp - clean && echo 3")
        .expect(0, &["4 of 4 passed"]);
}

#[test]
fn names_are_free_strays_are_ignored_and_the_order_is_natural() {
    let scratch = Scratch::new();
    for file in [
        "10.in",
        "10.ans",
        "2.IN",
        "2.Out",
        "예제 1.5.In",
        "예제 1.5.ANS",
    ] {
        scratch.write(&format!("samples/sum/{file}"), "3\n");
    }
    for stray in [
        "notes.txt",
        ".DS_Store",
        "._2.in",
        "2.in~",
        "in",
        "old.in/1.in",
    ] {
        scratch.write(&format!("samples/sum/{stray}"), b"\xff");
    }
    let outcome = scratch.check_command("echo 3").expect(0, &["slowest: "]);
    assert_eq!(
        outcome.cases(),
        ["2", "10", "one", "예제 1.5"].map(|name| (name, "AC"))
    );
    assert!(!outcome.stdout.contains('\x1b'));
}

#[test]
fn broken_samples_are_named() {
    let faults: [(&str, &[u8]); 5] = [
        ("lone.ans", b"1"),
        ("one.out", b"\xff\xfe\0\x003\0\0\0"),
        ("one.in", b"\xb0\xa1"),
        ("one.in", b"1\0 \0"),
        ("one.out", b"\xff\xfe3"),
    ];
    for (file, content) in faults {
        let scratch = Scratch::new();
        scratch.write(&format!("samples/sum/{file}"), content);
        assert_eq!(
            scratch.check_command("echo 3").expect(2, &[file]).cases(),
            []
        );
    }
}

#[test]
fn no_samples_is_skipped_among_others_and_never_a_pass() {
    let scratch = Scratch::new();
    scratch.solution("new", "fn main() {}", "");
    scratch.run(&["bundle", "new", "--no-check"]).expect(0, &[]);
    scratch
        .run(&["check"])
        .expect(0, &["new: skipped", "sum: 1 of 1 passed"]);
    assert!(scratch.path("target/bundle/new.rs").exists());
    scratch
        .run(&["check", "new"])
        .expect(2, &["no samples in \"samples/new\""]);
    fs::remove_dir_all(scratch.path("samples")).unwrap();
    scratch.run(&["check"]).expect(2, &["no case to judge"]);
}

#[test]
fn a_command_needs_only_a_folder_of_samples() {
    let scratch = Scratch::new();
    scratch.write("samples/other/1.in", "x");
    scratch.write("samples/other/1.out", "x");
    scratch
        .run(&["check", "other", "--command=cat"])
        .expect(0, &["1  AC", "2 s, 256 MB"]);
    let mut elsewhere = installed_in(
        scratch.path("samples"),
        &["check", "--samples=other", "--command=cat other/1.in"],
    );
    Outcome::of(&mut elsewhere).expect(0, &["1  AC"]);
}

#[test]
fn the_printed_command_reruns_one_case_whatever_its_name() {
    let scratch = Scratch::new();
    let name = "-it's $(touch injected) 예제";
    scratch.sample(name, "", "4");
    let first = scratch
        .check_command("echo '3'")
        .expect(1, &["1 of 2 passed"]);
    let rerun = first
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("  rerun: scripts/check.sh"));
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("\"$0\" check {}", rerun.unwrap()),
        env!("CARGO_BIN_EXE_cargo-judge"),
    ]);
    assert_eq!(
        Outcome::of(shell.current_dir(scratch.path(""))).cases(),
        [(name, "WA")]
    );
    assert!(!scratch.path("injected").exists());
}

#[test]
fn an_unknown_name_gets_the_nearest_few() {
    let scratch = Scratch::new();
    let renamed = "[[bin]]\nname = 'other'\npath = 'dijkstra.rs'";
    scratch.solution("sum", "", renamed);
    for file in (0..99)
        .map(|it| format!("src/bin/p{it}"))
        .chain(["dijkstra", "examples/knapsack"].map(String::from))
    {
        scratch.write(&format!("crates/sum/{file}.rs"), "");
    }
    for (name, nearest) in [
        ("smu", "sum"),
        ("dijkstra", "other"),
        ("knapsak", "knapsack"),
    ] {
        let outcome = scratch
            .run(&["check", name])
            .expect(2, &[&format!("the nearest are: {nearest}, ")]);
        assert!(outcome.stderr.len() < 120, "{outcome:?}");
    }
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let scratch = Scratch::new();
    let calls: [(&[&str], &str); 10] = [
        (&["nothing"], "the solutions are: sum"),
        (&["sum", "--case=two"], "no case named \"two\""),
        (&["sum", "--samples=nowhere"], "nowhere"),
        (&["--command=cat"], "needs a NAME or --samples"),
        (&["sum", "--command=./a.out"], "no program \"./a.out\""),
        (&["sum", "--command= "], "empty"),
        (&["sum", "--command=cat", "--debug"], "--debug"),
        (&["--time-limit=nan"], "a number above 0"),
        (&["--memory-limit=0"], "a number above 0"),
        (&["--rustc=./nothing"], "cannot run"),
    ];
    for (arguments, complaint) in calls {
        scratch
            .run(&[&["check"], arguments].concat())
            .expect(2, &[complaint]);
    }
}

#[test]
fn polygons_atcoders_and_kattiss_layouts_are_read() {
    let layouts: [(&[&str], &[&str]); 3] = [
        (
            &["01", "01.a", "10", "10.a", "README", "libchecker.a"],
            &["01", "10"],
        ),
        (
            &["in/a.txt", "out/a.txt", "in/1.5", "out/1.5"],
            &["1.5", "a"],
        ),
        (
            &[
                "sample/1.in",
                "sample/1.ans",
                "secret/1.in",
                "secret/1.ans",
                "secret/g/1.in",
                "secret/g/1.ans",
            ],
            &["sample/1", "secret/1", "secret/g/1"],
        ),
    ];
    for (files, names) in layouts {
        let scratch = Scratch::new();
        files
            .iter()
            .for_each(|file| scratch.write(&format!("cases/{file}"), "3"));
        std::os::unix::fs::symlink(".", scratch.path("cases/circle")).unwrap();
        let check = |flags: &[&str]| {
            scratch.run(&[&["check", "--samples=cases", "--command=cat"], flags].concat())
        };
        let expected: Vec<_> = names.iter().map(|&name| (name, "AC")).collect();
        assert_eq!(check(&[]).expect(0, &[]).cases(), expected);
        assert_eq!(check(&["--case", names[1]]).cases(), expected[1..2]);
    }
}

/// Each case is `INPUT ANSWER NAME`, with `-` for no answer. The `others` are in no case.
#[track_caller]
fn assert_pairs(cases: &[&str], others: &[&str]) {
    let scratch = Scratch::new();
    let mut expected = Vec::new();
    for case in cases {
        let [input, answer, name] = Vec::from_iter(case.split(' '))[..] else {
            panic!("{case}");
        };
        // With a text of its own, a case passes `cat` only if it has the right answer.
        scratch.write(&format!("cases/{input}"), case);
        if answer != "-" {
            scratch.write(&format!("cases/{answer}"), case);
        }
        expected.push((name, answer != "-"));
    }
    for file in others {
        scratch.write(&format!("cases/{file}"), file);
    }
    let outcome = scratch.run(&["check", "--samples=cases", "--command=cat"]);
    let cases = outcome.cases().into_iter();
    let judged = Vec::from_iter(cases.map(|(name, verdict)| (name, verdict == "AC")));
    assert_eq!(judged, expected, "{outcome:?}");
    assert!(!outcome.stdout.contains(" WA "), "{outcome:?}");
}

#[test]
fn files_pair_up_whose_paths_differ_only_by_the_words_for_input_and_answer() {
    for case in [
        "a_input0.txt a_output0.txt a_input0",
        "input/input00.txt output/output00.txt input00",
        "input/1.in output/1.out 1",
        "inputs/01 outputs/01 inputs/01",
        "in/g/1.txt out/g/1.txt in/g/1",
        "1/input 1/output 1/input",
        "1.input 1.output 1",
        "input1.in output1.out input1",
        "sampleInput.TXT sampleOutput.TXT sampleInput",
        "task.in.1a task.out.1a task.in.1a",
        "in_min.txt out_min.txt in_min",
    ] {
        assert_pairs(&[case], &[]);
    }
    assert_pairs(
        &["1.in 1.out 1", "in1.txt ans1.txt in1", "in2.txt - in2"],
        &["out1.txt", "out3.txt", "input.txt"],
    );
}

#[test]
fn the_rule_for_pairs_changes_no_case_of_the_older_layouts() {
    assert_pairs(
        &[
            "big-input.in - big-input",
            "big-output.in - big-output",
            "zoom-in.in zoom-in.out zoom-in",
            "zoom-out.in zoom-out.ans zoom-out",
        ],
        &["zoom-in.in~", "zoom-in.out~", "input.py", "output.py"],
    );
    assert_pairs(
        &[
            "in/1.in out/1.in 1",
            "in/2.txt out/2.out 2",
            "in/in.txt out/in.txt in",
            "in/out.txt out/out.txt out",
        ],
        &[],
    );
    assert_pairs(
        &["input.txt output.txt input", "tests/01 tests/01.a tests/01"],
        &["statement/input.tex", "statement/output.tex"],
    );
}

#[test]
fn a_typed_case_hides_no_plain_file_that_is_an_input() {
    let scratch = Scratch::new();
    for file in ["0000.txt", "mine-1.in", "mine-1.out"] {
        scratch.write(&format!("cases/{file}"), "");
    }
    let check = ["check", "--samples=cases", "--command=cat"];
    let outcome = scratch.run(&[&check[..], &["--checker=true", "--no-answers"]].concat());
    assert_eq!(outcome.cases(), [("0000", "AC"), ("mine-1", "AC")]);
}

#[test]
fn what_is_not_judged_is_named() {
    let scratch = Scratch::new();
    scratch.write("samples/sum/old/1.in", "");
    scratch
        .check_command("echo 3")
        .expect(0, &["passed over: old/\n", "1 of 1 passed"]);
    scratch.write("cases/input1.txt", "");
    scratch
        .run(&["check", "--samples=cases", "--command=cat"])
        .expect(2, &["no samples", "only input1.txt"]);
}

#[test]
fn an_input_without_an_answer_is_run_and_shown_but_never_passes() {
    let scratch = Scratch::new();
    scratch.write("samples/sum/lone.in", "");
    let shown = [
        "output:\n    3\n",
        "stderr:\n    aside\n",
        "has no answer",
        "1 of 1 passed, and 1 ran without an answer",
    ];
    let outcome = scratch
        .check_command("echo 3; echo aside >&2")
        .expect(0, &shown);
    assert_eq!(outcome.cases(), [("lone", "??"), ("one", "AC")]);
    scratch
        .run(&["check", "sum", "--command=echo 3", "--case=one"])
        .expect(0, &[]);
    scratch
        .run(&["check", "sum", "--command=echo 3", "--case=lone"])
        .expect(2, &[]);
}

#[test]
fn an_ans_file_is_the_answer_even_beside_an_out_file() {
    let scratch = Scratch::new();
    scratch.write("samples/sum/one.ans", "4");
    scratch.check_command("echo 4").expect(0, &["one  AC"]);
    scratch.check_command("echo 3").expect(1, &["one  WA"]);
}

#[test]
fn files_that_only_look_like_cases_get_one_line() {
    let scratch = Scratch::new();
    for file in [
        "2.in.txt",
        "output3.txt",
        "notes.txt",
        "one.in~",
        "printing.txt",
    ] {
        scratch.write(&format!("samples/sum/{file}"), "");
    }
    let line = "passed over: 2.in.txt, output3.txt\n";
    scratch
        .check_command("echo 3")
        .expect(0, &[line, "1 of 1 passed"]);

    for file in [
        "tests/01",
        "tests/01.a",
        "statements/en/example.01",
        "statements/en/example.01.a",
    ] {
        scratch.write(&format!("package/{file}"), "3");
    }
    let outcome = scratch.run(&["check", "--samples=package", "--command=cat"]);
    let outcome = outcome.expect(0, &["passed over: statements/en/example.01.a\n"]);
    assert_eq!(outcome.cases(), [("tests/01", "AC")]);
}

#[test]
fn other_tools_folders_are_tried_in_turn() {
    let scratch = Scratch::new();
    scratch.solution("a", "", "");
    let check = || scratch.run_in("crates/a", &["check", "a", "--command=cat"]);
    let add = |case: &str| {
        scratch.write(&format!("crates/a/{case}.in"), "");
        scratch.write(&format!("crates/a/{case}.out"), "");
    };
    add("tests/b/of-another");
    check().expect(
        2,
        &[r#""samples/a", "tests/a", "test/a", "tests", "test")"#],
    );
    for (number, folder) in ["test", "tests", "test/a", "tests/a", "samples/a"]
        .iter()
        .enumerate()
    {
        add(&format!("{folder}/{number}"));
        assert_eq!(
            check().expect(0, &[]).cases(),
            [(&*number.to_string(), "AC")]
        );
    }
    scratch.write("crates/a/src/bin/c.rs", "");
    scratch
        .run(&["check", "c", "--command=cat"])
        .expect(2, &["no samples"]);
}

#[test]
fn kattiss_invalid_inputs_are_no_cases() {
    let scratch = Scratch::new();
    for file in [
        "secret/1.in",
        "secret/1.ans",
        "invalid_input/2.in",
        "invalid_output/deep/3.in",
    ] {
        scratch.write(&format!("data/{file}"), "3");
    }
    let outcome = scratch.run(&["check", "--samples=data", "--command=cat"]);
    assert_eq!(
        outcome.expect(0, &["invalid_input/"]).cases(),
        [("secret/1", "AC")]
    );
}
