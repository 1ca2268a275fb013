//! Plans, made without starting the tool.

use std::fs;

use clap::Parser;
use tempfile::TempDir;

use super::*;
use crate::cli::{Cli, Command};

/// A package with the one binary `a`, and with these files.
fn project_with(tables: &str, files: &[(&str, &str)]) -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    let manifest = format!("[package]\nname = 'a'\nedition = '2021'\n[workspace]\n{tables}");
    let usual = [("Cargo.toml", &*manifest), ("src/main.rs", "")];
    for (name, text) in usual.iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let project = Project::open(folder.path()).unwrap();
    (folder, project)
}

fn command(words: &[&str]) -> Command {
    Cli::parse_from([&["judge"], words].concat()).command
}

fn to_check<'a>(project: &'a Project, flags: &[&str]) -> Result<Plan<'a, Samples>> {
    let Command::Check(flags) = command(&[&["check"], flags].concat()) else {
        unreachable!()
    };
    Plan::to_check(project, &project.problems_to_check(&flags)?[0], &flags)
}

fn way_of(method: &Method<Helper>) -> String {
    match method {
        Method::Compare(comparison) => format!("{:?}", comparison.strictness),
        Method::Checker(checker) => format!("checker {}", checker.helper.name()),
        Method::Interactor {
            interactor,
            checker,
        } => {
            format!(
                "interactor {} {:?}",
                interactor.helper.name(),
                checker.as_ref().map(|it| it.helper.name())
            )
        }
    }
}

/// What one layer can say about the way of judging. `#` stands for the layer's number.
const WAYS: [&[&str]; 8] = [
    &[],
    &["--compare=exact"],
    &["--compare=tokens"],
    &["--tolerance=0.#"],
    &["--compare=tokens", "--tolerance=0.#"],
    &["--checker=#"],
    &["--interactor=#"],
    &["--interactor=#", "--checker=#"],
];

/// The manual: "a later `compare`, `tolerance`, `checker` or `interactor` replaces the other three".
fn by_the_manual(choices: &[usize]) -> String {
    let Some((choice, outer)) = choices.split_last() else {
        return "Exact".to_owned();
    };
    let number = choices.len();
    let before = by_the_manual(outer);
    match choice {
        0 => before,
        1 => "Exact".to_owned(),
        2 => "Tokens".to_owned(),
        3 | 4 => {
            format!("TokensWithin(Tolerance {{ absolute: 0.{number}, relative: 0.{number} }})")
        }
        5 => format!("checker {number}"),
        6 => format!("interactor {number} None"),
        _ => format!("interactor {number} Some(\"{number}\")"),
    }
}

#[test]
fn every_combination_of_five_layers_is_judged_as_the_manual_says() {
    let (_folder, project) = project_with("", &[]);
    let layer = |number: usize, way: &[&str]| {
        let flags = way.iter().map(|it| it.replace('#', &number.to_string()));
        Settings::parse_from([String::new()].into_iter().chain(flags))
    };
    let parsed = [1, 2, 3, 4, 5].map(|number| WAYS.map(|way| layer(number, way)));
    for combination in 0..WAYS.len().pow(5) {
        let choices = [0, 1, 2, 3, 4].map(|at| combination / WAYS.len().pow(at) % WAYS.len());
        let layers = parsed
            .iter()
            .zip(choices)
            .map(|(ways, at)| ways[at].clone());
        let method = Method::of(
            &project,
            &layers.fold(Settings::default(), Settings::overridden_by),
        )
        .unwrap();
        assert_eq!(way_of(&method), by_the_manual(&choices), "{choices:?}");
    }
}

#[test]
fn a_tolerance_that_the_package_has_replaced_does_not_come_back() {
    let tables = "metadata.judge.tolerance = 1e-6\n[package.metadata.judge]\ncompare = 'exact'\nbin.a.compare = 'tokens'";
    let (_folder, project) = project_with(tables, &[]);
    assert_eq!(way_of(&to_check(&project, &[]).unwrap().method), "Tokens");
}

