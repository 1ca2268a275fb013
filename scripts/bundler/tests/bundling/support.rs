//! Running a program both ways: under Cargo, and as a bundle under bare rustc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::Mutex;
use std::thread;

use bundler::{Bundle, Checks, Options, Rejection, RustProgram, Verification, Workspace};
use kit::testing::leaving_unchanged;
use tempfile::TempDir;

pub const PRINTS_F: &str = r#"fn main() { println!("{}", a::f()) }"#;

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| text.contains(part)),
        "not all of {parts:?} in:\n{text}"
    );
}

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

/// Whether the sweeps take all of their cases, and not only a part.
pub fn is_thorough() -> bool {
    std::env::var_os("THOROUGH").is_some()
}

pub fn solution<'w>(workspace: &'w Workspace, name: &str) -> RustProgram<'w> {
    let mut all = workspace.binaries().into_iter();
    all.find(|it| it.name() == name).expect(name)
}

/// The smallest text, which no compiler has seen.
pub fn bundle(workspace: &Workspace, name: &str) -> Result<String, String> {
    let verification = Verification::Skip;
    let options = Options {
        verification,
        ..Options::default()
    };
    let bundle = bundler::bundle(solution(workspace, name), &options);
    bundle
        .map(|it| it.source)
        .map_err(|error| format!("{error:#}"))
}

/// The bundle, if it compiles and agrees with Cargo's build without any fallback.
pub fn checked(workspace: &Workspace, name: &str) -> Result<Bundle, String> {
    let checks = Checks::Debug; // As under `cargo run` and in a doc test.
    let options = Options {
        checks,
        ..Options::default()
    };
    let bundle = bundler::bundle(solution(workspace, name), &options);
    let bundle = bundle.map_err(|error| format!("{error:#}"))?;
    match bundle.warnings[..] {
        [] => Ok(bundle),
        _ => Err(bundle.warnings.join("\n")),
    }
}

pub fn stdout_of_program(bundle: &Bundle) -> String {
    stdout_of(&mut Command::new(bundle.executable.as_ref().unwrap())).unwrap()
}

/// Compiles and runs `source`. The error is rustc's message.
fn run_alone(source: &str) -> Result<Output, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Main.rs"), source).unwrap();
    let mut rustc = Command::new("rustc");
    stdout_of(
        rustc
            .args(["--edition=2021", "Main.rs"])
            .current_dir(&folder),
    )?;
    Ok(Command::new(folder.path().join("Main")).output().unwrap())
}

/// Fails unless the bundle `source` prints what the program `name` prints under Cargo.
pub fn compare_with_cargo(workspace: &Workspace, name: &str, source: &str) -> Result<(), String> {
    let package = &solution(workspace, name).package.name;
    let mut cargo = workspace.cargo();
    cargo.args(["run", "--locked", "--package", package, "--bin", name]);
    cargo.args(["--target-dir", "target"]);
    let expected = stdout_of(&mut cargo)?;
    let actual = run_alone(source)?;
    let printed = String::from_utf8_lossy(&actual.stdout);
    if expected.is_empty() || printed != expected || !actual.status.success() {
        return Err(format!(
            "cargo printed {expected:?}; the bundle gave {actual:?}"
        ));
    }
    Ok(())
}

/// Checks every name, on all cores, and reports all that fail.
pub fn check_all<T: Send>(
    names: &[&str],
    check: impl Fn(&str) -> Result<T, String> + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let passed = Mutex::new(Vec::new());
    let failed = Mutex::new(Vec::new());
    let work = || {
        while let Some(name) = names.get(next.fetch_add(1, Ordering::Relaxed)) {
            match check(name) {
                Ok(value) => passed.lock().unwrap().push(value),
                Err(problem) => failed
                    .lock()
                    .unwrap()
                    .push(format!("--- {name}\n{problem}")),
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner().unwrap();
    assert!(
        failed.is_empty(),
        "{} of {} failed:\n{}",
        failed.len(),
        names.len(),
        failed.join("\n")
    );
    assert!(!names.is_empty(), "nothing to check");
    passed.into_inner().unwrap()
}

/// A temporary workspace with the solution `crates/only`.
pub struct Scratch(TempDir);

impl Scratch {
    /// The solution depends on every library, and each library on those after it.
    pub fn new(main: &str, libraries: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::with_prefix("작업 폴더 ").unwrap());
        scratch.write(
            "Cargo.toml",
            "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n",
        );
        let names: Vec<&str> = libraries.iter().map(|&(name, _)| name).collect();
        scratch.package("only", "main.rs", main, &names);
        for (at, (name, text)) in libraries.iter().enumerate() {
            scratch.package(name, "lib.rs", text, &names[at + 1..]);
        }
        scratch
    }

    pub fn package(&self, name: &str, file: &str, text: &str, dependencies: &[&str]) {
        let mut manifest = format!(
            "[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '2021'\n[dependencies]\n"
        );
        manifest.extend(
            dependencies
                .iter()
                .map(|it| format!("{it}.path = '../{it}'\n")),
        );
        self.write(&format!("crates/{name}/Cargo.toml"), &manifest);
        self.write(&format!("crates/{name}/src/{file}"), text);
    }

    pub fn set_edition(&self, package: &str, edition: &str) {
        let manifest = format!("crates/{package}/Cargo.toml");
        self.write(&manifest, &self.read(&manifest).replace("2021", edition));
    }

    /// A shell script. Another process writes it, so that no thread's child inherits the open file.
    pub fn script(&self, name: &str, text: &str) -> PathBuf {
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" > "$0"; chmod +x "$0""#;
        stdout_of(
            Command::new("sh")
                .args(["-c", write, name, text])
                .current_dir(&self.0),
        )
        .unwrap();
        self.path(name)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, &format!("{}{text}\n", self.read(name)));
    }

    pub fn workspace(&self) -> Workspace {
        Workspace::open(self.0.path()).unwrap()
    }

    pub fn bundle(&self, set: impl FnOnce(&mut Options)) -> anyhow::Result<Bundle> {
        let mut options = Options::default();
        set(&mut options);
        self.bundle_of("only", &options)
    }

    pub fn bundle_of(&self, name: &str, options: &Options) -> anyhow::Result<Bundle> {
        leaving_unchanged(self.0.path(), || {
            bundler::bundle(solution(&self.workspace(), name), options)
        })
    }

    /// What the bundle prints. It must have no warning.
    #[track_caller]
    pub fn output_with(&self, set: impl FnOnce(&mut Options)) -> String {
        let bundle = self.bundle(set).unwrap();
        assert_eq!(bundle.warnings, [""; 0]);
        stdout_of_program(&bundle)
    }

    pub fn warnings(&self) -> String {
        self.bundle(|_| {}).unwrap().warnings.join("\n")
    }

    pub fn rejection(&self, set: impl FnOnce(&mut Options)) -> String {
        let error = self.bundle(set).unwrap_err();
        assert!(error.is::<Rejection>(), "{error:#}");
        error.to_string()
    }

    /// What the [`checked`] bundle prints.
    #[track_caller]
    pub fn output(&self) -> String {
        match leaving_unchanged(self.0.path(), || checked(&self.workspace(), "only")) {
            Ok(bundle) => stdout_of_program(&bundle),
            Err(error) => panic!("{error}\n{}", self.read("crates/only/src/main.rs")),
        }
    }
}

fn stdout_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into_owned());
    }
    Ok(String::from_utf8(output.stdout).unwrap())
}
