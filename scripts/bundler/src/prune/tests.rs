mod macros;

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

/// Returns what `solution` leaves of the module `lib`, whose text is `module`.
fn left_of(solution: &str, module: &str) -> String {
    let module = module.into();
    let (_, left) = prune(&solution.into(), &library(&module), Imports::Named).unwrap();
    left[0].to_string()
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
    let tokens = lex(source).unwrap();
    let libraries = library(source);
    let token_store = TokenStore::new();
    let index = build::index(&tokens, &libraries, &token_store).unwrap();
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
    let left = left_of(&solution["text".len()..], text);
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
