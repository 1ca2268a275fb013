//! The programs in `tests/fixture`: one for each rule and hazard.

use std::sync::LazyLock;

use crate::support::{bundle, check_all, checked, compare_with_cargo, solution, tests_folder};
use bundler::Workspace;

static FIXTURE: LazyLock<Workspace> =
    LazyLock::new(|| Workspace::open(&tests_folder().join("fixture")).unwrap());

fn pruned(name: &str) -> Result<String, String> {
    bundle(&FIXTURE, name)
}

fn programs() -> Vec<&'static str> {
    let solutions = FIXTURE
        .binaries()
        .into_iter()
        .filter(|it| it.package.name == "programs");
    solutions
        .map(|solution| solution.name())
        .chain([
            "build_script_cfg",
            "uses_derive",
            "uses_derive_by_macro_use",
            "uses_generated",
        ])
        .collect()
}

#[test]
#[ignore = "slow: compiles every program three times"]
fn pruned_programs_behave_as_under_cargo_and_hold_nothing_unreached() {
    check_all(&programs(), |name| {
        let source = checked(&FIXTURE, name)?.source;
        if let Some(line) = source
            .lines()
            .find(|line| line.to_lowercase().contains("unreached"))
        {
            return Err(format!("kept {line:?}"));
        }
        compare_with_cargo(&FIXTURE, name, &source)
    });
}

#[test]
#[ignore = "slow: builds all of the fixture's libraries"]
fn less_pruning_keeps_what_only_inference_finds() {
    let name = "needs_less_pruning";
    let bundle = bundler::bundle(solution(&FIXTURE, name), &Default::default()).unwrap();
    let fallback = "does not compile; falling back to one with the workspace's libraries whole";
    assert!(
        matches!(&bundle.warnings[..], [only] if only.contains(fallback)),
        "{bundle:?}"
    );
    compare_with_cargo(&FIXTURE, name, &bundle.source).unwrap();
}

#[test]
fn target_conditions_are_left_for_the_judge() {
    let source = pruned("features").unwrap();
    assert!(
        source.contains("#[cfg(unix)]\npub const TARGET"),
        "{source}"
    );
    assert!(
        source.contains("#[cfg(not(unix))]\npub const TARGET"),
        "{source}"
    );
}

#[test]
fn our_code_keeps_its_layout_and_comments() {
    let source = pruned("shadowing_methods").unwrap();
    let solution = include_str!("../fixture/crates/programs/src/bin/shadowing_methods.rs");
    assert!(source.starts_with(solution), "{source}");
    let method = "\n\n    // Kept, with this comment.\n    pub fn name(&self) -> &'static str {\n";
    assert!(
        source.contains(method) && !source.contains("\n\n\n"),
        "{source}"
    );
    assert!(pruned("strings_and_comments")
        .unwrap()
        .contains("// A comment about crate::names and $crate."));
}

#[test]
fn outside_crates_are_credited_if_they_contribute_and_share_one_notice() {
    let credits = "\n// Contains code from branch 1.0.0 (MIT).\n\
        // Contains code from leaf 1.0.0 (MIT OR Apache-2.0).\n//\n\
        // The short notice of the fixture.\n// */ It stays a comment.\n";
    let source = pruned("renamed_dependencies").unwrap();
    assert!(source.ends_with(credits), "{source}");
    assert!(!pruned("no_std").unwrap().contains("Contains code"));
}

#[test]
fn a_bundle_is_repeatable_and_names_no_local_path() {
    for name in ["module_layouts", "macros_by_path", "globs_in_blocks"] {
        let source = pruned(name).unwrap();
        assert_eq!(source, pruned(name).unwrap());
        assert!(!source.contains(env!("CARGO_MANIFEST_DIR")), "{source}");
    }
}
