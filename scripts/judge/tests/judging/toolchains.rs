//! The Cargo and the rustc that the caller's environment names.

use std::env;

use crate::support::{Outcome, Scratch};

#[test]
fn a_cargo_that_is_too_old_gets_one_line() {
    let scratch = Scratch::new();
    scratch.executable(
        "cargo",
        r#"[ "$1" = -V ] && echo 'cargo 1.69.0 (6e9a83356 2023-04-12)'"#,
    );
    let path = format!(
        "{}:{}",
        scratch.path("").display(),
        env::var("PATH").unwrap()
    );
    let outcome = Outcome::of(scratch.tool(&["check", "sum"]).env("PATH", path));
    assert_eq!(
        outcome.expect(2, &[]).stderr,
        "error: cargo 1.69.0 is older than 1.70: run `cargo +stable judge`\n"
    );
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_compiler_and_a_wrapper_may_have_relative_paths() {
    let scratch = Scratch::new();
    for (name, program) in [("compiler", "rustc"), ("wrapper", "")] {
        scratch.executable(name, &format!(r#": > "$0.called"; exec {program} "$@""#));
    }
    for provided in ["--provided=", "--provided=core"] {
        let mut tool = crate::support::installed_in(scratch.path("crates"), &["check", provided]);
        tool.env("RUSTC", "../compiler")
            .env("RUSTC_WRAPPER", "../wrapper");
        assert_eq!(Outcome::of(&mut tool).expect(0, &["one  AC"]).stderr, "");
    }
    assert!(scratch.path("compiler.called").exists() && scratch.path("wrapper.called").exists());
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_difference_is_doubted_only_under_a_compiler_that_is_newer_than_those_tested() {
    let scratch = Scratch::new();
    let library = "pub fn add(_: u8, _: u8) -> u8 { line!() as u8 }";
    scratch.write("crates/core/src/lib.rs", library);
    for (minor, is_doubted) in [(95, false), (999, true)] {
        let renumbered = format!(r"rustc -vV | sed 's/ 1\.[0-9]*/ 1.{minor}/'; exit");
        let script = format!(r#"[ "$1" != -vV ] || {{ {renumbered}; }}; exec rustc "$@""#);
        scratch.executable(&format!("rustc-{minor}"), &script);
        let mut tool = scratch.tool(&["bundle", "sum"]);
        let outcome = Outcome::of(tool.env("RUSTC", format!("./rustc-{minor}")));
        let refusal = outcome.expect(1, &["differs from Cargo's build"]).stderr;
        let doubt = format!("this is 1.{minor}, so the alarm may be false");
        assert_eq!(refusal.contains(&doubt), is_doubted, "{refusal}");
    }
}
