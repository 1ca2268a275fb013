//! Choosing the compiler of a bundle. The first of these is taken:
//!
//! 1. the one that the setting `rustc` names;
//! 2. a release of the site's Rust, which rustup has or can install, or which is the user's own;
//! 3. the user's own, with which the bundler can only imitate the site's.
//!
//! A toolchain of rustup is run by its path, so no toolchain file or override can redirect it.

mod install;
mod rustup;

use std::path::{self, Path, PathBuf};

use bundler::{Options, Verification, Workspace};

use crate::plan::{BuildPlan, Compiler, Project};
use install::Install;
use rustup::{Rustup, Toolchain};

/// The user's own compiler, as `PATH` and the workspace's toolchain file choose it.
const OWN_RUSTC: &str = "rustc";

/// Returns the compiler of `plan`. The first call chooses it, and may install it, with rustup's
/// progress on stderr. If that fails, the user's own compiler is taken.
pub fn get_compiler_ready<'p>(project: &Project, plan: &'p BuildPlan) -> &'p Compiler {
    plan.compiler.get_or_init(|| {
        let search = Search {
            workspace: &project.workspace,
            options: &plan.options,
            rustup: Rustup::find(),
        };
        let choice = search.choose_or_install();
        let program = match &choice.path {
            Some(path) if path.components().count() > 1 => path::absolute(path).unwrap_or_default(),
            name => name.clone().unwrap_or(OWN_RUSTC.into()),
        };
        Compiler {
            release: project.workspace.rust_release_of(&program).ok(),
            remedy: choice.missing.map(|install| install.command_line()),
            path: choice.path,
        }
    })
}

/// The search for one plan's compiler.
struct Search<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    rustup: Option<Rustup>,
}

/// The best compiler that is there just now.
#[derive(Default)]
struct Choice {
    /// `None` stands for the user's own.
    path: Option<PathBuf>,
    /// What must be installed to get the site's compiler and target, if anything is missing.
    missing: Option<Install>,
}

impl Search<'_> {
    /// Chooses a compiler, after an attempt to install what is missing of the site's.
    fn choose_or_install(&self) -> Choice {
        let choice = self.choose();
        let will_compile = self.options.verification != Verification::Skip;
        if choice.missing.is_none() || !will_compile {
            return choice;
        }
        let Some(lock) = self.rustup.as_ref().and_then(install::wait_for_lock) else {
            return choice;
        };
        // Another call may have installed it meanwhile.
        if let Some(install) = self.choose().missing {
            lock.attempt(&install, self.workspace);
        }
        self.choose()
    }

    /// Chooses among the compilers that are there.
    fn choose(&self) -> Choice {
        if let Some(path) = &self.options.rustc {
            return Choice {
                path: Some(path.clone()),
                missing: None,
            };
        }
        let Some(minor) = self.options.rust_version else {
            return Choice::default();
        };
        let target = self.options.target.clone();
        if let Some(toolchain) = self.sites_toolchain(minor) {
            let missing_target = target.filter(|it| !toolchain.has_target(it));
            return Choice {
                path: Some(toolchain.rustc()),
                missing: missing_target.map(|target| Install::Target {
                    toolchain: toolchain.name,
                    target,
                }),
            };
        }
        if self.is_sites(Path::new(OWN_RUSTC)) {
            return Choice::default();
        }
        Choice {
            path: None,
            missing: Some(Install::Toolchain { minor, target }),
        }
    }

    /// A working toolchain with Rust 1.`minor`, and with the site's target if any has that.
    fn sites_toolchain(&self, minor: u32) -> Option<Toolchain> {
        let mut candidates = self.rustup.as_ref()?.candidates_for(minor);
        if let Some(target) = &self.options.target {
            candidates.sort_by_key(|it| !it.has_target(target));
        }
        candidates.into_iter().find(|it| self.is_sites(&it.rustc()))
    }

    /// Whether `rustc` runs, and says that it is a release of the site's Rust.
    fn is_sites(&self, rustc: &Path) -> bool {
        let release = self.workspace.rust_release_of(rustc);
        release.is_ok_and(|it| self.options.is_judges_rust(&it))
    }
}
