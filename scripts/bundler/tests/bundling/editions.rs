//! Libraries of one edition in a bundle of another. Each program prints what its own editions say.

use bundler::Edition;

use crate::support::{assert_has, stdout_of_program, Scratch, PRINTS_F};
use bundler::Verification::Skip;

/// A solution of edition 2024, which prints `a::f()`.
fn with_library(edition: &str, a: &str) -> Scratch {
    let scratch = Scratch::new(PRINTS_F, &[("a", a)]);
    scratch.set_edition("only", "2024");
    scratch.set_edition("a", edition);
    scratch
}

const LOUD: &str = r#"pub struct Loud(pub u8); impl Loud { pub fn get(&self) -> Option<u8> { None } }
    impl Drop for Loud { fn drop(&mut self) { print!("{} ", self.0) } }"#;

#[test]
fn an_older_library_is_migrated_only_in_the_checked_bundle() {
    let a = "\u{feff}// é\r\npub fn f() -> u8 {\r\n    let gen = 7;\r\n    gen\r\n}\r\n";
    let scratch = with_library("2021", a);
    for _ in 0..2 {
        assert_eq!(scratch.output(), "7\n");
    }
    assert_eq!(scratch.read("crates/a/src/lib.rs"), a);
    assert_has(
        &scratch.bundle(|it| it.verification = Skip).unwrap().source,
        &["let gen = 7"],
    );
}

