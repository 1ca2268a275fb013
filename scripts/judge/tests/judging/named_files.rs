//! `input-file` and `output-file`, and the fresh folder in which a program runs.

use crate::support::{Outcome, Scratch};

fn with_files() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "samples/sum/judge.toml",
        "input-file = 'input.txt'\noutput-file = 'output.txt'",
    );
    scratch.write("input.txt", "mine");
    scratch.write("output.txt", "mine");
    scratch
}

#[test]
fn a_command_finds_the_case_in_one_file_and_answers_in_the_other() {
    let scratch = with_files();
    scratch.write("my sum.awk", "{ print $1 + $2 }");
    let right = "echo chatter; awk -f 'my sum.awk' input.txt > output.txt";
    scratch.check_command(right).expect(0, &["one  AC"]);
    scratch
        .check_command("awk -f 'my sum.awk' > output.txt")
        .expect(1, &["one  WA"]);
    let lack = "did not write \"output.txt\"";
    scratch
        .check_command("awk -f 'my sum.awk' input.txt")
        .expect(1, &["one  WA", lack]);
    scratch
        .check_command("exec yes > output.txt")
        .expect(1, &["one  OLE"]);

    scratch.sample("two", "", "3");
    let once = "[ ! -s input.txt ] || echo 3 > output.txt";
    let outcome = scratch.check_command(once).expect(1, &[]);
    assert_eq!(outcome.cases(), [("one", "AC"), ("two", "WA")]);

    for reference in [
        "--reference=awk -f 'my sum.awk'",
        "--reference=echo 3 > output.txt",
    ] {
        let generator = "--generator=echo 1 2; :";
        let stress = [
            "stress",
            "sum",
            "--cases=3",
            generator,
            reference,
            "--command",
            right,
        ];
        scratch.run(&stress).expect(0, &["3 of 3 passed"]);
    }
}

#[test]
fn a_name_has_no_folder_and_an_interactor_has_no_files() {
    let scratch = with_files();
    for name in ["../x", "/x", "a/b", "..", "."] {
        scratch
            .run(&["check", "--output-file", name])
            .expect(2, &["without a folder"]);
    }
    scratch
        .run(&["check", "--interactor=cat"])
        .expect(2, &["cannot have `input-file`"]);
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_bundle_never_touches_the_callers_files() {
    let scratch = with_files();
    let source = r#"fn main() {
        let length = std::fs::read("input.txt").map_or(0, |it| it.trim_ascii().len());
        std::fs::write("output.txt", length.to_string()).unwrap();
    }"#;
    scratch.solution("sum", source, "");
    // `run` fails if a file of the workspace changes.
    scratch.run(&["check"]).expect(0, &["one  AC"]);
    scratch
        .run(&["check", "--input-file=", "--output-file="])
        .expect(1, &["one  WA"]);
}

#[test]
#[ignore = "slow: compiles a solution"]
fn run_turns_stdin_into_the_one_file_and_prints_the_other() {
    let scratch = with_files();
    let source = r#"fn main() {
        println!("chatter");
        let input = std::fs::read_to_string("input.txt").unwrap();
        if !input.is_empty() { std::fs::write("output.txt", input.repeat(2)).unwrap() }
    }"#;
    scratch.solution("sum", source, "");
    let case = std::fs::File::open(scratch.path("samples/sum/one.in")).unwrap();
    let outcome = Outcome::of(scratch.tool(&["run", "sum"]).stdin(case)).expect(0, &[]);
    assert_eq!(outcome.stdout, "1 2\n1 2\n");
    assert_eq!(outcome.stderr, "chatter\n");
    assert_eq!(
        scratch.read("input.txt") + &scratch.read("output.txt"),
        "minemine"
    );
    let without_input = scratch.run(&["run", "sum"]);
    without_input.expect(0, &["did not write \"output.txt\""]);
}
