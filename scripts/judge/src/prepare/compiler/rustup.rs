//! What rustup has installed, and what the user has told it.
//!
//! Its folder is read directly, because starting rustup would cost every call 10 ms or more.

use std::path::{self, PathBuf};
use std::{env, fs};

use bundler::PLATFORM;
use serde::Deserialize;

/// The user's rustup.
pub struct Rustup {
    pub home: PathBuf,
}

/// One folder in rustup's `toolchains`.
pub struct Toolchain {
    /// Its name without the platform, as in `1.89.0` or `stable`.
    pub name: String,
    folder: PathBuf,
}

/// The keys of rustup's `settings.toml` that matter here.
#[derive(Default, Deserialize)]
struct RustupSettings {
    auto_install: Option<String>,
    default_toolchain: Option<String>,
}

impl Rustup {
    /// Finds rustup's folder. `None` means that the user has no rustup.
    pub fn find() -> Option<Self> {
        let home = match env::var_os("RUSTUP_HOME").filter(|it| !it.is_empty()) {
            Some(home) => path::absolute(home).ok()?,
            None => env::home_dir()?.join(".rustup"),
        };
        home.is_dir().then_some(Self { home })
    }

    /// The toolchains that may be Rust 1.`minor`: those of that name, and then `stable`.
    pub fn candidates_for(&self, minor: u32) -> Vec<Toolchain> {
        let version = format!("1.{minor}");
        let mut candidates = self.toolchains();
        candidates.retain(|toolchain| {
            let name = &toolchain.name;
            let is_named_so = *name == version || name.starts_with(&format!("{version}."));
            // An install that was interrupted can leave a compiler without its `std`.
            (is_named_so || name == "stable") && toolchain.has_target(PLATFORM)
        });
        candidates.sort_by_key(|it| it.name.clone());
        candidates
    }

    /// Whether rustup would by itself install a toolchain that a project asks for.
    pub fn installs_unasked(&self) -> bool {
        match env::var("RUSTUP_AUTO_INSTALL") {
            Ok(switch) if !switch.is_empty() => switch != "0",
            _ => self.settings().auto_install.as_deref() != Some("disable"),
        }
    }

    pub fn has_default_toolchain(&self) -> bool {
        self.settings().default_toolchain.is_some()
    }

    /// The installed toolchains for this platform.
    fn toolchains(&self) -> Vec<Toolchain> {
        let mut toolchains = Vec::new();
        let entries = fs::read_dir(self.home.join("toolchains"));
        for entry in entries.into_iter().flatten().flatten() {
            let full_name = entry.file_name().display().to_string();
            if let Some(name) = full_name.strip_suffix(&format!("-{PLATFORM}")) {
                toolchains.push(Toolchain {
                    name: name.to_owned(),
                    folder: entry.path(),
                });
            }
        }
        toolchains
    }

    fn settings(&self) -> RustupSettings {
        let text = fs::read_to_string(self.home.join("settings.toml"));
        toml::from_str(&text.unwrap_or_default()).unwrap_or_default()
    }
}

impl Toolchain {
    pub fn rustc(&self) -> PathBuf {
        self.folder.join("bin/rustc")
    }

    /// Whether it has the standard library for `target`.
    pub fn has_target(&self, target: &str) -> bool {
        bundler::holds_std(&self.folder.join("lib/rustlib").join(target).join("lib"))
    }
}
