//! The tool, run as the scripts run it, in this workspace or in a scratch one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use kit::testing::leaving_unchanged;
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

/// The tool as a script starts it.
pub fn tool_in(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let script = format!("--script=scripts/{}.sh", arguments[0]);
    installed_in(folder, &[&[&*script, "--workspace=."], arguments].concat())
}

/// The tool as `cargo judge` starts it.
pub fn installed_in(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-judge"));
    command.arg("judge").args(arguments).current_dir(folder);
    // `.cargo/config.toml` sets this for all tests, but only if Cargo runs them.
    command.env("RUSTUP_AUTO_INSTALL", "0");
    command
}

/// For a test that writes bundles of this project's own solutions.
pub fn copy_project_to(folder: &Path) {
    let export = r#"tar -cC "$0" --exclude=target --exclude=.git . | tar -x"#;
    fs::create_dir_all(folder).unwrap();
    Outcome::of(
        Command::new("sh")
            .args(["-c", export, REPOSITORY])
            .current_dir(folder),
    )
    .expect(0, &[]);
}

/// Fails only if the condition never comes true.
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let mut attempts = (0..6000).inspect(|_| sleep(Duration::from_millis(10)));
    assert!(attempts.any(|_| condition()));
}

/// A process that has ended and that nobody has reaped is not running.
pub fn is_running(process: &str) -> bool {
    let test = r#"kill -0 "$0" && ! grep -qs '^State:.Z' "/proc/$0/status""#;
    Outcome::of(Command::new("sh").args(["-c", test, process.trim()])).status == Some(0)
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

    pub fn executable(&self, name: &str, script: &str) {
        // By another process, so that no thread's child inherits the file while it is open.
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0""#;
        Outcome::of(
            Command::new("sh")
                .args(["-c", write, name, script])
                .current_dir(&self.0),
        )
        .expect(0, &[]);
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

    /// Nothing outside `target/` may change.
    pub fn run(&self, arguments: &[&str]) -> Outcome {
        leaving_unchanged(self.0.path(), || Outcome::of(&mut self.tool(arguments)))
    }

    /// The same, as `cargo judge` in a folder of the workspace.
    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Outcome {
        let mut tool = installed_in(self.path(folder), arguments);
        leaving_unchanged(self.0.path(), || Outcome::of(&mut tool))
    }

    /// Judges a shell command on the samples of `sum`, with time to spare.
    pub fn check_command(&self, command: &str) -> Outcome {
        self.run(&["check", "sum", "--time-limit=60", "--command", command])
    }
}
