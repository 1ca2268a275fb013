//! `cargo judge` in a contest repository that is laid out in its own way.

use crate::support::{installed_in, Outcome, Scratch, REPOSITORY};

#[test]
fn every_binary_is_a_solution_and_namesakes_go_by_their_package() {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['contests/*']\nresolver = '2'",
    );
    for contest in ["first", "second"] {
        scratch.write(
            &format!("contests/{contest}/Cargo.toml"),
            format!("[package]\nname = '{contest}'"),
        );
        scratch.write(
            &format!("contests/{contest}/src/bin/b.rs"),
            format!("fn main() {{}} // {contest}"),
        );
    }
    scratch.write("contests/first/src/bin/a.rs", "fn main() {}");
    scratch.write("samples/second/b/1.in", "");
    scratch.write("samples/second/b/1.out", "2");
    let run = |arguments: &[&str]| {
        Outcome::of(&mut installed_in(
            scratch.path("contests/first/src"),
            arguments,
        ))
    };

    run(&["bundle", "--no-check"]).expect(
        0,
        &["bundle/a.rs", "bundle/first/b.rs", "bundle/second/b.rs"],
    );
    run(&["bundle", "--no-check", "first/a", "first/b"]).expect(0, &["bundle/a.rs"]);
    assert!(scratch
        .read("target/bundle/second/b.rs")
        .contains("// second"));
    run(&["bundle", "b"]).expect(2, &["choose one of: first/b, second/b"]);
    run(&["check", "second/b", "--command=true"]).expect(
        1,
        &["rerun: cargo judge check second/b --command true --case 1"],
    );
    run(&["check", "--help"]).expect(0, &["Usage: cargo judge check"]);

    run(&["bundle", "--no-check", "a"]).expect(0, &[]);
    scratch.write("contests/first/Cargo.toml", "[oops");
    run(&["bundle", "a"]).expect(2, &["Cargo.toml"]);
    assert!(!scratch.path("target/bundle/a.rs").exists());
}

#[test]
fn the_tool_itself_is_no_solution() {
    let outcome = Outcome::of(&mut installed_in(REPOSITORY, &["draw", "cargo-judge"]));
    outcome.expect(2, &["no solution is named \"cargo-judge\"", "z1074"]);
}
