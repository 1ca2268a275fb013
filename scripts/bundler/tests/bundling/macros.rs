//! Libraries that are built from `macro_rules!`. Each program must print what the language says,
//! without any fallback.

use crate::support::{checked, stdout_of_program, Scratch};

/// Nothing needs the code whose name has `unused` in it.
const MADE_BY_MACROS: &str = "
    #[macro_use] mod tools {
        macro_rules! operator { ($trait:ident $method:ident $op:tt: $($t:ty),*) => { $(
            impl std::ops::$trait for $t { type Output = u32; fn $method(self, it: Self) -> u32 { self.0 $op it.0 } }
        )* } }
    }
    pub trait Unit { fn unit() -> u32; }
    mod impls {
        macro_rules! each {
            ($(#[$doc:meta])* $name:ident = $unit:expr) => {
                $(#[$doc])* pub struct $name(pub u32);
                impl $crate::Unit for $name { fn unit() -> u32 { $unit } }
            };
            ($($name:ident = $unit:expr;)*) => { $($crate::impls::each!($name = $unit);)* };
        }
        pub(crate) use each;
    }
    pub mod units {
        crate::impls::each! { UnusedFirst = 1; Sum = 2; UnusedLast = crate::unused(); }
        crate::impls::each!(/** Documented. */ Product = 3);
        operator!(Shl shl <<: Sum, UnusedFirst, Product);
    }
    pub mod other {
        macro_rules! each { ($t:ty) => { impl crate::Unit for $t { fn unit() -> u32 { 4 } } } }
        pub struct UnusedToo;
        each!(UnusedToo);
        pub fn never_called() { each!(u8); }
    }
    pub fn unused() -> u32 { 0 }";

#[test]
fn only_the_calls_and_the_arguments_that_are_needed_stay() {
    let main = r#"use a::{units::*, Unit};
        fn main() { println!("{} {}", Sum(1) << Sum(Sum::unit()), Product::unit() + u8::unit()) }"#;
    let scratch = Scratch::new(main, &[("a", MADE_BY_MACROS)]);
    let bundle = checked(&scratch.workspace(), "only").unwrap();
    assert_eq!(stdout_of_program(&bundle), "4 7\n");
    let source = bundle.source.to_lowercase();
    assert!(!source.contains("unused"), "{}", bundle.source);
}

#[test]
fn crate_in_an_exported_macro_means_the_crate_that_calls_it() {
    let main = r#"const N: u8 = 1;
        fn main() { println!("{} {} {} {}", b::renamed!(), a::f(), b::f(), b::outer!()) }"#;
    let a = "const N: u8 = 2; pub fn f() -> u8 { b::for_a!() }";
    let b = "const N: u8 = 3;
        #[macro_export] macro_rules! for_main { () => { crate::N } }
        #[macro_export] macro_rules! through_outer { () => { crate::N } }
        #[macro_export] macro_rules! outer { () => { $crate::through_outer!() } }
        #[macro_export] macro_rules! for_a { () => { crate::N } }
        #[macro_export] macro_rules! inner { () => { { use crate::N as M; M + crate::N } } }
        #[macro_export] macro_rules! for_itself { () => { inner!() } }
        pub use for_main as renamed;
        pub fn f() -> u8 { for_itself!() }";
    let scratch = Scratch::new(main, &[("a", a), ("b", b)]);
    assert_eq!(scratch.output(), "1 2 6 1\n");
}
