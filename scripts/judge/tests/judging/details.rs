//! What a report shows of a run.

use crate::support::{Outcome, Scratch};

#[test]
fn verbose_shows_everything_of_every_case_up_to_a_size() {
    let scratch = Scratch::new();
    let verbose = |command| scratch.run(&["check", "sum", "-v", "--time-limit=60", command]);
    let numbers = String::from_iter((1..=3000).map(|it| format!("    {it}\n")));
    let expected =
        format!("  input:\n    1 2\n  output:\n    3\n  answer:\n    3\n  stderr:\n{numbers}");
    verbose("--command=seq 3000 >&2; echo 3").expect(0, &["one  AC", &expected]);
    let cut = [
        "output (cut to 256 KB):\n    1\n",
        "stderr (cut to 256 KB):",
        "    200000\n  rerun",
    ];
    verbose("--command=seq 200000; seq 200000 >&2").expect(1, &cut);
}

#[test]
fn a_wa_shows_a_short_output_whole_and_says_how_to_see_what_is_cut() {
    let scratch = Scratch::new();
    for (way, whole, cut) in [
        (
            "--compare=exact",
            "3 | 3      | (no line)\n",
            "differ (cut; --verbose",
        ),
        (
            "--checker=false",
            "  output:\n    1\n    2\n    3\n",
            "output (cut; --verbose",
        ),
    ] {
        let check = |command| scratch.run(&["check", "sum", way, command]);
        let short = check("--command=seq 3").expect(1, &[whole]);
        assert!(!short.stdout.contains("--verbose"), "{short:?}");
        let hints = [cut, "stderr (cut; --verbose"];
        check("--command=seq 99; seq 99 >&2").expect(1, &hints);
    }
}

#[test]
fn a_tle_tells_a_waiting_program_from_a_busy_one() {
    let scratch = Scratch::new();
    let cpu_time = |command| {
        let outcome = scratch
            .run(&["check", "sum", "--time-limit=0.5", command])
            .expect(1, &["one  TLE"]);
        let before = outcome.stdout.split(" s of CPU time").next().unwrap();
        let seconds: f64 = before.rsplit(' ').next().unwrap().parse().unwrap();
        (seconds, outcome.stdout.contains("was waiting"))
    };
    assert!(matches!(cpu_time("--command=sleep 600"), (..0.25, true)));
    // The shell only waits for this child, which is busy until it is stopped.
    let (seconds, is_waiting) = cpu_time("--command=(while :; do :; done); :");
    assert!(seconds >= 0.5 && !is_waiting, "{seconds}");
}

#[test]
#[ignore = "slow: compiles a solution"]
fn the_compilers_warnings_follow_a_failure_once_even_from_the_cache() {
    let scratch = Scratch::new();
    scratch.sample("two", "", "1");
    let main = "#[cfg(test)]\nmod tests {}\nfn main() {\n    let mut s = 0;\n    [1].iter().map(|x| s += x);\n    println!(\"{s}\");\n}";
    scratch.solution("sum", main, "");
    for _ in 0..2 {
        let outcome = scratch
            .run(&["check"])
            .expect(1, &["--> crates/sum/src/main.rs:5:5"]);
        assert_eq!(outcome.stdout.matches("unused `Map`").count(), 1);
    }
    scratch.sample("two", "", "0");
    assert!(!scratch
        .run(&["check", "--case=two"])
        .expect(0, &[])
        .stdout
        .contains("unused"));
}

#[test]
#[ignore = "slow: compiles a solution in three ways"]
fn a_backtrace_shows_the_users_frames_and_never_changes_the_verdict() {
    let scratch = Scratch::new();
    scratch.write(
        "crates/core/src/lib.rs",
        "pub fn get(at: usize) -> u8 {\n    vec![1][at]\n}",
    );
    let main = "fn main() {\n\n    println!(\"{}\", maths::get(std::hint::black_box(5)));\n}";
    scratch.solution("sum", main, "");
    let check = |value| {
        Outcome::of(
            scratch
                .tool(&["check", "--memory-limit=8"])
                .env("RUST_BACKTRACE", value),
        )
    };
    let outcome = check("1").expect(
        1,
        &[
            "one  RE",
            "panicked at crates/core/src/lib.rs:2:",
            "backtrace:\n    crates/sum/src/main.rs:3:20 in Main::main\n",
        ],
    );
    assert_eq!(outcome.stdout.matches("lib.rs:2:").count(), 1);
    assert!(!outcome.stdout.contains("/rustc/"), "{outcome:?}");
    assert!(!check("0")
        .expect(1, &["one  RE"])
        .stdout
        .contains("backtrace"));
}