#[test]
#[ignore = "slow: builds a workspace for each library"]
fn what_does_not_compile_or_differs_as_it_is_written_is_migrated() {
    let if_let = format!(
        r#"{LOUD} pub fn f() -> u8 {{ if let Some(x) = Loud(1).get() {{ x }} else {{ print!("else "); 0 }} }}"#
    );
    for (edition, a, expected) in [
        ("2021", "pub fn f() -> u8 { let [&(a, ref b)] = &[&(1, 2)]; a + b }", "3"),
        ("2021", "fn n(v: &[u8]) -> impl Iterator<Item = usize> { 0..v.len() }
            pub fn f() -> usize { let mut v = vec![1]; let it = n(&v); v.push(2); it.count() }", "1"),
        ("2021", "static mut V: Vec<u8> = Vec::new(); pub fn f() -> usize { unsafe { V.push(1); V.len() } }", "1"),
        ("2021", "extern \"C\" { fn abs(x: i32) -> i32; } pub fn f() -> i32 { unsafe { abs(-4) } }", "4"),
        ("2021", &if_let, "else 1 0"),
        ("2021", "pub fn f() -> bool { let cell = std::cell::RefCell::new(vec![true]);
            let found = if let Some(&it) = cell.borrow().get(3) { it } else { cell.try_borrow_mut().is_ok() }; found }", "false"),
        ("2021", "pub fn f() -> bool { let lock = std::sync::Mutex::new(vec![true]);
            let found = if lock.is_poisoned() { true } else if let Some(&it) = lock.lock().unwrap().get(3) { it }
                else { lock.try_lock().is_ok() }; found }", "false"),
        ("2018", r#"pub fn f() -> u8 { let x = std::hint::black_box(7); assert!(x > 0, format!("bad {}", x));
            if x > 8 { panic!(x.to_string()) } if x > 9 { panic!(format!("{}", x)) } x }"#, "7"),
        ("2015", "pub trait T { fn t(&self, &Fn(u8) -> u8) -> u8; }
            impl T for u8 { fn t(&self, f: &Fn(u8) -> u8) -> u8 { f(*self) } } pub fn f() -> u8 { 6.t(&|x| x + 1) }", "7"),
        ("2015", "#![no_std] use core::cmp::max; pub fn f() -> u8 { let async = 1; max(async, 2) }", "2"),
        ("2021", "pub fn f() -> usize { let b: Box<[u8]> = Box::new([1]); size_of_val(&b.into_iter().next().unwrap()) }", "8"),
        ("2018", "pub fn f() -> usize { size_of_val(&[1u8].into_iter().next().unwrap()) }", "8"),
        ("2015", "mod m { pub trait T { fn t(&self, u8) -> u8 { 5 } } impl T for u8 {} }
            pub fn f() -> u8 { let async: &::m::T = &1u8; match async.t(0) { 0...9 => 5, _ => 0 } }", "5"),
    ] {
        assert_eq!(with_library(edition, a).output(), format!("{expected}\n"), "{a}");
    }
}

#[test]
#[ignore = "slow: builds a workspace twice"]
fn an_included_file_is_migrated_as_it_is_now_whatever_its_time() {
    let scratch = with_library("2021", r#"include!("part.rs");"#);
    let path = scratch.path("crates/a/src/part.rs");
    for (text, expected) in [
        ("let gen = 7; gen", "7\n"),
        ("let (_, gen) = (0, 8); gen", "8\n"),
    ] {
        scratch.write(
            "crates/a/src/part.rs",
            &format!("pub fn f() -> u8 {{ {text} }}"),
        );
        let file = std::fs::File::open(&path).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        assert_eq!(scratch.output(), expected);
    }
}

#[test]
#[ignore = "slow: builds a workspace for each library"]
fn when_memory_is_freed_does_not_matter() {
    for (body, expected) in [
        ("let copy = vec![1, 2]; copy.iter().map(u8::to_string).collect::<Vec<_>>().concat()", "12"),
        ("if let Some(it) = \"A b\".to_lowercase().split(' ').next() { it.to_owned() } else { String::new() }", "a"),
        ("let kept = String::from(\"x\"); if kept.len() > 1 { drop(kept) }
            std::collections::BTreeMap::from([(1, String::new())]).len().to_string()", "1"),
        ("if let Some(it) = vec![String::from(\"y\")].pop() { it } else { format!(\"{}\", 0) }", "y"),
        ("let shared = std::rc::Rc::new(vec![1]); shared.clone().len().to_string()", "1"),
        ("let shared = std::sync::Arc::new(vec![1]); shared.clone().len().to_string()", "1"),
        ("let fail = || std::io::Error::other(\"\"); let first = fail(); (fail().kind() == first.kind()).to_string()", "true"),
        ("use std::collections::*; let make = || (BinaryHeap::from([1]), VecDeque::from([2]), HashSet::from([3]).into_iter());
            let first = make(); (first.0.len() + make().1.len()).to_string()", "2"),
        ("let make = || -> Box<dyn Fn() -> u8> { Box::new(|| 2) }; let one = make(); (one() + make()()).to_string()", "4"),
        ("let map = std::collections::HashMap::from([(1, vec![2])]); let cell = std::cell::RefCell::new(3);
            let text = map.clone().len().to_string() + &cell.borrow().to_string(); text.clone().to_uppercase()", "13"),
    ] {
        let a = format!("pub fn f() -> String {{ {body} }}");
        let scratch = with_library("2021", &a);
        let bundle = scratch.bundle(|_| {}).unwrap();
        assert_eq!((stdout_of_program(&bundle), bundle.warnings), (format!("{expected}\n"), vec![]), "{a}");
        assert!(bundle.source.contains(&a), "it was migrated");
    }
}

#[test]
#[ignore = "slow: tries every fallback"]
fn when_code_runs_or_a_borrow_or_a_lock_ends_does_matter() {
    for body in [
        "let _first = Loud(1); Loud(2).get().is_some()",
        "let _first = vec![Loud(1)]; vec![Loud(2)].is_empty()",
        "let it: Box<dyn Send> = Box::new(Loud(1)); size_of_val(&*it) + size_of_val(&*(Box::new(Loud(2)) as Box<dyn Send>)) > 0",
        "#[derive(Debug)] struct Fault(u8); impl Drop for Fault { fn drop(&mut self) { Loud(self.0); } }
            impl std::fmt::Display for Fault { fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) } }
            impl std::error::Error for Fault {} let _first = Loud(1); std::io::Error::other(Fault(2)).raw_os_error().is_none()",
        "let cell = std::cell::RefCell::new(1); let it = ({ vec![cell.borrow()].len() }, cell.try_borrow_mut().is_ok()); it.1",
        "let lock = std::sync::Mutex::new(1); let it = ({ *lock.lock().unwrap() + 1 }, lock.try_lock().is_ok()); it.1",
        "let one = std::rc::Rc::new(1); let it = ({ *one.clone() + 1 }, std::rc::Rc::strong_count(&one)); it.1 > 1",
    ] {
        let a = format!("{LOUD}\npub fn f() -> bool {{ {body} }}");
        let expected = [
            "differs from Cargo's build in `a::f` (crates/a/src/lib.rs:3)",
            "drops a value at another moment",
        ];
        let scratch = with_library("2021", &a);
        assert_has(&(scratch.rejection(|it| it.editions = vec![Edition::E2024]) + body), &expected);
        assert_eq!(scratch.bundle(|_| {}).unwrap().edition, Edition::E2021, "{body}");
    }
}

#[test]
#[ignore = "slow: builds a workspace"]
fn a_library_with_the_name_of_a_part_of_std_is_a_library_on_both_sides() {
    let main = r#"fn main() { let _table = hashbrown::Table; println!("{:?}", std::collections::HashSet::from([1])) }"#;
    let library = "pub struct Table; impl Drop for Table { fn drop(&mut self) {} }";
    assert_eq!(
        Scratch::new(main, &[("hashbrown", library)]).output(),
        "{1}\n"
    );
}

#[test]
#[ignore = "slow: builds a workspace twice"]
fn the_bundle_is_2024_only_if_a_library_needs_that() {
    for (a, edition) in [
        ("pub fn f() -> u8 { 1 }", Edition::E2021),
        (
            "pub fn f() -> u8 { if let x = 1 && x > 0 { x } else { 0 } }",
            Edition::E2024,
        ),
    ] {
        let scratch = Scratch::new(PRINTS_F, &[("a", a)]);
        scratch.set_edition("a", "2024");
        let bundle = scratch.bundle(|_| {}).unwrap();
        assert_eq!(
            (bundle.edition, stdout_of_program(&bundle), bundle.warnings),
            (edition, "1\n".into(), vec![])
        );
    }
}

#[test]
#[ignore = "slow: migrates a solution"]
fn the_solution_is_migrated_too_but_only_in_the_bundle() {
    let main = r#"fn main() { let (gen, cell) = (3, std::cell::RefCell::new(vec![true]));
        let found = if let Some(&it) = cell.borrow().get(gen) { it } else { cell.try_borrow_mut().is_ok() };
        println!("{found}"); }"#;
    for main in [main.to_owned(), main.replace("gen", "at")] {
        let scratch = Scratch::new(&main, &[]);
        assert_eq!(
            scratch.output_with(|it| it.editions = vec![Edition::E2024]),
            "false\n"
        );
    }
}

#[test]
#[ignore = "slow: tries every edition"]
fn an_edition_that_does_not_help_is_not_suggested() {
    // No edition lets a path name a macro that another macro exports.
    let a = "macro_rules! id { ($($t:tt)*) => { $($t)* } } id! { #[macro_export] macro_rules! m { () => { 1 } } } pub fn f() -> u8 { m!() }";
    let rejection = with_library("2015", a).rejection(|_| {});
    assert!(
        rejection.contains("--> crates/a/src/lib.rs:1:") && !rejection.contains("--edition"),
        "{rejection}"
    );
}

#[test]
#[ignore = "slow: tries every fallback"]
fn older_closures_excuse_only_the_functions_that_handle_them() {
    let closures = "pub fn make(pair: (u8, u64)) -> impl Fn() -> u8 { move || pair.0 }
        pub fn relay() -> impl Fn() -> u8 { make((1, 2)) }
        pub fn boxed(pair: (u8, String)) -> Box<dyn Fn() -> u8> { Box::new(move || pair.0) }
        #[macro_export] macro_rules! first { ($pair:expr) => { (0..1).map(|_| $pair.1).sum::<u8>() } }";
    let main = r#"fn main() {
        let pair = (9u64, 1u8);
        println!("{} {} {} {}", a::relay()(), a::boxed((1, String::new()))(), a::first!(pair), a::f(&[(1, 2)]))
    }"#;
    let with = |body: &str| {
        let scratch = Scratch::new(main, &[("a", &format!("{closures}\n{body}"))]);
        scratch.set_edition("a", "2018");
        scratch.append(
            "crates/a/Cargo.toml",
            "[features]\ndefault = ['last']\nlast = []",
        );
        scratch
    };
    assert_eq!(
        with("pub fn f(it: &[(u8, u8); 1]) -> u8 { it[0].1 }").output(),
        "1 1 1 2\n"
    );
    // The bundle reads an exported macro's feature as the solution's, and so takes another field.
    let wrong = r#"#[macro_export] macro_rules! pick { ($it:expr) => {{
            #[cfg(feature = "last")] let it = $it.1; #[cfg(not(feature = "last"))] let it = $it.0; it }} }
        pub fn f(it: &[(u8, u8); 1]) -> u8 { Some(pick!(it[0])).map(|x| x + 1).unwrap() }"#;
    assert_has(
        &with(wrong).rejection(|_| {}),
        &["in `a::f`", "uses another field"],
    );
}
