//! CPU time decides, whatever else the program and the machine do.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{wait_until, Outcome, Scratch};

fn check(seconds: &str, command: &str) -> Outcome {
    Scratch::new().run(&[
        "check",
        "sum",
        "--time-limit",
        seconds,
        "--command",
        command,
    ])
}

#[test]
fn waiting_is_free_up_to_twice_the_limit_and_a_second() {
    let outcome = check("0.3", "sleep 0.6; echo 3").expect(0, &["one  AC"]);
    let shown = outcome
        .stdout
        .split(" ms")
        .next()
        .unwrap()
        .rsplit(' ')
        .next();
    assert!(shown.unwrap().parse::<f64>().unwrap() < 300.0);
    check("0.1", "sleep 600").expect(1, &["one  TLE", "was waiting"]);
}

#[test]
fn the_time_of_all_processes_adds_up() {
    // The kernel ends each of these after one second of CPU time.
    let spin = "(ulimit -t 1; while :; do :; done)";
    let outcome = check("1.5", &format!("{spin} & {spin} & wait; echo 3"));
    assert!(!outcome.expect(1, &["one  TLE"]).stdout.contains("waiting"));
}

#[test]
#[ignore = "slow: stays suspended for longer than a program may wait"]
fn ctrl_z_stops_the_program_too_and_costs_no_verdict() {
    let scratch = Scratch::new();
    let program = "--command=echo $$ > id; until [ -e go ]; do sleep 0.05; done; echo 3";
    let mut check = scratch.tool(&["check", "sum", "--time-limit=1", program]);
    let check = check.stdout(Stdio::piped()).spawn().unwrap();
    let signal = |name| {
        Outcome::of(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", check.id())),
        )
        .expect(0, &[])
    };
    wait_until(|| fs::read(scratch.path("id")).is_ok_and(|it| it.ends_with(b"\n")));
    signal("STOP");
    let state = || fs::read_to_string(format!("/proc/{}/stat", scratch.read("id").trim()));
    // A shell that has just called `vfork` waits for its stopped child.
    wait_until(|| {
        !cfg!(target_os = "linux")
            || state().is_ok_and(|it| it.contains(") T") || it.contains(") D"))
    });
    std::thread::sleep(std::time::Duration::from_secs(4));
    scratch.write("go", "");
    signal("CONT");
    assert!(check.wait_with_output().unwrap().status.success());
}

#[test]
fn the_time_that_an_interactor_works_is_not_the_programs_waiting() {
    let scratch = Scratch::new();
    // The program may wait for 1.2 s, and the interactor takes two seconds of CPU time.
    let interactor = "--interactor=(ulimit -t 2; while :; do :; done); echo go; read reply; :";
    let program = "--command=read question; echo 3";
    let outcome = scratch.run(&["check", "sum", "--time-limit=0.1", interactor, program]);
    outcome.expect(0, &["one  AC"]);
}

#[test]
#[ignore = "slow: waits for the interactor's time limit"]
fn an_interactor_that_works_for_ever_is_broken() {
    let flags = [
        "--interactor=while :; do :; done; :",
        "--command=read question",
    ];
    let outcome = Scratch::new().run(&[&["check", "sum", "--time-limit=1"], &flags[..]].concat());
    outcome.expect(2, &["the interactor is broken: it ran out of time"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow: waits for the wall-clock limit"]
fn a_program_that_is_stuck_in_the_kernel_is_stopped() {
    let scratch = Scratch::new();
    let main = r#"extern "C" { fn vfork() -> i32; fn pause() -> i32; }
        fn main() { unsafe { if vfork() == 0 { pause(); } } }"#;
    scratch.solution("sum", main, "");
    let outcome = scratch.run(&["check", "--time-limit=0.1"]);
    outcome.expect(1, &["one  TLE", "it was stuck"]);
}
