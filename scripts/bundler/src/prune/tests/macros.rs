//! What macros keep. In each library, the names with `unused` in them must go, in any case of
//! letters, and those with `needed` must stay.

use super::left_of;

/// Returns what is left of `library`, whose function `f` the solution calls.
#[track_caller]
fn check(library: &str) -> String {
    let left = left_of(
        "fn main() { lib::f() }",
        &format!("mod lib {{ {library} }}"),
    );
    let count = |text: &str, word| text.to_lowercase().matches(word).count();
    assert_eq!(count(&left, "unused"), 0, "{left}");
    assert_eq!(count(&left, "needed"), count(library, "needed"), "{left}");
    left
}

#[test]
fn a_call_means_the_macro_that_is_in_scope_there() {
    check(
        "mod a { macro_rules! m { () => { unused() } } fn unused() { m!() } }
        macro_rules! m { () => { unused_earlier() } }
        #[macro_use] mod outer { mod inner { #![macro_use] macro_rules! m { () => { needed() } } } }
        mod b { macro_rules! m { () => { unused_private() } } }
        pub fn f() { m!() }
        macro_rules! m { () => { unused_later() } }
        fn needed() {}",
    );
}

#[test]
fn a_call_inside_a_macro_means_what_is_in_scope_at_the_outer_call() {
    check(
        "macro_rules! inner { () => { unused() } }
        macro_rules! outer { ($m:ident) => { inner!(); $m!() } }
        macro_rules! inner { () => { needed_first() } }
        macro_rules! callback { () => { needed_callback() } }
        fn g() { outer!(callback) }
        macro_rules! inner { () => { needed_second() } }
        pub fn f() { g(); outer!(callback) }
        fn needed_first() {} fn needed_second() {} fn needed_callback() {}",
    );
}

#[test]
fn a_macro_in_a_function_hides_its_namesake_until_its_block_ends() {
    check(
        "macro_rules! m { () => { unused() } } macro_rules! n { () => { needed() } }
        pub fn f() { macro_rules! m { () => {} } m!(); { macro_rules! n { () => {} } } n!() }",
    );
}

