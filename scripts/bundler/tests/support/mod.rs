//! Running a program both ways: under Cargo, and as a bundle under bare rustc.

#![allow(dead_code)] // Each test file uses a part.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::Mutex;
use std::thread;

use bundler::{Draft, Pruning, Workspace};

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

pub fn bundle(workspace: &Workspace, name: &str, pruning: Pruning) -> Result<String, String> {
    let source = || Draft::of(workspace.solution(name)?)?.source(pruning);
    source().map_err(|error| format!("{error:#}"))
}

/// Compiles and runs `source`. The error is rustc's message.
pub fn run_alone(source: &str) -> Result<Output, String> {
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
    let package = &workspace.solution(name).unwrap().package.name;
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join(workspace.root().file_name().unwrap());
    let mut cargo = workspace.cargo();
    cargo
        .args([
            "run",
            "--locked",
            "--package",
            package,
            "--bin",
            name,
            "--target-dir",
        ])
        .arg(target);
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
    let (next, passed, failed) = (
        AtomicUsize::new(0),
        Mutex::new(Vec::new()),
        Mutex::new(Vec::new()),
    );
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

/// A temporary workspace with one package, `crates/only`, that has these files.
pub fn temporary_workspace(dependencies: &str, files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let manifest =
        format!("[package]\nname = 'only'\nedition = '2021'\n[dependencies]\n{dependencies}");
    for (name, text) in files.iter().chain([&("Cargo.toml", &*manifest)]) {
        let path = folder.path().join("crates/only").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let root = "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n";
    fs::write(folder.path().join("Cargo.toml"), root).unwrap();
    folder
}

fn stdout_of(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}
