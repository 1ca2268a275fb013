//! Generators, references and checkers that are given as source files.

use std::thread;

use crate::support::{Scratch, SUM};

const MAKE: &str = r#"fn main() { println!("1 {}", std::env::args().nth(2).unwrap()) }"#;

#[test]
#[ignore = "slow: builds helpers"]
fn a_rust_helper_is_a_binary_or_an_example_of_the_workspace() {
    let scratch = Scratch::new();
    scratch.write("crates/sum/src/bin/make.rs", MAKE);
    scratch.write("crates/sum/examples/brute.rs", SUM);
    scratch.solution(
        "sum",
        SUM,
        "[package.metadata.judge]\ngenerator = 'src/bin/make.rs'",
    );
    let stress =
        |reference| scratch.run(&["stress", "sum", "--cases=3", "--command=echo 1", reference]);
    stress("--reference=crates/sum/examples/brute.rs")
        .expect(1, &["case 2 of 3", "input:\n    1 1\n"]);
    stress("--reference=crates/core/src/lib.rs").expect(2, &["`main` function not found"]);
    stress("--reference=gone.rs").expect(2, &["cannot open gone.rs"]);
    scratch
        .check_command("crates/sum/examples/brute.rs")
        .expect(0, &["one  AC"]);
    scratch.executable("script.rs", "echo 1");
    stress("--reference=./script.rs").expect(0, &["3 of 3 passed"]);
}

#[test]
#[ignore = "slow: builds helpers"]
fn two_runs_never_get_each_others_generator() {
    let scratch = &Scratch::new();
    let names = ["first", "second"];
    for name in names {
        scratch.solution(name, "fn main() {}", "");
        scratch.write(
            &format!("crates/{name}/src/bin/a.rs"),
            format!("fn main() {{ println!({name:?}) }}"),
        );
    }
    thread::scope(|scope| {
        for name in names {
            let flags = [
                format!("--generator=crates/{name}/src/bin/a.rs"),
                format!("--reference=echo {name}"),
            ];
            scope.spawn(move || {
                scratch
                    .run(&[
                        "stress",
                        name,
                        "--command=cat",
                        "--cases=9",
                        &flags[0],
                        &flags[1],
                    ])
                    .expect(0, &["9 of 9"])
            });
        }
    });
}

#[test]
#[ignore = "slow: builds helpers"]
fn a_rust_helper_is_fresh_and_checks_for_overflow_whether_or_not_cargo_knows_it() {
    let scratch = Scratch::new();
    for file in ["crates/sum/examples/brute.rs", "samples/sum/my brute.rs"] {
        let stress = |added: u8| {
            let source = format!(
                "fn main() {{ println!(\"{{}}\", std::hint::black_box(200u8) + {added}) }}"
            );
            scratch.write(file, source);
            let older = std::fs::File::options()
                .write(true)
                .open(scratch.path(file));
            older.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            let start = [
                "stress",
                "sum",
                "--cases=1",
                "--generator=echo",
                "--command=echo 201",
            ];
            scratch.run(&[&start[..], &["--reference", file]].concat())
        };
        stress(1).expect(0, &[]);
        stress(2).expect(1, &["202"]);
        stress(59).expect(2, &["the reference failed", "overflow"]);
        scratch.check_command(file).expect(0, &["one  AC"]);
    }
}

#[test]
#[ignore = "slow: needs python3"]
fn only_a_failed_assert_of_a_python_checker_is_wa() {
    let scratch = Scratch::new();
    scratch.executable("check.py", "");
    let main = "#!/usr/bin/env python3\nimport sys, threading\ndef main():\n    print('judging')\n    assert 6 // int(open(sys.argv[2]).read()) == 2\n    sys.exit()";
    for (checker, start) in [
        ("check.py", "main()"),
        ("./check.py", "main()"),
        ("python3 -u check.py", "main()"),
        ("check.py", "threading.Thread(target=main).start()"),
    ] {
        let source = format!("{main}\nif __name__ == '__main__': {start}");
        scratch.write("check.py", source);
        let check =
            |command| scratch.run(&["check", "sum", "--checker", checker, "--command", command]);
        check("echo 3").expect(0, &[]);
        check("echo 1").expect(1, &["one  WA", "judging", "AssertionError"]);
        let broken =
            check("echo 0").expect(2, &["output:\n    0\n", "is broken", "ZeroDivisionError"]);
        assert!(!broken.stderr.contains("runpy"), "{broken:?}");
    }
}

#[test]
#[ignore = "slow: needs c++"]
fn a_cpp_helper_is_compiled_again_only_when_it_a_header_or_the_compiler_changes() {
    let scratch = Scratch::new();
    // The header stands beside the checker, as `testlib.h` does.
    scratch.write(
        "checkers/my checker.cpp",
        "#include <#1 $verdict.h>\nint main(int count, char**) { return count == 4 ? VERDICT : 3; }",
    );
    let path = std::env::var("PATH").unwrap();
    let install_compiler = |flag: &str| {
        let log = r#"case "$*" in *' -M '*|--version) ;; *) echo >> compilations ;; esac"#;
        scratch.executable(
            "c++",
            &format!("{log}\nPATH='{path}' exec c++ {flag} \"$@\""),
        );
    };
    let check = |header| {
        scratch.write("checkers/#1 $verdict.h", header);
        let mut tool = scratch.tool(&["check", "sum", "--command=true"]);
        tool.arg("--checker=checkers/my checker.cpp");
        tool.env("PATH", format!("{}:{path}", scratch.path("").display()));
        crate::support::Outcome::of(&mut tool)
    };
    install_compiler("-DMINE=0");
    check("#define VERDICT MINE").expect(0, &["one  AC"]);
    check("#define VERDICT MINE").expect(0, &["one  AC"]);
    assert_eq!(scratch.read("compilations"), "\n");
    install_compiler("-DMINE=1");
    check("#define VERDICT MINE").expect(1, &["one  WA"]);
    check("#define VERDICT 0").expect(0, &["one  AC"]);
    check("").expect(2, &["cannot build the checker", "VERDICT"]);
}

#[test]
#[ignore = "slow: needs c++ and python3"]
fn a_helper_may_be_a_cc_or_a_python_file() {
    let scratch = Scratch::new();
    let check = |checker| scratch.run(&["check", "sum", "--command=echo 3", "--checker", checker]);
    scratch.write("validator.cc", "int main() { return 1; }");
    check("validator.cc").expect(1, &["one  WA"]);
    scratch.write("beside.py", "STATUS = 1");
    scratch.write(
        "-my check.py",
        "import beside, sys\nprint(len(sys.argv))\nsys.exit(beside.STATUS)",
    );
    check("./-my check.py").expect(1, &["one  WA", "printed:\n    4\n"]);
    scratch.write("broken.py", "if");
    check("broken.py").expect(2, &["cannot build the checker", "SyntaxError"]);
    check("gone.py").expect(2, &["gone.py"]);
}
