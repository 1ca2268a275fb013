//! The programs in `tests/libraries`, on published crates that the bundler knows nothing about.

use bundler::{bundle, Edition, Options, Workspace};

use crate::support::{
    check_all, checked, compare_with_cargo, is_thorough, solution, stdout_of_program, tests_folder,
};

fn workspace() -> Workspace {
    Workspace::open(&tests_folder().join("libraries")).unwrap()
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn programs_behave_as_under_cargo_and_fit_in_64_kb() {
    let workspace = workspace();
    let programs = workspace
        .binaries()
        .into_iter()
        .filter(|it| it.package.name == "contest" && it.name() != "all_six");
    check_all(&programs.map(|it| it.name()).collect::<Vec<_>>(), |name| {
        let source = checked(&workspace, name)?.source;
        println!("{name}: {} bytes", source.len());
        assert!(source.len() <= 64 << 10, "{name}");
        compare_with_cargo(&workspace, name, &source)
    });
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn programs_agree_with_cargo_in_edition_2024_too() {
    let workspace = workspace();
    let mut options = Options {
        editions: vec![Edition::E2024],
        ..Options::default()
    };
    options.source_limit.size = 512 << 10;
    let mut programs = workspace.binaries();
    // Between them, these use every library.
    let few = [
        "acl_ranges",
        "all_six",
        "arrangements",
        "bit_sets",
        "hash_maps",
    ];
    programs
        .retain(|it| it.package.name == "contest" && (is_thorough() || few.contains(&it.name())));
    check_all(
        &Vec::from_iter(programs.iter().map(|it| it.name())),
        |name| {
            let bundle = bundle(solution(&workspace, name), &options);
            let warnings = bundle.map_err(|error| format!("{error:#}"))?.warnings;
            if warnings.is_empty() {
                Ok(())
            } else {
                Err(warnings.join("\n"))
            }
        },
    );
}

/// A known limit: trait impls are kept whole, and these crates add up.
#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn six_libraries_at_once_are_right_but_too_large_unless_some_are_provided() {
    let workspace = workspace();
    let solution = solution(&workspace, "all_six");
    let mut options = Options::default();
    let inlined = bundle(solution, &options).unwrap();
    assert!(
        matches!(&inlined.warnings[..], [only] if only.contains("over the 64 KB")),
        "{:?}",
        inlined.warnings
    );
    compare_with_cargo(&workspace, "all_six", &inlined.source).unwrap();

    options.provided = vec!["rand".to_owned(), "num-integer".to_owned()];
    let smaller = bundle(solution, &options).unwrap();
    println!(
        "all_six: {} bytes, and {} with {:?}",
        inlined.source.len(),
        smaller.source.len(),
        options.provided
    );
    assert_eq!(
        (stdout_of_program(&smaller), smaller.warnings),
        (stdout_of_program(&inlined), vec![])
    );
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn what_cannot_be_inlined_is_refused_and_works_once_it_is_provided() {
    let workspace = workspace();
    let solution = solution(&workspace, "thread_rng");
    let mut options = Options::default();
    let error = bundle(solution, &options).unwrap_err().to_string();
    assert!(
        error.contains("cannot inline `rand` ") && error.contains(r#"provided = ["rand"]"#),
        "{error}"
    );

    options.provided = vec!["rand".to_owned()];
    let bundle = bundle(solution, &options).unwrap();
    assert_eq!(stdout_of_program(&bundle), "7\n");
    assert_eq!(bundle.warnings, [""; 0]);
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn fastout_is_expanded_and_still_buffers() {
    let bundle = bundle(solution(&workspace(), "fast_output"), &Options::default()).unwrap();
    assert_eq!(stdout_of_program(&bundle), "ab\n");
    assert_eq!(bundle.warnings, [""; 0]);
    assert!(bundle.source.contains("BufWriter::new("));
    for absent in ["fastout", "mod syn", "proconio-derive"] {
        assert!(!bundle.source.contains(absent), "{absent}");
    }
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn a_template_costs_only_what_is_used() {
    let workspace = workspace();
    let mut options = Options::default();
    options.source_limit.size = 512 << 10;
    for (name, kilobytes, absent) in [
        ("nothing_used", 1, "mod "),
        ("input_used", 21, "mod num"),
        ("gcd_used", 58, "mod num_bigint"),
        ("union_find", 9, "mod num"),
    ] {
        let bundle = bundle(solution(&workspace, name), &options).unwrap();
        println!("{name}: {} bytes", bundle.source.len());
        assert!(
            bundle.source.len() <= kilobytes << 10 && !bundle.source.contains(absent),
            "{name}"
        );
        assert_eq!(
            (&*stdout_of_program(&bundle), bundle.warnings),
            ("7\n", vec![])
        );
    }
}

#[test]
#[ignore = "slow: needs the libraries of its workspace downloaded"]
fn a_library_whose_impls_come_from_macros_costs_only_what_is_used() {
    let bundle = checked(&workspace(), "range_sums").unwrap();
    println!("range_sums: {} bytes", bundle.source.len());
    assert_eq!(stdout_of_program(&bundle), "7\n");
    for unused in ["Affine", "Matrix", "Max", "Residue", "from_assignment"] {
        assert!(!bundle.source.contains(unused), "{}", bundle.source);
    }
}
