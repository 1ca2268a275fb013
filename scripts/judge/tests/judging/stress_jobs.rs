//! `stress` with several cases at once.

use crate::support::{Outcome, Scratch};

/// With a named file, even a `--command` has a folder of its own, and so may run beside itself.
const OWN_FOLDER: &str = "--input-file=in.txt";

fn stress(scratch: &Scratch, flags: &[&str]) -> Outcome {
    let start = ["stress", "sum", "--seed=0", "--time-limit=60"];
    scratch.run(&[&start, flags].concat())
}

#[test]
fn cases_run_at_once_and_a_later_one_does_not_hold_up_a_failure() {
    let scratch = Scratch::new();
    // The first case fails once the second has started, which would never end.
    let program = r#"--command=read seed size < in.txt; started="$FOLDER/started"
        [ $seed = 0 ] || { touch "$started"; sleep 600; }
        until [ -e "$started" ]; do sleep 0.01; done; exit 1"#;
    scratch.write("target/keep", "");
    let folder = format!("--variables=FOLDER={}", scratch.path("target").display());
    let flags = ["--jobs=2", "--generator=echo", OWN_FOLDER, program, &folder];
    stress(&scratch, &flags).expect(1, &["case 1 of 500 failed", "seed-0-size-0  RE"]);
}

#[test]
fn the_report_does_not_depend_on_the_number_of_jobs() {
    let scratch = Scratch::new();
    scratch.write("make", "seq $(($1 * 7 % 23 + $2 / 4))");
    // It is wrong from 25 lines on, and slow on the shortest of those.
    let program = "--command=n=$(wc -l < in.txt); [ $n != 25 ] || sleep 0.1; echo $((n / 25))";
    let report = |jobs| {
        let flags = ["--cases=60", "--generator=sh make", "--reference=echo 0"];
        let outcome = stress(
            &scratch,
            &[&flags[..], &[OWN_FOLDER, program, jobs]].concat(),
        );
        let printed = outcome.expect(1, &[]).stdout;
        let untimed = printed.lines().filter(|line| !line.ends_with(" MB"));
        untimed.collect::<Vec<_>>().join("\n")
    };
    let alone = report("--jobs=1");
    let lines_of = |seed: u32| seed * 7 % 23 + seed * 100 / 48 / 4;
    let first_to_fail = (0..).find(|&seed| lines_of(seed) >= 25).unwrap() + 1;
    assert!(
        alone.contains(&format!("case {first_to_fail} of 60 failed")),
        "{alone}"
    );
    assert_eq!(report("--jobs=2"), alone);
    assert_eq!(report("--jobs=5"), alone);
}

#[test]
fn what_may_use_files_in_its_folder_does_not_race_with_itself() {
    let scratch = Scratch::new();
    scratch.write("target/keep", "");
    let alone = "mkdir target/lock && sleep 0.02 && rmdir target/lock";
    let command = format!("--command={alone}");
    let flags = ["--cases=8", "--generator=echo", "--jobs=4", &command];
    stress(&scratch, &flags).expect(0, &["8 of 8 passed", "one case at a time"]);

    let generator = format!("--generator={alone} && echo");
    let flags = ["--cases=8", &generator, OWN_FOLDER, "--command=true"];
    stress(&scratch, &flags).expect(0, &["8 of 8 passed"]);
}
