//! Verdicts on real programs that do what programs should not.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{is_running, wait_until, Outcome, Scratch};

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
#[ignore = "slow: compiles two programs"]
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
            r"| 3·\u{a0}\xff\u{1b}[2J | 3",
        ],
    );
    scratch
        .check_command("true")
        .expect(1, &["1 | (no line) | 3\n"]);
    scratch
        .check_command("echo 3; echo 4")
        .expect(1, &["2 | 4      | (no line)\n"]);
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
        let child = format!("{launcher} sh -c 'echo $$ > target/id; exec sleep 600'");
        let command =
            format!("rm -f target/id; {child} & until [ -s target/id ]; do :; done; echo 3");
        scratch.check_command(&command).expect(0, &["one  AC"]);
        assert!(!is_running(&scratch.read("target/id")));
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

#[test]
#[cfg(target_os = "linux")]
fn pages_that_forks_share_count_once() {
    let scratch = Scratch::new();
    // A shell holds up to three copies of the text while it reads it.
    let hold = "x=$(head -c 5000000 /dev/zero | tr '\\0' x)";
    for (job, status, verdict) in [
        ("sleep 0.3; :", 0, "one  AC"),
        (&*format!("{hold}; sleep 5; :"), 1, "one  MLE"),
    ] {
        let command = format!("{hold}; for _ in $(seq 12); do ({job}) & done; wait; echo 3");
        let flags = [
            "--time-limit=60",
            "--memory-limit=40",
            "--command",
            &command,
        ];
        scratch
            .run(&[&["check", "sum"], &flags[..]].concat())
            .expect(status, &[verdict]);
    }
}

#[test]
fn the_stack_may_grow_to_the_memory_limit_or_else_the_report_says_why() {
    let scratch = Scratch::new();
    let under = |limit: &str| {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit {limit}; exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_cargo-judge"),
        ]);
        shell.args([
            "check",
            "sum",
            "--memory-limit=48",
            "--command=[ $(ulimit -s) = 49152 ] && echo 3",
        ]);
        Outcome::of(shell.current_dir(scratch.path("")))
    };
    under("-Ss 2048").expect(0, &["one  AC"]);
    under("-s 8192").expect(
        1,
        &[
            "one  RE",
            "the stack was held to 8 MB by the shell's hard limit",
        ],
    );
}

#[test]
#[ignore = "slow: compiles a solution in three ways"]
fn a_panic_is_shown_at_its_real_line_however_long_stderr_is() {
    let scratch = Scratch::new();
    scratch.write(
        "crates/core/src/lib.rs",
        "/// Doc.\npub fn add(a: u8, _: u8) -> u8 {\n    panic!(\"no {a}\")\n}",
    );
    let noise = "for n in 0..9000 { eprintln!(\"noise {n}\") }";
    let main = format!(
        "struct Loud; impl Drop for Loud {{ fn drop(&mut self) {{ {noise} }} }}
        fn main() {{ {noise} let _loud = Loud; maths::add(1, 2); }}"
    );
    scratch.solution("sum", &main, "");
    let outcome = scratch.run(&["check", "--time-limit=60"]);
    let outcome = outcome.expect(
        1,
        &[
            "one  RE",
            "panicked at crates/core/src/lib.rs:3:5:\n    no 1\n",
        ],
    );
    assert!(!outcome.stdout.contains("Main.rs"), "{outcome:?}");
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_recursion_a_million_deep_passes() {
    let scratch = Scratch::new();
    let main = "fn down(n: u32) -> u32 { if n == 0 { 3 } else { std::hint::black_box([down(n - 1); 8])[0] } }
        fn main() { println!(\"{}\", down(1_000_000)) }";
    scratch.solution("sum", main, "");
    scratch
        .run(&["check", "--time-limit=60"])
        .expect(0, &["one  AC"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: judges a huge sample"]
fn a_huge_sample_is_held_in_memory_once_even_after_a_wa() {
    const MEGABYTES: usize = 40;
    let scratch = Scratch::new();
    let text = ("7".repeat(1022) + "\r\n").repeat(MEGABYTES << 10);
    scratch.sample("one", &text, &text);
    scratch.sample("two", &text, &text);
    // The program's grandparent is the tool. At the last run, that has reported a WA and run it again.
    let program = "--command=grep VmHWM /proc/$(cut -d' ' -f4 /proc/$PPID/stat)/status > target/peak; cat; echo 1";
    let flags = [
        "check",
        "sum",
        "--time-limit=60",
        "--line-ends=crlf",
        program,
    ];
    scratch.write("target/peak", "");
    Outcome::of(&mut scratch.tool(&flags)).expect(1, &["two  WA"]);
    let peak = scratch.read("target/peak");
    let kilobytes: usize = peak.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kilobytes < 4 * (MEGABYTES << 10), "{peak}");
}
