//! The README's contest, line by line.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::listener::{problem, Listener, JSON};
use crate::support::{Outcome, Scratch, REPOSITORY};

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_readmes_contest_goes_as_it_is_told() {
    let readme = fs::read_to_string(format!("{REPOSITORY}/README.md")).unwrap();
    let contest = readme
        .split("\n## ")
        .find(|it| it.starts_with("A contest"))
        .unwrap();
    let blocks = contest.split("```sh\n").skip(1);
    let blocks = Vec::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    let [start, solve, run, stress] = blocks[..] else {
        panic!("{blocks:?}");
    };
    let (outside, programs) = (tempfile::tempdir().unwrap(), Scratch::new());
    programs.executable("pbcopy", "cat > ../clipboard");
    let tools = Path::new(env!("CARGO_BIN_EXE_cargo-judge")).with_file_name("");
    let folders = [tools, programs.path("")];
    let bash = |folder: &str, script: &str| {
        let (mut bash, folder) = (Command::new("bash"), outside.path().join(folder));
        fs::create_dir_all(&folder).unwrap();
        bash.args(["-ec", &format!("PATH=$0:$1:$PATH\n{script}")])
            .args(&folders);
        bash.current_dir(folder).env_remove("CARGO_TARGET_DIR");
        bash
    };
    let in_round = |script: &str| Outcome::of(&mut bash("round", script));

    // The tool is built already, and the extension's ports may be in use.
    let start = start.strip_prefix("cargo install --locked --path scripts/judge\n");
    let (setup, watch) = start.unwrap().trim_end().rsplit_once('\n').unwrap();
    Outcome::of(&mut bash("project", setup)).expect(0, &[]);
    let mut watch = Listener::of(bash("round", &format!("exec {watch} --port=0")), programs);
    watch.until("Watching");
    let mut largest = problem("A. Largest Product", "1/A");
    largest["tests"] = json!([{"input": "3\n2 5 4\n", "output": "20\n"}]);
    largest["url"] = "https://codeforces.com/contest/9999/problem/A".into();
    let line = watch.send(&largest);
    assert!(contest.contains(&line), "{line}");

    in_round(solve).expect(0, &[]);
    let printed = watch.until("handed on");
    assert!(printed.contains("1 of 1 passed") && !printed.contains("warning"));
    let read = |file: &str| fs::read_to_string(outside.path().join(file)).ok();
    assert!(contest.contains(&read("round/samples/a/judge.toml").unwrap()));
    let bundle = read("round/target/bundle/a.rs").unwrap();
    assert_eq!(read("clipboard"), Some(bundle));
    assert_eq!(in_round(run).expect(0, &[]).stdout, "-4\n");
    let failure = in_round(stress).expect(1, &["  WA", "input:\n    3\n", "keep: "]);
    // The watch may be building too.
    let mut remarks = failure.stderr.lines();
    assert!(
        remarks.all(|it| it.starts_with("Blocking: ")),
        "{failure:?}"
    );

    let mut next = problem("A - Next", "contests/abc351/tasks/abc351_a");
    next["group"] = "AtCoder - Next".into();
    let body = next.to_string();
    let _open = watch.connect(&format!(
        "{JSON}Content-Length: {}\r\n\r\n{body}",
        body.len()
    ));
    assert!(watch.until("A - Next").ends_with("check abc351_a\n"));
}
