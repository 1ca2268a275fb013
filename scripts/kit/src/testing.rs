//! Assertions on a solution's executable, and on a folder.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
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

/// Does `work`, and asserts that it leaves all in `folder` as it was, but for `target/` and
/// `Cargo.lock`.
#[track_caller]
pub fn leaving_unchanged<T>(folder: &Path, work: impl FnOnce() -> T) -> T {
    let before = contents(folder);
    let result = work();
    let after = contents(folder);
    let mut paths = before.keys().chain(after.keys());
    let changed = paths.find(|&path| before.get(path) != after.get(path));
    assert_eq!(changed, None, "this was added, changed or removed");
    result
}

/// Only a plain file has bytes.
fn contents(root: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(folder).expect("a folder").flatten() {
            let (path, kind) = (entry.path(), entry.file_type().expect("a type"));
            if path != root.join("target") && entry.file_name() != "Cargo.lock" {
                pending.extend(kind.is_dir().then(|| path.clone()));
                let bytes = kind.is_file().then(|| fs::read(&path).ok()).flatten();
                found.insert(path, bytes);
            }
        }
    }
    found
}

/// Counts the compiled libraries in and below `path`.
pub fn count_libraries(path: &Path) -> usize {
    let own = usize::from(path.extension().is_some_and(|it| it == "rlib"));
    let children = fs::read_dir(path).into_iter().flatten().flatten();
    own + children
        .map(|it| count_libraries(&it.path()))
        .sum::<usize>()
}
