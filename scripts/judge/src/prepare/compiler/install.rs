//! Having rustup install a site's compiler.
//!
//! A watch kills its run at every save, so an install must not depend on the call that began it.
//! Unlike a compiler, rustup goes on when that call ends. It inherits the lock that keeps other
//! calls from installing, and the attempt is recorded before it starts.

use std::fs::File;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{ensure, Context, Result};
use bundler::Workspace;

use super::rustup::Rustup;
use crate::cli::quoted;
use crate::terminal;

/// The time for which an install that did not succeed is not tried again.
const PAUSE: Duration = Duration::from_secs(60 * 60);

/// Something that rustup can add.
#[derive(Hash)]
pub enum Install {
    /// Rust 1.`minor`, with the site's target if it has one.
    Toolchain { minor: u32, target: Option<String> },
    /// The standard library for `target`, to a toolchain that lacks it.
    Target { toolchain: String, target: String },
}

/// The right to install. Only one call has it at a time, whatever its workspace.
pub struct InstallLock<'a> {
    rustup: &'a Rustup,
    /// Rustup's own folder, locked.
    lock: File,
}

/// Waits until no other call is installing. `None` means that the user allows no install.
pub fn wait_for_lock(rustup: &Rustup) -> Option<InstallLock<'_>> {
    let is_offline = env::var("CARGO_NET_OFFLINE").is_ok_and(|it| it == "true");
    if is_offline || !rustup.installs_unasked() {
        return None;
    }
    let lock = File::open(&rustup.home).ok()?;
    if lock.try_lock().is_err() {
        terminal::to_stderr("Blocking: waiting for rustup, which another call has started\n");
        // Where a file system has no locks, two installs at once are better than none.
        let _ = lock.lock();
    }
    Some(InstallLock { rustup, lock })
}

impl InstallLock<'_> {
    /// Runs `install`, unless it has failed within the last hour. A failure is a warning.
    pub fn attempt(self, install: &Install, workspace: &Workspace) {
        if let Err(error) = self.run_unless_paused(install, workspace) {
            terminal::warning(&format!("cannot install {}: {error:#}", install.subject()));
        }
    }

    fn run_unless_paused(&self, install: &Install, workspace: &Workspace) -> Result<()> {
        let store = workspace.store()?;
        let record = store.entry(("unfinished install", install, &self.rustup.home));
        let started: Option<SystemTime> = record.read().flatten();
        let age = started.and_then(|time| time.elapsed().ok());
        if age.is_some_and(|it| it < PAUSE) {
            return Ok(());
        }
        record.write(&Some(SystemTime::now()))?;
        terminal::to_stderr(&format!(
            "Installing {}, as the judge has it: {}\n",
            install.subject(),
            install.command_line()
        ));
        let had_default = self.rustup.has_default_toolchain();
        self.run_rustup(&install.arguments())
            .context("the next attempt is in an hour")?;
        // Where there is no default toolchain, rustup makes the new one the default.
        if !had_default && self.rustup.has_default_toolchain() {
            self.run_rustup(&["default".to_owned(), "none".to_owned()])?;
        }
        record.write(&None::<SystemTime>)
    }

    fn run_rustup(&self, arguments: &[String]) -> Result<()> {
        // A duplicate of the descriptor stays open across `exec`, so rustup holds the lock too.
        let _inherited_lock = rustix::io::dup(&self.lock)?;
        let status = Command::new("rustup")
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(io::stderr()) // Our stdout may be the text of a bundle.
            .status()
            .context("cannot run rustup")?;
        ensure!(status.success(), "rustup ended with {status}");
        Ok(())
    }
}

impl Install {
    /// The command that does it, for the user to paste.
    pub fn command_line(&self) -> String {
        format!("rustup {}", quoted(self.arguments()))
    }

    fn arguments(&self) -> Vec<String> {
        let owned = |words: &[&str]| Vec::from_iter(words.iter().map(|&it| it.to_owned()));
        match self {
            Self::Toolchain { minor, target } => {
                let mut words = owned(&["toolchain", "install", &format!("1.{minor}.0")]);
                words.extend(owned(&["--profile", "minimal", "--no-self-update"]));
                if let Some(target) = target {
                    words.extend(owned(&["--target", target]));
                }
                words
            }
            Self::Target { toolchain, target } => {
                owned(&["target", "add", "--toolchain", toolchain, target])
            }
        }
    }

    /// What it adds, in words.
    fn subject(&self) -> String {
        match self {
            Self::Toolchain { minor, .. } => format!("Rust 1.{minor}"),
            Self::Target { target, .. } => format!("the target {target}"),
        }
    }
}
