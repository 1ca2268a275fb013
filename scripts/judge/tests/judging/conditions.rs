//! The line ends, the stack and the variables that a judge gives a program.

use crate::support::{Outcome, Scratch};

#[test]
fn the_program_gets_crlf_and_helpers_get_lf() {
    let scratch = Scratch::new();
    scratch.sample("one", "1 2\n\n3", "8");
    let check =
        |flags: &[&str]| scratch.run(&[&["check", "sum", "--line-ends=crlf"], flags].concat());
    check(&["--command=wc -c", "--compare=tokens"]).expect(0, &[]);
    let from_file = [
        "--command=wc -c < in.txt",
        "--input-file=in.txt",
        "--compare=tokens",
    ];
    check(&from_file).expect(0, &[]);
    let checker = r#"--checker=f() { [ $(wc -c < "$1") = 6 ]; }; f"#;
    check(&["--command=true", checker]).expect(0, &[]);

    let stress = [
        "stress",
        "sum",
        "--line-ends=crlf",
        "--cases=2",
        "--generator=echo",
        "--reference=echo $(($(wc -c) + 1))",
        "--command=echo $(wc -c)",
    ];
    scratch.run(&stress).expect(0, &["2 of 2 passed"]);
}

#[test]
fn a_second_run_finds_the_case_that_would_pass_with_lf() {
    let scratch = Scratch::new();
    scratch.sample("one", "abc\n", "0");
    let check = || {
        let program = "--command=read word; echo ${#word}";
        scratch.run(&["check", "sum", "--line-ends=crlf", program])
    };
    assert!(!check().expect(1, &[]).stdout.contains("CRLF"));
    scratch.sample("two", "abc\n", "3");
    check().expect(
        1,
        &[
            "two  WA",
            "second run of two, with LF",
            "CRLF",
            "0 of 2 passed",
        ],
    );
}

#[test]
fn the_stack_does_not_depend_on_the_memory_limit_if_it_is_set() {
    let flags = [
        "--memory-limit=48",
        "--stack-limit=3",
        "--command=echo $(($(ulimit -s) / 1024))",
    ];
    let outcome = Scratch::new().run(&[&["check", "sum"], &flags[..]].concat());
    outcome.expect(0, &["one  AC"]);
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_judged_bundle_gets_the_sites_variables_and_only_the_basic_ones_of_the_caller() {
    let scratch = Scratch::new();
    let main = r#"fn main() {
        let mut names: Vec<String> = std::env::vars().map(|(name, _)| name).collect();
        names.sort();
        println!("{}", names.join(" "));
    }"#;
    scratch.solution(
        "sum",
        main,
        "[package.metadata.judge]\nvariables = ['SITE=1']",
    );
    let names = "HOME LANG PATH SITE TMPDIR";
    scratch.sample("one", "", names);
    let start = |arguments: &[&str]| {
        let mut tool = scratch.tool(arguments);
        tool.env("MINE", "1").env("LANG", "C");
        Outcome::of(tool.env("TMPDIR", std::env::temp_dir()))
    };
    start(&["check"]).expect(0, &["one  AC"]);
    let reference = format!("--reference=[ $MINE = 1 ] && echo {names}");
    start(&["stress", "sum", "--cases=1", "--generator=echo", &reference]).expect(0, &[]);
    start(&["run", "sum"]).expect(0, &[" MINE ", " SITE "]);
    let command = "--command=echo HOME LANG PATH ${SITE:+SITE} ${MINE:+TMPDIR}";
    start(&["check", "sum", command]).expect(0, &["one  AC"]);
}
