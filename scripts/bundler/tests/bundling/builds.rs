//! What Cargo is asked to build, where that goes, and what is kept of it.

use std::process::Command;
use std::thread;
use std::time::Duration;

use bundler::{bundle, Options};

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};

#[test]
fn a_crate_is_built_only_once_a_solution_names_it() {
    let main = r#"fn main() { let b = a::f(); println!("{b}") }"#;
    let scratch = Scratch::new(
        main,
        &[
            ("a", "pub fn f() -> u8 { 1 }"),
            ("b", "pub fn f() -> u8 { 2 }"),
        ],
    );
    scratch.write(
        "crates/b/build.rs",
        r#"fn main() { std::fs::write("../../target/built", "").unwrap() }"#,
    );
    for provided in [vec![], vec!["a".to_owned(), "b".to_owned()]] {
        assert_eq!(scratch.output_with(|it| it.provided = provided), "1\n");
    }
    assert!(!scratch.path("target/built").exists());

    // The bundle has no use for `b`, but Cargo's build of `a` now has.
    scratch.append("crates/a/src/lib.rs", "pub fn unused() -> u8 { b::f() }");
    assert_eq!(scratch.output(), "1\n");
    assert!(scratch.path("target/built").exists());
}

#[test]
#[ignore = "slow: builds a workspace under several settings"]
fn a_crate_that_is_not_built_still_gives_its_features() {
    let main = r#"fn main() { println!("{}", b::f()) }"#;
    let scratch = Scratch::new(
        main,
        &[
            ("a", "broken"),
            ("b", r#"pub fn f() -> bool { cfg!(feature = "x") }"#),
        ],
    );
    scratch.append("crates/a/Cargo.toml", "b.features = ['x']");
    scratch.append("crates/b/Cargo.toml", "[features]\nx = []");
    for provided in [vec![], vec!["b".to_owned()]] {
        assert_eq!(scratch.output_with(|it| it.provided = provided), "true\n");
    }
}

#[test]
#[ignore = "slow: builds two workspaces"]
fn a_namesake_of_a_crate_that_is_built_does_not_break_the_build() {
    // The names differ only in what the name of a variable cannot hold.
    for (name, version) in [("a-1", "2.0.0"), ("a_1", "0.0.0")] {
        let scratch = Scratch::new(PRINTS_F, &[("b", "pub fn f() {}")]);
        scratch.package("a-1", "lib.rs", "pub fn f() -> u8 { 1 }", &[]);
        scratch.write("other/src/lib.rs", "pub use b::f;");
        let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'\n[dependencies]\nb.path = '../crates/b'");
        scratch.write("other/Cargo.toml", &manifest);
        scratch.append("Cargo.toml", "exclude = ['other']");
        let both = format!("a = {{ path = '../a-1', package = 'a-1' }}\nother = {{ path = '../../other', package = '{name}' }}");
        scratch.append("crates/only/Cargo.toml", &both);
        assert_eq!(scratch.output(), "1\n");
    }
}

#[test]
#[ignore = "slow: runs a build script"]
fn the_workspace_tells_which_crates_are_being_built() {
    let scratch = Scratch::new(PRINTS_F, &[("a", "pub fn f() -> u8 { 1 }"), ("b", "")]);
    let wait = r#"fn main() { while !std::path::Path::new("../../seen").exists() {} }"#;
    scratch.write("crates/a/build.rs", wait);
    let workspace = scratch.workspace();
    thread::scope(|scope| {
        let bundling = scope.spawn(|| bundle(workspace.binaries()[0], &Options::default()));
        while workspace.building().is_empty() && !bundling.is_finished() {
            thread::sleep(Duration::from_millis(10));
        }
        let building = workspace.building();
        scratch.write("seen", "");
        assert_eq!(building, ["a"]);
        bundling.join().unwrap().unwrap();
    });
    assert!(workspace.building().is_empty());
}

#[test]
fn packages_share_cargos_answer_only_if_they_declare_the_same() {
    let scratch = Scratch::new(
        "",
        &[("a", r#"pub fn f() -> bool { cfg!(feature = "x") }"#)],
    );
    scratch.append("crates/a/Cargo.toml", "[features]\nx = []");
    for name in ["first", "second", "third"] {
        scratch.package(name, "main.rs", &format!("{PRINTS_F} // {name}"), &["a"]);
    }
    scratch.append("crates/second/Cargo.toml", "a.features = ['x']");
    let workspace = scratch.workspace();
    for (name, predicate) in [("first", "any()"), ("second", "all()"), ("third", "any()")] {
        let source = crate::support::bundle(&workspace, name).unwrap();
        assert_has(&source, &[name, &format!("cfg!({predicate})")]);
    }
}

#[test]
#[ignore = "slow: builds a workspace under several settings"]
fn features_are_chosen_as_with_cargos_flags() {
    let main = r#"fn main() { #[cfg(feature = "a")] print!("{} ", a::f()); println!("{}", cfg!(feature = "local")) }"#;
    let scratch = Scratch::new(main, &[("a", "pub fn f() -> u8 { 1 }")]);
    scratch.append(
        "crates/only/Cargo.toml",
        "a.optional = true\n[features]\ndefault = ['local']\nlocal = []",
    );
    for (features, no_default, expected) in [
        (vec![], false, "true\n"),
        (vec![], true, "false\n"),
        (vec!["a".to_owned()], true, "1 false\n"),
    ] {
        assert_eq!(
            scratch
                .output_with(|it| (it.features, it.no_default_features) = (features, no_default)),
            expected
        );
    }
}

#[test]
#[ignore = "slow: builds two workspaces"]
fn workspaces_that_share_a_folder_keep_their_own_results() {
    let shared = tempfile::tempdir().unwrap();
    // All files are older than the first build, so Cargo would take that build for both.
    let scratches = [1, 2].map(|number| {
        let scratch = Scratch::new(
            PRINTS_F,
            &[("a", &format!("pub fn f() -> u8 {{ {number} }}"))],
        );
        scratch.write(
            ".cargo/config.toml",
            &format!("build.target-dir = {:?}", shared.path()),
        );
        scratch
    });
    let built = scratches.each_ref().map(|it| {
        it.workspace().binaries()[0]
            .build(&Options::default())
            .unwrap()
    });
    for ((scratch, built), expected) in scratches.iter().zip(built).zip(["1\n", "2\n"]) {
        assert_eq!(
            Command::new(built).output().unwrap().stdout,
            expected.as_bytes()
        );
        assert_eq!(
            scratch.output_with(|it| it.provided = vec!["a".into()]),
            expected
        );
        assert!(!scratch.path("target").exists());
    }
}

#[test]
#[ignore = "slow: builds an example"]
fn an_example_has_its_dev_dependencies_and_its_own_library() {
    let scratch = Scratch::new("fn main() {}", &[]);
    scratch.package(
        "helper",
        "lib.rs",
        "pub fn twice() -> u8 { 2 * only::one() }",
        &["only"],
    );
    scratch.append(
        "crates/only/Cargo.toml",
        "[dev-dependencies]\nhelper.path = '../helper'",
    );
    scratch.write("crates/only/src/lib.rs", "pub fn one() -> u8 { 1 }");
    scratch.write(
        "crates/only/examples/e.rs",
        r#"fn main() { println!("{}", only::one() + helper::twice()) }"#,
    );
    let bundle = bundle(scratch.workspace().examples()[0], &Options::default()).unwrap();
    assert_eq!(
        (&*stdout_of_program(&bundle), bundle.warnings),
        ("3\n", vec![])
    );
}

#[test]
#[ignore = "slow: builds a workspace twice"]
fn a_file_that_is_saved_during_a_run_starts_it_again() {
    let before = "pub fn f() -> u8 { 1 }";
    let after = "pub fn f() -> u8 { 2 }";
    let scratch = Scratch::new(PRINTS_F, &[("a", before)]);
    // The compiler is first asked for its version when all has been read.
    let save = format!(
        r#"[ -e saved ] || {{ : > saved; echo '{after}' > crates/a/src/lib.rs; }}; exec rustc "$@""#
    );
    let rustc = scratch.script("saving", &save);
    let options = Options {
        rustc: Some(rustc),
        ..Options::default()
    };
    let output =
        || stdout_of_program(&bundle(scratch.workspace().binaries()[0], &options).unwrap());
    assert_eq!(output(), "2\n");
    scratch.write("crates/a/src/lib.rs", before);
    assert_eq!(output(), "1\n");
}

#[test]
fn the_solutions_own_text_needs_no_build_by_cargo() {
    let scratch = Scratch::new(
        "\u{feff}fn main() {\r\n    println!(\"1\")\r\n}",
        &[("a", "")],
    );
    assert_eq!(scratch.output(), "1\n");
    assert!(!scratch.path("target/bundler/builder.lock").exists());
    assert!(scratch
        .read("target/CACHEDIR.TAG")
        .starts_with("Signature: 8a477f597d28d172789f06886806bc55"));
}
