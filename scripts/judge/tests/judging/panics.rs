//! How a report locates a panic, an overflow and a recursion that is too deep.

use std::fs::File;
use std::io::Write;
use std::process::Stdio;

use crate::support::{Outcome, Scratch};

#[test]
#[ignore = "slow: compiles a solution"]
fn a_panic_names_the_line_of_the_solution_once() {
    let scratch = Scratch::new();
    scratch.write(
        "crates/core/src/lib.rs",
        "pub fn get(at: usize) -> u8 {\n    vec![1][at]\n}",
    );
    let main = "#[cfg(test)]\nmod tests {}\nfn main() {
        let at: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        println!(\"{}\", maths::get(at));\n}";
    scratch.solution("sum", main, "");
    for (name, input) in [
        ("one", "5"),
        ("own", "x"),
        ("wrong", "0"),
        ("wrong-too", "0"),
    ] {
        scratch.sample(name, input, "7");
    }
    let check = |flags: &[&str]| {
        Outcome::of(
            scratch
                .tool(&[&["check"], flags].concat())
                .env_remove("RUST_BACKTRACE"),
        )
    };
    let outcome = check(&["--case=one"]).expect(
        1,
        &[
            "at crates/core/src/lib.rs:2:",
            "led to it at:\n    crates/sum/src/main.rs:5:",
        ],
    );
    assert_eq!(outcome.stdout.matches("index out of bounds").count(), 1);
    let verbose = check(&["--case=one", "--verbose", "--on-pass=true"]).stdout;
    assert_eq!(verbose.matches("index out of bounds").count(), 1);
    assert!(verbose.contains("sum --verbose --case one\n"), "{verbose}");
    let own = check(&["--case=own"]).expect(1, &["panicked at crates/sum/src/main.rs:4:"]);
    assert!(
        !own.stdout.contains("second run") && !own.stdout.contains("--debug"),
        "{own:?}"
    );
    assert!(!check(&["--case=wrong"])
        .expect(1, &["WA"])
        .stdout
        .contains("overflow"));
}

#[test]
#[ignore = "slow: compiles solutions"]
fn a_second_run_finds_the_overflow_behind_the_first_wrong_answer() {
    let scratch = Scratch::new();
    scratch.sample("two", "200 100", "300");
    scratch.sample("zzz", "200 200", "400");
    let found = "second run of two, with overflow checks, found:\n    attempt to add with overflow at crates/core/src/lib.rs:1:";
    let outcome = scratch.run(&["check"]).expect(1, &["two  WA", found]);
    assert_eq!(outcome.stdout.matches("second run").count(), 1);

    let in_std = "fn main() {\n println!(\"{}\", std::hint::black_box(20u8).pow(2)) }";
    scratch.solution("sum", in_std, "");
    scratch
        .run(&["check"])
        .expect(1, &["with overflow at crates/sum/src/main.rs:2:"]);
}

#[test]
#[ignore = "slow: compiles a solution in three ways"]
fn a_librarys_panic_names_the_call_however_it_was_inlined_or_nested() {
    let scratch = Scratch::new();
    let library = "pub fn set(values: &mut [u8], at: usize) { values[at] = 1 }
        pub fn down(depth: usize) { assert!(depth > 0); down(depth - 1); std::hint::black_box(()) }
        #[macro_export] macro_rules! fail { () => { panic!() } }";
    scratch.write("crates/core/src/lib.rs", library);
    let main = "fn main() {
        let at: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        let mut values = vec![0; std::hint::black_box(3)];
        if at == 5000 { maths::down(at) }
        if at == 0 { maths::fail!() }
        maths::set(&mut values, at - 1);
        maths::set(&mut values, at);
        println!(\"{values:?}\");\n}";
    scratch.solution("sum", main, "");
    let start = |arguments: &[&str], stdin: Stdio| {
        let mut tool = scratch.tool(arguments);
        Outcome::of(tool.env_remove("RUST_BACKTRACE").stdin(stdin))
    };
    for (input, line) in [("3", 7), ("4", 6), ("5000", 4), ("0", 5)] {
        scratch.sample("one", input, "");
        let call = format!("crates/sum/src/main.rs:{line}:");
        let file = File::open(scratch.path("samples/sum/one.in")).unwrap();
        for outcome in [
            start(&["check"], Stdio::null()).expect(1, &[]),
            start(&["run", "sum"], file.into()).expect(101, &[]),
        ] {
            let printed = outcome.stdout + &outcome.stderr;
            assert_eq!(printed.matches(&call).count(), 1, "{printed}");
        }
    }

    // A pipe cannot be read again.
    let pipe = || {
        let (reader, mut writer) = std::io::pipe().unwrap();
        writeln!(writer, "3").unwrap();
        Stdio::from(reader)
    };
    start(&["run", "sum"], pipe()).expect(101, &["run it with --debug"]);
    start(&["run", "sum", "--debug"], pipe()).expect(101, &["crates/sum/src/main.rs:7:"]);
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_recursion_that_fills_the_stack_or_the_memory_is_named() {
    let scratch = Scratch::new();
    let main = r#"use std::{hint::black_box, thread};
    fn down(n: u64) -> u64 { if n == 0 { 0 } else { black_box([down(black_box(n + 1)); 8])[0] } }
    fn main() {
        match &*std::io::read_to_string(std::io::stdin()).unwrap() {
            "main" => drop(down(1)),
            "thread" => drop(thread::spawn(|| down(1)).join()),
            "large" => drop(thread::Builder::new().stack_size(4 << 30).spawn(|| down(1)).unwrap().join()),
            _ => loop { black_box(vec![1u8; 1 << 20]).leak(); },
        }
    }"#;
    scratch.solution("sum", main, "");
    let check = |input, stack| {
        scratch.sample("one", input, "");
        scratch.run(&["check", "--time-limit=60", "--memory-limit=40", stack])
    };
    let small = "--stack-limit=8";
    check("main", small).expect(1, &["one  RE", "the stack of 8 MB ran out: a recursion"]);
    check("thread", small).expect(1, &["one  RE", "a thread's stack ran out: a recursion"]);
    if cfg!(target_os = "linux") {
        let most = ["one  MLE", "most of that was stack: a recursion"];
        check("main", "--stack-limit=2000").expect(1, &most);
        check("large", small).expect(1, &most);
    }
    let by_heap = check("heap", small).expect(1, &["one  MLE"]);
    assert!(!by_heap.stdout.contains("recursion"), "{by_heap:?}");
}
