//! What else a Kattis validator can do: ask for passes, leave messages, and take flags.

use crate::support::{Outcome, Scratch};

const ROLES: [&str; 2] = ["--checker", "--interactor"];

/// The program gets the case as it is in the file, or from an interactor.
fn judged(role: &str, validator: &str, program: &str) -> Outcome {
    let scratch = Scratch::new();
    scratch.write(
        "validator.sh",
        format!(
            "cat \"$1\" >&{}\n{validator}",
            if role == "--checker" { "2" } else { "1" }
        ),
    );
    let call = [
        "check",
        "sum",
        "--protocol=kattis",
        role,
        "sh validator.sh 'own flag'",
        "--command",
        program,
    ];
    scratch.run(&call)
}

#[test]
fn the_program_runs_again_on_the_next_input_and_the_feedback_stays() {
    let validator = r#"read said
        if mkdir "$3second" 2> /dev/null; then echo "$said 5" > "$3nextpass.in"; exit 42; fi
        [ "$said" = 8 ] && exit 42; echo "not $said" > "$3judgemessage.txt"; exit 43"#;
    for role in ROLES {
        judged(role, validator, "read a b; echo $((a + b))").expect(0, &["one  AC"]);
        let shown = [
            "one  WA",
            "input:\n    1 2\n  input of pass 2:\n    3 5\n",
            "not 3",
        ];
        judged(role, validator, "read line; echo 3").expect(1, &shown);
        judged(
            role,
            validator,
            "read a b; echo 3; [ $a = 1 ] || exec tail /dev/zero",
        )
        .expect(1, &["pass 2"]);
    }
}

#[test]
fn endless_passes_and_a_pass_after_a_rejection_are_broken() {
    for role in ROLES {
        let asking = |status| {
            judged(
                role,
                &format!(r#"read said; echo > "$3nextpass.in"; exit {status}"#),
                "read line; echo 3",
            )
        };
        asking(42).expect(2, &["more than 100 passes", "input of pass 100"]);
        asking(43).expect(2, &["is broken", "nextpass.in"]);
    }
}

#[test]
fn the_teams_message_and_the_score_are_shown_and_flags_follow_the_paths() {
    for role in ROLES {
        let validator =
            r#"read said; echo "$# $4" > "$3teammessage.txt"; echo 2.5 > "$3score.txt"; exit 42"#;
        judged(role, validator, "read line; echo 3").expect(0, &["MB  4 own flag score: 2.5\n"]);
    }
}
