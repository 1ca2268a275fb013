//! An import that is not used costs nothing, and one that may be used stays.

use crate::support::{assert_has, stdout_of_program, Scratch};
use bundler::Verification::{Compare, Skip};

/// The trait shares a method's name with `std`.
const HEAVY: &str = "pub struct Heavy; pub fn weight() {} pub trait Float { fn abs(self) -> u8; }
    impl Float for char { fn abs(self) -> u8 { 9 } } pub mod prelude { pub use crate::*; }";

/// To the pruner an `extern` block might define any name, so only rustc can tell that a glob over
/// this is not used.
const DEFINES: &str = r#"extern "C" {}
    macro_rules! define { ($($it:tt)*) => { $($it)* } } define!(pub struct Made;);"#;

const MACROS: &str =
    "#[macro_export] macro_rules! set { ($name:ident: $it:expr) => { let $name = $it; } }
    #[macro_export] macro_rules! weigh { ($from:ident) => { $from::weight() } }";

const MAIN: &str = r#"fn main() { let weight = (-1i8).abs(); println!("{weight}") }"#;

/// `own` is a library of the workspace, and the others are somebody else's.
fn with(main: &str, own: &str) -> Scratch {
    with_heavy(main, own, &format!("{HEAVY} {DEFINES}"))
}

fn with_heavy(main: &str, own: &str, heavy: &str) -> Scratch {
    let derive = "use proc_macro::TokenStream as T; #[proc_macro_attribute] pub fn same(_: T, it: T) -> T { it }";
    let libraries = [
        ("own", own),
        ("heavy", heavy),
        ("macros", MACROS),
        ("derive", derive),
    ];
    let scratch = Scratch::new(main, &libraries);
    scratch.append("crates/derive/Cargo.toml", "[lib]\nproc-macro = true");
    scratch.append(
        "Cargo.toml",
        "exclude = ['crates/heavy', 'crates/macros', 'crates/derive']",
    );
    scratch
}

