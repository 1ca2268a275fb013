//! What must not grow: the memory for a large sample, and the builds that old files leave.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};
use kit::testing::count_libraries;

use crate::measure::{command, row, seconds, INSTALLED};
use crate::workspaces::{package, sample};

/// Copies its input, which takes it little memory. With `WRONG` it adds a line.
const COPIER: &str = r#"fn main() {
    std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap();
    if WRONG { println!("more") }
}"#;

/// Runs a command, and prints the peak memory in KB of the largest of its processes.
const PEAK_OF: &str = "import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";

pub fn growth() -> Result<()> {
    large_sample()?;
    leftover_builds()
}

/// The input, the answer and the output have 100 MB each.
fn large_sample() -> Result<()> {
    let text = "123456789\n".repeat(10 << 20);
    fs::create_dir_all("large/samples/large")?;
    fs::write("large/samples/large/1.in", &text)?;
    fs::write("large/samples/large/1.out", &text)?;
    for (verdict, is_wrong) in [("AC", "false"), ("WA", "true")] {
        let main = COPIER.replace("WRONG", is_wrong);
        package("large", "edition = '2024'\n[workspace]", "main", &main)?;
        let mut python = command("python3 -c");
        python.args([
            PEAK_OF,
            INSTALLED,
            "--workspace=large",
            "check",
            "--time-limit=60",
        ]);
        let printed = String::from_utf8(python.output()?.stdout)?;
        let kilobytes: f64 = printed.trim().parse().context("no memory figure")?;
        let what = format!("peak memory for a sample of 100 MB, {verdict}");
        row(&what, kilobytes / 1024.0, 400.0, "MB");
    }
    Ok(())
}

fn leftover_builds() -> Result<()> {
    let manifest = "edition = '2024'\n[workspace]";
    package(
        "restored",
        manifest,
        "main",
        "fn main() { restored::work() }",
    )?;
    sample("restored/samples/restored", "")?;
    let library = "restored/src/lib.rs";
    let mut counts = Vec::new();
    for round in 0..10 {
        fs::write(
            library,
            format!("pub fn work() {{ std::hint::black_box({round}); }}"),
        )?;
        File::open(library)?.set_modified(SystemTime::UNIX_EPOCH)?;
        let mode = if round % 2 == 0 { 0o600 } else { 0o644 };
        fs::set_permissions(library, Permissions::from_mode(mode))?;
        seconds(&mut command(&format!(
            "{INSTALLED} --workspace=restored check"
        )))?;
        counts.push(count_libraries(Path::new("restored/target")));
    }
    let what = "builds of a library that nine restored files and chmods leave";
    row(what, counts[9] as f64 - counts[0] as f64, 0.0, "");
    Ok(())
}
