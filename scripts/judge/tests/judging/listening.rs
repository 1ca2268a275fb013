//! `cargo judge listen`, over a real socket.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};

use serde_json::{json, Value};

use crate::support::{installed_in, Outcome, Scratch, REPOSITORY};

const JSON: &str = "Content-Type: application/json\r\n";

struct Listener {
    scratch: Scratch,
    tool: Child,
    printed: BufReader<PipeReader>,
    port: u16,
}

impl Listener {
    fn start(scratch: Scratch) -> Self {
        Self::start_in(&scratch.path("crates/sum"), scratch)
    }

    fn start_in(folder: &Path, scratch: Scratch) -> Self {
        let (printed, end) = io::pipe().unwrap();
        let mut command = installed_in(folder, &["listen", "--port=0"]);
        let tool = command
            .stdout(end.try_clone().unwrap())
            .stderr(end)
            .spawn()
            .unwrap();
        drop(command);
        let mut listener = Self {
            scratch,
            tool,
            printed: BufReader::new(printed),
            port: 0,
        };
        listener.port = listener.line().split(' ').nth(3).unwrap().parse().unwrap();
        listener
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.printed.read_line(&mut line).unwrap();
        line
    }

    fn connect(&self, text: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "POST / HTTP/1.1\r\nHost: localhost\r\n{text}").unwrap();
        stream
    }

    /// The status of the reply, and the line that is printed.
    fn post(&mut self, headers: &str, body: &str) -> (String, String) {
        let mut reply = String::new();
        let mut stream = self.connect(&format!(
            "{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        stream.read_to_string(&mut reply).unwrap();
        (reply.split(' ').nth(1).unwrap().to_owned(), self.line())
    }

    fn send(&mut self, problem: &Value) -> String {
        let (status, line) = self.post(
            &format!("{JSON}Origin: moz-extension://1\r\n"),
            &problem.to_string(),
        );
        assert_eq!(status, "200", "{line}");
        line
    }

    fn read(&self, name: &str) -> String {
        self.scratch.read(&format!("crates/sum/{name}"))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.tool.kill().unwrap();
        self.tool.wait().unwrap();
    }
}

fn problem(title: &str, path: &str) -> Value {
    json!({
        "name": title, "group": "Practice", "url": format!("https://example.org/{path}"),
        "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{"input": "1 2\n", "output": "2\n"}, {"input": "é\n", "output": "1\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
    })
}

#[test]
fn a_problem_arrives_with_its_samples_and_limits_and_can_be_judged() {
    let mut listener = Listener::start(Scratch::new());
    let manifest = listener.read("Cargo.toml");
    assert_eq!(
        listener.send(&problem("A. Count", "1/A")),
        "A. Count (2 samples): cargo judge check a\n"
    );
    let table = "\n[package.metadata.judge.bin.a]\ntime-limit = 1.5\nmemory-limit = 64\n";
    assert_eq!(listener.read("Cargo.toml"), manifest + table);
    let outcome = listener
        .scratch
        .run(&["check", "a"])
        .expect(0, &["1.5 s, 64 MB", "2 of 2 passed"]);
    assert_eq!((outcome.stdout.lines().count(), &*outcome.stderr), (5, ""));
}

#[test]
fn the_same_problem_changes_nothing_and_another_gets_another_name() {
    let mut listener = Listener::start(Scratch::new());
    listener.send(&problem("A. Count", "1"));
    listener.scratch.write("crates/sum/src/bin/a.rs", "mine");
    listener.scratch.write("crates/sum/samples/a/1.out", "mine");
    assert!(listener
        .send(&problem("A. Other", "1"))
        .ends_with("check a_2\n"));
    assert!(listener
        .send(&problem("Sum", "sum"))
        .ends_with("check sum_2\n"));
    assert!(listener
        .send(&problem("Build", "build"))
        .ends_with("check build_2\n"));
    let manifest = listener.read("Cargo.toml");
    assert!(listener
        .send(&problem("A. Count", "1"))
        .ends_with("(here already): cargo judge check a\n"));
    assert!(listener
        .send(&problem("A. Other", "1"))
        .ends_with("check a_2\n"));
    assert_eq!(listener.read("Cargo.toml"), manifest);
    assert_eq!(
        listener.read("src/bin/a.rs") + &listener.read("samples/a/1.out"),
        "minemine"
    );
}

#[test]
fn odd_problems_are_taken_as_far_as_they_make_sense() {
    let mut listener = Listener::start(Scratch::new());
    let manifest = listener.read("Cargo.toml");
    let mut odd = problem("\u{1b}[2J\"]\n../x", "../../x%22");
    (odd["timeLimit"], odd["memoryLimit"], odd["tests"]) = (json!(0), json!(null), json!([]));
    assert_eq!(
        listener.send(&odd),
        "\\u{1b}[2J\"]\\n../x (0 samples): cargo judge check x\n"
    );
    assert_eq!(listener.read("Cargo.toml"), manifest);

    let (mut interactive, mut with_files) = (problem("B. Guess", ""), problem("C. Files", ""));
    interactive["interactive"] = json!(true);
    with_files["input"] = json!({"type": "file", "fileName": "../input.txt"});
    assert!(listener.send(&interactive).contains("interactive"));
    assert!(!listener.scratch.path("crates/sum/samples/b/1.in").exists());
    assert!(listener
        .send(&with_files)
        .contains("2 samples; the judge uses files"));
}

#[test]
fn a_bad_or_stalled_request_stops_nothing() {
    let mut listener = Listener::start(Scratch::new());
    let _stalled = [
        listener.connect(""),
        listener.connect(&format!("{JSON}Content-Length: 9\r\n\r\n{{")),
    ];
    let good = problem("A. Count", "").to_string();
    for (headers, body, reason) in [
        (
            &*format!("{JSON}Origin: https://example.org\r\n"),
            &*good,
            "web page",
        ),
        (&format!("{JSON}Origin: null\r\n"), &good, "web page"),
        ("Content-Type: text/plain\r\n", &good, "not JSON"),
        (JSON, "{", "not a problem in JSON"),
        (JSON, "{}", "missing field `name`"),
    ] {
        let (status, line) = listener.post(headers, body);
        assert!(status == "400" && line.contains(reason), "{status}: {line}");
    }
    let _huge = listener.connect(&format!("{JSON}Content-Length: 999999999999\r\n\r\n"));
    assert!(listener.line().contains("over 16 MB"));
    assert!(fs::read_dir(listener.scratch.path("crates/sum/src/bin")).is_err());
    assert!(listener
        .send(&problem("A. Count", ""))
        .ends_with("check a\n"));
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let (scratch, taken) = (Scratch::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let flag = format!("--port={}", taken.local_addr().unwrap().port());
    let mut listen = installed_in(scratch.path("crates/sum"), &["listen", &flag]);
    Outcome::of(&mut listen).expect(2, &["cannot listen on port"]);
}

#[test]
#[ignore = "slow: downloads and builds the libraries"]
fn the_readmes_contest_goes_as_it_is_told() {
    let readme = fs::read_to_string(format!("{REPOSITORY}/README.md")).unwrap();
    let blocks = readme
        .split("## A contest")
        .nth(1)
        .unwrap()
        .split("```sh\n")
        .skip(1);
    let blocks = Vec::from_iter(blocks.map(|block| block.split("```").next().unwrap()));
    let outside = tempfile::tempdir().unwrap();
    let tools = Path::new(env!("CARGO_BIN_EXE_cargo-judge"))
        .parent()
        .unwrap();
    let bash = |folder: &str, script: &str| {
        fs::create_dir_all(outside.path().join(folder)).unwrap();
        let mut bash = Command::new("bash");
        bash.args(["-ec", &format!("PATH=$0:$PATH\n{script}")])
            .arg(tools);
        Outcome::of(
            bash.current_dir(outside.path().join(folder))
                .env_remove("CARGO_TARGET_DIR"),
        )
    };
    // The tool is built already, and a test cannot wait for Ctrl-C.
    let start = blocks[0]
        .strip_prefix("cargo install --locked --path scripts/judge\n")
        .unwrap();
    bash(
        "project",
        start.strip_suffix("cargo judge listen\n").unwrap(),
    )
    .expect(0, &[]);
    let mut largest = problem("A. Largest Product", "1/A");
    largest["tests"] = json!([{"input": "3\n2 5 4\n", "output": "20\n"}]);
    let line = Listener::start_in(&outside.path().join("round"), Scratch::new()).send(&largest);
    assert!(readme.contains(&line), "{line}");

    assert_eq!(
        bash("round", blocks[1])
            .expect(0, &["1 of 1 passed"])
            .stderr,
        ""
    );
    assert_eq!(
        bash("round", blocks[2])
            .expect(1, &["  WA", "input:\n    3\n", "keep: "])
            .stderr,
        ""
    );
    assert!(outside.path().join("round/target/bundle/a.rs").exists());
}
