//! The programs in `tests/libraries`, on published crates that the bundler knows nothing about.

mod support;

use bundler::{Pruning, Solution, Workspace};
use support::{bundle, check_all, compare_with_cargo, tests_folder};

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn programs_behave_as_under_cargo() {
    let workspace = Workspace::open(&tests_folder().join("libraries")).unwrap();
    let names: Vec<&str> = workspace.solutions().iter().map(Solution::name).collect();
    check_all(&names, |name| {
        let source = bundle(&workspace, name, Pruning::AllLibraries)?;
        println!("{name}: {} bytes", source.len());
        compare_with_cargo(&workspace, name, &source)
    });
}
