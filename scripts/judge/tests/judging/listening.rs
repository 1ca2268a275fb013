//! `cargo judge listen`, over a real socket.

use std::fs;
use std::net::TcpListener;

use serde_json::json;

use crate::listener::{problem, Listener, JSON};
use crate::support::{installed_in, Outcome, Scratch};

#[test]
fn a_problem_arrives_with_its_samples_and_limits_and_can_be_judged() {
    let mut listener = Listener::start(Scratch::new());
    let manifest = listener.read("Cargo.toml");
    assert_eq!(
        listener.send(&problem("A. Count", "1/A")),
        "A. Count (src/bin/a.rs, 2 samples): cargo judge check a\n"
    );
    assert_eq!(listener.read("Cargo.toml"), manifest);
    assert_eq!(
        listener.read("samples/a/judge.toml"),
        "title = \"A. Count\"\nurl = \"https://example.org/1/A\"\ncontest = \"Practice\"\n\
         arrival = 1\ntime-limit = 1.5\nmemory-limit = 64\n"
    );
    let outcome = listener.scratch.run(&["check", "a"]);
    let outcome = outcome.expect(
        0,
        &[
            "(limits: 1.5 s, 64 MB) for A. Count; site none, edition 2021, Rust ",
            "2 of 2 passed",
        ],
    );
    assert_eq!((outcome.stdout.lines().count(), &*outcome.stderr), (5, ""));
}

#[test]
fn a_second_click_adds_what_is_missing_and_overwrites_nothing() {
    let mut listener = Listener::start(Scratch::new());
    let mut count = problem("A. Count", "1");
    listener.send(&count);
    assert!(listener.send(&count).contains("a.rs, here already): "));
    listener.write("src/bin/a.rs", "mine");
    listener.write("samples/a/1.in", "1 2\r\n");
    listener.write("samples/a/1.out", "mine");
    fs::remove_file(listener.path("samples/a/2.in")).unwrap();
    let more = json!({"input": "x\n", "output": "y\n"});
    count["tests"].as_array_mut().unwrap().insert(0, more);
    count["timeLimit"] = json!(3000);
    let line = listener.send(&count);
    for news in [
        "2 samples added",
        "a/1.out differs",
        "time-limit differs from the page's 3",
    ] {
        assert!(line.contains(news), "{line}");
    }
    let files = [
        "src/bin/a.rs",
        "samples/a/1.out",
        "samples/a/2.in",
        "samples/a/3.out",
    ];
    assert_eq!(
        files.map(|it| listener.read(it)),
        ["mine", "mine", "é\n", "y\n"]
    );
    assert!(listener
        .read("samples/a/judge.toml")
        .contains("time-limit = 1.5"));
    fs::remove_file(listener.path("src/bin/a.rs")).unwrap();
    assert!(listener.send(&count).contains("its source is made anew"));
}

#[test]
fn a_click_fills_in_a_source_that_has_no_samples_and_no_origin() {
    let mut listener = Listener::start(Scratch::new());
    for name in ["b", "c"] {
        listener.write(&format!("src/bin/{name}.rs"), "mine");
    }
    listener.write("samples/b/judge.toml", "time-limit = 9 # Mine.");
    listener.write("samples/c/1.in", "");
    assert_eq!(listener.name_of(&problem("B. Count", "7/B")), "b");
    assert_eq!(listener.read("src/bin/b.rs"), "mine");
    assert!(listener
        .read("samples/b/judge.toml")
        .starts_with("time-limit = 9 # Mine.\n"));
    let check = listener.scratch.run(&["check", "b", "--command=wc -w"]);
    check.expect(0, &["9 s, 64 MB) for B. Count", "2 of 2"]);
    assert_eq!(listener.name_of(&problem("C. Count", "7/C")), "c7_c");
}

#[test]
fn a_name_that_is_taken_or_reserved_gets_a_number() {
    let mut listener = Listener::start(Scratch::new());
    assert_eq!(listener.name_of(&problem("Sum", "sum")), "sum_2");
    assert_eq!(listener.name_of(&problem("Build", "build")), "build_2");
    listener.write("tests/old/1.in", "");
    assert_eq!(listener.name_of(&problem("Old", "old")), "old_2");
}

