//! Assertions on a solution's executable.

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// The path of an executable, from `env!("CARGO_BIN_EXE_<name>")`.
pub struct Binary(pub &'static str);

impl Binary {
    /// Runs to the end on an input that fits a pipe's buffer.
    pub fn run(&self, input: &[u8]) -> Output {
        let mut child = Command::new(self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the binary starts");
        let written = child.stdin.take().expect("a pipe").write_all(input);
        written.expect("the input fits the pipe");
        child.wait_with_output().expect("the binary ends")
    }

    /// Asserts status 0, the line `answer` on stdout, and nothing on stderr.
    #[track_caller]
    pub fn answers(&self, input: &str, answer: &str) {
        let expected = (Some(0), format!("{answer}\n"), String::new());
        assert_eq!(ending(self.run(input.as_bytes())), expected, "{input:?}");
    }

    /// Asserts status 1, nothing on stdout, and one line on stderr that starts with `problem`.
    #[track_caller]
    pub fn refuses(&self, input: &str, problem: &str) {
        let (status, stdout, stderr) = ending(self.run(input.as_bytes()));
        assert_eq!(
            (status, &*stdout, stderr.lines().count()),
            (Some(1), "", 1),
            "{input:?}"
        );
        assert!(
            stderr.starts_with(&format!("error: {problem}")),
            "{input:?}: {stderr}"
        );
    }
}

/// The exit status, stdout and stderr.
pub fn ending(output: Output) -> (Option<i32>, String, String) {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (
        output.status.code(),
        text(&output.stdout),
        text(&output.stderr),
    )
}
