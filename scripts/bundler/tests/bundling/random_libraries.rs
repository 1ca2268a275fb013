//! Programs made of pieces that shadow each other, against what Cargo's build prints.

use fastrand::Rng;

use crate::support::{bundle, check_all, compare_with_cargo, is_thorough, Scratch};

/// In a piece, `#?` becomes a number that no other piece has, and `#x` and `#y` the two libraries.
const LIBRARY: &[&[&str]] = &[
    &["pub fn value() -> u32 { #? }"],
    &[
        "",
        "mod #y { pub fn value() -> u32 { #? } }",
        "pub mod #y { pub fn value() -> u32 { #? } }",
        "pub struct #y; impl #y { pub fn value() -> u32 { #? } }",
        "mod deep { pub mod it { pub fn value() -> u32 { #? } } } pub use deep::it as #y;",
        "mod deep { pub use super::*; pub mod #y { pub fn value() -> u32 { #? } } } pub use deep::*;",
    ],
    &["#[macro_export] macro_rules! pick { () => { #? } }"],
    &[
        "pub mod inner { pub fn picked() -> u32 { pick!() } }",
        "pub mod inner { use crate::pick; pub fn picked() -> u32 { pick!() } }",
        "pub mod inner { macro_rules! pick { () => { #? } } pub fn picked() -> u32 { pick!() } }",
        "pub mod inner { use super::*; pub fn picked() -> u32 { value() } }",
    ],
    &[
        "#[macro_export] macro_rules! get { ($it:expr, $method:ident, $rest:tt) => { $it.$method $rest } }",
        "#[macro_export] macro_rules! get { ($it:expr, $_:tt, $rest:tt) => { $it.size $rest } }",
    ],
    &["pub struct Core; impl Core { pub fn size(&self) -> u32 { #? } } pub struct Wrap;
        impl std::ops::Deref for Wrap { type Target = Core; fn deref(&self) -> &Core { &Core } }
        pub trait Size { fn size(&self) -> u32 { #? } }"],
    &["", "impl Wrap { pub fn size(&self) -> u32 { #? } }"],
    &[
        "",
        "impl Size for Wrap {}",
        "impl Size for Wrap { fn size(&self) -> u32 { #? } }",
        "macro_rules! sized { ($it:ty) => { impl Size for $it {} } } sized!(Wrap);",
        "fn never_called() { impl Size for Wrap {} }",
        "macro_rules! sized { ($($it:ty = $n:expr),*) => { $(impl Size for $it { fn size(&self) -> u32 { $n } })* } }
            struct Idle; sized!(Idle = #?, Wrap = #?);",
        "macro_rules! sized { ($it:ty) => {} }
            fn never_called() { macro_rules! sized { ($it:ty) => { impl Size for $it {} } } sized!(Wrap); }",
    ],
];

const SOLUTION: &[&[&str]] = &[
    &[
        "",
        "mod #x { pub fn value() -> u32 { #? } }",
        "use ::#y::Size as _;",
    ],
    &[
        "macro_rules! pick { () => { #? } }",
        "macro_rules! pick { () => { #? } } use pick; use ::#x::*;",
        "#[macro_use] extern crate #x as first; #[macro_use] extern crate #y as second;",
        "#[macro_use] extern crate #y as first; #[macro_use] extern crate #x as second;",
    ],
    &["mod part {"],
    &[
        "",
        "use super::*;",
        "use ::#x::{inner::*, Size};",
        "use ::#y::inner::picked as value;",
    ],
    &["pub fn values() -> [u32; 4] {"],
    &[
        "",
        "use ::#x::Size;",
        "mod #y { pub fn value() -> u32 { #? } }",
    ],
    &["[#x::value(), #y::value(), pick!(), ::#x::Wrap.size()] } }
    fn main() {
        println!(\"{:?} {} {} {}\", part::values(), #x::value(), #y::value(), pick!());
        println!(\"{} {}\", ::#x::inner::picked(), ::#y::get!(::#y::Wrap, size, ()));
    }"],
];

fn assemble(pieces: &[&[&str]], [x, y]: [&str; 2], random: &mut Rng) -> String {
    let chosen: Vec<&str> = pieces
        .iter()
        .map(|choices| *random.choice(*choices).unwrap())
        .collect();
    let text = chosen.join("\n").replace("#x", x).replace("#y", y);
    let mut parts = text.split("#?");
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |text, part| {
        format!("{text}{}{part}", random.u32(..1 << 30))
    })
}

/// Each seed makes two libraries and a solution.
fn check(seeds: std::ops::Range<u64>) {
    let scratch = Scratch::new("fn main() {}", &[]);
    let mut names = Vec::new();
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let [name, x, y] = ["program", "x", "y"].map(|role| format!("{role}{seed}"));
        scratch.package(&x, "lib.rs", &assemble(LIBRARY, [&x, &y], &mut random), &[]);
        scratch.package(&y, "lib.rs", &assemble(LIBRARY, [&y, &x], &mut random), &[]);
        scratch.package(
            &name,
            "main.rs",
            &assemble(SOLUTION, [&x, &y], &mut random),
            &[&x, &y],
        );
        names.push(name);
    }
    let workspace = scratch.workspace();
    check_all(
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
        |name| {
            let source = bundle(&workspace, name)?;
            compare_with_cargo(&workspace, name, &source)
                .map_err(|error| format!("{error}\n{source}"))
        },
    );
}

#[test]
fn bundles_print_what_cargos_build_prints() {
    check(0..6);
}

#[test]
#[ignore = "slow: many more seeds"]
fn many_more_bundles_print_what_cargos_build_prints() {
    check(6..if is_thorough() { 100 } else { 25 });
}