#[test]
fn odd_problems_are_taken_as_far_as_they_make_sense() {
    let mut listener = Listener::start(Scratch::new());
    let mut odd = problem("\u{1b}[2J\"\"\"\r\nchecker = 'x'\0", "../../x%22");
    (odd["timeLimit"], odd["memoryLimit"], odd["tests"]) = (json!(0), json!(1), json!([]));
    assert_eq!(
        listener.send(&odd),
        "\\u{1b}[2J\"\"\"\\r\\nchecker = 'x'\\0 (src/bin/x.rs, 0 samples; \
         the time-limit was misread, so the default applies; \
         the memory-limit was misread, so the default applies): cargo judge check x\n"
    );
    assert!(listener.send(&odd).contains("here already"));
    let check = ["check", "x", "--command=echo 3", "--samples=samples/sum"];
    let header = "(limits: 2 s, 256 MB) for \\u{1b}[2J\"\"\"\\r\\nchecker = 'x'\\0\n";
    listener.scratch.run(&check).expect(0, &[header]);

    let mut interactive = problem("B. Guess", "");
    let mut with_files = problem("C. Files", "");
    interactive["interactive"] = json!(true);
    with_files["input"] = json!({"type": "file", "fileName": "../input.txt"});
    assert!(listener
        .send(&interactive)
        .contains("interactive: play it by `cargo judge run b`"));
    assert!(!listener.path("samples/b/1.in").exists());
    let check = listener.scratch.run(&["check", "b", "--command=cat"]);
    check.expect(2, &[": the problem is interactive"]);
    assert!(listener
        .send(&with_files)
        .contains("2 samples; the judge uses files"));
}

#[test]
fn a_problems_own_needs_are_written_down_and_said() {
    let mut listener = Listener::start(Scratch::new());
    let mut needy = problem("A. ผลรวมที่ หิน्दी", "1");
    needy["tests"] = json!([{"input": "1\n", "output": "Case 1: -0.3333\n"}]);
    needy["input"] = json!({"type": "file", "fileName": "a.in"});
    needy["output"] = json!({"type": "file", "fileName": "a.out"});
    let line = listener.send(&needy);
    assert!(
        line.starts_with("A. ผลรวมที่ หิน्दी (") && line.contains("tolerance = 1e-6"),
        "{line}"
    );
    let keys = "input-file = \"a.in\"\noutput-file = \"a.out\"\ntolerance = 1e-6\n";
    assert!(listener.read("samples/a/judge.toml").ends_with(keys));
    let command = "--command=grep -q 1 a.in && echo Case 1: -0.3333001 > a.out";
    listener
        .scratch
        .run(&["check", "a", command])
        .expect(0, &[]);

    let mut exact = problem("B. Exact", "2");
    exact["tests"] = json!([{"input": "0.12345\n", "output": "0.125 1.2345.6 v.12345\n"}]);
    assert!(!listener.send(&exact).contains("tolerance"));
    for (title, decimals, has_tolerance) in [("D. Root", 40, true), ("E. Digits", 41, false)] {
        let mut long = problem(title, &title[..1]);
        let answer = format!("0.3333\n3.{}\n", "1".repeat(decimals));
        long["tests"] = json!([{"input": "1\n", "output": answer}]);
        assert_eq!(listener.send(&long).contains("tolerance"), has_tolerance);
    }
    listener.write("src/bin/c.rs", "");
    listener.write("samples/c/judge.toml", "checker = 'true'");
    (needy["name"], needy["url"]) = (json!("C. Checked"), json!("3"));
    assert!(!listener.send(&needy).contains("tolerance"));
}

#[test]
fn a_site_may_have_its_own_template_in_the_home_folder() {
    let scratch = Scratch::new();
    let table = "metadata.judge.sites.atcoder.template = '~/start.rs'";
    scratch.write("Cargo.toml", scratch.read("Cargo.toml") + table);
    scratch.write("home/start.rs", "// Mine.");
    let mut listen = installed_in(scratch.path("crates/sum"), &["listen", "--port=0"]);
    // Rust is still to be found where it was.
    for (name, folder) in [("RUSTUP_HOME", ".rustup"), ("CARGO_HOME", ".cargo")] {
        let usual = std::env::home_dir().unwrap().join(folder);
        listen.env(name, std::env::var_os(name).unwrap_or(usual.into()));
    }
    listen.env("HOME", scratch.path("home"));
    let mut listener = Listener::of(listen, scratch);
    let mut at_atcoder = problem("A - Count", "");
    at_atcoder["url"] = json!("https://atcoder.jp/contests/abc1/tasks/abc1_a");
    listener.send(&at_atcoder);
    listener.send(&problem("B - Count", ""));
    assert_eq!(listener.read("src/bin/a.rs"), "// Mine.");
    assert!(listener.read("src/bin/b.rs").contains("fn main"));
}

