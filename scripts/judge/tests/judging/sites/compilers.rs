//! Verdicts from a site's real compiler, and from the fallback for a machine without it.

use super::rustup::{own_toolchain, real_1_70, real_1_89, OwnRustup, WINDOWS};
use super::{add_to_workspace, first_line, problem_with, ATCODER, CODEFORCES};
use crate::support::{Outcome, SUM};

const UNIX_ONLY: &str = r#"use std::io::Write;
fn main() {
    use std::os::{fd::FromRawFd, raw::c_int};
    writeln!(unsafe { std::fs::File::from_raw_fd(1 as c_int) }, "{}", maths::add(1, 2)).unwrap();
}"#;

/// Only the half for Windows uses the first import, and `maths::handle`.
const HALF_FOR_EACH: &str = r#"use std::convert::identity;
#[cfg(not(windows))]
fn output() -> std::fs::File {
    let fd = 1;
    unsafe { std::os::unix::io::FromRawFd::from_raw_fd(fd) }
}
#[cfg(target_os = "windows")]
fn output() -> std::fs::File {
    use std::os::windows::io::{AsRawHandle, FromRawHandle};
    let handle = maths::handle(std::io::stdout().as_raw_handle());
    unsafe { std::fs::File::from_raw_handle(identity(handle)) }
}
fn main() { std::io::Write::write_all(&mut output(), &[b'0' + maths::add(1, 2)]).unwrap() }"#;

const LIBRARY: &str =
    "pub fn add(a: u8, b: u8) -> u8 { a + b }\npub fn handle<T>(it: T) -> T { it }";

fn with_1_89() -> OwnRustup {
    let rustup = OwnRustup::new();
    rustup.link("1.89.0", &real_1_89());
    rustup
}

#[test]
#[ignore = "slow: needs Rust 1.89 with Windows' std"]
fn the_sites_compiler_refuses_what_no_lint_sees() {
    let scratch = problem_with(CODEFORCES);
    let rustup = with_1_89();
    // The proxies of the real rustup run here, and are told in two ways to take another toolchain.
    rustup.link("stable", &own_toolchain());
    scratch.write("rust-toolchain.toml", "[toolchain]\nchannel = 'stable'");
    let check = |flags: &[&str]| {
        let mut tool = scratch.tool(&[&["check"], flags].concat());
        tool.env("RUSTUP_HOME", rustup.path(""));
        Outcome::of(tool.env("RUSTUP_TOOLCHAIN", "stable"))
    };
    let outcome = check(&[]).expect(0, &["one  AC"]);
    assert!(first_line(&outcome).ends_with("; site codeforces, edition 2021, Rust 1.89.0"));

    // This impl came with Rust 1.95, which the tests' own compiler must therefore have.
    let newer = "pub fn add(a: u8, b: u8) -> u8 {\n a + b * bool::try_from(1u8).unwrap() as u8 }";
    scratch.write("crates/core/src/lib.rs", newer);
    let refusal = check(&[]).expect(
        1,
        &[
            "sum  CE",
            "Rust 1.89.0, the judge's compiler, says:",
            "crates/core/src/lib.rs:2:",
        ],
    );
    assert_eq!(
        first_line(&refusal),
        "sum: site codeforces, edition 2021, Rust 1.89.0"
    );
    assert!(!scratch.path("target/bundle/sum.rs").exists());

    scratch.write("crates/core/src/lib.rs", LIBRARY);
    scratch.solution("sum", UNIX_ONLY, "");
    let whose = format!("Rust 1.89.0, the judge's compiler, says for {WINDOWS}:");
    check(&[]).expect(1, &["sum  CE", &whose, "crates/sum/src/main.rs:3:"]);
    check(&["--site=atcoder"]).expect(0, &["one  AC"]);

    scratch.solution("sum", HALF_FOR_EACH, "");
    assert_eq!(check(&[]).expect(0, &["one  AC"]).stderr, "");
    let mistyped = HALF_FOR_EACH.replace("identity(handle)", "identity(1u8)");
    scratch.solution("sum", &mistyped, "");
    check(&[]).expect(1, &["sum  CE", &whose, "crates/sum/src/main.rs:11:"]);
    check(&["--target=no-such-target"]).expect(2, &["no-such-target"]);
}

