//! What everyday code asks of its surroundings: `cfg`s, variables, lints and profiles.

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};
use bundler::Verification::{Compare, Skip};

#[test]
#[ignore = "slow: compiles several bundles"]
fn an_exported_macro_keeps_the_cfgs_that_it_stands_under() {
    let a = r#"#[cfg(LOCAL)] #[macro_export] macro_rules! trace { () => { print!("trace ") } }
        #[cfg(LOCAL)] mod outer { mod inner { #[macro_export] macro_rules! deep { () => {} } } }
        mod from_inside { #![cfg(LOCAL)] #[macro_export] macro_rules! inside { () => {} } }
        #[macro_export] #[cfg(LOCAL)] macro_rules! either { () => { 1 } }
        #[cfg(not(LOCAL))] #[macro_export] macro_rules! either { () => { 2 } }"#;
    let main = r#"fn main() { #[cfg(LOCAL)] { a::trace!(); a::deep!(); a::inside!(); } println!("{}", a::either!()) }"#;
    let scratch = Scratch::new(main, &[("a", a)]);
    for (cfg, expected) in [(vec![], "2\n"), (vec!["LOCAL".to_owned()], "trace 1\n")] {
        assert_eq!(scratch.output_with(|it| it.cfg = cfg), expected);
    }
}

#[test]
#[ignore = "slow: compiles several bundles"]
fn what_cannot_be_inlined_may_stand_in_code_that_the_judge_switches_off() {
    let main = r#"#[cfg(LOST)] include!("gone.rs");
        fn main() {
            #[cfg(LOST)] print!("{}", include_str!("gone.txt"));
            #[cfg(not(JUDGE))] print!("{}", concat!(env!("CARGO_MANIFEST_DIR"), "/in.txt"));
            println!("1")
        }"#;
    let scratch = Scratch::new(main, &[]);
    assert_eq!(
        scratch.output_with(|it| it.cfg = vec!["JUDGE".into()]),
        "1\n"
    );
    for verification in [Compare, Skip] {
        assert_has(
            &scratch.rejection(|it| it.verification = verification),
            &["a folder of this machine"],
        );
    }
}

#[test]
fn cargos_variables_are_settled_and_the_callers_are_not_found() {
    let names = [
        "VERSION_PRE",
        "HOMEPAGE",
        "LICENSE",
        "LICENSE_FILE",
        "README",
        "RUST_VERSION",
    ];
    let values = names
        .map(|name| format!("env!(\"CARGO_PKG_{name}\")"))
        .join(", ");
    let others = r#"option_env!("HOME"), option_env!("NOT_SET_ANYWHERE")"#;
    let scratch = Scratch::new(
        &format!("fn main() {{ print!(\"{{:?}}\", ({values}, {others})) }}"),
        &[],
    );
    let details = "version = '1.0.0-rc.1'\nhomepage = 'h'\nlicense = 'MIT'\nreadme = 'r.md'\nrust-version = '1.70'";
    scratch.write(
        "crates/only/Cargo.toml",
        &format!("[package]\nname = 'only'\nedition = '2021'\n{details}"),
    );
    for _ in 0..2 {
        let bundle = scratch.bundle(|_| {}).unwrap();
        assert_eq!(
            stdout_of_program(&bundle),
            r#"("rc.1", "h", "MIT", "", "r.md", "1.70", None, None)"#
        );
        assert!(bundle.warnings.is_empty(), "{bundle:?}");
    }
    for name in ["HOME", "PATH"] {
        let main = format!("fn main() {{ print!(\"{{}}\", env!({name:?})) }}");
        let refusal = Scratch::new(&main, &[]).bundle(|_| {}).unwrap_err();
        assert!(
            refusal.is::<bundler::Rejection>() && refusal.to_string().contains(name),
            "{refusal}"
        );
    }
}

#[test]
fn a_position_that_is_written_to_stderr_is_no_difference() {
    let a = r#"pub fn f(n: u8) -> u8 {
        use std::io::Write;
        writeln!(std::io::stderr(), "{}:{} {n}", file!(), line!()).unwrap();
        n + 1
    }"#;
    let main = r#"fn main() { println!("{}", a::f(2)) }"#;
    assert_eq!(Scratch::new(main, &[("a", a)]).output(), "3\n");
}

#[test]
fn a_lint_that_was_lowered_stays_harmless_and_a_types_name_is_no_difference() {
    let a = "#![warn(missing_docs, overflowing_literals, clippy::all)]
        struct Own; pub fn f() -> u8 { assert!(!std::any::type_name::<Own>().is_empty()); 257 }";
    let main = r#"#[warn(overflowing_literals)] fn main() { println!("{}", a::f() + 258) }"#;
    assert_eq!(Scratch::new(main, &[("a", a)]).output(), "3\n");
}

#[test]
#[ignore = "slow: builds a library twice over"]
fn the_users_profile_and_compiler_reach_neither_a_provided_crate_nor_the_comparison() {
    let scratch = Scratch::new(
        PRINTS_F,
        &[("a", "pub fn f() -> u8 { std::hint::black_box(255) + 2 }")],
    );
    scratch.append(
        "Cargo.toml",
        "[profile.release]\npanic = 'abort'\nlto = true\noverflow-checks = true
        split-debuginfo = 'packed'\npackage.a = { overflow-checks = true, debug = 2, strip = true }",
    );
    let broken = scratch.script(
        "other-rustc",
        r#"case $* in *a/src/lib.rs*) exit 1; esac; exec rustc "$@""#,
    );
    scratch.write(".cargo/config.toml", &format!("build.rustc = {broken:?}"));
    assert_eq!(
        scratch.output_with(|it| it.provided = vec!["a".into()]),
        "1\n"
    );
}

#[test]
#[ignore = "slow: builds a library twice over"]
fn a_provided_crate_is_passed_with_its_metadata() {
    let scratch = Scratch::new(PRINTS_F, &[("a", "pub fn f() -> u8 { 1 }")]);
    let rustc = scratch.script(
        "logging",
        r#"case $* in *Main.rs*) echo "$@" > target/log; esac; exec rustc "$@""#,
    );
    scratch
        .bundle(|it| (it.provided, it.rustc) = (vec!["a".into()], Some(rustc)))
        .unwrap();
    assert_has(&scratch.read("target/log"), &[".rlib ", ".rmeta "]);
}

#[test]
fn a_full_disk_is_not_the_programs_fault() {
    let scratch = Scratch::new("fn main() {}", &[]);
    let complaint = "error: failed to write Main: No space left on device (os error 28)";
    let rustc = scratch.script(
        "full",
        &format!("[ \"$1\" = -vV ] && exit; echo '{complaint}' >&2; exit 1"),
    );
    let error = scratch.bundle(|it| it.rustc = Some(rustc)).unwrap_err();
    assert!(
        !error.is::<bundler::Rejection>() && error.to_string().contains("is full"),
        "{error}"
    );

    scratch.write(
        "crates/only/src/main.rs",
        "fn main() { 1 + \"No space left on device\"; }",
    );
    assert_has(&scratch.rejection(|_| {}), &["E0277"]);
}