#[test]
fn a_template_leaves_only_its_lines() {
    let imports = "use derive::same;\r\nuse heavy::{\r\n    prelude::*,\r\n    Float as _,\r\n};\r\nuse macros::*;";
    let scratch = with(
        &format!("\u{feff}#![allow(unused_imports)]\n{imports}\nuse std::fmt;\n{MAIN}"),
        "",
    );
    for verification in [Compare, Skip] {
        let bundle = scratch.bundle(|it| it.verification = verification).unwrap();
        let expected = format!("#![allow(unused_imports)]\n\n\n\n\n\n\nuse std::fmt;\n{MAIN}\n");
        assert_eq!((bundle.source, bundle.warnings), (expected, vec![]));
    }
}

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn what_is_not_used_brings_no_code_wherever_it_is_imported() {
    let prelude = "pub use {derive::same, heavy::*, macros::*};";
    let sets =
        r#"fn main() { set!(heavy: (-1i8).abs()); let weight = heavy; println!("{}", weight) }"#;
    for (main, own) in [
        (format!("use heavy::Float; {MAIN}"), ""),
        (format!("fn unused() {{ use heavy::*; }} {MAIN}"), ""),
        (format!("use macros::set; {sets}"), ""),
        (
            format!("mod prelude {{ {prelude} }} use prelude::*; {sets}"),
            "",
        ),
        (
            format!("pub mod prelude {{ {prelude} }} use prelude::*; {sets}"),
            "",
        ),
        (format!("use own::*; {sets}"), prelude),
        (
            format!("{prelude} #[cfg(LOCAL)] fn trace() {{ eprintln!() }} {sets}"),
            "",
        ),
    ] {
        // rustc counts a variable as a use of a glob that has its name, which leaves it to the pruner.
        let scratch = if main.contains(prelude) || own == prelude {
            with_heavy(&main, own, HEAVY)
        } else {
            with(&main, own)
        };
        let bundle = scratch.bundle(|_| {}).unwrap();
        assert!(!bundle.source.contains("mod heavy"), "{}", bundle.source);
        assert_eq!(
            (&*stdout_of_program(&bundle), bundle.warnings),
            ("1\n", vec![])
        );
    }
}

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn what_is_used_in_any_way_stays() {
    for main in [
        format!("use heavy::*; fn never_called() {{ 'a'.abs(); }} {MAIN}"),
        format!(
            "use heavy::*; mod prelude {{}} fn f() {{ use heavy::*; prelude::weight() }} {MAIN}"
        ),
        format!(
            "use heavy::*; #[cfg(JUDGE)] mod prelude {{}} fn f() {{ prelude::weight() }} {MAIN}"
        ),
        format!("use macros::weigh; fn f() {{ weigh!(heavy) }} {MAIN}"),
        format!(
            "use heavy::{{Float, Made}}; fn f(_: Made) {{ debug_assert!('a'.abs() > 0) }} {MAIN}"
        ),
    ] {
        assert_eq!(with(&main, "").output(), "1\n");
    }
    for code in ["'a'.abs();", "trace!();"] {
        let main = format!(
            "use heavy::Float; use macros::*; macro_rules! trace {{ () => {{ 'a'.abs() }} }}
            fn f() {{ #[cfg(JUDGE)] {code} }} {MAIN}"
        );
        let source = with(&main, "").bundle(|_| {}).unwrap().source;
        assert_has(&source, &["use heavy::Float;", "impl Float for char"]);
        assert!(!source.contains("macros"), "{source}");
    }
}

/// The ways to write a macro that prints only in some builds.
const DEBUG_MACROS: [&str; 3] = [
    r#"#[macro_export] macro_rules! trace { ($it:expr) => { #[cfg(debug_assertions)] eprintln!("{:?}", $it); } }"#,
    r#"#[cfg(debug_assertions)] #[macro_export] macro_rules! trace { ($it:expr) => { eprintln!("{:?}", $it); } }
        #[cfg(not(debug_assertions))] #[macro_export] macro_rules! trace { ($it:expr) => {} }"#,
    r#"#[macro_export] macro_rules! local { ($it:stmt) => { #[cfg(debug_assertions)] { $it } } }
        #[macro_export] macro_rules! trace { ($it:expr) => { $crate::local!(eprintln!("{:?}", $it)); } }"#,
];

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn a_debug_macro_keeps_the_imports_that_it_uses_and_no_others() {
    for rules in DEBUG_MACROS {
        for (start, library) in [(rules, ""), ("use own::trace;", rules)] {
            let with_call = |imports: &str, argument: &str| {
                let main = format!(
                    r#"use macros::*; use derive::same; {imports} {start} #[derive(Debug)] struct Heavy(i8);
                    fn main() {{ let weight = Heavy(-1); trace!({argument}); println!("{{}}", weight.0.abs()) }}"#
                );
                with_heavy(&main, library, HEAVY)
            };
            // This is compiled with debug assertions, which Cargo's build is not.
            assert_eq!(with_call("use heavy::Float;", "'a'.abs()").output(), "1\n");
            let unused = with_call("use heavy::{weight, *};", "(weight.0.pow(2), Heavy(1))");
            let source = unused.bundle(|_| {}).unwrap().source;
            assert!(
                !source.contains("mod heavy") && !source.contains("mod macros"),
                "{source}"
            );
        }
    }
}

#[test]
#[ignore = "slow: builds a workspace"]
fn an_import_stays_if_one_of_two_expansions_uses_it() {
    let main = format!(
        "macro_rules! twice {{ ($it:item) => {{ fn one() {{ $it }} fn other() {{ $it 'a'.abs(); }} }} }}
        twice!(use heavy::Float;); use macros::*; {MAIN}"
    );
    assert_eq!(with(&main, "").output(), "1\n");
}
