//! A package as cargo-compete makes it.

use crate::support::{Outcome, Scratch, SUM};

const CASES: &str = "cases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      3\n";

/// `round-a` and `round-b`, with the aliases `a` and `b` in the newer and the older way.
fn round(suite: &str) -> Scratch {
    let scratch = Scratch::new();
    let tables = "[package.metadata.cargo-compete.bin]\nround-a = { alias = 'a' }\nb = { name = 'round-b' }\n\
        [[bin]]\nname = 'round-a'\npath = 'src/bin/a.rs'\n[[bin]]\nname = 'round-b'\npath = 'src/bin/b.rs'\n\
        [package.metadata.judge]\ntime-limit = 9\ncompare = 'tokens'\nbin.round-b.time-limit = 8";
    scratch.solution("round", SUM, tables);
    for alias in ["a", "b"] {
        scratch.write(&format!("crates/round/src/bin/{alias}.rs"), SUM);
        scratch.write(&format!("crates/round/testcases/{alias}.yml"), suite);
    }
    scratch
}

fn check(scratch: &Scratch, arguments: &[&str]) -> Outcome {
    scratch.run_in("crates/round", &[&["check"], arguments].concat())
}

#[test]
fn an_alias_is_a_name_and_its_suite_gives_cases_and_the_time_limit() {
    let extend = "  - in: 007\n    out: 3\nextend:\n  - type: Text\n    path: ./a\n    in: /in/*.{txt,in}\n    out: /out/*.txt\n";
    let scratch = round(&format!(
        "---\ntype: Batch\ntimelimit: 12s 500ms\nmatch: Lines\n{CASES}{extend}"
    ));
    scratch.write("crates/round/testcases/a/in/long.txt", "");
    scratch.write("crates/round/testcases/a/out/long.txt", "4");
    scratch.write("crates/round/samples/a/own.in", "");
    scratch.write("crates/round/samples/a/own.out", "3");
    let outcome =
        check(&scratch, &["a", "--command=echo 3"]).expect(1, &["(limits: 12.5 s, 256 MB)\n"]);
    assert_eq!(
        outcome.cases(),
        [
            ("2", "AC"),
            ("long", "WA"),
            ("own", "AC"),
            ("sample1", "AC")
        ]
    );
    check(&scratch, &["round/b", "--case=2", "--command=cat"])
        .expect(1, &["round-b: ", "8 s", "007"]);
    scratch.write(
        "crates/round/testcases/B.YML",
        scratch.read("crates/round/testcases/b.yml"),
    );
    check(&scratch, &["--samples=testcases/B.YML", "--command=echo 3"])
        .expect(1, &["12.5 s", "2 of 3"]);
    let outcome = check(
        &scratch,
        &["a", "--samples=../../samples/sum", "--command=echo 3"],
    );
    assert_eq!(outcome.expect(0, &["12.5 s"]).cases(), [("one", "AC")]);
}

#[test]
fn a_suite_says_how_to_compare() {
    let float = "{ Float: { relative_error: 1e-6, absolute_error: 1e-6 } }";
    let relative = "{ Float: { relative_error: 0.1, absolute_error: ~ } }";
    let absolute = "{ Float: { relative_error: 1e-9, absolute_error: 0.1 } }";
    for (way, output, status) in [
        ("Lines", "3 ", 0),
        ("Exact", "3", 0),
        ("Exact", "3 ", 1),
        (relative, "3.2", 0),
        (relative, "3.4", 1),
        (absolute, "3.05", 0),
        (absolute, "3.2", 1),
        ("Lines", " 3", 1),
        ("Exact", " 3", 1),
        ("SplitWhitespace", " 3", 0),
        (float, "3.000001", 0),
        (float, "3.0001", 1),
    ] {
        let scratch = round(&format!("type: Batch\ntimelimit: ~\nmatch: {way}\n{CASES}"));
        check(&scratch, &["a", &format!("--command=echo '{output}'")]).expect(status, &["9 s"]);
    }
}

#[test]
fn what_cannot_be_honoured_is_named_until_a_setting_replaces_it() {
    for (suite, name, flag) in [
        (
            format!("type: Batch\nmatch:\n  Checker:\n    cmd: exit 1\n    shell: Bash\n{CASES}"),
            "`Checker`",
            "--checker=true",
        ),
        (
            format!("type: Interactive\n{CASES}"),
            "`Interactive`",
            "--interactor=cat >/dev/null; :",
        ),
        (
            format!("type: Batch\nmatch: Lines\n{CASES}    match: Exact\n"),
            "own `match`",
            "--compare=exact",
        ),
        (
            format!("type: Batch\n{CASES}    timelimit: 1s\n"),
            "own `timelimit`",
            "--time-limit=9",
        ),
    ] {
        let scratch = round(&suite);
        let key = format!("set `{}`", flag[2..].split('=').next().unwrap());
        let outcome = check(&scratch, &["a", "--command=echo 3"]);
        assert_eq!(
            outcome.expect(2, &["testcases/a.yml", name, &key]).cases(),
            []
        );
        check(&scratch, &["a", "--command=echo 3", flag]).expect(0, &["sample1  AC"]);
    }
    let scratch = round(&format!(
        "type: Batch\n{CASES}extend:\n  - type: SystemTestCases\n"
    ));
    check(&scratch, &["a", "--command=echo 3"]).expect(0, &["warning: ", "`SystemTestCases`"]);
}

#[test]
fn a_broken_suite_is_an_error_for_judging_alone() {
    for (suite, complaint) in [
        ("", "a.yml"),
        ("type: Batch\ncases: [", "a.yml"),
        ("type: Batch\ntimelimit: soon", "\"soon\" is no time limit"),
        ("type: Batch\ncases:\n  - out: 3", "has no `in`"),
        ("type: Batch\ncases:\n  - in: 3", "has no answer"),
        ("type: Unsubmittable", "testcases/a.yml"),
    ] {
        let scratch = round(suite);
        check(&scratch, &["a", "--command=echo 3"]).expect(2, &[complaint]);
        scratch
            .run(&["bundle", "a", "--no-check"])
            .expect(0, &["round-a.rs"]);
    }
}
