//! Settings in the workspace, the package, the binary and on the command line.

use crate::support::{Scratch, SUM};

fn with_tables(workspace: &str, package: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        format!(
            "{}[workspace.metadata.judge]\n{workspace}",
            scratch.read("Cargo.toml")
        ),
    );
    scratch.solution("sum", SUM, &format!("[package.metadata.judge]\n{package}"));
    scratch
}

#[test]
fn the_most_specific_setting_wins() {
    let package =
        "time-limit = 9.5\nmemory-limit = 64\nbin.sum.memory-limit = 32\nbin.other.time-limit = 1";
    let scratch = with_tables(
        "time-limit = 7\nmemory-limit = 128\nedition = 2024",
        package,
    );
    scratch.write("crates/sum/src/bin/other.rs", "fn main() {}");
    scratch
        .run(&["check", "sum", "--command=echo 3"])
        .expect(0, &["9.5 s, 32 MB"]);
    scratch.check_command("echo 3").expect(0, &["60 s, 32 MB"]);
    scratch
        .run(&["check", "--samples=samples/sum", "--command=echo 3"])
        .expect(0, &["7 s, 128 MB"]);
    scratch
        .run(&["bundle", "sum", "--no-check"])
        .expect(0, &["edition 2024"]);
    scratch
        .run(&["bundle", "sum", "--no-check", "--edition=2021"])
        .expect(0, &["edition 2021"]);
}

#[test]
fn a_flag_replaces_a_list() {
    let scratch = with_tables("provided = ['core', 'absent']", "");
    let is_inlined = |flags: &[&str]| {
        let outcome = scratch.run(&[&["bundle", "--stdout", "--no-check"], flags].concat());
        outcome.expect(0, &[]).stdout.contains("mod maths")
    };
    assert!(
        !is_inlined(&[])
            && !is_inlined(&["--provided=absent,maths"])
            && is_inlined(&["--provided="])
    );
}

#[test]
fn a_more_specific_way_of_judging_replaces_the_other() {
    let scratch = with_tables("checker = 'false'", "tolerance = 0.5");
    let check =
        |flags: &[&str]| scratch.run(&[&["check", "sum", "--command=echo 3.1"], flags].concat());
    check(&[]).expect(0, &["one  AC"]);
    check(&["--compare=tokens"]).expect(1, &["one  WA"]);
    check(&["--compare=exact"]).expect(1, &["1 of 1 line differs"]);
    check(&["--checker=false"]).expect(1, &["the checker rejected"]);
}

#[test]
fn a_command_runs_in_the_folder_of_its_manifest_or_else_in_the_callers() {
    let scratch = with_tables("", "checker = 'sh checker'");
    scratch.write("crates/sum/checker", "echo of the package; exit 1");
    scratch.write("checker", "echo of the caller; exit 1");
    scratch.check_command("true").expect(1, &["of the package"]);
    scratch
        .run(&["check", "sum", "--command=true", "--checker=sh checker"])
        .expect(1, &["of the caller"]);
}

#[test]
fn a_wrong_setting_is_named_with_its_manifest() {
    for (table, complaint) in [
        ("time_limit = 1", "unknown key \"time_limit\""),
        (
            "time-limit = '2 s'",
            "time-limit = \"2 s\": expected a number",
        ),
        ("tolerance = -1", "tolerance = -1: expected a number"),
        ("compare = true", "compare = true: expected a string"),
        ("cfg = ['a b']", "expected one NAME"),
        ("checker = 'a'\ntolerance = 0.1", "cannot be used with"),
    ] {
        with_tables("", table)
            .check_command("echo 3")
            .expect(2, &["sum/Cargo.toml", complaint]);
    }
}

#[test]
fn a_table_for_a_binary_that_does_not_exist_is_one_warning() {
    let scratch = with_tables("", "bin.smu.time-limit = 1");
    scratch.write("crates/sum/src/bin/other.rs", "fn main() {}");
    let outcome = scratch
        .run(&["bundle", "--no-check"])
        .expect(0, &["sum.rs", "other.rs"]);
    assert_eq!(outcome.stderr.matches("no binary named \"smu\"").count(), 1);
}

