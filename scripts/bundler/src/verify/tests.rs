//! The comparison must be able to fail, and must not fail for nothing.

use super::body::Body;
use super::drops::{DropRules, Drops};
use super::ir::{ProgramIr, Symbol};
use super::*;
use crate::assemble::{assemble, Sources};
use crate::recipe::Recipe;
use crate::{Options, Workspace};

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

/// Returns, for each edit of the bundle, the function that is said to differ.
fn differences(main: &str, edits: &[(&str, &str)]) -> Vec<Option<String>> {
    let folder = tempfile::tempdir().unwrap();
    let manifest = |name, edition| {
        format!("[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '{edition}'\n")
    };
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
    let workspace = Workspace::open(folder.path()).unwrap();
    let options = Options::default();
    let sources = Sources::of(workspace.binaries()[0], &options).unwrap();
    let verifier = Verifier::new(&sources.crates, &sources.cargo_builds).unwrap();
    let difference = |&(right, wrong): &(&str, &str)| {
        let mut text = assemble(&sources, Recipe::smallest(sources.solution, &options)).unwrap();
        let part = text.parts.iter_mut().find(|it| it.text.contains(right));
        let part = part.expect(right);
        part.text = part.text.replacen(right, wrong, 1).into();
        let comparison = (verifier.comparer).compare(&text, Edition::E2021, &verifier.store);
        comparison.unwrap().map(|failure| match failure {
            Failure::Differs(it) => it.explanation.split('`').nth(1).unwrap().to_owned(),
            Failure::Errors(errors) => panic!("{errors}"),
        })
    };
    edits.iter().map(difference).collect()
}

#[test]
fn a_changed_constant_callee_or_operator_is_flagged_and_a_message_is_not() {
    let edits = [
        (("+ 7", "+ 8"), Some("lib::run")),
        (("twice(n)", "thrice(n)"), Some("lib::run")),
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
        ("fn unused(&self) {}", ""),
        ("#[global_allocator]", ""),
        // The older closures are no excuse here.
        ("{ pair.1 }", "{ pair.0 }"),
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

/// Gives `read` the function `@next` of `ir`, as it is compared.
fn body_of<T>(ir: &str, read: impl FnOnce(Body) -> T) -> T {
    let program = ProgramIr::new([ir].into_iter());
    let drops = Drops::new(&program, DropRules::of(&program));
    let only_frees = |name| drops.only_frees(program.symbol(name, 0));
    read(Body::of(program.symbol("@next", 0), only_frees))
}

fn steps_of(instructions: &str) -> Vec<String> {
    let ir = format!("define void @next(i1 %c, i64 %n) {{\nstart:\n{instructions}\n}}\n");
    let spelled = |step: &body::Step| {
        let words = [&[&*step.operation], &step.symbols[..], &step.constants].concat();
        words.join(" ")
    };
    body_of(&ir, |body| body.steps.iter().map(spelled).collect())
}

#[test]
fn the_example_in_the_module_doc_is_true() {
    let doc = include_str!("mod.rs").split("```").nth(1).unwrap();
    body_of(&doc.replace("//! ", ""), |body| {
        let steps = body
            .steps
            .iter()
            .map(|it| (&*it.operation, &it.constants[..]));
        assert_eq!(
            Vec::from_iter(steps),
            [("add i32", &["1"][..]), ("ret", &[])]
        );
        assert_eq!(body.offsets, ["4"]);
        // The parameters, and then each line's result before its operands.
        assert_eq!(body.flow, [0, 1, 2, 0, 3, 2, 4, 3, 4]);
    });
}

#[test]
fn branches_and_flags_without_effect_go_and_the_order_of_blocks_does_not_count() {
    let with_flag = "  %flag = alloca [1 x i8]
  store i8 1, ptr %flag
  %0 = load i8, ptr %flag
  %1 = trunc i8 %0 to i1
  br i1 %1, label %reset, label %end
reset:
  store i8 0, ptr %flag
  br label %end
end:
  call void @f()
  ret void";
    assert_eq!(steps_of(with_flag), ["call @f", "ret"]);

    let yes = "yes:\n  call void @f()\n  br label %no";
    let no = "no:\n  ret void";
    let expected = [
        "br i1 label block0 label block1",
        ":",
        "call @f",
        ":",
        "ret",
    ];
    for [one, other] in [[yes, no], [no, yes]] {
        assert_eq!(
            steps_of(&format!(
                "  br i1 %c, label %yes, label %no\n{one}\n{other}"
            )),
            expected
        );
    }
    let swapped = steps_of(&format!("  br i1 %c, label %no, label %yes\n{yes}\n{no}"));
    assert_eq!(
        swapped[1..],
        [":", "ret", ":", "call @f", "br label block0"]
    );
}

#[test]
fn the_ir_is_split_into_symbols_lines_and_words() {
    let first = r#"@text = private constant [2 x i8] c"a;", align 1
@other = external global i8
define { ptr, i64 } @next(ptr sret([16 x i8]) align 8 %out, i64 %n) #0 !dbg !7 {
; a comment
  switch i64 %n, label %a [
    i64 3, label %b
  ], !dbg !9
  call void @elsewhere(ptr align 1 @text) #1
}
!2 = !DIFile(filename: "src/\C3\A9.rs", directory: "/")
!7 = distinct !DISubprogram(name: "next", file: !2, line: 12, scopeLine: 13)
"#;
    let program = ProgramIr::new([first, "define void @elsewhere() {\n}\n"].into_iter());
    let lines = |name| {
        let lines = program.symbol(name, 0).lines();
        Vec::from_iter(lines.iter().map(|words| words.join(" ")))
    };
    assert_eq!(lines("@text"), [r#"constant [2 x i8 ] c"a;""#]);
    let switch = "switch i64 %n label %a [ i64 3 label %b ]";
    assert_eq!(
        lines("@next"),
        [
            "parameters %out %n",
            switch,
            "call void @elsewhere ( ptr @text )"
        ]
    );

    let next = program.symbol("@next", 0);
    let references = program.references(next).map(|it| (it.name, it.file));
    assert_eq!(
        Vec::from_iter(references),
        [("@next", 0), ("@elsewhere", 1), ("@text", 0)]
    );
    assert_eq!(next.result_type(), ["ptr", "i64", "[16 x i8]"]);
    assert_eq!(program.position_of(next).unwrap(), "src/é.rs:12");
    assert!(program.symbol("@other", 0).text.is_none());
}

#[test]
fn a_name_is_shown_briefly_and_belongs_to_the_crate_with_its_source() {
    for (mangled, brief, home) in [
        ("@_RNCINvCs1_3lib3runhE0B4_", "lib::run", "lib"),
        ("@_RNvMCs1_3libINtB2_4TreehE3get", "Tree::get", "lib"),
        (
            "@_RNvYNtCs1_3lib4TreeNtCs2_6shapes5Shape4area",
            "Tree::area",
            "shapes",
        ),
    ] {
        let symbol = Symbol::named(mangled);
        assert_eq!(symbol.brief_name(), brief);
        assert_eq!(symbol.home().unwrap(), home);
    }
}
