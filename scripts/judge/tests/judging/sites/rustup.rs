//! A rustup of the test's own: an empty `RUSTUP_HOME`, and a stand-in for the program.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use bundler::PLATFORM;

use crate::support::{Outcome, Scratch};

pub const WINDOWS: &str = "x86_64-pc-windows-msvc";

/// It logs its arguments, and runs the test's script `behaviour` if there is one.
const STAND_IN: &str = r#"cd "$RUSTUP_HOME" && echo "$*" >> calls && . ./behaviour"#;

pub struct OwnRustup {
    /// Apart from the workspace, in which a call may change nothing.
    files: Scratch,
}

impl OwnRustup {
    /// It has no toolchain, and every call of it fails.
    pub fn new() -> Self {
        let rustup = Self {
            files: Scratch::new(),
        };
        fs::create_dir_all(rustup.path("toolchains")).unwrap();
        fs::create_dir(rustup.path("bin")).unwrap();
        rustup.files.executable("bin/rustup", STAND_IN);
        rustup.behaves("echo 'error: no network' >&2; exit 1");
        rustup.write("calls", "");
        rustup
    }

    /// Sets the script that the stand-in runs, in `RUSTUP_HOME`.
    pub fn behaves(&self, script: &str) {
        self.write("behaviour", script);
    }

    /// The arguments of each call of the stand-in so far.
    pub fn calls(&self) -> Vec<String> {
        self.files
            .read("calls")
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// A file in `RUSTUP_HOME`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.files.path(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        self.files.write(name, text);
    }

    /// Installs the toolchain in `folder` under a `name` such as `1.89.0`.
    pub fn link(&self, name: &str, folder: &Path) {
        symlink(folder, self.path(&format!("toolchains/{name}-{PLATFORM}"))).unwrap();
    }

    /// Makes the folder `name`, with a toolchain that is the tests' own compiler but claims to be
    /// `release`. It has no `std` but that of this platform.
    pub fn imitate(&self, name: &str, release: &str) -> PathBuf {
        let libraries = format!("{name}/lib/rustlib/{PLATFORM}/lib");
        self.write(&format!("{libraries}/libstd-0.rlib"), "");
        fs::create_dir(self.path(&format!("{name}/bin"))).unwrap();
        let renumbered = format!("rustc -vV | sed 's/ 1\\.[0-9][^ ]*/ {release}/'");
        let script = format!(r#"[ "$1" != -vV ] || {{ {renumbered}; exit; }}; exec rustc "$@""#);
        self.files.executable(&format!("{name}/bin/rustc"), &script);
        self.path(name)
    }

    /// The tool in `scratch`, with the tests' own Rust as the user's. It may install, since the
    /// only rustup that it can find is the stand-in.
    pub fn tool(&self, scratch: &Scratch, arguments: &[&str]) -> Command {
        self.tool_under(&own_toolchain(), scratch, arguments)
    }

    /// The same for a user whose Cargo and rustc are those of `toolchain`.
    pub fn tool_under(&self, toolchain: &Path, scratch: &Scratch, arguments: &[&str]) -> Command {
        let mut folders = vec![self.path("bin"), toolchain.join("bin")];
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
        let mut tool = scratch.tool(arguments);
        tool.env("PATH", env::join_paths(folders).unwrap())
            .env("RUSTUP_HOME", self.path(""))
            // Should a proxy of the real rustup be reached after all, it has nowhere to download from.
            .env("RUSTUP_DIST_SERVER", "file:///nonexistent")
            .env_remove("RUSTUP_AUTO_INSTALL")
            .env_remove("CARGO_NET_OFFLINE");
        tool
    }

    pub fn run(&self, scratch: &Scratch, arguments: &[&str]) -> Outcome {
        Outcome::of(&mut self.tool(scratch, arguments))
    }
}

/// The folder of the real Rust 1.89 with Windows' `std`.
pub fn real_1_89() -> PathBuf {
    real_toolchain("RUST_1_89", &format!("rust-1.89.0-{WINDOWS}"))
}

/// The folder of the real Rust 1.70, the oldest that a user may have.
pub fn real_1_70() -> PathBuf {
    real_toolchain("RUST_1_70", "rust-1.70.0")
}

/// The folder that `variable` names, or else the one of that `name` in which `.ci/run` keeps it.
fn real_toolchain(variable: &str, name: &str) -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map_or_else(|| env::home_dir().unwrap().join(".cache"), PathBuf::from);
    let folder = env::var_os(variable).map_or(cache.join(name), PathBuf::from);
    assert!(
        folder.join("bin/rustc").exists(),
        "this test needs {name}: set {variable} to that toolchain's folder, as .ci/run does"
    );
    folder
}

/// The folder of the Rust that runs the tests. Its programs are not rustup's proxies, which would
/// find nothing in the test's own `RUSTUP_HOME`.
pub fn own_toolchain() -> PathBuf {
    let printed = Outcome::of(Command::new("rustc").arg("--print=sysroot"));
    printed.expect(0, &[]).stdout.trim_end().into()
}