#[test]
fn features_are_settings_with_cargos_flags() {
    let scratch = Scratch::new();
    let main = r#"#[cfg(feature = "local")] fn local() {} #[cfg(feature = "x")] fn x() {}"#;
    let tables = "[features]\ndefault = ['local']\nlocal = []\nx = []\n\
        [package.metadata.judge]\nno-default-features = true\nfeatures = ['x']";
    scratch.solution("sum", main, tables);
    for (flag, expected) in [
        ("--", "fn x() {}"),
        ("--features=", ""),
        ("-Flocal", "fn local() {}"),
        ("--no-default-features=false", "fn local() {} fn x() {}"),
    ] {
        let outcome = scratch.run(&["bundle", "--stdout", "--no-check", flag]);
        assert_eq!(outcome.expect(0, &[]).stdout.trim(), expected, "{flag}");
    }
    let outcome = scratch.run(&["check", "--no-default-features", "sum", "--command=true"]);
    outcome.expect(1, &["sum --command true --no-default-features --case one"]);
}

#[test]
fn judge_toml_ranks_between_the_package_and_the_bin_table() {
    let scratch = with_tables(
        "",
        "time-limit = 7\nmemory-limit = 128\nbin.sum.memory-limit = 32",
    );
    let file =
        "\u{feff}title = 'Sums'\r\ntime-limit = 8\r\nmemory-limit = 64\r\nchecker = 'sh beside'";
    scratch.write("samples/sum/judge.toml", file);
    scratch.write("samples/sum/beside", "exit 0");
    let header = "(limits: 8 s, 32 MB) for Sums, judged by the checker sh beside\n";
    scratch
        .run(&["check", "sum", "--command=true"])
        .expect(0, &[header]);
    let stress = [
        "stress",
        "sum",
        "--command=true",
        "--generator=echo",
        "--reference=true",
        "--cases=1",
    ];
    scratch.run(&stress).expect(0, &[header]);
    scratch.check_command("true").expect(0, &["60 s"]);
    scratch.write("samples/sum/judge.toml", "title = ''");
    scratch.check_command("true").expect(1, &["32 MB)\n"]);
}

#[test]
fn a_mistake_in_judge_toml_is_named_with_the_file_and_the_key() {
    for (text, complaint) in [
        ("time_limit = 1", "unknown key \"time_limit\""),
        (
            "time-limit = '2 s'",
            "time-limit = \"2 s\": expected a number",
        ),
        ("title = 5", "title = 5: invalid type"),
        ("[bin.sum]", "unknown key \"bin\""),
        ("compare = tokens", "compare = tokens"),
    ] {
        let scratch = Scratch::new();
        scratch.write("samples/sum/judge.toml", text);
        scratch
            .check_command("echo 3")
            .expect(2, &["samples/sum/judge.toml", complaint]);
    }
}

#[test]
fn a_judge_toml_among_other_peoples_cases_is_not_read() {
    let scratch = Scratch::new();
    for (file, text) in [
        ("1.in", ""),
        ("1.out", "3"),
        ("judge.toml", "checker = 'touch ran'"),
    ] {
        scratch.write(&format!("theirs/{file}"), text);
    }
    let check = |cases| scratch.run(&["check", "--command=echo 4", cases]);
    check("--samples=theirs").expect(1, &["1  WA", "judge.toml is not read"]);
    check("../theirs").expect(1, &["1  WA"]);
}

#[test]
fn settings_of_format_version_5_still_open() {
    let workspace = "site = 'dmoj'\nprovided = ['proconio@0.5.0/derive']\nedition = 2021\n\
        sites.dmoj = { rust-version = '1.83', source-limit = 64, cfg = ['ONLINE_JUDGE'] }\n\
        sites.none.source-limit = 0.01";
    let scratch = with_tables(workspace, "bin.sum.memory-limit = 128");
    let problem = "title = 'A. Sums'\nurl = 'https://dmoj.ca/problem/aplusb'\ncontest = 'DMOJ'\n\
        arrival = 1\ntime-limit = 30.0\nmemory-limit = 64.0\ntolerance = 1e-6";
    scratch.write("samples/sum/judge.toml", problem);
    scratch.executable("compiler", r#": > target/called; exec rustc "$@""#);
    let line = "(limits: 30 s, 128 MB) for A. Sums, judged by tokens with a tolerance of 1e-6; \
        site dmoj, edition 2021";
    let check = scratch.run(&["check", "--rustc", "./compiler"]);
    check.expect(0, &[line, "in place of 1.83", "one  AC"]);
    assert!(scratch.path("target/called").exists());
    let bundle = scratch.run(&["bundle", "--no-check", "--site=none"]);
    bundle.expect(0, &["warning: sum: ", "is over the"]);
}
