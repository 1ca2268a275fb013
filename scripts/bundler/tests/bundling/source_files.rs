//! Source files as people save them, and as they get them wrong.

mod included;
mod origins;

use crate::support::{bundle, Scratch};

fn with_module(text: &str) -> Result<String, String> {
    let scratch = Scratch::new("mod part;\nfn main() {}\n", &[]);
    scratch.write("crates/only/src/part.rs", text);
    bundle(&scratch.workspace(), "only")
}

#[test]
fn bom_crlf_shebang_and_a_missing_last_newline_change_nothing() {
    let clean = "const TEXT: &str = \"한\n글\";\n// The end.\n";
    let expected = format!("mod part {{\n{clean}}} // mod part\n\nfn main() {{}}\n");
    for saved in [
        clean,
        &format!("\u{feff}{clean}"),
        &clean.replace('\n', "\r\n"),
        clean.trim_end(),
    ] {
        assert_eq!(with_module(saved).unwrap(), expected, "{saved:?}");
    }
    assert_eq!(
        with_module("#!/bin/tool\n").unwrap(),
        with_module("\n").unwrap()
    );
}

#[test]
fn a_syntax_error_names_the_file_and_line() {
    let mistakes = [
        "fn f() { let x = ; }",
        "fn f() {",
        "fn f(]",
        "const S: &str = \"open;",
        "struct Cut",
        "/* open",
    ];
    for mistake in mistakes {
        let error = with_module(&format!("// 첫 줄\n\n{mistake}\n")).unwrap_err();
        assert!(
            error.starts_with("crates/only/src/part.rs:3: syntax error: "),
            "{mistake}: {error}"
        );
    }
}

#[test]
fn a_missing_or_circular_file_is_an_error() {
    let error = with_module("\nmod gone;").unwrap_err();
    assert_eq!(
        error,
        "crates/only/src/part.rs:2: module `gone` has no file"
    );
    let error = with_module("#[path = \"part.rs\"] mod again;").unwrap_err();
    assert_eq!(error, "crates/only/src/part.rs includes itself");
}

#[test]
fn deep_nesting_is_bundled_or_refused_but_never_overflows_the_stack() {
    let nested = |open: &str, close: &str, depth| {
        with_module(&format!(
            "fn f() {{ {}1{}; }}",
            open.repeat(depth),
            close.repeat(depth)
        ))
    };
    for (open, close, depth) in [
        ("(", ")", 760),
        ("if x {", "}", 760),
        ("-", "", 4000),
        ("-", "", 100_000),
    ] {
        assert!(nested(open, close, depth).is_ok(), "{open}");
    }
    let error = nested("(", ")", 100_000).unwrap_err();
    assert!(
        error.starts_with("crates/only/src/part.rs:1: brackets and modules nest more than 768"),
        "{error}"
    );
}

#[test]
fn files_may_name_each_other_128_deep() {
    for (files, is_refused) in [(128, false), (129, true)] {
        let scratch = Scratch::new("include!(\"2.rs\"); fn main() {}", &[]);
        for number in 2..files {
            let text = format!("include!(\"{}.rs\");", number + 1);
            scratch.write(&format!("crates/only/src/{number}.rs"), &text);
        }
        scratch.write(&format!("crates/only/src/{files}.rs"), "struct Last;");
        let error = bundle(&scratch.workspace(), "only").err();
        let expected = "crates/only/src/129.rs: files name each other more than 128 deep";
        assert_eq!(error.as_deref(), is_refused.then_some(expected));
    }
}
