use super::*;
use crate::syntax::Tokens;

fn library(text: &TracedText) -> [LibraryModule<'_>; 1] {
    [LibraryModule {
        name: "lib",
        text,
        is_ours: true,
        is_kept_whole: false,
        is_unread: false,
    }]
}

#[test]
fn a_path_resolves_to_every_definition_that_it_can_mean() {
    let source = "mod lib {
        pub use self::a::*;
        pub use self::b::renamed as alias;
        pub use std::cmp::max;
        pub fn shadowed(_: u8) {}
        mod a { pub use super::*; pub fn shadowed() {} pub fn globbed() {} fn private() {} }
        mod b { pub use super::a::globbed as renamed; }
    }";
    let source = &TracedText::from(source);
    let (tokens, libraries) = (lex(source).unwrap(), library(source));
    let index = build::index(&tokens, &libraries).unwrap();
    let resolve = |path: &str| {
        let found = index.resolve(index::ROOT, &path.split("::").collect::<Vec<_>>());
        let text = |&id: &Id| &source[index.nodes[id].item.from_keyword.range()];
        (
            found.targets.iter().map(text).collect::<Vec<_>>(),
            found.may_be_foreign,
        )
    };
    assert_eq!(resolve("lib::globbed"), (vec!["fn globbed() {}"], false));
    assert_eq!(resolve("crate::lib::alias"), resolve("lib::globbed"));
    assert_eq!(
        resolve("lib::shadowed").0,
        ["fn shadowed(_: u8) {}", "fn shadowed() {}"]
    );
    assert_eq!(resolve("lib::private"), (vec![], false));
    assert_eq!(resolve("lib::max"), (vec![], true));
}

#[test]
fn the_example_in_the_module_doc_is_true() {
    let doc = include_str!("mod.rs")
        .split("```")
        .nth(1)
        .unwrap()
        .replace("//!", "");
    let (solution, text) = doc.split_at(doc.find("mod lib").unwrap());
    let left = &prune(
        &solution["text".len()..].into(),
        &library(&text.into()),
        Imports::Named,
    )
    .unwrap()
    .1[0];
    for kept in [
        "#[allow(unused_imports)]\nuse std::fmt::Write;",
        "// 2",
        "// 3",
        "fn name",
    ] {
        assert!(left.contains(kept), "{left}");
    }
    assert!(!left.contains("Large"), "{left}");
}

/// Whether `heavy` stays in a library whose user needs only the trait and its impl for `u8`.
fn keeps_heavy(macros: &str, implementor: &str) -> bool {
    let text = format!(
        "mod lib {{ pub trait Make {{ fn make(); }} impl Make for u8 {{ fn make() {{}} }}
        mod other {{ use super::Make; {macros}
        impl Make for {implementor} {{ fn make() {{ heavy() }} }} fn heavy() {{}} }} }}"
    );
    prune(
        &"fn main() { <u8 as lib::Make>::make() }".into(),
        &library(&text.into()),
        Imports::Named,
    )
    .unwrap()
    .1[0]
        .contains("heavy")
}

#[test]
fn a_type_that_a_macro_declares_is_pruned_like_any_other() {
    let newtype = "macro_rules! new { ($n:ident, $t:ty) => { pub struct $n($t); } }";
    assert!(!keeps_heavy(
        &format!("{newtype} new!(Metres, u8);"),
        "Metres"
    ));
    assert!(keeps_heavy(
        &format!("{newtype} new!(Name, String);"),
        "String"
    ));
    let from_std = format!("use std::time::*; {newtype} new!(Wait, Duration);");
    assert!(keeps_heavy(&from_std, "Duration"));
}

#[test]
fn a_rule_that_a_call_cannot_use_keeps_nothing() {
    let with_rule = |rule| {
        let macros =
            format!("macro_rules! new {{ {rule}; ($n:ident) => {{ struct $n; }} }} new!(Tag);");
        keeps_heavy(&macros, "Tag")
    };
    assert!(!with_rule(
        "($n:ident, $v:expr) => { println!(\"{}\", $v); }"
    ));
    assert!(!with_rule("(@inner $($t:tt)*) => { $($t)* }"));
    assert!(!with_rule("($v:literal) => { let _ = $v; }"));
    assert!(with_rule("($($t:tt)*) => { $($t)* }"));
}
