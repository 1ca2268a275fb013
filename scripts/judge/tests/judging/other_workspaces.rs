//! `cargo judge` in a contest repository that is laid out in its own way.

mod loose_files;

use crate::support::{installed_in, Outcome, Scratch, REPOSITORY, SUM};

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
    let run = |arguments: &[&str]| scratch.run_in("contests/first/src", arguments);

    run(&["bundle", "--no-check"]).expect(
        0,
        &["bundle/a.rs", "bundle/first/b.rs", "bundle/second/b.rs"],
    );
    run(&["bundle", "--no-check", "first/a", "first/b"]).expect(0, &["bundle/a.rs"]);
    assert!(scratch
        .read("target/bundle/second/b.rs")
        .contains("// second"));
    run(&["bundle", "b", "--no-check"]).expect(0, &["bundle/first/b.rs"]);
    run(&["bundle", "../../second/src/bin/b.rs", "--no-check"]).expect(0, &["bundle/second/b.rs"]);
    run(&["bundle", "../Cargo.rs"]).expect(2, &["cannot open ../Cargo.rs"]);
    scratch
        .run(&["bundle", "b"])
        .expect(2, &["choose one of: first/b, second/b"]);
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

#[test]
fn a_second_contest_keeps_the_samples_of_the_first_and_no_bundle_under_a_shared_name() {
    let scratch = Scratch::new();
    std::fs::rename(scratch.path("samples"), scratch.path("crates/sum/samples")).unwrap();
    scratch.check_command("echo 3").expect(0, &["one  AC"]);
    scratch
        .run(&["bundle", "sum", "--no-check"])
        .expect(0, &["target/bundle/sum.rs"]);

    scratch.solution("second", SUM, "");
    scratch.write("crates/second/src/bin/sum.rs", SUM);
    let run = |arguments: &[&str]| scratch.run_in("crates/sum", arguments);
    run(&["bundle", "second/sum", "--no-check"]).expect(0, &["target/bundle/second/sum.rs"]);
    assert!(!scratch.path("target/bundle/sum.rs").exists());
    run(&["check", "sum", "--command=echo 3"]).expect(0, &["one  AC"]);
    run(&["bundle", "sum", "--no-check"]).expect(0, &["target/bundle/sum/sum.rs"]);
    scratch
        .run(&["bundle", "sum"])
        .expect(2, &["choose one of"]);
    assert!(!scratch.path("target/bundle/sum/sum.rs").exists());

    scratch.write("samples/sum/sum/shared.in", "");
    scratch.write("samples/sum/sum/shared.out", "3");
    assert_eq!(
        run(&["check", "sum", "--command=echo 3"]).cases(),
        [("shared", "AC")]
    );
}

#[test]
fn an_example_is_a_solution_only_when_it_is_named() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/examples/verify.rs", SUM);
    scratch.write("crates/sum/examples/sum.rs", "fn main() {} // The example.");
    let bundle = |name| scratch.run(&["bundle", "--no-check", name]);
    assert_eq!(
        bundle("--").expect(0, &["sum.rs"]).stdout.lines().count(),
        1
    );
    bundle("verify").expect(0, &["target/bundle/verify.rs"]);
    bundle("sum").expect(0, &["target/bundle/sum.rs"]);
    bundle("crates/sum/examples/sum.rs").expect(0, &["target/bundle/sum/examples/sum.rs"]);
    assert!(scratch.read("target/bundle/sum.rs").starts_with(SUM));
}

#[test]
fn the_help_fits_the_command_and_the_tool_has_a_version() {
    let run = |arguments: &[&str]| Outcome::of(&mut installed_in(REPOSITORY, arguments));
    run(&["--version"]).expect(0, &[concat!("cargo-judge ", env!("CARGO_PKG_VERSION"))]);
    let help = run(&["bundle", "--help"]).expect(0, &["--provided", "--no-default-features"]);
    assert!(!help.stdout.contains("--time-limit"), "{help:?}");
    let help = run(&["check", "--help"]).expect(0, &["--time-limit", "cargo judge check a "]);
    assert!(!help.stdout.contains("--generator"), "{help:?}");
    run(&[
        "bundle",
        "z1074",
        "--no-check",
        "--time-limit=1",
        "--stdout",
    ])
    .expect(
        0,
        &["fn main", "warning: `bundle` has no use for --time-limit"],
    );
}

#[test]
fn a_helper_is_found_by_its_name_unless_that_is_a_command() {
    let scratch = Scratch::new();
    let generator = r#"fn main() { println!("1 {}", std::env::args().nth(2).unwrap()) }"#;
    scratch.solution("sum", SUM, "[package.metadata.judge]\ngenerator = 'gen'");
    scratch.write("crates/sum/examples/gen.rs", generator);
    scratch.write("crates/sum/src/bin/sum_reference.rs", SUM);
    scratch.solution("gen", "broken", "");
    scratch.write("crates/gen/src/bin/cat.rs", "broken");
    scratch.write("crates/gen/src/bin/brute.rs", "broken");
    scratch.write("crates/sum/src/bin/brute.rs", "broken");
    let stress = |flags: &[&str]| {
        scratch.run(&[&["stress", "sum", "--cases=3", "--command=cat"], flags].concat())
    };
    stress(&[]).expect(1, &["case 1 of 3 failed"]);
    stress(&["--reference=cat"]).expect(0, &["3 of 3 passed"]);
    stress(&["--reference=brute"]).expect(2, &["reference: ", "gen/brute, sum/brute"]);
    // A checker that ends with status 0 accepts anything.
    let check = ["check", "sum", "--command=true", "--checker=sum/gen"];
    scratch.run(&check).expect(0, &["one  AC"]);
}
