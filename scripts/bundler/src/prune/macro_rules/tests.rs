use super::*;
use crate::syntax::lex;

/// Spells out `tokens` without white space.
fn spelled(tokens: &[Token]) -> String {
    let spell = |token: &Token| match (token.kind, token.word()) {
        (Kind::Group, "(") => format!("({})", spelled(&token.inner)),
        (Kind::Group, "[") => format!("[{}]", spelled(&token.inner)),
        (Kind::Group, "{") => format!("{{{}}}", spelled(&token.inner)),
        (Kind::Group, _) => spelled(&token.inner),
        _ => token.text.to_owned(),
    };
    tokens.iter().map(spell).collect()
}

fn expansion(rules: &str, arguments: &str) -> String {
    let rules = lex(rules).unwrap();
    let arguments = lex(arguments).unwrap();
    let store = TokenStore::new();
    let rule = matching_rule(&rules, &arguments, &store).unwrap().unwrap();
    spelled(rule.expand(&mut Budget::default()).unwrap())
}

/// Asserts that each call expands here to the string literals that rustc expands it to. `s!` stands
/// for `stringify!`.
macro_rules! assert_as_rustc {
    ($rules:tt $($call:tt)+) => {{
        macro_rules! m $rules
        let inside = |group: &'static str| &group[1..group.len() - 1];
        $(
            let ours = expansion(inside(stringify!($rules)), inside(stringify!($call)));
            let rustcs: &[&str] = &m! $call;
            let rustcs = rustcs.iter().map(|it| format!("s!({}),", it.replace([' ', '\n'], "")));
            let rustcs = format!("[{}]", String::from_iter(rustcs));
            assert_eq!(ours.replace(' ', ""), rustcs);
        )+
    }};
}
use stringify as s;

#[test]
#[rustfmt::skip]
fn fragments_end_where_rustc_ends_them() {
    assert_as_rustc!({ ($($x:ty)*) => { [$(s!($x),)*] } }
        (<A as B>::C u8 a::B<C, Vec<D>> &'a mut [T] *const u8 fn(u8) -> u8 Box<dyn Fn(u8) -> u8>)
        ((A, B) [u8; 2] dyn A + Send + 'a for<'a> extern "C" fn(&'a u8) ! m!(1) A::<B> _));
    assert_as_rustc!({ ($($x:expr),* $(,)?) => { [$(s!($x),)*] } }
        (|a: A<B, C>, b| a < b, f::<A, B>(1), x as M<A, B>, <A as B<C, D>>::E, a | b, a || b,)
        (move || -> M<A, B> { 1 }, if a < b { 1 } else { 2 }, -1, a << 2 > b, x as u8 <= 3, 1..));
    assert_as_rustc!({ ($($x:expr)*) => { [$(s!($x),)*] } } (1 a.b() c + 2 "d" true));
    assert_as_rustc!({ ($($x:tt)*) => { [$(s!($x),)*] } } (+= << <<= + = && ..= 'a -> +- ::));
    assert_as_rustc!({ ($($x:pat => $y:literal),*) => { [$(s!($x), s!($y),)*] } }
        (Some(a) => -1, 1..=2 => "b", A::B { c } => true));
    assert_as_rustc!({ ($($x:item)*) => { [$(s!($x),)*] } }
        (#[a] pub struct A; fn f() -> u8 { 1 } const C: A = A { b: 1 }; m!(1);));
    assert_as_rustc!({ ($($(#[$m:meta])* $v:vis struct $p:path;)*) => { [$($(s!($m),)* s!($v), s!($p),)*] } }
        (#[a::b(c)] #[d = "e"] pub(crate) struct a::B<C>; struct D;));
}

#[test]
#[rustfmt::skip]
fn the_first_rule_that_matches_is_taken() {
    assert_as_rustc!({
        (+) => { [s!(plus),] };
        (@at $x:ident) => { [s!(at),] };
        ($x:ident) => { [s!(name),] };
        ($x:literal) => { [s!(literal),] };
        ($x:ty, $($y:ty),+) => { [s!(types),] };
        ($x:block) => { [s!(block),] };
        ($($x:tt)*) => { [s!(other),] };
    } (+) (+=) (@at fn) (a) (_) (1) (A, B<C, D>) (A,) (A, B,) ({ 1 }) ());
}

#[test]
#[rustfmt::skip]
fn repetitions_nest_and_run_side_by_side() {
    assert_as_rustc!({ ($t:ident: $($a:ident [$($b:tt)*])* ; $($c:literal)*) => { [$(s!($c), $(s!($t $a $b),)*)*] } }
        (T: A [1 2] B [] C [3]; 7 8 9));
}

#[test]
fn a_doc_comment_matches_an_attribute() {
    let rules = "($(#[$m:meta])* $name:ident) => { $(#[$m])* struct $name; }";
    assert_eq!(expansion(rules, "/// Text.\nA"), "#[doc=\"\"]structA;");
}
