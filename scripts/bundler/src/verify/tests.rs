//! The comparison must be able to fail, and must not fail for nothing.

use super::*;
use crate::{Pruning, Workspace};

const MAIN: &str = "fn main() { old::closures(); lib::run(std::env::args().count() as u32) }";

const LIBRARY: &str = r#"
struct Noisy(u8);
impl Drop for Noisy { fn drop(&mut self) { println!("{}", self.0) } }
trait Shape { fn unused(&self) {} fn area(&self) -> u32; }
impl Shape for u32 { fn area(&self) -> u32 { *self } }
static mut LEFT: u32 = 0;
static mut RIGHT: u32 = 0;
#[global_allocator]
static ALLOCATOR: std::alloc::System = std::alloc::System;
fn twice(x: u32) -> u32 { x * 2 }
fn thrice(x: u32) -> u32 { x * 3 }
fn field(pair: &(u32, u32)) -> u32 { pair.1 }
fn drops() { let (first, second) = (Noisy(1), Noisy(2)); drop(first); drop(second); }
pub fn run(n: u32) {
    let (a, b) = (twice(n) + 7, thrice(n));
    dbg!(crate::field(&(a, b)));
    drops();
    unsafe { LEFT += 1; RIGHT += 1; LEFT += 2; }
    const FIXED: &dyn Shape = &5;
    let shape: &dyn Shape = if n > 1 { FIXED } else { &a };
    println!("area {} {}", shape.area() - b, (&a as &dyn std::any::Any).is::<Noisy>());
    if a > b { println!("last words"); panic!("too large") }
}"#;

/// In its own edition these closures capture all of `pair`.
const OLD_LIBRARY: &str = "pub fn closures() {
    let pair = (1u64, true);
    let boxed: Box<dyn Fn() -> bool> = Box::new(move || pair.1);
    println!(\"{} {}\", boxed(), (0..3).map(|x| x + pair.0).sum::<u64>());
}";

/// For each edit of the bundle, the function that is said to differ.
fn differences(main: &str, edits: &[(&str, &str)]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = |name, edition| format!("[package]\nname = '{name}'\nedition = '{edition}'\n");
    let dependencies = "[workspace]\n[dependencies]\nlib.path = 'lib'\nold.path = 'old'";
    for (package, manifest, file, text) in [
        ("", manifest("main", 2021) + dependencies, "main.rs", main),
        ("lib", manifest("lib", 2021), "lib.rs", LIBRARY),
        ("old", manifest("old", 2018), "lib.rs", OLD_LIBRARY),
    ] {
        let package = folder.path().join(package);
        fs::create_dir_all(package.join("src")).unwrap();
        fs::write(package.join("Cargo.toml"), manifest).unwrap();
        fs::write(package.join("src").join(file), text).unwrap();
    }
    let (workspace, options) = (Workspace::open(folder.path()).unwrap(), Options::default());
    let draft = Draft::of(workspace.binaries()[0]).unwrap();
    let verifier = Verifier::new(&draft, &options).unwrap();
    let difference = |&(right, wrong): &(&str, &str)| {
        let mut text = draft.text(Pruning::AllLibraries, vec![0]).unwrap();
        let part = text.parts.iter_mut().find(|it| it.text.contains(right));
        let part = part.expect(right);
        part.text = part.text.replacen(right, wrong, 1);
        let difference = verifier.comparer.compare(&text, &verifier.cache).unwrap();
        difference.map(|it| it.split('`').nth(1).unwrap().to_owned())
    };
    edits.iter().map(difference).collect()
}

#[test]
fn a_changed_constant_callee_or_operator_is_flagged_and_a_message_is_not() {
    let edits = [
        (("+ 7", "+ 8"), Some("lib::run")),
        (("twice(n)", "thrice(n)"), Some("lib::twice")),
        (("x * 3", "x + 3"), Some("lib::thrice")),
        (
            ("drop(first); drop(second)", "drop(second); drop(first)"),
            Some("lib::drops"),
        ),
        (("too large\")", "another text\")\n\n"), None),
        (("dbg!(", "\n\n  dbg!("), None),
    ];
    let expected = edits.map(|(_, function)| function.map(String::from));
    assert_eq!(differences(MAIN, &edits.map(|(edit, _)| edit)), expected);
}

#[test]
#[ignore = "slow: compiles a bundle for each edit"]
fn subtler_changes_are_flagged_too() {
    let edits = [
        ("area {}", "aera {}"),
        ("last words", "lost words"),
        ("a > b", "b > a"),
        ("LEFT += 2", "RIGHT += 2"),
        ("LEFT: u32 = 0", "LEFT: u32 = 1"),
        ("{ *self }", "{ 0 }"),
        ("#[global_allocator]", ""),
        ("impl Drop for Noisy", "impl Noisy"),
    ];
    for (edit, difference) in edits.iter().zip(differences(MAIN, &edits)) {
        assert!(difference.is_some(), "{edit:?}");
    }
}

#[test]
#[ignore = "slow: builds a further workspace"]
fn another_field_is_flagged_where_nothing_explains_another_layout() {
    let main = "#[derive(Debug)] struct P(u8, u8, u8);
        fn get(p: &P) -> u8 { p.1 }
        fn main() { println!(\"{}\", get(&P(1, 2, 3))) }";
    let edits = [("p.1", "p.2"), ("p.1", "(p.1)")];
    assert_eq!(
        differences(main, &edits),
        [Some("main::get".to_owned()), None]
    );
}
