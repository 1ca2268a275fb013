//! What a problem's site decides. The expected facts are the judges' own.

mod compilers;
mod crates;
mod installs;
mod own_sites;
pub mod rustup;

use crate::support::{Outcome, Scratch, SUM};
use rustup::OwnRustup;

const ATCODER: &str = "url = 'https://atcoder.jp/contests/abc1/tasks/abc1_a'";
const CODEFORCES: &str = "url = 'https://m1.codeforces.com/contest/1/problem/A'";

fn problem_with(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("samples/sum/judge.toml", keys);
    scratch
}

fn add_to_workspace(scratch: &Scratch, tables: &str) {
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + tables);
}

fn first_line(outcome: &Outcome) -> &str {
    outcome.stdout.lines().next().unwrap()
}

#[test]
fn the_host_tells_the_site_and_a_setting_serves_problems_without_an_address() {
    let scratch = Scratch::new();
    add_to_workspace(&scratch, "metadata.judge.site = 'dmoj'");
    for (keys, expected) in [
        ("", "site dmoj, edition 2021"),
        (ATCODER, "site atcoder, edition 2024"),
        (CODEFORCES, "site codeforces, edition 2021"),
        (
            "url = 'http://Open.Kattis.com:80/problems/x'",
            "site kattis, edition 2021",
        ),
        (
            "url = 'https://judge.yosupo.jp/problem/x'",
            "site library-checker, edition 2024",
        ),
        (
            "url = 'https://cses.fi/problemset/task/1'",
            "site cses, edition 2021",
        ),
        (
            "url = 'https://www.luogu.com.cn/problem/P1'",
            "site luogu, edition 2024",
        ),
        (
            "url = 'https://yukicoder.me/problems/no/1'",
            "site yukicoder, edition 2024",
        ),
        (
            "url = 'https://notatcoder.jp/atcoder.jp'",
            "site none, edition 2021",
        ),
        (
            "url = 'https://atcoder.jp@example.org?atcoder.jp'",
            "site none, edition 2021",
        ),
        (
            &format!("{ATCODER}\nsite = 'none'"),
            "site none, edition 2021",
        ),
    ] {
        scratch.write("samples/sum/judge.toml", keys);
        scratch
            .run(&["bundle", "sum", "--no-check"])
            .expect(0, &[expected]);
    }
    let bundle = |site| scratch.run(&["bundle", "sum", "--no-check", site]);
    bundle("--site=kattis").expect(0, &["site kattis"]);
    bundle("--site=katis").expect(2, &["no site \"katis\"; the sites are atcoder, "]);
    add_to_workspace(&scratch, "\nmetadata.judge.sites.atcodr.cfg = []");
    bundle("--site=none").expect(2, &["[workspace.metadata.judge.sites]: there is no site"]);
}

#[test]
fn cargo_competes_address_counts_too() {
    let scratch = Scratch::new();
    let table = "[package.metadata.cargo-compete.bin]\nsum.problem = 'https://atcoder.jp/<a b>'";
    scratch.solution("sum", SUM, table);
    scratch
        .check_command("echo 3")
        .expect(0, &["; site atcoder\n"]);
}

#[test]
fn a_sites_comparison_is_below_every_setting() {
    let scratch = problem_with("site = 'kattis'");
    scratch.sample("one", "", "Yes\n1\n");
    scratch
        .check_command("echo YES 1")
        .expect(0, &["tokens, ignoring case"]);
    add_to_workspace(&scratch, "metadata.judge.compare = 'exact'\n");
    scratch.check_command("echo Yes 1").expect(1, &["one  WA"]);
    scratch
        .check_command("echo YES; echo 1")
        .expect(1, &["one  WA"]);
    add_to_workspace(&scratch, "metadata.judge.sites.kattis.tolerance = 0.5");
    scratch.check_command("echo YES 1.2").expect(0, &[]);
}

#[test]
fn a_hint_gives_the_line_and_the_file() {
    let scratch = Scratch::new();
    scratch.sample("one", "", "0.333333333");
    let hint = "put in samples/sum/judge.toml:\n    tolerance = 1e-6\n";
    scratch.check_command("echo 0.3333333").expect(1, &[hint]);
}

#[test]
#[ignore = "slow: compiles solutions"]
fn facts_replace_general_settings_and_yield_to_particular_ones() {
    let scratch = problem_with(CODEFORCES);
    let tell = r#"#![allow(unexpected_cfgs)]
        fn main() { println!("{}", maths::add(cfg!(ONLINE_JUDGE) as u8, 2 * cfg!(own) as u8)) }"#;
    scratch.solution("sum", tell, "");
    add_to_workspace(
        &scratch,
        "[workspace.metadata.judge]\nprovided = ['core']\ncfg = ['own']\nedition = 2018\nsource-limit = 0.01\n",
    );
    let prints = |flags: &[&str]| {
        scratch
            .run(&[&["run", "sum"], flags].concat())
            .expect(0, &[])
            .stdout
    };
    assert_eq!(prints(&[]), "1\n");
    assert!(scratch.read("target/bundle/sum.rs").contains("pub fn add"));
    scratch
        .run(&["bundle", "sum"])
        .expect(0, &["site codeforces, edition 2021, Rust "]);
    assert_eq!(prints(&["--site=kattis"]), "2\n");
    assert_eq!(prints(&["--cfg="]), "0\n");

    add_to_workspace(
        &scratch,
        "sites.codeforces = { cfg = ['own', 'ONLINE_JUDGE'], source-limit = 0.1 }",
    );
    assert_eq!(prints(&["--source-limit=1"]), "3\n");
    let refused = scratch
        .run(&["check", "sum"])
        .expect(1, &["sum  CE", "the most that the judge takes"]);
    assert!(first_line(&refused).starts_with("sum: site codeforces, edition 2021, Rust "));
    assert!(!scratch.path("target/bundle/sum.rs").exists());
}

