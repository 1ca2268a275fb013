//! Starting a compiler or Cargo so that it ends with this process.

use std::io::{self, BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;

use anyhow::{bail, ensure, Context, Result};

use crate::memo::once;

/// Starts `command` with an empty stdin. None of its processes outlives this one, whatever signal
/// ends us. Every compiler and every Cargo is started here.
pub fn start_tool(command: &mut Command) -> Result<Child> {
    command.stdin(Stdio::null()).process_group(tool_group()?);
    let child = command.spawn();
    child.with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Returns the process group of all tools. A shell leads it, and kills it when our pipe closes.
fn tool_group() -> Result<i32> {
    static LEADER: OnceLock<Result<Child>> = OnceLock::new();
    let leader = once(&LEADER, || {
        Command::new("sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot run sh")
    })?;
    Ok(leader.id() as i32)
}

/// Runs `command` to its end, and returns its stdout. If it fails, the error has its stderr.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = start_tool(command)?.wait_with_output()?;
    ensure!(
        output.status.success(),
        "{} failed:\n{}",
        command.get_program().display(),
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs `command` to its end. `read` gets its stdout and stderr as one stream.
pub fn read_output(
    mut command: Command,
    read: impl FnOnce(&mut dyn BufRead) -> io::Result<()>,
) -> Result<ExitStatus> {
    let (reader, writer) = io::pipe()?;
    command.stdout(writer.try_clone()?).stderr(writer);
    let mut child = start_tool(&mut command)?;
    drop(command); // The command holds the pipe open.
    let reading = read(&mut BufReader::new(reader));
    let status = child.wait()?;
    reading?;
    Ok(status)
}

/// Fails if a compiler's `complaint` is about a full disk, and not about the program.
pub fn ensure_disk_had_room(complaint: &str, folder: &Path) -> Result<()> {
    // A linker that maps its output into memory dies of a bus error.
    const SIGNS: [&str; 3] = ["No space left on device", "quota exceeded", "[Bus error]"];
    // A message that points at a line of code is about that code, whatever its words are.
    let messages = complaint.split("\n\n").filter(|it| !it.contains("--> "));
    for line in messages.flat_map(str::lines) {
        if SIGNS.iter().any(|sign| line.contains(sign)) {
            bail!("the disk of {} is full: {}", folder.display(), line.trim());
        }
    }
    Ok(())
}
