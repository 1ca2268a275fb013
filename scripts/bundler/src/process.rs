//! Running `cargo` and `rustc` to their end.

use std::process::{Command, Output, Stdio};

use anyhow::{ensure, Context, Result};

/// What a quick command prints. It is an error if the command fails.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    let program = command.get_program().display();
    let complaint = stderr_of(&output);
    ensure!(output.status.success(), "{program} failed:\n{complaint}");
    Ok(String::from_utf8(output.stdout)?)
}

pub fn stderr_of(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    text.trim_end().to_owned()
}

/// Runs a compilation so that none of its processes outlives this one, whatever signal ends us.
pub fn run_tethered(command: &mut Command) -> Result<Output> {
    #[cfg(not(unix))]
    return run(command);
    #[cfg(unix)]
    {
        use std::os::unix::process::CommandExt;

        // The shell leads the compilation's process group, and kills it when our pipe closes.
        let mut tether = Command::new("sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .spawn()
            .context("cannot run sh")?;
        let output = run(command.process_group(tether.id() as i32));
        tether.wait()?;
        output
    }
}

fn run(command: &mut Command) -> Result<Output> {
    let output = command.stdin(Stdio::null()).output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}
