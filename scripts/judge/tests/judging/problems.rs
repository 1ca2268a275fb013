//! This workspace's own problems: their bundles, samples, generators and pictures.

use std::fs::{self, File};
use std::process::Command;
use std::thread;

use bundler::{Options, Verification, Workspace};

use crate::mistakes::{Mistake, MISTAKES};
use crate::support::{copy_project_to, tool_in, Outcome, REPOSITORY};

const PROBLEMS: [&str; 3] = ["q1", "z1074", "dragon15685"];

/// A busy machine must not turn a verdict into TLE.
const NO_HURRY: &str = "--time-limit=60";

fn run(arguments: &[&str]) -> Outcome {
    Outcome::of(&mut tool_in(REPOSITORY, arguments))
}

fn reference(problem: &str) -> String {
    fs::read_to_string(format!(
        "{REPOSITORY}/crates/{problem}/examples/{problem}_reference.rs"
    ))
    .unwrap()
}

/// Compiles `source`, and passes it to the tool as `--command`.
fn run_on(source: &str, arguments: &[&str]) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.rs"), source).unwrap();
    Outcome::of(
        Command::new("rustc")
            .args(["--edition=2021", "-O", "main.rs"])
            .current_dir(&folder),
    )
    .expect(0, &[]);
    let program = folder.path().join("main");
    run(&[
        arguments,
        &[
            "--command",
            &shlex::try_quote(program.to_str().unwrap()).unwrap(),
        ],
    ]
    .concat())
}

fn assert_caught_by(
    script: &str,
    Mistake {
        problem,
        kind,
        right,
        wrong,
    }: &Mistake,
) {
    let source = reference(problem);
    assert_eq!(source.matches(right).count(), 1, "{problem}, {kind}");
    // A solver's program does not check the statement's limits, so it must not fail on those.
    let source = source
        .replace(right, wrong)
        .replace("assert!", "debug_assert!");
    let (arguments, verdict): (&[&str], _) = match *kind {
        "visits every cell" => (&[script, problem], "TLE"),
        _ => (&[script, problem, NO_HURRY], "WA"),
    };
    let outcome = run_on(&source, arguments);
    let has_verdict = outcome.cases().iter().any(|&(_, found)| found == verdict);
    assert!(
        outcome.status == Some(1) && has_verdict,
        "{problem}, {kind}: {outcome:?}"
    );
}

#[test]
fn samples_keep_the_limits_and_agree_with_the_references() {
    for problem in PROBLEMS {
        // A reference panics on a case outside the statement.
        run_on(&reference(problem), &["check", problem, NO_HURRY]).expect(0, &[" AC "]);
    }
}

#[test]
#[ignore = "slow: compiles a program for each mistake"]
fn samples_catch_every_mistake() {
    MISTAKES
        .iter()
        .for_each(|mistake| assert_caught_by("check", mistake));
}

#[test]
#[ignore = "slow: a stress run for each mistake"]
fn default_stress_catches_every_mistake_and_passes_the_bundles() {
    // A stress run keeps only one core busy.
    thread::scope(|scope| {
        for problem in PROBLEMS {
            let own = MISTAKES.iter().filter(move |it| it.problem == problem);
            scope.spawn(|| own.for_each(|mistake| assert_caught_by("stress", mistake)));
        }
    });
    let copy = tempfile::tempdir().unwrap();
    copy_project_to(copy.path());
    for problem in PROBLEMS {
        Outcome::of(&mut tool_in(&copy, &["stress", problem, NO_HURRY]))
            .expect(0, &["500 of 500 passed"]);
    }
}

#[test]
fn bundles_are_small_and_hold_only_their_own_problem() {
    let unwanted = [
        ["dragon", "Board"],
        ["quadrant", "at_index"],
        ["quadrant", "z_order"],
    ];
    let workspace = Workspace::open(REPOSITORY.as_ref()).unwrap();
    let options = Options {
        verification: Verification::Skip,
        ..Options::default()
    };
    for (problem, unwanted) in PROBLEMS.into_iter().zip(unwanted) {
        let solution = workspace
            .binaries()
            .into_iter()
            .find(|it| it.name() == problem);
        let source = bundler::bundle(solution.unwrap(), &options).unwrap().source;
        assert!(
            source.len() <= 10 << 10,
            "{problem}: {} bytes",
            source.len()
        );
        let (_, libraries) = source.split_once("\npub mod grid {").unwrap();
        for text in
            unwanted
                .into_iter()
                .chain(["///", "//!", "#![", "#[test]", "full_square_corners"])
        {
            assert!(!libraries.contains(text), "{problem} has {text:?}");
        }
        let uses_itertools = problem == "q1";
        assert_eq!(
            source.contains("pub trait Itertools"),
            uses_itertools,
            "{problem}"
        );
        assert_eq!(
            source.contains("Permission is hereby granted"),
            uses_itertools,
            "{problem}"
        );
    }
}

fn draw(problem: &str, input: &str) -> Outcome {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    Outcome::of(tool_in(REPOSITORY, &["draw", problem]).stdin(File::open(&file).unwrap()))
}

#[test]
#[ignore = "slow: builds the examples"]
fn the_readme_pictures_are_current_and_show_the_official_answers() {
    let pictures = [
        ("official-1", "lands on 424"),
        ("official-2", "48 + 12 + 3 = 63"),
        ("official-2", "(shaded): 11"),
    ];
    for (problem, (case, caption)) in PROBLEMS.into_iter().zip(pictures) {
        let read = |extension| {
            fs::read_to_string(format!("{REPOSITORY}/samples/{problem}/{case}.{extension}"))
                .unwrap()
        };
        assert_eq!(
            draw(problem, &read("in")).expect(0, &[caption]).stdout,
            read("svg"),
            "{problem}"
        );
    }
}

#[test]
#[ignore = "slow: builds the examples"]
fn extreme_cases_are_drawn_and_bad_ones_refused() {
    let deepest = format!("63 {} {} {}", "2".repeat(63), i64::MAX, i64::MIN);
    let cases = [
        ("q1", &*deepest, "neighbourhood"),
        ("q1", "1 1 0 0", "lands on 1"),
        ("z1074", "15 32766 32767", "neighbourhood"),
        ("z1074", "0 0 0", "0 = 0"),
        ("dragon15685", "0", "(shaded): 0"),
    ];
    for (problem, input, caption) in cases {
        let picture = draw(problem, input).expect(0, &["</svg>", caption]).stdout;
        assert!(
            picture.len() < 40_000 && !picture.contains("NaN") && !picture.contains("inf"),
            "{input}"
        );
    }
    let refused = draw("z1074", "2 4 0").expect(1, &["error: r: expected an integer from 0 to 3"]);
    assert_eq!(refused.stdout, "");
}
