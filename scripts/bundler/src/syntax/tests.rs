use super::*;

fn texts(source: &str) -> Vec<&str> {
    lex(source)
        .unwrap()
        .iter()
        .map(|token| token.text)
        .collect()
}

#[test]
fn the_lexer_glues_paths_and_metavariables_and_nests_groups() {
    let source = "$crate::a -> $x .. 'a 'b' /* c */ r#\"}\"# (1, [2]) // d\n/// e";
    let expected = [
        "$crate", "::", "a", "->", "$x", "..", "'a", "'b'", "r#\"}\"#", "(1, [2])", "/// e",
    ];
    assert_eq!(texts(source), expected);
    let tokens = lex("r#type (1, [2])").unwrap();
    assert_eq!((tokens[0].kind, tokens[0].word()), (Kind::Name, "type"));
    assert_eq!(tokens[1].inner[2].range(), 11..14);
}

#[test]
fn the_lexer_points_at_what_is_wrong() {
    for (source, at) in [
        ("a (b", 2),
        ("(a]", 2),
        ("a \"b", 2),
        ("a /* b", 2),
        ("a `", 2),
    ] {
        assert_eq!(lex(source).unwrap_err().at, at, "{source}");
    }
    let nested = |depth| "(".repeat(depth) + &")".repeat(depth);
    assert!(lex(&nested(768)).is_ok());
    assert!(lex(&nested(769)).unwrap_err().to_string().contains("768"));
}

#[test]
fn an_item_has_a_kind_a_name_and_an_end() {
    use ItemKind::*;
    let expected = [
        (
            "/// Doc.\n#[inline] pub(crate) const unsafe fn f() -> Row<{ N }> {}",
            Function,
            "f",
        ),
        ("const C: S = S { x: 1 };", Constant, "C"),
        ("static mut M: u8 = 0;", Constant, "M"),
        ("pub struct T(u8);", Type, "T"),
        ("unsafe impl<T> Send for P<T> where T: Copy {}", Impl, ""),
        ("use a::{b, c};", Use, ""),
        ("extern crate a as b;", ExternCrate, "a"),
        ("extern \"C\" { fn g(); }", Other, ""),
        ("macro_rules! m (() => {});", MacroRules, "m"),
        ("a::m! { x }", MacroCall, ""),
        ("mod r#mod;", Module, "mod"),
    ];
    let source = "#![allow(x)]\n".to_owned() + &expected.map(|(text, ..)| text).join("\n");
    let tokens = lex(&source).unwrap();
    let found = items(&tokens)
        .into_iter()
        .map(|it| (&source[it.tokens.range()], it.kind, it.word()));
    assert_eq!(found.collect::<Vec<_>>(), expected);
    for no_item in ["m!(1)", "x + 1", "const { 1 }", "union!(a) + 1"] {
        assert!(
            Item::starting(&lex(no_item).unwrap()).is_none(),
            "{no_item}"
        );
    }
}

#[test]
fn a_use_tree_has_leaves() {
    let tokens = lex("use a::{self, b::*, c::{d as e}};").unwrap();
    let leaves = imports(&Item::starting(&tokens).unwrap());
    let found: Vec<_> = leaves
        .iter()
        .map(|it| (it.words().join("::"), it.name()))
        .collect();
    let expected = [("a", Some("a")), ("a::b", None), ("a::c::d", Some("e"))];
    assert_eq!(found, expected.map(|(path, name)| (path.to_owned(), name)));
}
