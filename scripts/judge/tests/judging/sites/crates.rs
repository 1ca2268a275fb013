//! AtCoder's list of crates, against Cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use super::{problem_with, ATCODER};
use crate::support::{Outcome, Scratch};

const SITES: &str = include_str!("../../../src/plan/sites.toml");

/// A line of `[dependencies]` for each of AtCoder's crates, by its name.
fn atcoders_dependencies() -> BTreeMap<String, String> {
    let sites: serde_json::Value = toml::from_str(SITES).unwrap();
    let atcoder = &sites["site"][0];
    assert_eq!(atcoder["name"], "atcoder");
    let mut lines = BTreeMap::new();
    for entry in atcoder["facts"]["provided"].as_array().unwrap() {
        let words = Vec::from_iter(entry.as_str().unwrap().split(['@', '/']));
        let [name, version, features @ ..] = &words[..] else {
            panic!("{entry} has no version");
        };
        let line = format!("{name} = {{ version = '={version}', features = {features:?} }}\n");
        lines.insert(name.to_string(), line);
    }
    lines
}

/// Asks Cargo which features each dependency of `package` has, in a build of that package alone.
fn features_in(scratch: &Scratch, package: &str) -> BTreeSet<String> {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(scratch.path(""));
    cargo.args([
        "tree",
        "--package",
        package,
        "--depth=1",
        "--edges=normal",
        "--prefix=none",
    ]);
    cargo.args(["--target=x86_64-unknown-linux-gnu", "--format={lib}:{f}"]);
    let tree = Outcome::of(&mut cargo).expect(0, &[]).stdout;
    let mut found = BTreeSet::new();
    for line in tree.lines().skip(1) {
        let (name, features) = line.split_once(':').unwrap();
        found.extend(
            features
                .split(',')
                .map(|feature| format!("{name}/{feature}")),
        );
    }
    found
}

#[test]
#[ignore = "slow: downloads all of AtCoder's crates"]
fn each_of_atcoders_crates_has_alone_the_features_that_it_has_among_all() {
    let dependencies = atcoders_dependencies();
    assert_eq!(dependencies.len(), 68);
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['all', 'only/*']\nresolver = '3'",
    );
    let add_package = |folder: &str, name: &str, lines: &str| {
        let package =
            format!("[package]\nname = '{name}'\nedition = '2024'\nrust-version = '1.89'");
        scratch.write(
            &format!("{folder}/Cargo.toml"),
            format!("{package}\n[dependencies]\n{lines}"),
        );
        scratch.write(&format!("{folder}/src/lib.rs"), "");
    };
    add_package(
        "all",
        "all",
        &String::from_iter(dependencies.values().cloned()),
    );
    for (name, line) in &dependencies {
        add_package(&format!("only/{name}"), &format!("only-{name}"), line);
    }
    let mut alone = BTreeSet::new();
    for name in dependencies.keys() {
        alone.extend(features_in(&scratch, &format!("only-{name}")));
    }
    let together = features_in(&scratch, "all");
    assert!(together.contains("rand_core/os_rng"), "{together:?}");
    let missing = Vec::from_iter(together.difference(&alone));
    assert!(missing.is_empty(), "sites.toml lacks {missing:?}");
}

#[test]
#[ignore = "slow: downloads and builds a library"]
fn a_release_that_cannot_be_downloaded_leaves_inlining_as_the_way_out() {
    let scratch = problem_with(ATCODER);
    let source = r#"use superslice::Ext; fn main() { println!("{}", [0, 0, 0].upper_bound(&0)) }"#;
    scratch.solution("sum", source, "superslice = '1'");
    scratch
        .run(&["check", "--provided="])
        .expect(0, &["one  AC"]);
    let mut offline = scratch.tool(&["check", "--provided=superslice@1.0.999"]);
    Outcome::of(offline.env("CARGO_NET_OFFLINE", "true")).expect(2, &["`--provided=`"]);
}
