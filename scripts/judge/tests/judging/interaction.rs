//! Programs against an interactor, which asks for the sum of the numbers in its input.

use crate::support::{Outcome, Scratch};

/// Like many real ones, it fails when the program stops talking.
const SOUND: &str =
    r#"cat "$1"; read sum || exit 9; [ "$sum" = 3 ] || { echo "not $sum" >&2; exit 1; }"#;
const RIGHT: &str = "read a b; echo $((a + b))";

fn interact(interactor: &str, program: &str, seconds: &str) -> Outcome {
    let scratch = Scratch::new();
    std::fs::remove_file(scratch.path("samples/sum/one.out")).unwrap();
    scratch.write("interactor", interactor);
    scratch.run(&[
        "check",
        "sum",
        "--interactor=sh interactor",
        "--time-limit",
        seconds,
        "--command",
        program,
    ])
}

#[test]
fn the_interactors_status_decides_and_a_failure_shows_the_dialogue() {
    interact(SOUND, RIGHT, "60").expect(0, &["one  AC"]);
    let dialogue = "end of the dialogue:\n    interactor: 1 2\n    program:    4\n";
    interact(SOUND, "read line; echo 4", "60").expect(1, &["one  WA", "not 4", dialogue]);
}

#[test]
fn the_programs_limits_come_first() {
    interact(SOUND, "read first; read second", "0.2").expect(
        1,
        &["one  TLE", "interactor: 1 2", "a flush may be missing"],
    );
    interact("cat > /dev/null", "yes", "60").expect(1, &["one  OLE"]);
}

#[test]
fn a_crash_is_re_unless_it_follows_a_rejection() {
    interact(SOUND, "exit 7", "60").expect(1, &["one  RE"]);
    interact(SOUND, &format!("{RIGHT}; cat; exit 7"), "60").expect(1, &["one  RE"]);
    interact(SOUND, "echo 4; cat; exit 7", "60").expect(1, &["one  WA", "not 4"]);
}

#[test]
fn after_a_rejection_nothing_that_the_program_does_matters() {
    let interactor = "read guess; echo -1; echo no >&2; exit 1";
    for rest in [
        "sleep 600",
        "while :; do :; done",
        "yes",
        "exit 7",
        "read reply; exit 7",
        "true",
    ] {
        interact(interactor, &format!("echo 4; {rest}"), "600").expect(1, &["one  WA"]);
    }
}

#[test]
fn a_failure_or_a_score_after_the_last_message_is_not_the_programs_early_end() {
    for wait in [":", "sleep 0.1", "cat"] {
        let ending = |end| interact(&format!("echo bye; {wait}; {end}"), "read line", "60");
        ending("echo FAIL no >&2; exit 3").expect(2, &["the interactor is broken", "FAIL no"]);
        ending("echo points 0.5 >&2; exit 7").expect(1, &["one  PC", "points 0.5"]);
    }
}

#[test]
fn an_interactor_that_fails_by_itself_is_broken() {
    let fails_late = r#"cat "$1"; read sum; sleep 0.1; echo bad test >&2; exit 3"#;
    interact(fails_late, RIGHT, "60").expect(2, &["the interactor is broken", "bad test"]);
    interact("exit 3", "read line || exit 7", "60").expect(2, &["the interactor is broken"]);
}

#[test]
#[ignore = "slow: waits for an interactor that never gives up"]
fn a_program_that_ends_early_is_never_a_broken_interactor() {
    for interactor in [SOUND, "echo 1 2; until read sum; do :; done"] {
        interact(interactor, "read line", "60")
            .expect(1, &["one  WA", "ended while the interactor was waiting"]);
    }
}

