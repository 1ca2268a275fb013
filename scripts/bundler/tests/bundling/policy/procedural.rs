//! Procedural macros are expanded, or the bundle is refused.

use bundler::Verification::Skip;

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};

/// One macro of each kind, and some that are hard to expand. They use no crate, to build quickly.
const MACROS: &str = r##"//! A crate with a module in a file of its own.
use proc_macro::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
mod words;

fn parse(text: &str) -> TokenStream { text.parse().unwrap() }

/// Prints a word before the function's body runs.
#[proc_macro_attribute]
pub fn greet(_: TokenStream, item: TokenStream) -> TokenStream {
    let mut tokens = Vec::from_iter(item);
    let mut body = parse(&format!("print!(\"{} \");", words::GREETING));
    body.extend(tokens.pop());
    tokens.push(Group::new(Delimiter::Brace, body).into());
    tokens.into_iter().collect()
}

#[proc_macro_attribute]
pub fn same(_: TokenStream, item: TokenStream) -> TokenStream { item }

#[proc_macro_derive(Named, attributes(note))]
pub fn named(item: TokenStream) -> TokenStream {
    let mut words = item.into_iter().map(|it| it.to_string());
    let name = words.by_ref().skip_while(|it| it != "struct").nth(1).unwrap();
    parse(&format!("impl {name} {{ pub fn name<'a>(&'a self) -> &'a str {{ {name:?} }} }}"))
}

#[proc_macro]
pub fn plus_one(mut input: TokenStream) -> TokenStream { input.extend(parse("+ 1")); input }

#[proc_macro]
pub fn plus_two(input: TokenStream) -> TokenStream { plus_one(plus_one(input)) }

#[proc_macro]
pub fn function(name: TokenStream) -> TokenStream {
    parse(&format!("pub fn {name}() -> u8 {{ b::plus_one!(4) }}"))
}

