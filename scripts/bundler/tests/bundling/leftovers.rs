//! What one call leaves behind must not harm the user's files, or the next call.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use std::time::UNIX_EPOCH;

use bundler::{Edition, Options};
use fastrand::Rng;
use kit::testing::count_libraries;

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};

/// Asks the compiler through Cargo's wrapper, as autocfg and libc do.
const PROBE: &str = r#"fn main() {
    let get = |name| std::env::var(name).unwrap();
    let answer = std::process::Command::new(get("RUSTC_WRAPPER")).args([&get("RUSTC"), "-V"]).output();
    println!("cargo:rustc-env=ANSWERED={}", answer.unwrap().stdout.starts_with(b"rustc"));
}"#;

/// The solutions `uses_a`, `uses_b` and `only`, on libraries with their root beside the manifest.
fn with_probing_libraries(numbers: [u8; 2]) -> Scratch {
    let scratch = Scratch::new(
        r#"fn main() { println!("0 true") }"#,
        &[("a", ""), ("b", "")],
    );
    for (name, number) in ["a", "b"].into_iter().zip(numbers) {
        scratch.append(
            &format!("crates/{name}/Cargo.toml"),
            "[lib]\npath = 'lib.rs'",
        );
        scratch.write(&format!("crates/{name}/build.rs"), PROBE);
        let main = format!("fn main() {{ {name}::f() }}");
        scratch.write(&format!("crates/only/src/bin/uses_{name}.rs"), &main);
        edit(&scratch, name, number);
    }
    scratch
}

fn edit(scratch: &Scratch, library: &str, number: u8) {
    let text = format!(r#"pub fn f() {{ println!("{number} {{}}", env!("ANSWERED")) }}"#);
    scratch.write(&format!("crates/{library}/lib.rs"), &text);
}

#[test]
#[ignore = "slow: bundles many times"]
fn solutions_in_any_order_and_with_edits_between_give_what_a_fresh_folder_gives() {
    let mut random = Rng::with_seed(1);
    let mut numbers = [1, 2];
    let scratch = with_probing_libraries(numbers);
    let names = ["uses_a", "uses_b", "only"];
    let bundle =
        |scratch: &Scratch, at: usize| scratch.bundle_of(names[at], &Options::default()).unwrap();
    for step in 0..12 {
        let edited = random.usize(..2);
        let at = random.usize(..3);
        numbers[edited] = step;
        edit(&scratch, ["a", "b"][edited], step);
        let made = bundle(&scratch, at);
        let expected = format!("{} true\n", numbers.get(at).unwrap_or(&0));
        assert_eq!(
            (stdout_of_program(&made), made.warnings),
            (expected, vec![])
        );
        if step >= 9 {
            assert_eq!(
                made.source,
                bundle(&with_probing_libraries(numbers), at).source
            );
        }
    }
}

#[test]
#[ignore = "slow: builds a workspace several times"]
fn a_remembered_result_holds_only_for_the_bytes_that_were_read() {
    // The bundle reads an exported macro's feature as the solution's, so both give one text.
    let a = |feature: &str| {
        format!(
            r#"#[macro_export] macro_rules! m {{ () => {{ if cfg!(feature = "{feature}") {{ 9 }} else {{ 7 }} }} }}
        pub fn f() -> u8 {{ m!() }} pub fn unused() {{ b::g() }}"#
        )
    };
    let scratch = Scratch::new(PRINTS_F, &[("a", &a("off")), ("b", "pub fn g() {}")]);
    scratch.append(
        "crates/a/Cargo.toml",
        "[features]\ndefault = ['on']\non = []\noff = []",
    );
    assert_eq!(scratch.output(), "7\n");

    // No text is made from this library, but Cargo builds it.
    scratch.write("crates/b/src/lib.rs", "pub fn g() { mistake }");
    assert_has(&scratch.rejection(|_| {}), &["crates/b/src/lib.rs:1"]);
    scratch.write("crates/b/src/lib.rs", "pub fn g() {}");
    assert_eq!(scratch.output(), "7\n");

    // Nor may Cargo miss the change for the time of its file.
    scratch.write("crates/a/src/lib.rs", &a("on"));
    let file = File::open(scratch.path("crates/a/src/lib.rs")).unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
    assert_has(&scratch.rejection(|_| {}), &["differs from Cargo's build"]);
}

#[test]
#[ignore = "slow: builds a workspace twice"]
fn the_edition_does_not_depend_on_earlier_calls() {
    let main = r#"fn main() { let list: Box<[u8]> = Box::new([1]);
        println!("{} {}", a::f(), size_of_val(&list.into_iter().next().unwrap())) }"#;
    let a = "pub fn f() -> u8 { if let x = 1 && x > 0 { x } else { 0 } }";
    let scratch = Scratch::new(main, &[("a", a)]);
    scratch.set_edition("a", "2024");
    let bundle = scratch.bundle(|_| {}).unwrap();
    assert_eq!(
        (bundle.edition, &*stdout_of_program(&bundle)),
        (Edition::E2024, "1 8\n")
    );
    scratch.write("crates/a/src/lib.rs", "pub fn f() -> u8 { 1 }");
    assert_eq!(scratch.bundle(|_| {}).unwrap().edition, Edition::E2021);
}