#[test]
#[ignore = "slow: needs Rust 1.70"]
fn without_the_sites_compiler_unix_and_unstable_features_are_still_refused() {
    let scratch = problem_with(CODEFORCES);
    scratch.write("crates/core/src/lib.rs", LIBRARY);
    let rustup = OwnRustup::new();
    // That toolchain is sure to lack Windows' `std`.
    let rustc = real_1_70().join("bin/rustc");
    let check = || {
        let mut tool = rustup.tool(&scratch, &["check", "--rustc", rustc.to_str().unwrap()]);
        // This makes any compiler take unstable features, as a nightly one does.
        Outcome::of(tool.env("RUSTC_BOOTSTRAP", "1"))
    };
    scratch.solution("sum", UNIX_ONLY, "");
    check().expect(
        1,
        &["which has no `std::os::fd`\n --> crates/sum/src/main.rs:3:"],
    );
    scratch.solution("sum", HALF_FOR_EACH, "");
    let remarks = format!("Rust 1.70.0 in place of 1.89, not compiled for {WINDOWS}\n");
    check().expect(0, &[&remarks]);
    let in_macro = "macro_rules! pid { ($os:ident) => { std::os::$os::process::parent_id() } }";
    scratch.solution(
        "sum",
        &format!("{in_macro}\nfn main() {{ pid!(unix); }}"),
        "",
    );
    check().expect(1, &["which has no `std::os::unix`"]);

    scratch.solution("sum", &format!("#![feature(never_type)]\n{SUM}"), "");
    check().expect(1, &["unstable feature", "crates/sum/src/main.rs:1:"]);
    scratch.solution(
        "sum",
        &format!("#![cfg_attr(any(), feature(never_type))]\n{SUM}"),
        "",
    );
    check().expect(0, &["one  AC"]);
}

#[test]
#[ignore = "slow: needs Rust 1.70 and 1.89, and builds the libraries"]
fn a_user_of_an_older_rust_gets_the_sites_edition_std_and_crates() {
    let scratch = problem_with(ATCODER);
    // `div_ceil` came with Rust 1.73.
    let source = r#"use superslice::Ext;
        fn main() { println!("{}", maths::add([0, 5].lower_bound(&5) as u8, 3u8.div_ceil(2))) }"#;
    scratch.solution("sum", source, "superslice = '1'");
    // That Cargo insists on a version.
    for manifest in ["crates/core/Cargo.toml", "crates/sum/Cargo.toml"] {
        let text = scratch.read(manifest);
        scratch.write(
            manifest,
            text.replace("edition", "version = '0.1.0'\nedition"),
        );
    }
    let rustup = with_1_89();
    let outcome = Outcome::of(&mut rustup.tool_under(&real_1_70(), &scratch, &["check"]));
    outcome.expect(0, &["site atcoder, edition 2024, Rust 1.89.0\n", "one  AC"]);

    // Without a site, that old compiler makes both the bundle and the comparison.
    scratch.write("crates/sum/src/main.rs", SUM);
    let mut check = rustup.tool_under(&real_1_70(), &scratch, &["check", "--site=none"]);
    Outcome::of(&mut check).expect(0, &["site none, edition 2021, Rust 1.70.0\n", "one  AC"]);
}

#[test]
#[ignore = "slow: needs Rust 1.70, and builds the libraries"]
fn a_site_with_an_older_rust_builds_its_crates_under_the_users_newer_cargo() {
    let scratch = problem_with("site = 'old'");
    add_to_workspace(
        &scratch,
        "[workspace.metadata.judge.sites.old]\neditions = [2021]\nrust-version = '1.70'\n\
         provided = ['core', 'superslice@1.0.0']",
    );
    let manifest = "[package]\nname = 'sum'\nedition = '2024'\nrust-version = '1.85'\n\
        [dependencies]\ncore.path = '../core'\nsuperslice = '1'";
    scratch.write("crates/sum/Cargo.toml", manifest);
    let source = r#"use superslice::Ext;
        fn main() { println!("{}", maths::add([0, 5].lower_bound(&5) as u8, 2)) }"#;
    scratch.write("crates/sum/src/main.rs", source);
    let rustup = OwnRustup::new();
    rustup.link("1.70", &real_1_70());
    let outcome = rustup.run(&scratch, &["check"]);
    outcome.expect(0, &["site old, edition 2021, Rust 1.70.0\n", "one  AC"]);
    assert_eq!(scratch.read("target/bundle/sum.rs").trim_end(), source);
}

#[test]
#[ignore = "slow: needs Rust 1.89, and builds the libraries"]
fn atcoders_crates_have_the_features_that_they_give_each_other() {
    let scratch = problem_with(ATCODER);
    let source = r#"use rand_core::{RngCore, SeedableRng};
        fn main() { println!("{}", rand_pcg::Pcg64::from_os_rng().next_u32() / u32::MAX / 2 + 3) }"#;
    scratch.solution(
        "sum",
        source,
        "rand = '0.9'\nrand_core = '0.9'\nrand_pcg = '0.9'",
    );
    with_1_89()
        .run(&scratch, &["check"])
        .expect(0, &["Rust 1.89.0\n", "one  AC"]);
}