#[test]
fn a_macro_that_a_function_exports_keeps_that_function() {
    check(
        "fn needed() { #[macro_export] macro_rules! m { () => { needed_too() } } }
        fn unused() { #[macro_export] macro_rules! n { () => {} } }
        mod a { pub fn g() { crate::m!() } fn needed_too() {} }
        pub fn f() { a::g() }",
    );
}

#[test]
fn a_macro_under_a_cfg_hides_nothing() {
    check(
        "macro_rules! m { () => { needed_1() } }
        #[cfg(unix)] #[macro_use] mod a { macro_rules! m { () => { needed_2() } } }
        #[cfg(windows)] macro_rules! m { () => { needed_3() } }
        pub fn f() { #[cfg(test)] macro_rules! m { () => {} } m!() }",
    );
}

#[test]
fn an_import_means_the_macro_that_is_in_scope_there() {
    check(
        "mod a { macro_rules! m { () => { unused() } } pub(crate) use m; }
        mod b { use super::a::*; macro_rules! m { () => { needed() } } pub(crate) use m; }
        pub fn f() { b::m!() }
        fn needed() {}",
    );
}

#[test]
fn a_call_keeps_an_import_that_may_bring_a_macro_from_outside_the_bundle() {
    check(
        "mod a { pub use ::provided::needed; pub fn needed() {} }
        mod b { pub use super::a::needed; }
        fn m() { unused() } macro_rules! m { () => {} }
        pub fn f() { b::needed!(); m!() }",
    );
}

#[test]
fn a_keyword_among_the_arguments_can_start_a_path() {
    check(
        "macro_rules! call { ($module:tt) => { $module::needed() } }
        mod a { pub fn g() { call!(super) } }
        fn needed() {} fn unused() {} pub fn f() { a::g() }",
    );
}

/// A trait that `f` uses for the type `Needed`, and a type that nothing uses.
const TYPES: &str = "pub struct Needed<T = u8>(T); pub struct Unused<T = u8>(T);
    pub trait Zero { fn zero() {} } pub fn f() { <Needed as Zero>::zero() }";

#[test]
fn a_call_goes_when_its_impl_would() {
    for (rule, needed, unused) in [
        ("($t:ty) => { impl Zero for $t {} }", "Needed", "Unused"),
        (
            "($t:ty) => { impl Zero for $t {} }",
            "u8 /* needed */",
            "&'static Unused",
        ),
        (
            "($t:ident<$p:ident>) => { impl<$p> Zero for $t<$p> {} }",
            "Needed<T>",
            "Unused<T>",
        ),
        (
            "($($t:tt)*) => { impl $($t)* {} }",
            "<T> Zero for Needed<T>",
            "Zero for Unused",
        ),
        (
            "($t:ty, $op:tt) => { impl std::ops::Mul<$t> for u8 { fn mul() { 1 $op 2 } } }",
            "Needed, <<",
            "Unused, *=",
        ),
        (
            "(@one $t:ty) => { impl Zero for $t {} }; ($t:ty) => { m!(@one $t); m!(@one &$t); }",
            "Needed",
            "Unused",
        ),
        (
            "($t:ty) => { fn g() { impl Zero for $t {} } }",
            "Needed",
            "Unused",
        ),
        (
            "($f:ident) => { impl Needed { fn $f() {} } }",
            "zero",
            "unused",
        ),
    ] {
        let calls = format!("m!({needed}); m!({unused});");
        check(&format!("{TYPES} macro_rules! m {{ {rule} }} {calls}"));
    }
}

#[test]
fn a_call_in_a_function_keeps_it_only_for_an_impl_that_stays() {
    let definition = "macro_rules! m { ($t:ty) => { impl Zero for $t {} } }";
    check(&format!(
        "{TYPES} {definition} fn needed() {{ m!(Needed); }} fn unused() {{ m!(Unused); }}"
    ));
    check(&format!(
        "{TYPES} fn needed() {{ {definition} m!(u8); }} fn unused() {{ {definition} m!(Unused); }}"
    ));
}

#[test]
fn a_call_loses_the_rounds_that_nothing_needs() {
    let list = "($($t:ty),+ $(,)?) => { $(impl Zero for $t {})+ }";
    let by_one = "($t:ty) => { impl Zero for $t {} }; ($($t:ty),*) => { $(m!($t);)* }";
    let spaced = "($z:ident for $($t:ty)*) => { $(impl $z for $t {})* $(impl Copy for $t {})* }";
    for (rules, arguments, expected) in [
        (
            list,
            "Unused, Needed, Unused<i8>, u8, Unused<i16>,",
            "m!(Needed, u8,)",
        ),
        (by_one, "Unused, Needed", "m!(Needed)"),
        (spaced, "Zero for Needed Unused", "m!(Zero for Needed)"),
    ] {
        let left = check(&format!(
            "{TYPES} macro_rules! m {{ {rules} }} m!({arguments});"
        ));
        assert!(left.contains(expected), "{left}");
    }
}

#[test]
fn a_call_keeps_the_rounds_without_which_it_would_mean_something_else() {
    for rules in [
        "($t:ty) => {}; ($($t:ty),*) => { $(impl Zero for $t {})* }",
        "($($t:ty),*) => { $(impl Zero for $t {})* impl Zero for ($($t),*) {} }",
        "($($t:ty),*) => { #[cfg(unix)] $(impl Zero for $t {})* }",
    ] {
        let call = "struct AlsoNeeded; m!(AlsoNeeded, Needed);";
        check(&format!("{TYPES} macro_rules! m {{ {rules} }} {call}"));
    }
}

#[test]
fn what_a_call_makes_is_pruned_like_written_code() {
    check(
        "macro_rules! new { ($n:ident, $m:ident) => {
            pub mod $n { use super::*; pub fn g() { $m() } }
            macro_rules! $m { () => { $n::g() } }
        } }
        new!(needed, needed_too); new!(unused, unused_too);
        fn needed_too() {} fn unused_too() {}
        macro_rules! method { ($f:ident) => { fn $f() {} } }
        struct S; impl S { method!(needed_method); method!(unused_method); }
        pub fn f() { needed_too!(); S::needed_method() }",
    );
}

#[test]
fn a_call_that_cannot_be_expanded_stays() {
    check(
        "macro_rules! forever { ($($t:tt)*) => { forever!($($t)* $($t)*); } } forever!(needed);
        macro_rules! deep { ($t:tt) => { deep!($t); } } deep!(needed);
        macro_rules! hard { ($s:stmt) => { impl Zero for u8 {} } }
        fn needed() { hard!(let x = 1); }
        ::provided::unknown!(needed);
        pub trait Zero {} pub fn f<T: Zero>() {}",
    );
}