/// Puts a file with an old date in the place of another, as `mv` from a backup does.
fn restore(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, text);
    let file = File::open(scratch.path(name)).unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
}

#[test]
#[ignore = "slow: runs a build script several times"]
fn a_build_script_and_its_files_are_inputs_like_any_other() {
    let script = |rerun: &str, added: u8| {
        format!(
            r#"fn main() {{ {rerun}
                let number: u8 = std::fs::read_to_string("data/table.txt").unwrap().parse().unwrap();
                println!("cargo:rustc-env=NUMBER={{}}", number + {added});
            }}"#
        )
    };
    let a = r#"pub fn f() -> &'static str { env!("NUMBER") }"#;
    let scratch = Scratch::new(PRINTS_F, &[("a", a)]);
    for rerun in [
        r#"println!("cargo:rerun-if-changed=data/table.txt");"#,
        r#"println!("cargo:rerun-if-changed=data");"#,
        "",
    ] {
        scratch.write("crates/a/build.rs", &script(rerun, 0));
        scratch.write("crates/a/data/table.txt", "3");
        assert_eq!(scratch.output(), "3\n");
        restore(&scratch, "crates/a/data/table.txt", "7");
        assert_eq!(scratch.output(), "7\n", "{rerun}");
        restore(&scratch, "crates/a/build.rs", &script(rerun, 1));
        assert_eq!(scratch.output(), "8\n", "{rerun}");
    }
}

#[test]
#[ignore = "slow: builds a workspace several times"]
fn chmod_and_restored_files_leave_no_further_builds() {
    let library = |number| format!("pub fn f() -> u8 {{ {number} }}");
    let scratch = Scratch::new(PRINTS_F, &[("a", &library(1))]);
    assert_eq!(scratch.output(), "1\n");
    let at_first = count_libraries(&scratch.path("target"));
    assert!(at_first > 0);
    for (number, mode) in [(2, 0o600), (3, 0o644)] {
        restore(&scratch, "crates/a/src/lib.rs", &library(number));
        let file = scratch.path("crates/a/src/lib.rs");
        fs::set_permissions(file, Permissions::from_mode(mode)).unwrap();
        assert_eq!(scratch.output(), format!("{number}\n"));
    }
    assert_eq!(count_libraries(&scratch.path("target")), at_first);
}

#[test]
fn an_error_of_the_users_that_speaks_of_a_disk_is_no_full_disk() {
    let main = r#"compile_error!("quota exceeded"); fn main() {}"#;
    let scratch = Scratch::new(main, &[]);
    assert_has(&scratch.rejection(|_| {}), &["quota exceeded", "main.rs:1"]);
}
