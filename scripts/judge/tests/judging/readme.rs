//! The README's contest, line by line.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::listener::{problem, Listener};
use crate::support::{Outcome, Scratch, REPOSITORY};

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_readmes_contest_goes_as_it_is_told() {
    let readme = fs::read_to_string(format!("{REPOSITORY}/README.md")).unwrap();
    let blocks = readme
        .split("## A contest")
        .nth(1)
        .unwrap()
        .split("```sh\n")
        .skip(1);
    let blocks = Vec::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    let outside = tempfile::tempdir().unwrap();
    let tools = Path::new(env!("CARGO_BIN_EXE_cargo-judge"))
        .parent()
        .unwrap();
    let bash = |folder: &str, script: &str| {
        fs::create_dir_all(outside.path().join(folder)).unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-ec", &format!("PATH=$0:$PATH\n{script}")])
            .arg(tools);
        Outcome::of(
            bash.current_dir(outside.path().join(folder))
                .env_remove("CARGO_TARGET_DIR"),
        )
    };
    // The tool is built already, and a test cannot wait for Ctrl-C.
    let start = blocks[0]
        .strip_prefix("cargo install --locked --path scripts/judge\n")
        .unwrap();
    bash(
        "project",
        start.strip_suffix("cargo judge listen\n").unwrap(),
    )
    .expect(0, &[]);
    let mut largest = problem("A. Largest Product", "1/A");
    largest["tests"] = json!([{"input": "3\n2 5 4\n", "output": "20\n"}]);
    let line = Listener::of(Command::new("x"), Scratch::new()).send(&largest);
    assert!(readme.contains(&line), "{line}");

    assert_eq!(
        bash("round", blocks[1])
            .expect(0, &["1 of 1 passed"])
            .stderr,
        ""
    );
    assert_eq!(
        bash("round", blocks[2])
            .expect(1, &["  WA", "input:\n    3\n", "keep: "])
            .stderr,
        ""
    );
    assert!(outside.path().join("round/target/bundle/a.rs").exists());
}