#[test]
fn only_what_contradicts_the_judges_build_is_a_departure() {
    let tables = "[workspace.metadata.judge.sites.atcoder]\ncfg = []\nrust-version = '1.93'";
    let (folder, project) = project_with(tables, &[("samples/a/judge.toml", "")]);
    let codeforces = "url = 'https://codeforces.com/a'\ntime-limit = 1";
    let atcoder = "site = 'atcoder'";
    for (keys, flags, expected) in [
        (codeforces, "", None),
        (
            codeforces,
            "--cfg=",
            Some("without the judge's --cfg ONLINE_JUDGE"),
        ),
        (codeforces, "--cfg=ONLINE_JUDGE", None),
        (
            codeforces,
            "--cfg=ONLINE_JUDGE --cfg=local",
            Some("with --cfg local"),
        ),
        (&format!("{codeforces}\ncfg = []"), "", Some("ONLINE_JUDGE")),
        (codeforces, "--debug", Some("--debug")),
        (codeforces, "--site=none", Some("site, codeforces")),
        (codeforces, "--site=codeforces --edition=2024", None),
        (codeforces, "--edition=2018", Some("--edition")),
        (codeforces, "--rust-version=1.95", Some("--rust-version")),
        (codeforces, "--target=", Some("--target")),
        (codeforces, "--source-limit=65", Some("--source-limit")),
        (codeforces, "--source-limit=32 --no-check", None),
        (codeforces, "--provided=itertools", Some("itertools")),
        (
            codeforces,
            "--time-limit=5 --line-ends=lf --tolerance=0.1",
            None,
        ),
        (atcoder, "", None),
        (atcoder, "--rust-version=1.93 --provided=", None),
        (atcoder, "--provided=itertools", None),
        (atcoder, "--provided=itertools@0.11.0", Some("itertools")),
        (atcoder, "--provided=rand@0.9.2/serde", Some("rand")),
        ("site = 'kattis'", "--cfg=local", Some("--cfg")),
        ("", "--site=codeforces", None),
        (
            "",
            "--cfg=x --provided=x --rust-version=1.80 --source-limit=512",
            None,
        ),
    ] {
        fs::write(folder.path().join("samples/a/judge.toml"), keys).unwrap();
        let plan = to_check(&project, &Vec::from_iter(flags.split_whitespace())).unwrap();
        let departure = plan.build.departure_from_site();
        let is_right = match (&departure, expected) {
            (Some(reason), Some(words)) => reason.contains(words),
            (reason, words) => reason.is_none() && words.is_none(),
        };
        assert!(is_right, "{keys} {flags}: {departure:?}");
    }
}

#[test]
fn a_plan_builds_and_writes_nothing() {
    let files = [
        ("samples/a/10.in", ""),
        ("samples/a/2.in", ""),
        ("c.cpp", "not C++"),
    ];
    let (folder, project) = project_with("metadata.judge.checker = 'c.cpp'", &files);
    let plan = kit::testing::leaving_unchanged(folder.path(), || {
        to_check(&project, &["--time-limit=3"]).unwrap()
    });
    assert!(matches!(
        plan.method.checker().unwrap().helper.code,
        Code::Cpp(_)
    ));
    assert_eq!(
        Vec::from_iter(plan.cases.list.iter().map(|it| &*it.name)),
        ["2", "10"]
    );
    assert_eq!(plan.build.limits.to_string(), "3 s, 256 MB");
    assert!(!folder.path().join("target").exists());
}

#[test]
fn a_name_without_a_solution_gets_a_warning_and_stays_in_target() {
    let (_folder, project) = project_with("", &[]);
    let plan = |name| {
        let Command::Stress(flags) =
            command(&["stress", name, "--command=cat", "--generator=echo"])
        else {
            unreachable!()
        };
        let plan = Plan::to_stress(&project, &project.problem(name, true)?, &flags)?;
        anyhow::Ok(plan.build.warnings.concat())
    };
    assert_eq!(plan("a").unwrap(), "");
    assert!(plan("aa")
        .unwrap()
        .starts_with("no solution is named \"aa\", so the settings of the workspace"));
    for name in ["../../x", "/x", "x/../../.."] {
        assert!(plan(name)
            .unwrap_err()
            .to_string()
            .contains("cannot name a folder"));
    }
}
