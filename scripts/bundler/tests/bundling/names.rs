//! Names that mean one thing in their crate, and could mean another once the crates are one.
//! Each program must print what the language says, without any fallback.

use crate::support::Scratch;

/// The solution, the libraries `a` and `b`, and the output.
type Program = (&'static str, &'static str, &'static str, &'static str);

fn check(programs: &[Program]) {
    for &(main, a, b, expected) in programs {
        let scratch = Scratch::new(main, &[("a", a), ("b", b)]);
        assert_eq!(scratch.output(), format!("{expected}\n"), "{main}");
    }
}

const ONE: &str = "pub fn f() -> u8 { 1 }";

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn what_is_in_scope_comes_before_a_crate_of_that_name() {
    let hiding = "pub mod b { pub fn f() -> u8 { 2 } } pub mod prelude { pub use crate::*; }";
    check(&[
        (
            r#"use a::*; fn main() { println!("{} {}", b::f(), ::b::f()) }"#,
            hiding,
            ONE,
            "2 1",
        ),
        (
            r#"mod m { pub fn g() -> u8 { let x = b::f(); { use a::prelude::*; 10 * x + b::f() } } }
            fn main() { println!("{}", m::g()) }"#,
            hiding,
            ONE,
            "12",
        ),
        (
            r#"mod b { pub fn f() -> u8 { 3 } }
            mod with { use super::*; pub fn g() -> u8 { b::f() } }
            mod without { pub fn g() -> u8 { b::f() } }
            fn main() { println!("{} {}", with::g(), without::g()) }"#,
            "",
            ONE,
            "3 1",
        ),
        (
            r#"use a::*; fn main() { println!("{}", b::f()) }"#,
            "mod b {}",
            ONE,
            "1",
        ),
        (
            r#"use b::b; fn main() { println!("{}", b::f()) }"#,
            "",
            "pub mod b { pub fn f() -> u8 { 4 } }",
            "4",
        ),
    ]);
}

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn a_macro_name_in_two_crates_keeps_both_meanings() {
    let a = r#"#[macro_export] macro_rules! who { () => { "a" } }
        #[macro_export] macro_rules! ask { () => { who!() } }
        pub mod imported { use crate::who; pub fn f() -> &'static str { who!() } }
        pub mod textual { pub fn f() -> &'static str { ask!() } }
        pub fn say() { println!("std") }"#;
    let b = r#"#[macro_export] macro_rules! who { () => { "b" } }"#;
    check(&[
        (
            r#"#![allow(unused)] macro_rules! who { () => { "main" } }
            fn main() { println!("{} {} {} {}", who!(), a::imported::f(), a::ask!(), a::textual::f()) }"#,
            a,
            b,
            "main a main a",
        ),
        (
            r#"macro_rules! println { () => {} } fn main() { println!(); a::say() }"#,
            a,
            b,
            "std",
        ),
        (
            r#"#[macro_use] extern crate a; #[macro_use] extern crate b; fn main() { println!(who!()) }"#,
            a,
            b,
            "b",
        ),
        (
            r#"#[macro_use] extern crate b; #[macro_use] extern crate a; fn main() { println!(who!()) }"#,
            a,
            b,
            "a",
        ),
        (
            r#"use {a::ask, b::who}; fn main() { println!(ask!()) }"#,
            a,
            b,
            "b",
        ),
        (
            r#"#[macro_use] extern crate a; fn main() { println!(who!()) }"#,
            "pub use b::who;",
            b,
            "b",
        ),
    ]);
}

#[test]
#[ignore = "slow: builds a workspace for each program"]
fn code_that_no_plain_path_names_is_kept() {
    let aligning = "use std::alloc::*; struct Paged; #[global_allocator] static A: Paged = Paged;
        unsafe impl GlobalAlloc for Paged {
            unsafe fn alloc(&self, it: Layout) -> *mut u8 { System.alloc(it.align_to(1 << 16).unwrap()) }
            unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
        }";
    macro_rules! alignment {
        ($start:literal) => {
            concat!(
                $start,
                r#" fn main() {
                let it = std::hint::black_box(Box::new(1u8));
                println!("{}", &*it as *const u8 as usize % (1 << 16) == 0)
            }"#
            )
        };
    }
    let prints_f = r#"fn main() { println!("{}", a::f()) }"#;
    check(&[
        (alignment!("extern crate b;"), "", aligning, "true"),
        (alignment!("use b as _;"), "", aligning, "true"),
        (alignment!("use a as _;"), "use b as _;", aligning, "true"),
        (alignment!(""), "", aligning, "false"),
        (
            r#"fn main() { println!("{}", a::call!(a::Bits(vec![0]), ())) }"#,
            "pub struct Bits(pub Vec<u8>); impl Bits { pub fn len(&self) -> usize { 8 } }
            impl std::ops::Deref for Bits { type Target = [u8]; fn deref(&self) -> &[u8] { &self.0 } }
            #[macro_export] macro_rules! call { ($it:expr, $arguments:tt) => { $it.len $arguments } }",
            "", "8",
        ),
        (
            prints_f,
            "use std::ops::Not; pub struct M; impl M { pub fn not(&self) -> u8 { 1 } }
            impl std::ops::Not for M { type Output = u8; fn not(self) -> u8 { 2 } }
            pub fn unused<T>() where u8: Not<Output = T> {} pub fn f() -> u8 { M.not() }",
            "", "2",
        ),
        (
            prints_f,
            "mod f64 {} trait Zero { fn zero() -> u8 { 5 } } impl Zero for f64 {} pub fn f() -> u8 { f64::zero() }",
            "", "5",
        ),
        (
            prints_f,
            "const CAF\u{c9}: u8 = 1; pub fn f() -> u8 { match 2 { CAFE\u{301} => 0, _ => 6 } }",
            "", "6",
        ),
    ]);
}
