//! Getting a site's compiler, from a stand-in for rustup. The sites here have made-up versions.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use bundler::PLATFORM;

use super::rustup::{OwnRustup, WINDOWS};
use super::{first_line, problem_with};
use crate::support::{wait_until, Outcome, Scratch};

const INSTALL: &str = "toolchain install 1.999.0 --profile minimal --no-self-update";

/// A solution that needs no comparison, for a judge with Rust 1.999.
fn problem() -> Scratch {
    let scratch = problem_with("rust-version = '1.999'");
    scratch.solution("sum", "fn main() { println!(\"3\") }", "");
    scratch
}

/// A rustup that can install 1.999.0, after it has run the commands in `first`.
fn working_rustup(first: &str) -> OwnRustup {
    let rustup = OwnRustup::new();
    rustup.imitate("download", "1.999.0");
    rustup.behaves(&format!(
        "{first}\necho 'info: downloading'; mv download toolchains/1.999.0-{PLATFORM}"
    ));
    rustup
}

#[test]
fn no_test_inherits_the_right_to_install() {
    assert_eq!(std::env::var("RUSTUP_AUTO_INSTALL").as_deref(), Ok("0"));
}

#[test]
fn a_missing_compiler_is_installed_once_and_only_where_the_switches_allow() {
    let scratch = problem();
    let rustup = working_rustup("");
    let remedy = format!("in place of 1.999; to get the site's compiler: rustup {INSTALL}\n");
    let check = || rustup.tool(&scratch, &["check"]);
    Outcome::of(check().env("RUSTUP_AUTO_INSTALL", "0")).expect(0, &[&remedy]);
    Outcome::of(check().env("CARGO_NET_OFFLINE", "true")).expect(0, &[&remedy]);
    rustup
        .run(&scratch, &["bundle", "--no-check"])
        .expect(0, &[]);
    rustup
        .run(&scratch, &["check", "--rustc=rustc"])
        .expect(0, &["in place of 1.999\n"]);
    rustup.write("settings.toml", "auto_install = 'disable'");
    Outcome::of(&mut check()).expect(0, &[&remedy]);
    assert_eq!(rustup.calls(), [""; 0]);

    // As in rustup, the variable overrides the file. The progress stays out of the bundle's text.
    let mut bundle = rustup.tool(&scratch, &["bundle", "--stdout"]);
    let installing = ["Installing Rust 1.999", "info: downloading"];
    let outcome = Outcome::of(bundle.env("RUSTUP_AUTO_INSTALL", "1")).expect(0, &installing);
    assert_eq!(outcome.stdout, scratch.read("target/bundle/sum.rs"));
    let outcome = Outcome::of(&mut check()).expect(0, &[]);
    assert!(first_line(&outcome).ends_with("edition 2021, Rust 1.999.0"));
    assert_eq!(rustup.calls(), [INSTALL]);
}

#[test]
fn a_failed_install_is_tried_again_only_after_an_hour() {
    let scratch = problem();
    scratch.write("crates/sum/src/bin/other.rs", "fn main() {}");
    scratch.write("samples/other/judge.toml", "rust-version = '1.999'");
    let rustup = OwnRustup::new();
    let failure = [
        "error: no network",
        "warning: cannot install Rust 1.999",
        "in place of 1.999",
    ];
    rustup.run(&scratch, &["bundle"]).expect(0, &failure);
    assert_eq!(rustup.calls().len(), 1);

    backdate_attempts(&scratch, 59);
    assert_eq!(
        rustup
            .run(&scratch, &["check", "sum"])
            .expect(0, &[])
            .stderr,
        ""
    );
    assert_eq!(rustup.calls().len(), 1);
    backdate_attempts(&scratch, 61);
    rustup.run(&scratch, &["check", "sum"]).expect(0, &failure);
    assert_eq!(rustup.calls().len(), 2);
}

/// Makes each time that the store holds that of so many `minutes` ago.
fn backdate_attempts(scratch: &Scratch, minutes: u64) {
    let earlier = SystemTime::now() - Duration::from_secs(60 * minutes);
    for entry in fs::read_dir(scratch.path("target/bundler/store")).unwrap() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap_or_default();
        if serde_json::from_slice::<SystemTime>(&bytes).is_ok() {
            fs::write(path, serde_json::to_vec(&earlier).unwrap()).unwrap();
        }
    }
}

#[test]
fn an_install_outlives_its_call_and_a_call_in_another_workspace_waits_for_it() {
    let rustup =
        working_rustup(": > started; until [ -e go ] || [ ! -e calls ]; do sleep 0.05; done");
    let first = problem();
    let mut killed = rustup
        .tool(&first, &["check"])
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| rustup.path("started").exists());
    killed.kill().unwrap();
    killed.wait().unwrap();

    let second = problem();
    let log = fs::File::create(rustup.path("log")).unwrap();
    let mut check = rustup.tool(&second, &["check"]);
    let waiting = check.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    wait_until(|| {
        fs::read_to_string(rustup.path("log"))
            .unwrap()
            .contains("waiting for rustup")
    });
    rustup.write("go", "");
    let printed = String::from_utf8(waiting.wait_with_output().unwrap().stdout).unwrap();
    assert!(printed.contains(", Rust 1.999.0\n"), "{printed}");
    rustup
        .run(&first, &["check"])
        .expect(0, &[", Rust 1.999.0\n"]);
    assert_eq!(rustup.calls(), [INSTALL]);
}

#[test]
fn a_half_installed_toolchain_is_installed_again_and_does_not_become_the_default() {
    let scratch = problem();
    let rustup = working_rustup(&format!(
        r#"[ "$1" != default ] || exec rm settings.toml
        rm -r toolchains/1.999.0-{PLATFORM}; echo "default_toolchain = '1.999.0'" > settings.toml"#
    ));
    let half = rustup.imitate(&format!("toolchains/1.999.0-{PLATFORM}"), "1.999.0");
    fs::remove_dir_all(half.join("lib")).unwrap();
    rustup
        .run(&scratch, &["check"])
        .expect(0, &[", Rust 1.999.0\n"]);
    assert_eq!(rustup.calls(), [INSTALL, "default none"]);
}

#[test]
fn any_release_of_the_version_will_do_and_gets_the_target_that_it_lacks() {
    for (name, release, is_taken) in [
        ("1.999", "1.999.2", true),
        ("1.999.1", "1.999.1", true),
        ("stable", "1.999.0", true),
        ("stable", "1.998.0", false),
        ("1.9990.0", "1.9990.0", false),
        ("1.999.0", "1.999.0-nightly", false),
    ] {
        let scratch = problem();
        let rustup = OwnRustup::new();
        rustup.link(name, &rustup.imitate("toolchain", release));
        let outcome = rustup
            .run(&scratch, &["bundle", "--target", WINDOWS])
            .expect(0, &[]);
        let expected = if is_taken {
            format!("target add --toolchain {name} {WINDOWS}")
        } else {
            format!("{INSTALL} --target {WINDOWS}")
        };
        assert_eq!(rustup.calls(), [expected.as_str()]);
        assert!(first_line(&outcome).ends_with(&expected), "{outcome:?}");
        assert_eq!(
            outcome.stdout.contains(&format!("Rust {release}")),
            is_taken
        );
    }
}
