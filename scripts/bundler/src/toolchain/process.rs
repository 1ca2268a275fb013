//! Running `cargo` and `rustc` to their end.

use std::io::{self, BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{ensure, Context, Result};

/// What a quick command prints. It is an error if the command fails.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output();
    let program = command.get_program().display();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.trim_end();
    ensure!(output.status.success(), "{program} failed:\n{complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a compilation so that none of its processes outlives this one, whatever signal ends us.
/// `read` gets its stdout and stderr as one stream.
pub fn read_tethered(
    mut command: Command,
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<()>,
) -> Result<ExitStatus> {
    // The shell leads the compilation's process group, and kills it when our pipe closes.
    let mut shell = Command::new("sh");
    shell.args(["-c", "read -r _; kill -s KILL 0"]);
    let tether = shell.process_group(0).stdin(Stdio::piped()).spawn();
    let mut tether = tether.context("cannot run sh")?;
    command.process_group(tether.id() as i32);
    let (output, end) = io::pipe()?;
    command.stdin(Stdio::null());
    let child = command.stdout(end.try_clone()?).stderr(end).spawn();
    let mut child =
        child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    drop(command); // The command holds the pipe open.
    let (read, status) = (read(&mut BufReader::new(output)), child.wait());
    tether.wait()?;
    Ok(read.and(status)?)
}

/// rustc reports a full disk as it does a mistake in the program. A linker that maps its output
/// into memory dies of a bus error instead.
pub fn ensure_disk_had_room(complaint: &str, folder: &Path) -> Result<()> {
    let signs = ["No space left on device", "quota exceeded", "[Bus error]"];
    let mut lines = complaint.lines().filter(|line| !line.contains(" | ")); // Not quoted source.
    let sign = lines.find(|line| signs.iter().any(|sign| line.contains(sign)));
    let (folder, line) = (folder.display(), sign.unwrap_or_default().trim());
    ensure!(sign.is_none(), "the disk of {folder} is full: {line}");
    Ok(())
}
