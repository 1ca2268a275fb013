//! `cargo judge new`.

use crate::support::{installed_in, Outcome, Scratch};

fn new(scratch: &Scratch, folder: &str, arguments: &[&str]) -> Outcome {
    Outcome::of(&mut installed_in(
        scratch.path(folder),
        &[&["new"], arguments].concat(),
    ))
}

#[test]
fn a_new_solution_is_in_the_callers_package_and_compiles_without_a_warning() {
    let scratch = Scratch::new();
    new(&scratch, "crates/sum/src", &["a", "1891"]).expect(0, &["bin/a.rs", "samples/1891/"]);
    scratch.write("crates/sum/samples/1891/1.in", "x y");
    scratch.write("crates/sum/samples/1891/1.out", "");
    let outcome = scratch.run(&["check", "1891"]).expect(1, &["1 | 2 "]);
    assert!(!format!("{outcome:?}").contains("warning"), "{outcome:?}");
}

#[test]
fn the_template_is_relative_to_its_manifest() {
    let scratch = Scratch::new();
    scratch.write(
        "Cargo.toml",
        scratch.read("Cargo.toml") + "metadata.judge.template = 'start.rs'",
    );
    new(&scratch, "crates/sum", &["a"]).expect(2, &["cannot read the template", "start.rs"]);
    scratch.write("start.rs", "// Of the workspace.\r\n");
    scratch.write("crates/sum/start.rs", "// Of the flag.");
    new(&scratch, "crates/sum", &["a"]).expect(0, &[]);
    new(&scratch, "crates/sum", &["b", "--template=start.rs"]).expect(0, &[]);
    assert_eq!(
        scratch.read("crates/sum/src/bin/a.rs"),
        "// Of the workspace.\r\n"
    );
    assert_eq!(scratch.read("crates/sum/src/bin/b.rs"), "// Of the flag.");
    scratch.solution(
        "sum",
        "",
        "[package.metadata.judge.bin.c]\ntemplate = 'start.rs'",
    );
    new(&scratch, "crates/sum", &["c"]).expect(0, &[]);
    assert_eq!(scratch.read("crates/sum/src/bin/c.rs"), "// Of the flag.");
}

#[test]
fn it_never_overwrites_and_refuses_what_cargo_would() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/src/bin/a.rs", "mine");
    new(&scratch, "crates/sum", &["a", "b"])
        .expect(2, &["src/bin/a.rs exists already", "src/bin/b.rs"]);
    assert_eq!(scratch.read("crates/sum/src/bin/a.rs"), "mine");
    new(&scratch, "crates/sum", &["sum"]).expect(2, &["has a binary named \"sum\""]);
    for name in ["../x", "a b", "", "build"] {
        new(&scratch, "crates/sum", &[name]).expect(2, &["cannot be a binary's name"]);
    }
    new(&scratch, "", &["c"]).expect(2, &["run `cargo new"]);
    let nowhere = tempfile::tempdir().unwrap();
    Outcome::of(&mut installed_in(&nowhere, &["new", "c"])).expect(2, &["run `cargo init`"]);
}
