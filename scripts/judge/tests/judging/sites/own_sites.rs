//! Sites that the user describes, and hosts that nobody has.

use super::{add_to_workspace, problem_with, CODEFORCES};
use crate::support::Scratch;

/// What `bundle` prints for a problem with these `keys`, without compiling it.
fn assumed(scratch: &Scratch, keys: &str) -> String {
    scratch.write("samples/sum/judge.toml", keys);
    scratch.run(&["bundle", "--no-check"]).expect(0, &[]).stdout
}

#[test]
fn a_table_with_hosts_or_editions_describes_a_site() {
    let scratch = Scratch::new();
    let chef = "url = 'https://www.CodeChef.com/problems/X'";
    let unknown = "site none, edition 2021, the Rust of www.codechef.com is not known";
    assert!(assumed(&scratch, chef).contains(unknown));
    assert!(assumed(&scratch, "site = 'dmoj'").contains("the Rust of dmoj is not known"));
    assert!(!assumed(&scratch, "").contains("not known"));

    add_to_workspace(
        &scratch,
        "[workspace.metadata.judge.sites]\n\
         chef = { hosts = ['codechef.com'], editions = [2018], rust-version = '1.60', source-limit = 1 }\n\
         school = { hosts = 'school.kattis.com' }\n\
         kattis = { editions = ['2024'] }\n\
         codeforces = { hosts = ['mirror.example'] }",
    );
    for (keys, expected) in [
        (chef, "site chef, edition 2018, not compared"),
        (
            "url = 'https://school.kattis.com/x'",
            "site school, edition 2021, the Rust of school",
        ),
        (
            "url = 'https://open.kattis.com/x'",
            "site kattis, edition 2024",
        ),
        ("url = 'https://mirror.example/x'", "site codeforces"),
        (CODEFORCES, "site codeforces"),
        ("rust-version = '1.42'", "site none, edition 2018"),
    ] {
        let line = assumed(&scratch, keys);
        assert!(line.contains(expected), "{keys}: {line}");
    }
    scratch.solution(
        "sum",
        &format!("fn main() {{}} // {}", "x".repeat(1024)),
        "",
    );
    let refused = scratch.run(&["bundle", "--no-check", "--site=chef"]);
    refused.expect(1, &["the most that the judge takes"]);
}

#[test]
fn a_mistake_in_a_sites_table_is_named() {
    for (table, complaint) in [
        (
            "hosts = ['https://a.org/']",
            "sites.own]: hosts = [\"https://a.org/\"]: expected hosts",
        ),
        ("hosts = [1]", "expected hosts such as"),
        ("hosts = ['']", "expected hosts such as"),
        ("editions = [2022]", "editions = [2022]: expected 2015"),
        ("editions = []", "expected at least one"),
        ("rust-version = '1.80'", "there is no site \"own\""),
        (
            "editions = 2021\ntarget = 'Windows'",
            "expected a target of rustc",
        ),
        (
            "editions = 2021\nvariables = ['ATCODER']",
            "expected NAME=VALUE",
        ),
        ("editions = 2021\nline-ends = 'cr'", "line-ends = \"cr\""),
    ] {
        let scratch = problem_with("site = 'own'");
        add_to_workspace(
            &scratch,
            &format!("[workspace.metadata.judge.sites.own]\n{table}"),
        );
        scratch
            .run(&["bundle", "--no-check"])
            .expect(2, &["Cargo.toml", complaint]);
    }
}

#[test]
fn dmoj_counts_a_line_break_as_two_characters() {
    let scratch = problem_with("site = 'dmoj'");
    // The first line has 12 characters and a break, and each comment 3 and a break.
    let with_comments = |count| format!("fn main() {{}}\n{}", "//가\n".repeat(count));
    let most = (65_536 - 14) / 5;
    scratch.solution("sum", &with_comments(most), "");
    scratch.run(&["bundle", "--no-check"]).expect(0, &[]);
    scratch.solution("sum", &with_comments(most + 1), "");
    scratch
        .run(&["bundle", "--no-check"])
        .expect(1, &["the most that the judge takes"]);
}
