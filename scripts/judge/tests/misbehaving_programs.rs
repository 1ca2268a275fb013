//! Verdicts on real programs that do what programs should not.

mod support;

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use support::{Outcome, Scratch};

fn is_running(process: &str) -> bool {
    Outcome::of(Command::new("sh").args(["-c", "kill -0 $0", process.trim()])).status == Some(0)
}

/// Fails only if the condition never comes true.
fn wait_until(mut condition: impl FnMut() -> bool) {
    let mut attempts = (0..6000).inspect(|_| sleep(Duration::from_millis(10)));
    assert!(attempts.any(|_| condition()));
}

#[test]
fn spinning_sleeping_and_flooding_stderr_are_tle() {
    let scratch = Scratch::new();
    for command in [
        "while :; do :; done",
        "echo 3; sleep 600",
        "exec >&- 2>&-; sleep 600",
        "yes >&2",
        "kill -STOP $$",
    ] {
        let outcome = scratch.run(&["check", "sum", "--time-limit=0.2", "--command", command]);
        let outcome = outcome.expect(1, &["one  TLE", "ran for more than 0.2 s"]);
        assert!(outcome.stdout.len() < 2000, "{outcome:?}");
    }
}

#[test]
fn flooding_stdout_is_ole() {
    Scratch::new()
        .check_command("yes 3")
        .expect(1, &["one  OLE", "printed more than 64 MB"]);
}

#[test]
fn much_stderr_alone_is_no_fault() {
    Scratch::new()
        .check_command("head -c 9000000 /dev/zero >&2; echo 3")
        .expect(0, &["one  AC"]);
}

#[test]
fn a_large_input_need_not_be_read_and_is_not_counted_as_memory() {
    let scratch = Scratch::new();
    scratch.sample("one", "1 ".repeat(20 << 20), "3");
    scratch
        .run(&["check", "sum", "--memory-limit=16", "--command=echo 3"])
        .expect(0, &["one  AC"]);
}

#[test]
fn allocating_without_end_is_mle() {
    let scratch = Scratch::new();
    for command in ["tail /dev/zero", "tail /dev/zero | cat"] {
        let outcome = scratch.run(&[
            "check",
            "sum",
            "--time-limit=60",
            "--memory-limit=40",
            "--command",
            command,
        ]);
        outcome.expect(1, &["one  MLE", "used more than 40 MB"]);
    }
}

#[test]
fn memory_counts_when_it_is_touched_and_not_when_it_is_reserved() {
    let scratch = Scratch::new();
    for (vector, status, verdict) in [
        ("vec![0u8; 1 << 30]", 0, "one  AC"),
        ("vec![1u8; 20 << 20]", 1, "one  MLE"),
    ] {
        let source = format!("fn main() {{ std::hint::black_box({vector}); println!(\"3\"); }}");
        scratch.solution(
            "sum",
            &source,
            "[package.metadata.judge]\nmemory-limit = 16\n",
        );
        scratch.run(&["check"]).expect(status, &[verdict]);
    }
}

#[test]
fn the_right_answer_and_then_a_crash_is_re() {
    let scratch = Scratch::new();
    scratch
        .check_command("echo 3; kill -SEGV $$")
        .expect(1, &["one  RE", "SIGSEGV"]);
    let outcome = scratch.check_command("echo 3; seq 5000 >&2; exit 7");
    outcome.expect(
        1,
        &["one  RE", "exit status: 7", "    4999\n    5000\n  rerun: "],
    );
}

#[test]
fn wa_makes_the_difference_visible() {
    let scratch = Scratch::new();
    let outcome = scratch.check_command(r"printf '3 \302\240\377\033[2J'");
    outcome.expect(
        1,
        &[
            "one  WA",
            "input:\n    1 2\n",
            "expected: 3\n",
            r"actual:   3·\u{a0}\xff\u{1b}[2J",
        ],
    );
    scratch
        .check_command("true")
        .expect(1, &["actual:   (end of output)"]);
    scratch.check_command("echo 3; echo 4").expect(
        1,
        &["line 2:\n    expected: (end of output)\n    actual:   4"],
    );
}

#[test]
fn long_text_is_clipped_around_the_difference() {
    let scratch = Scratch::new();
    let long = "가".repeat(50_000);
    scratch.sample(
        "one",
        format!("{long}\n").repeat(3) + &"1\n".repeat(999),
        format!("{long}A{long}"),
    );
    scratch.write("printed", format!("{long}B{long}"));
    let outcome = scratch
        .check_command("cat printed")
        .expect(1, &["가A가", "가B가", "(978 more lines)"]);
    assert!(
        outcome.stdout.len() < 2000 && !outcome.stdout.contains(r"\x"),
        "{outcome:?}"
    );
}

#[test]
fn a_child_that_holds_the_pipe_is_ended() {
    let scratch = Scratch::new();
    let launchers: &[&str] = if cfg!(target_os = "linux") {
        &["", "setsid"]
    } else {
        &[""]
    };
    for launcher in launchers {
        let child = format!("{launcher} sh -c 'echo $$ > id; exec sleep 600'");
        let command = format!("rm -f id; {child} & until [ -s id ]; do :; done; echo 3");
        scratch.check_command(&command).expect(0, &["one  AC"]);
        assert!(!is_running(&scratch.read("id")));
    }
}

#[test]
fn nothing_outlives_ctrl_c_or_a_killed_judge() {
    for signal in ["INT", "KILL"] {
        let scratch = Scratch::new();
        let command = "sleep 600 & echo $! $$ > new; mv new ids; wait";
        let mut judge = scratch.tool(&["check", "sum", "--time-limit=600", "--command", command]);
        // A test run in the background inherits an ignored SIGINT, unlike a command at a terminal.
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            judge.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            });
        }
        let mut judge = judge
            .process_group(0)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| scratch.path("ids").exists());
        let kill = format!("kill -s {signal} -- -{}", judge.id());
        Outcome::of(Command::new("sh").args(["-c", &kill])).expect(0, &[]);
        wait_until(|| judge.try_wait().unwrap().is_some());
        assert!(!judge.wait().unwrap().success());
        wait_until(|| !scratch.read("ids").split(' ').any(is_running));
    }
}