macro_rules! exports {
    ($name:ident) => { #[proc_macro] pub fn $name(_: TokenStream) -> TokenStream { parse("7") } };
}
exports!(seven);

/// Declares an `x` that hygiene hides from the expression.
#[proc_macro]
pub fn hidden_x(expression: TokenStream) -> TokenStream {
    let mut body = parse("let");
    body.extend([TokenTree::from(Ident::new("x", Span::mixed_site()))]);
    body.extend(parse("= std::hint::black_box(9u8);"));
    body.extend(expression);
    TokenTree::from(Group::new(Delimiter::Brace, body)).into()
}
"##;

/// The library `a` has the text `library`, and re-exports the macros of `b`.
fn with_macros(main: &str, library: &str) -> Scratch {
    let a = format!("pub use b::*;\n{library}");
    let scratch = Scratch::new(main, &[("a", &a), ("b", MACROS)]);
    scratch.append("crates/b/Cargo.toml", "[lib]\nproc-macro = true");
    scratch.write(
        "crates/b/src/words.rs",
        r#"pub const GREETING: &str = "hello";"#,
    );
    scratch
}

#[test]
#[ignore = "slow: builds a procedural macro twice"]
fn every_kind_is_expanded_in_the_solution_and_its_library_and_again_after_an_edit() {
    let main = r#"use a::{greet as hello, Named};
#[macro_use]
extern crate b;

/// Documented.
#[derive(Clone)]
#[a::same]
#[derive(Named, Default)]
struct Point { #[note] _x: u8 }

b::function!(five);

macro_rules! three { () => { plus_one!(2) } }

#[inline(never)]
#[cfg_attr(not(LOCAL), hello)]
fn main() {
    // Ça reste: a comment.
    let product = plus_one!(1) * plus_two!(plus_one!(0));

    println!("{product} {} {} {} {}", Point::default().clone().name(), five(), three!(), a::f());
}
"#;
    let library =
        "#[derive(Named)] struct Inner;\n#[greet] pub fn f() -> String { Inner.name().into() }";
    let scratch = with_macros(main, library);
    scratch.set_edition("a", "2018");
    let bundle = scratch.bundle(|_| {}).unwrap();
    assert_eq!(
        stdout_of_program(&bundle),
        "hello hello 6 Point 5 3 Inner\n"
    );
    assert_eq!(bundle.warnings, [""; 0]);
    assert_has(
        &bundle.source,
        &["{\n    // Ça reste: a comment.\n    let product = (1 + 1) * ("],
    );
    assert!(!bundle.source.contains("mod b"), "{}", bundle.source);
    let mut lines = bundle.source.lines();
    let line = 1 + lines.position(|it| it.contains("println!")).unwrap();
    assert_eq!(
        bundle.origin_of(line),
        Some((
            &*scratch.workspace().root().join("crates/only/src/main.rs"),
            21
        ))
    );

    scratch.write(
        "crates/b/src/words.rs",
        r#"pub const GREETING: &str = "hi";"#,
    );
    let unchecked = scratch.bundle(|it| it.verification = Skip).unwrap().source;
    assert!(
        unchecked.contains("\"hi \"") && !unchecked.contains("\"hello \""),
        "{unchecked}"
    );
    assert_eq!(scratch.read("crates/b/src/lib.rs"), MACROS);
}

#[test]
#[ignore = "slow: tries every fallback"]
fn what_text_cannot_express_is_refused_and_an_error_is_the_compilers() {
    let main =
        r#"fn main() { let x = std::hint::black_box(1u8); println!("{}", b::hidden_x!(x)); }"#;
    let scratch = with_macros(main, "");
    assert_has(
        &scratch.rejection(|_| {}),
        &["differs from Cargo's build in `only::main`"],
    );

    let main = "macro_rules! unit { ($name:ident) => { #[derive(b::Named)] struct $name; } }
        unit!(A); unit!(B); fn main() { A.name(); B.name(); }";
    scratch.write("crates/only/src/main.rs", main);
    assert_has(
        &scratch.rejection(|it| it.verification = Skip),
        &[
            "--> crates/only/src/main.rs:1:",
            "`Named` is a procedural macro of `b`",
            "`macro_rules!`",
        ],
    );

    scratch.write(
        "crates/only/src/main.rs",
        "#[derive(b::Named)]\nenum E {}\nfn main() {}",
    );
    assert_has(
        &scratch.rejection(|_| {}),
        &["the code does not compile", "panicked"],
    );
}

#[test]
#[ignore = "slow: builds a procedural macro twice"]
fn a_macro_may_be_exported_by_a_macro_or_be_switched_off() {
    let main = r#"use b::seven; fn main() { println!("{}", seven!()) }"#;
    let scratch = with_macros(main, "");
    assert_eq!(scratch.output(), "7\n");
    let main =
        r#"use a::greet; #[cfg_attr(LOCAL, greet)] fn main() { println!("{}", a::seven!()) }"#;
    scratch.write("crates/only/src/main.rs", main);
    assert_eq!(scratch.output(), "7\n");
}

#[test]
fn a_macro_that_is_not_called_costs_no_build() {
    let scratch = with_macros(
        PRINTS_F,
        "pub fn f() -> u8 { 1 } #[greet] pub fn unused() {}",
    );
    // It fails if it is built.
    scratch.write("crates/b/src/words.rs", "");
    let bundle = scratch.bundle(|it| it.verification = Skip).unwrap();
    assert!(!bundle.source.contains("greet"), "{}", bundle.source);
}

#[test]
#[ignore = "slow: builds libraries twice over"]
fn a_provided_crate_is_left_out_even_behind_an_inlined_one() {
    let scratch = with_macros(&format!("#[a::same] {PRINTS_F}"), "pub fn f() -> u8 { 1 }");
    for (provided, is_a_inlined) in [("a", false), ("b", true)] {
        let bundle = scratch.bundle(|it| it.provided = vec![provided.into(), "absent".into()]);
        let bundle = bundle.unwrap();
        assert_eq!(bundle.source.contains("mod a"), is_a_inlined);
        assert_has(&bundle.source, &["a::same]"]);
        assert_eq!(stdout_of_program(&bundle), "1\n");
        assert_eq!(bundle.warnings, [""; 0]);
    }
    let a = "#[macro_use] extern crate b; pub fn f() -> u8 { two!() }";
    let b = "#[macro_export] macro_rules! two { () => { $crate::two() } } pub fn two() -> u8 { 2 }";
    let scratch = Scratch::new(PRINTS_F, &[("a", a), ("b", b)]);
    assert_eq!(
        scratch.output_with(|it| it.provided = vec!["b".into()]),
        "2\n"
    );
}