#[test]
fn the_answer_is_a_third_file_and_the_interactors_memory_is_not_the_programs() {
    let scratch = Scratch::new();
    let large = "x=$(head -c 20000000 /dev/zero | tr '\\0' x)";
    scratch.write(
        "interactor",
        format!(r#"{large}; sleep 0.05; cat "$1"; read sum; [ "$sum" = "$(cat "$3")" ]"#),
    );
    let flags = [
        "--interactor=sh interactor",
        "--memory-limit=16",
        "--time-limit=60",
    ];
    scratch
        .run(&[&["check", "sum", "--command", RIGHT], &flags[..]].concat())
        .expect(0, &["one  AC"]);
}

#[test]
fn a_checker_judges_what_the_interactor_wrote_down() {
    let scratch = Scratch::new();
    scratch.sample("two", "2 1\n", "3\n");
    scratch.write(
        "interactor",
        r#"cat "$1"; read sum || exit 1; echo "$sum" > "$2""#,
    );
    let check = |program, flags: &[&str]| {
        let start = ["check", "sum", "--time-limit=60", "--command", program];
        scratch.run(&[&start, flags].concat())
    };
    let interactor = "--interactor=sh interactor";
    let checker = r#"--checker=sh -c 'cmp "$1" "$2"'"#;
    let outcome = check("echo 0", &[interactor]).expect(0, &[]);
    assert_eq!(
        outcome.stderr.matches("`checker` may be missing").count(),
        1
    );
    check("echo 0", &[interactor, checker])
        .expect(1, &["one  WA", "the checker rejected", "program:    0"]);
    assert_eq!(
        check(RIGHT, &[interactor, checker])
            .expect(0, &["2 of 2"])
            .stderr,
        ""
    );
    check("true", &[interactor, "--checker=true"]).expect(1, &["the interactor rejected"]);

    let table = "[package.metadata.judge]\ninteractor = 'sh ../../interactor'\nchecker = 'false'";
    scratch.solution("sum", "", table);
    check(RIGHT, &[]).expect(1, &["the checker rejected"]);
}

const COUNTING: &str = r#"n=0; while [ $n -lt 5000 ]; do
    n=$((n + 1)); echo $n; read reply; [ "$reply" = $n ] || { echo "not $reply" >&2; exit 1; }
done"#;

#[test]
fn a_long_dialogue_runs_once_and_that_run_is_shown() {
    let echo = "while read n; do echo $n; done";
    interact(COUNTING, &format!("{echo}; echo after the end"), "60").expect(0, &["one  AC"]);
    // Like a random program, this one would be right if it ran again.
    let unlucky = format!(
        "if mkdir target/ran; then while read n; do echo $((n % 4000)); done; exit 7; fi; {echo}"
    );
    let end = "    interactor: 4000\n    program:    0\n";
    interact(COUNTING, &unlucky, "60").expect(1, &["one  WA", "not 0", end]);
    interact(COUNTING, &format!("{echo}; exit 7"), "60")
        .expect(1, &["one  RE", "program:    5000"]);
}

#[test]
#[ignore = "slow: waits for the time limit"]
fn a_tle_after_a_long_dialogue_says_what_took_time() {
    let stalls = "while read n && [ $n -le 1500 ]; do echo $n; done; sleep 600";
    interact(COUNTING, stalls, "4").expect(1, &["one  TLE", "1500 exchanges, and passing them on"]);
}

#[test]
fn both_sides_may_say_more_than_a_pipe_holds_at_the_same_time() {
    let interactor = r#"seq 200000 & [ "$(head -n 200000 | cksum)" = "$(seq 200000 | cksum)" ]"#;
    interact(interactor, "head -n 200000", "60").expect(0, &["one  AC"]);
}

#[test]
fn a_program_that_does_not_listen_is_still_heard() {
    let interactor = r#"seq 200000 & read sum; touch target/heard; [ "$sum" = 3 ]"#;
    let program = "sleep 0.2; echo 3; until [ -e target/heard ]; do sleep 0.01; done";
    interact(interactor, program, "60").expect(0, &["one  AC"]);
}

#[test]
fn a_problem_without_samples_that_may_be_interactive_gets_advice_on_that() {
    let scratch = Scratch::new();
    std::fs::remove_dir_all(scratch.path("samples/sum")).unwrap();
    let advice = |page: &str| {
        scratch.write("samples/sum/judge.toml", page);
        scratch
            .check_command("cat")
            .expect(2, &["no samples"])
            .stderr
    };
    let mentions = |page| ["CASE.in", "`interactor`", "`s`"].map(|it| advice(page).contains(it));
    assert_eq!(mentions(""), [true, false, false]);
    assert_eq!(mentions("title = 'A. Guess'"), [true, true, true]);
    assert_eq!(mentions("interactive = true"), [false, true, true]);
    assert_eq!(mentions("interactor = 'cat'"), [false, false, true]);
}
