//! The command `run`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::support::Scratch;

#[test]
#[ignore = "slow: compiles a solution"]
fn the_program_has_the_callers_streams_and_status_and_the_judges_stack_and_cfg() {
    let scratch = Scratch::new();
    let main = r#"fn main() {
        let large = std::hint::black_box([1u8; 20 << 20]);
        println!("{} {}", large[5], cfg!(judged));
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(50));
        eprint!("bye");
        std::process::exit(maths::add(line.parse().unwrap(), 200).into());
    }"#;
    scratch.solution(
        "sum",
        main,
        "[package.metadata.judge]\ncfg = ['judged']\ntime-limit = 0.01",
    );
    let play = |flags: &[&str]| {
        let mut tool = scratch.tool(&[&["run", "sum"], flags].concat());
        let piped = tool
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut program = piped.spawn().unwrap();
        let mut question = String::new();
        BufReader::new(program.stdout.as_mut().unwrap())
            .read_line(&mut question)
            .unwrap();
        assert_eq!(question, "1 true\n");
        writeln!(program.stdin.as_ref().unwrap(), "63").unwrap();
        kit::testing::ending(program.wait_with_output().unwrap())
    };
    assert_eq!(play(&[]), (Some(7), String::new(), "bye".to_owned()));
    assert!(scratch.read("target/bundle/sum.rs").contains("fn add"));
    let (status, _, stderr) = play(&["--debug"]);
    assert!(
        status == Some(101) && stderr.contains("overflow"),
        "{stderr}"
    );

    scratch.solution("sum", "fn main() { mistake }", "");
    assert_eq!(
        scratch
            .run(&["run", "sum"])
            .expect(1, &["main.rs:1"])
            .stdout,
        ""
    );
    assert!(!scratch.path("target/bundle/sum.rs").exists());
}

#[test]
#[ignore = "slow: compiles a solution"]
fn dbg_names_the_users_file_and_line() {
    let scratch = Scratch::new();
    let main = "#[cfg(test)]\nmod tests {\n}\nmod part;\nfn main() {\n    dbg!(1);\n    part::f();\n    dbg!(1);\n    std::process::exit(3);\n}";
    scratch.solution("sum", main, "");
    let part = "\u{feff}pub fn f() {\r\n    dbg!(1);\r\n    dbg!(maths::add(1, 1));\r\n}";
    scratch.write("crates/sum/src/part.rs", part);
    for (command, status) in [("run", 3), ("check", 1)] {
        let outcome = scratch.run(&[command, "sum"]).expect(status, &[]);
        let printed = outcome.stdout + &outcome.stderr;
        let places = printed
            .split("[crates/sum/src/")
            .skip(1)
            .map(|it| it.split(":5]").next().unwrap());
        assert_eq!(
            Vec::from_iter(places),
            ["main.rs:6", "part.rs:2", "part.rs:3", "main.rs:8"]
        );
    }
}

#[test]
#[ignore = "slow: compiles a solution"]
fn a_panic_and_its_backtrace_name_the_users_files_and_the_streams_keep_their_order() {
    let scratch = Scratch::new();
    let main = "mod part;\nfn main() {\n    for n in 0..999 { println!(\"{n}\"); eprintln!(\"{n}\") }\n    part::f();\n    println!();\n}";
    scratch.solution("sum", main, "");
    scratch.write(
        "crates/sum/src/part.rs",
        "\n#[inline(never)] pub fn f() { assert!(std::hint::black_box(false)) }",
    );
    let run = |flags: &[&str]| {
        let file = std::fs::File::create(scratch.path("printed")).unwrap();
        let mut tool = scratch.tool(&[&["run", "sum"], flags].concat());
        tool.env_remove("RUST_BACKTRACE")
            .stdout(file.try_clone().unwrap())
            .stderr(file);
        assert_eq!(tool.status().unwrap().code(), Some(101));
        scratch.read("printed")
    };
    let printed = run(&[]);
    let numbers = String::from_iter((0..999).map(|it| format!("{it}\n{it}\n")));
    let rest = printed.strip_prefix(&numbers).unwrap();
    assert!(
        rest.contains("panicked at crates/sum/src/part.rs:2:"),
        "{rest}"
    );
    let traced = run(&["--debug"]).replace(&numbers, "");
    assert!(
        traced.contains(" at crates/sum/src/main.rs:4:") && !traced.contains("Main.rs"),
        "{traced}"
    );
}
