//! `bundle` and its options: what gets in, what is refused, and what is said.

mod procedural;

use std::fs::File;
use std::process::Command;
use std::sync::mpsc;
use std::thread;

use bundler::Edition;

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};
use bundler::Verification::{Compare, Compile, Skip};

#[test]
fn libraries_are_compacted_only_over_the_limit_and_mean_the_same() {
    let main = format!("// The solution's comment.\n{PRINTS_F}\n");
    let a = r##"// Copyright of the library.
        macro_rules! documented { ($(#[$doc:meta])+ $name:ident) => { $(#[$doc])+ struct $name; } }
        documented!(/** Long. */ /** Longer. */ Unit);
        // A remark.
        pub fn f() -> String {
            let (x, r, _) = (&&2, 1. .. 2., Unit);
            let less = * *x < -1 || 6 / * *x > 1 .max(0. as i32);
            format!("{less}  {r:?} {} {}", r#"a  "b""#, stringify!(a  + b))
        }"##;
    let scratch = Scratch::new(&main, &[("a", a)]);
    let roomy = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    assert!(roomy.contains("// A remark."));

    let bundle = scratch
        .bundle(|it| it.source_limit.size = roomy.len() - 1)
        .unwrap();
    assert_eq!(
        stdout_of_program(&bundle),
        "true  1.0..2.0 a  \"b\" a + b\n"
    );
    assert!(
        bundle.warnings.is_empty() && bundle.source.starts_with(&main),
        "{bundle:?}"
    );
    assert_has(
        &bundle.source,
        &[
            "// Copyright of the library.\n",
            "pub fn f()->String{let(x,r,_)=",
        ],
    );
    assert!(!bundle.source.contains("remark") && !bundle.source.contains("Long"));

    let bundle = scratch
        .bundle(|options| {
            options.source_limit.size = 256;
            options.verification = Skip;
        })
        .unwrap();
    assert_has(
        &bundle.warnings[0],
        &[
            "over the 0.25 KB",
            "`provided`",
            "bytes  a\n",
            "bytes  only",
        ],
    );
}

#[test]
#[ignore = "slow: builds a workspace under several settings"]
fn cfg_and_the_edition_hold_on_both_sides() {
    let main = r#"fn main() { if let 1 = a::f() && cfg!(JUDGE) { println!("judge") } }"#;
    let scratch = Scratch::new(main, &[("a", "pub fn f() -> u8 { cfg!(JUDGE).into() }")]);
    scratch.set_edition("only", "2024");
    for (cfg, expected) in [(vec![], ""), (vec!["JUDGE".to_owned()], "judge\n")] {
        let bundle = scratch.bundle(|it| it.cfg = cfg).unwrap();
        assert_eq!(
            (
                bundle.edition,
                &*stdout_of_program(&bundle),
                bundle.warnings
            ),
            (Edition::E2024, expected, vec![])
        );
    }

    let scratch = Scratch::new(
        PRINTS_F,
        &[(
            "a",
            "pub fn f() -> u8 { if let x = 1 && x > 0 { x } else { 0 } }",
        )],
    );
    scratch.set_edition("a", "2024");
    let rejection = scratch.rejection(|it| it.editions = vec![Edition::E2021]);
    assert_has(
        &rejection,
        &[
            "`a` 0.0.0 is written for edition 2024, not 2021",
            "--> crates/a/src/lib.rs:1:",
        ],
    );
    assert!(!rejection.contains("failed"), "{rejection}");
}

#[test]
#[ignore = "slow: runs a build script"]
fn build_scripts_variables_and_required_features_work_as_under_cargo() {
    let main = r#"fn main() { println!("{} {} {}", env!("CARGO_BIN_NAME"), cfg!(feature = "x"), a::f()) }"#;
    let a = r#"include!(concat!(env!("OUT_DIR"), "/made.rs"));
        #[cfg(kind = "spaced")] pub fn f() -> &'static str { PROFILE }"#;
    let scratch = Scratch::new(main, &[("a", a)]);
    scratch.append(
        "crates/only/Cargo.toml",
        "[features]\nx = []\n[[bin]]\nname = 'only'\nrequired-features = ['x']",
    );
    scratch.write("crates/a/build.rs", r#"fn main() {
        let get = |name| std::env::var(name).unwrap();
        std::fs::write(get("OUT_DIR") + "/made.rs", format!("const PROFILE: &str = {:?};", get("PROFILE"))).unwrap();
        println!("cargo:rustc-cfg=kind = \"spaced\"");
    }"#);
    assert_eq!(scratch.output(), "only true release\n");
}

#[test]
#[ignore = "slow: compiles several bundles"]
fn a_file_that_cannot_be_inlined_is_an_error_only_if_the_program_reads_it() {
    let rules = "macro_rules! text { () => { \"none\" }; ($($path:expr),*) => { ($(include_str!($path)),*) } }";
    let scratch = Scratch::new(&format!("{rules} fn main() {{ println!(text!()) }}"), &[]);
    assert_eq!(scratch.output(), "none\n");

    let path = scratch.path("Cargo.toml");
    scratch.write(
        "crates/only/src/main.rs",
        &format!("{rules} fn main() {{ text!({path:?}); }}"),
    );
    for verification in [Compare, Skip] {
        assert_has(
            &scratch.rejection(|it| it.verification = verification),
            &["`include_str!` in `only` cannot be inlined"],
        );
    }
    scratch.write(
        "crates/only/src/main.rs",
        &format!("use std::include_str as text; fn main() {{ text!({path:?}); }}"),
    );
    assert_has(
        &scratch.rejection(|_| {}),
        &["Cargo.toml, which could not be inlined"],
    );
}

#[test]
#[ignore = "slow: tries every fallback"]
fn a_difference_that_stays_is_refused_on_every_call_with_its_cause() {
    let a = "\npub fn f() -> usize { let pair = (1u8, 2u64); size_of_val(&move || pair.0) }";
    let scratch = Scratch::new(PRINTS_F, &[("a", a)]);
    scratch.set_edition("a", "2018");
    for _ in 0..2 {
        let expected = [
            "differs from Cargo's build in `a::f` (crates/a/src/lib.rs:2)",
            "`a` is written for edition 2018",
            "`--no-check`",
        ];
        assert_has(
            &scratch.rejection(|it| it.editions = vec![Edition::E2021]),
            &expected,
        );
    }
    assert_eq!(scratch.output(), "16\n", "in edition 2018");
    assert_eq!(scratch.output_with(|it| it.verification = Compile), "1\n");

    let main = "fn main() { a::f(); println!(file!()) }";
    assert_has(
        &Scratch::new(main, &[("a", "pub fn f() {}")]).rejection(|_| {}),
        &["differs from Cargo's build in `only::main`", "`file!`"],
    );
}

#[test]
#[ignore = "slow: tries a fallback"]
fn a_difference_from_pruning_is_mended_by_less_pruning() {
    // Only a function that is pruned names the crate with the allocator.
    let b = "#[global_allocator] static A: std::alloc::System = std::alloc::System; pub fn g() {}";
    let scratch = Scratch::new(
        PRINTS_F,
        &[
            ("a", "pub fn f() -> u8 { 1 } pub fn unused() { b::g() }"),
            ("b", b),
        ],
    );
    let bundle = scratch.bundle(|_| {}).unwrap();
    assert_has(&bundle.source, &["global_allocator"]);
    let expected = "the smallest file does not do the same as the sources; \
        falling back to one with the workspace's libraries whole";
    assert!(
        matches!(&bundle.warnings[..], [only] if only == expected),
        "{bundle:?}"
    );
}

#[test]
#[ignore = "slow: builds a workspace twice"]
fn an_edit_that_keeps_the_file_time_is_no_difference() {
    let scratch = Scratch::new(PRINTS_F, &[("a", "pub fn f() -> u8 { 1 }")]);
    assert_eq!(scratch.output(), "1\n");
    let file = File::open(scratch.path("crates/a/src/lib.rs")).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    scratch.write("crates/a/src/lib.rs", "pub fn f() -> u8 { 2 }");
    file.set_modified(modified).unwrap();
    assert_eq!(scratch.output(), "2\n");
}

#[test]
fn an_error_of_cargos_build_is_a_rejection_and_a_denied_lint_is_none() {
    let a = "pub fn f() -> u8 { 1 }\npub fn unused() -> u8 { \"\" }";
    let scratch = Scratch::new(
        &format!("#![deny(warnings)] fn idle() {{}} {PRINTS_F}"),
        &[("a", a)],
    );
    assert_has(
        &scratch.rejection(|_| {}),
        &["the code does not compile", "crates/a/src/lib.rs:2"],
    );
    scratch.write("crates/a/src/lib.rs", "pub fn f() -> u32 { line!() }");
    assert_has(
        &scratch.rejection(|_| {}),
        &["differs from Cargo's build in `a::f`"],
    );
}

#[test]
fn a_refusal_and_a_size_name_each_crate_that_the_solution_imports() {
    let large = format!("pub fn f() -> usize {{ {:?}.len() }}", "x".repeat(1 << 20));
    let libraries = [
        ("a", "pub use b::g;"),
        ("c", "pub use d::f;"),
        ("b", "mod absent;"),
        ("d", &large),
    ];
    let scratch = Scratch::new("fn main() { a::g(); c::f(); }", &libraries);
    scratch.append(
        "Cargo.toml",
        "exclude = ['crates/a', 'crates/b', 'crates/c', 'crates/d']",
    );
    let refusal = scratch.rejection(|it| it.verification = Skip);
    assert_has(&refusal, &[
        "cannot inline `a` 0.0.0: it needs another crate, and crates/b/src/lib.rs:1: module `absent`",
        "cannot inline `c` 0.0.0: it needs another crate, and more than 1 MiB",
        r#"provided = ["a", "c"]"#,
    ]);

    scratch.write("crates/only/src/main.rs", "fn main() { c::f(); }");
    scratch.write("crates/d/src/lib.rs", &large.replace("xx", "x"));
    let warning = scratch
        .bundle(|it| it.verification = Skip)
        .unwrap()
        .warnings
        .concat();
    assert!(
        warning.contains(" bytes  c\n") && !warning.contains("bytes  d"),
        "{warning}"
    );
}

#[test]
fn a_module_of_which_nothing_is_left_goes_with_its_re_export() {
    for visibility in ["", "pub"] {
        let module = |it| {
            format!("pub mod m{it} {{ {visibility} use super::*; pub fn f{it}() -> u8 {{ f9() }} }} pub use m{it}::*;\n")
        };
        let a = String::from_iter((10..40).map(module))
            + "mod m9 { pub fn f9() -> u8 { 9 } } pub use m9::*;";
        let scratch = Scratch::new(&PRINTS_F.replace("f()", "f10()"), &[("a", &a)]);
        let bundle = scratch.bundle(|_| {}).unwrap();
        assert_eq!(
            (
                bundle.source.matches("mod m").count(),
                &*stdout_of_program(&bundle)
            ),
            (2, "9\n")
        );
    }
}

#[test]
fn a_library_that_is_not_reached_is_not_even_read() {
    let a = "pub fn f() -> u8 { 1 } pub fn unused() { b::g() }";
    let scratch = Scratch::new(PRINTS_F, &[("a", a), ("b", "")]);
    let script = r#"fn main() { std::fs::write("has-run", "").unwrap() }"#;
    scratch.write("crates/b/build.rs", script);
    // Whoever opens this pipe waits for a writer, who thereby learns of it.
    let pipe = scratch.path("crates/b/src/part.rs");
    scratch.write("crates/b/src/lib.rs", "mod part;");
    assert!(Command::new("mkfifo")
        .arg(&pipe)
        .status()
        .unwrap()
        .success());
    let (opened, was_opened) = mpsc::channel();
    let writer = thread::spawn({
        let pipe = pipe.clone();
        move || File::create(pipe).map(|_open| opened.send(()))
    });
    scratch.bundle(|it| it.verification = Skip).unwrap();
    assert!(was_opened.try_recv().is_err(), "a file was read");
    assert!(
        !scratch.path("crates/b/has-run").exists(),
        "a build script was run"
    );
    let _reader = File::open(pipe).unwrap();
    writer.join().unwrap().unwrap().unwrap();
}

#[test]
#[ignore = "slow: tries every fallback"]
fn compaction_that_shows_is_refused_and_the_last_fallback_says_what_it_gave_up() {
    // A macro quotes its argument, spaces and all.
    let a = "macro_rules! quote { ($($it:tt)*) => { stringify!($($it)*) } }
        pub fn f() -> &'static str { quote!(1 + 2) } // A comment that takes some room.";
    let scratch = Scratch::new(PRINTS_F, &[("a", a)]);
    assert_eq!(scratch.output(), "1 + 2\n");
    assert_has(
        &scratch.rejection(|it| it.source_limit.size = 100),
        &["has lost its spaces"],
    );

    let a = "pub fn f() -> u8 { 1 } pub fn unused() { b::g() }";
    let b = "#[global_allocator] static A: std::alloc::System = std::alloc::System; pub fn g() {}";
    let scratch = Scratch::new(PRINTS_F, &[("a", a), ("b", b)]);
    scratch.append("Cargo.toml", "exclude = ['crates/a', 'crates/b']");
    assert_has(
        &scratch.warnings(),
        &["falling back to one with all libraries whole"],
    );
}

#[test]
#[ignore = "slow: runs a build script"]
fn a_native_library_is_refused() {
    let scratch = Scratch::new(PRINTS_F, &[("a", "pub fn f() -> u8 { 1 }")]);
    scratch.write(
        "crates/a/build.rs",
        r#"fn main() { println!("cargo:rustc-link-lib=m") }"#,
    );
    let rejection = scratch.rejection(|it| it.verification = Skip);
    assert_has(&rejection, &["cannot inline `a`", "links a native library"]);
}

#[test]
#[ignore = "slow: compiles several bundles"]
fn what_only_the_judges_compiler_refuses_gets_one_more_try_with_all_imports() {
    // The judge's compiler lacks two methods, and the trait supplies one of them.
    let a = "pub struct N; #[cfg(not(old))] impl N { pub fn f(&self) -> u8 { 1 } pub fn g(&self) -> u8 { 2 } }
        pub mod fill { pub trait F { fn f(&self) -> u8 { 1 } } impl F for crate::N {} }";
    let main = "use a::fill::*;\nfn main() {\n    println!(\"{}\", a::N.f())\n}";
    let scratch = Scratch::new(main, &[("a", a)]);
    let script = r#"echo "$@" >> target/calls; exec rustc --cfg=old "$@""#;
    let rustc = scratch.script("old", script);
    assert_eq!(
        scratch.output_with(|it| it.rustc = Some(rustc.clone())),
        "1\n"
    );

    scratch.write("crates/only/src/main.rs", &main.replace("f()", "g()"));
    scratch.write("target/calls", "");
    let rejection = scratch.rejection(|it| it.rustc = Some(rustc));
    assert_has(&rejection, &["--> crates/only/src/main.rs:3:25"]);
    let compilations = scratch.read("target/calls").matches("--emit=link").count();
    assert!((1..=2).contains(&compilations), "{compilations}");
}