#[test]
fn a_problem_is_added_whole_or_not_at_all_and_each_gets_the_template_of_the_moment() {
    let mut listener = Listener::start(Scratch::new());
    let manifest = listener.read("Cargo.toml");
    listener.write("src/bin", "in the way");
    assert!(listener
        .send(&problem("A. Count", ""))
        .starts_with("error: cannot add A. Count"));
    assert!(!listener.path("samples").exists());

    fs::remove_file(listener.path("src/bin")).unwrap();
    listener.write("start.rs", "// Mine.");
    listener.write(
        "Cargo.toml",
        &format!("{manifest}[package.metadata.judge]\ntemplate = 'start.rs'"),
    );
    assert_eq!(listener.name_of(&problem("A. Count", "")), "a");
    listener.write("Cargo.toml", "[half way");
    assert_eq!(listener.name_of(&problem("B. Count", "")), "b");
    assert_eq!(
        ["src/bin/a.rs", "src/bin/b.rs"].map(|it| listener.read(it)),
        ["// Mine."; 2]
    );

    listener.write(
        "Cargo.toml",
        &(manifest.replace("[package]", "[package]\nautobins = false") + "[[bin]]\nname = 'sum'\n"),
    );
    listener.send(&problem("C. Count", ""));
    assert!(listener
        .line()
        .starts_with("warning: Cargo does not see src/bin/c.rs"));
    let lines = [listener.line(), listener.line(), listener.line()].concat();
    listener.write("Cargo.toml", &(listener.read("Cargo.toml") + &lines));
    listener
        .scratch
        .run(&["check", "c", "--command=wc -w"])
        .expect(0, &["2 of 2"]);
}

#[test]
fn a_bad_or_stalled_request_stops_nothing() {
    let mut listener = Listener::start(Scratch::new());
    let _stalled = [
        listener.connect(""),
        listener.connect(&format!("{JSON}Content-Length: 9\r\n\r\n{{")),
    ];
    let good = problem("A. Count", "").to_string();
    let with_cookies =
        |kilobytes: usize| format!("{JSON}Cookie: {}\r\n", "x".repeat(kilobytes << 10));
    for (headers, body, reason) in [
        (
            &*format!("{JSON}Origin: https://example.org\r\n"),
            &*good,
            "web page",
        ),
        (&format!("{JSON}Origin: null\r\n"), &good, "web page"),
        ("Content-Type: text/plain\r\n", &good, "not JSON"),
        ("no header\r\n", &good, "not HTTP"),
        (&with_cookies(100), &good, "headers are over 64 KB"),
        (JSON, "{", "not a problem in JSON"),
        (JSON, "{}", "missing field `name`"),
    ] {
        let (status, line) = listener.post(headers, body);
        assert!(status == "400" && line.contains(reason), "{status}: {line}");
    }
    let _huge = listener.connect(&format!("{JSON}Content-Length: 999999999999\r\n\r\n"));
    assert!(listener.line().contains("over 16 MB"));
    assert!(!listener.path("src/bin").exists());
    assert!(listener
        .post(&with_cookies(64), &good)
        .1
        .ends_with("check a\n"));
    let in_chunks = format!(
        "Transfer-Encoding: chunked\r\n\r\n{:x}\r\n{good}\r\n0\r\n\r\n",
        good.len()
    );
    let _open = listener.connect(&format!("{JSON}{in_chunks}"));
    assert!(listener.line().contains("here already"));
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let scratch = Scratch::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let flag = format!("--port={}", taken.local_addr().unwrap().port());
    let mut listen = installed_in(scratch.path("crates/sum"), &["listen", &flag]);
    Outcome::of(&mut listen).expect(2, &["cannot listen on port"]);
}