#[test]
#[ignore = "slow: compiles solutions"]
fn the_first_line_says_what_was_assumed_and_a_limit_may_count_characters() {
    let scratch = problem_with("site = 'dmoj'\nsource-limit = 1");
    scratch.solution("sum", &format!("{SUM}// {}", "가".repeat(600)), "");
    let outcome = scratch.run(&["check", "sum"]).expect(0, &[]);
    assert!(first_line(&outcome).contains("; site dmoj, edition 2021, Rust "));
    scratch
        .run(&["check", "sum", "--site=kattis"])
        .expect(1, &["sum  CE"]);

    scratch.solution("sum", SUM, "");
    let library = format!(
        "pub fn add(a: u8, b: u8) -> u8 {{ /* {} */ a + b }}",
        "x".repeat(1024)
    );
    scratch.write("crates/core/src/lib.rs", library);
    let outcome = scratch.run(&["check", "sum"]).expect(0, &[]);
    assert!(first_line(&outcome).ends_with("is not known, libraries compacted"));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn an_item_that_the_sites_std_lacks_is_a_compile_error() {
    // `is_multiple_of` came with Rust 1.87.
    let scratch = problem_with("site = 'kattis'");
    let source =
        "#![allow(clippy::all)]\nfn main() {\n println!(\"{}\", 2 + 4u8.is_multiple_of(2) as u8) }";
    scratch.solution("sum", source, "");
    let error = [
        "sum  CE",
        "needs Rust 1.87, and the judge has 1.85",
        "crates/sum/src/main.rs:3:",
    ];
    let rustup = OwnRustup::new();
    rustup.run(&scratch, &["check", "sum"]).expect(1, &error);
    rustup
        .run(&scratch, &["check", "sum", "--rust-version=1.87"])
        .expect(0, &[]);
    scratch.write("samples/sum/judge.toml", "rust-version = 1.90");
    scratch
        .run(&["check", "sum"])
        .expect(2, &["with its quotes"]);

    scratch.solution("sum", SUM, "");
    scratch.executable("rustc", r#"exec rustc "$@""#);
    scratch.executable("clippy-driver", "exit 1");
    scratch.write(
        "samples/sum/judge.toml",
        "site = 'kattis'\nrustc = '../../rustc'",
    );
    let outcome = scratch.run_in("crates", &["check", "sum"]).expect(0, &[]);
    assert!(first_line(&outcome).contains("not checked against the site's Rust"));
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn atcoders_crates_are_provided_in_atcoders_versions() {
    let scratch = problem_with(ATCODER);
    let older = "proconio = { version = '0.4', features = ['derive'] }\nitertools = '0.11'\n";
    let plain = r#"use itertools::Itertools;
        #[proconio::fastout]
        fn main() { proconio::input! { a: [u8; 2] } println!("{}", a.into_iter().sum1::<u8>().unwrap()); }"#;
    scratch.solution("sum", plain, older);
    scratch.run(&["check", "sum"]).expect(0, &["one  AC"]);
    assert_eq!(scratch.read("target/bundle/sum.rs").trim_end(), plain);
    assert!(scratch
        .read("Cargo.lock")
        .contains("\"itertools\"\nversion = \"0.11."));

    let gone = r#"use itertools::Itertools; fn main() { (3..4).foreach(|it| println!("{it}")) }"#;
    scratch.solution("sum", gone, older);
    let both = [
        "sum  CE",
        "You have itertools 0.11.0, and the judge has itertools 0.14.0",
    ];
    scratch.run(&["check", "sum"]).expect(1, &both);
    scratch
        .run(&["check", "sum", "--provided=itertools@0.11.0"])
        .expect(0, &[]);

    // The library's own version is too old to be the site's.
    let library = "pub fn print() { itertools::Itertools::foreach(3..4, |it| println!(\"{it}\")) }";
    scratch.write("crates/core/src/lib.rs", library);
    let manifest = scratch.read("crates/core/Cargo.toml") + "[dependencies]\nitertools = '0.11'";
    scratch.write("crates/core/Cargo.toml", manifest);
    scratch.solution("sum", "fn main() { maths::print() }", "");
    scratch.run(&["check", "sum"]).expect(0, &["one  AC"]);
    assert!(scratch.read("target/bundle/sum.rs").contains("fn foreach"));
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_fork_of_one_of_the_sites_crates_is_inlined() {
    let scratch = problem_with(ATCODER);
    scratch.write(
        "crates/fork/Cargo.toml",
        "[package]\nname = 'itertools'\nversion = '0.14.0'\nedition = '2021'",
    );
    scratch.write("crates/fork/src/lib.rs", "pub fn three() -> u8 { 3 }");
    let source = r#"fn main() { println!("{}", itertools::three()) }"#;
    scratch.solution("sum", source, "itertools.path = '../fork'");
    scratch.run(&["check", "sum"]).expect(0, &["one  AC"]);
}
