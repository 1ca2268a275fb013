//! The README's steps, through the real scripts, in a copy of the project.

use std::path::Path;
use std::process::Command;

use crate::support::{copy_project_to, Outcome};

fn bash(folder: &Path, script: &str) -> Outcome {
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).current_dir(folder);
    Outcome::of(
        bash.env("CARGO_NET_OFFLINE", "true")
            .env_remove("CARGO_TARGET_DIR"),
    )
}

#[test]
#[ignore = "slow: builds the tool from nothing"]
fn a_fresh_copy_works_offline_from_anywhere() {
    let outside = tempfile::tempdir().unwrap();
    let copy = outside.path().join("내 풀이");
    copy_project_to(&copy);
    // Through a link, and with a platform set that is not even installed.
    let first = "ln -s '내 풀이/scripts/check.sh' link; CARGO_BUILD_TARGET=wasm32-wasip1 ./link";
    let outcome = bash(outside.path(), first).expect(0, &["Building the tool", "q1: "]);
    assert!(!outcome.stderr.contains("warning"), "{outcome:?}");
    bash(outside.path(), "./link q1 --command=true").expect(1, &["rerun: ./link q1"]);
    for script in ["bundle", "check", "stress", "draw"] {
        let help = bash(&copy.join("scripts"), &format!("bash {script}.sh --help"));
        help.expect(0, &[&format!("Usage: scripts/{script}.sh"), "Example:"]);
    }

    // With a broken manifest the tool cannot be rebuilt, and no bundle can be renewed.
    bash(&copy, "echo '[oops' >> Cargo.toml; scripts/bundle.sh q1").expect(2, &["Cargo.toml"]);
    assert!(!copy.join("target/bundle/q1.rs").exists());
}
