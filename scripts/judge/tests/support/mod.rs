//! The tool, run as the scripts run it, in this workspace or in a scratch one.

#![allow(dead_code)] // Each test file uses a part.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Adds up the numbers in its input, with help from the scratch workspace's `core`.
pub const SUM: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|it| it.parse().unwrap()).fold(0, maths::add));
}
"#;

#[derive(Debug)]
pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let (status, stdout, stderr) = kit::testing::ending(command.output().unwrap());
        Self {
            status,
            stdout,
            stderr,
        }
    }

    /// Asserts the exit status, and that each text was printed on either stream.
    #[track_caller]
    pub fn expect(self, status: i32, texts: &[&str]) -> Self {
        let printed = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, Some(status), "{printed}");
        for text in texts {
            assert!(printed.contains(text), "no {text:?} in:\n{printed}");
        }
        self
    }

    /// The name and verdict of each case.
    pub fn cases(&self) -> Vec<(&str, &str)> {
        let lines = self
            .stdout
            .lines()
            .filter(|line| line.ends_with(" MB") && !line.starts_with(' '));
        let halves = lines.map(|line| line.split_once("  ").unwrap());
        halves
            .map(|(name, rest)| (name, rest.split_whitespace().next().unwrap()))
            .collect()
    }
}

pub fn tool_in(workspace: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_judge"));
    command
        .args(arguments)
        .current_dir(workspace)
        .env_remove("CARGO_TARGET_DIR");
    command
}

/// A workspace with a library `core`, a solution `sum`, and its sample `one`: 1 + 2 = 3.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::with_prefix("작업 폴더 ").unwrap());
        scratch.write(
            "Cargo.toml",
            "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n",
        );
        scratch.write(
            "crates/core/Cargo.toml",
            "[package]\nname = 'core'\nedition = '2021'\n[lib]\nname = 'maths'\n",
        );
        scratch.write(
            "crates/core/src/lib.rs",
            "pub fn add(a: u8, b: u8) -> u8 { a + b }\n",
        );
        scratch.solution("sum", SUM, "");
        scratch.sample("one", "1 2\n", "3\n");
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn solution(&self, name: &str, source: &str, more_manifest: &str) {
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2021'\n[dependencies]\ncore.path = '../core'\n"
        );
        self.write(
            &format!("crates/{name}/Cargo.toml"),
            manifest + more_manifest,
        );
        self.write(&format!("crates/{name}/src/main.rs"), source);
    }

    pub fn sample(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(&format!("samples/sum/{name}.in"), input);
        self.write(&format!("samples/sum/{name}.out"), answer);
    }

    pub fn tool(&self, arguments: &[&str]) -> Command {
        tool_in(&self.0, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.tool(arguments))
    }

    /// Judges a shell command on the samples of `sum`, with time to spare.
    pub fn check_command(&self, command: &str) -> Outcome {
        self.run(&["check", "sum", "--time-limit=60", "--command", command])
    }
}
