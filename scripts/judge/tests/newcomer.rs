//! The README's steps, through the real scripts, in a copy of the project.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use support::{Outcome, REPOSITORY};

fn bash(folder: &Path, script: &str) -> Outcome {
    let mut bash = Command::new("bash");
    bash.args(["-ec", script, REPOSITORY]).current_dir(folder);
    Outcome::of(
        bash.env("CARGO_NET_OFFLINE", "true")
            .env_remove("CARGO_TARGET_DIR"),
    )
}

#[test]
#[ignore = "slow: builds the tool from nothing"]
fn a_fresh_copy_works_offline_from_anywhere_and_takes_a_fourth_problem() {
    let outside = tempfile::tempdir().unwrap();
    let copy = outside.path().join("내 풀이");
    fs::create_dir(&copy).unwrap();
    let export = r#"tar -cC "$0" --exclude=target --exclude=.git . | tar -x"#;
    bash(&copy, export).expect(0, &[]);
    bash(outside.path(), "'내 풀이/scripts/check.sh'")
        .expect(0, &["Building the tool", "q1: 20 of 20 passed"]);
    for script in ["bundle", "check", "stress", "draw"] {
        let help = bash(&copy.join("scripts"), &format!("bash {script}.sh --help"));
        help.expect(0, &[&format!("Usage: scripts/{script}.sh"), "Example:"]);
    }

    let readme = fs::read_to_string(copy.join("README.md")).unwrap();
    let recipe = readme
        .split("```sh\n")
        .find(|block| block.starts_with("cargo new"))
        .unwrap();
    bash(&copy, recipe.split("```").next().unwrap()).expect(0, &["p1000: 1 of 1 passed"]);
}
