//! Asking Cargo for a build. All builds use the release profile and one target folder.

use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Message, Metadata, Package};

use super::reach::Reach;
use super::toolchain::{own_rustc, program_in};
use super::{Build, Solution, PLATFORM};
use crate::options::Options;
use crate::process::{ensure_disk_had_room, read_tethered};

const WRAPPER: &str = include_str!("wrapper.sh");

/// A judge knows nothing of the user's profile. Debug level 1 puts lines into a backtrace.
const PROFILE: [&str; 6] = [
    "lto=false",
    "panic='unwind'",
    "opt-level=3",
    "debug-assertions=false",
    "strip='none'",
    "debug=1",
];

/// What a profile can set for one package too, and so only rustc's flags can override.
const PROFILE_FLAGS: [&str; 6] = [
    "-Copt-level=3",
    "-Coverflow-checks=off",
    "-Cdebug-assertions=off",
    "-Cstrip=none",
    "-Cdebuginfo=1",
    match cfg!(target_os = "macos") {
        true => "-Csplit-debuginfo=unpacked",
        false => "-Csplit-debuginfo=off",
    },
];

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// What the build scripts print and write.
    BuildScripts,
    /// The libraries' metadata, against which rustc can check another crate.
    Metadata,
    /// The solution's dependencies, but not the solution.
    Libraries,
    /// The solution, with these further arguments for its own rustc.
    Program(&'a [String]),
}

/// The right to build. While it lasts, no other run changes the files that Cargo has made.
pub struct Builder<'a> {
    solution: Solution<'a>,
    options: &'a Options,
    metadata: &'a Metadata,
    pub folder: PathBuf,
    _lock: File,
}

impl<'a> Builder<'a> {
    pub fn wait_for_turn(solution: Solution<'a>, options: &'a Options) -> Result<Self> {
        let folder = solution.workspace.build_folder("cargo")?;
        let lock = File::create(folder.join("builder.lock"))?;
        lock.lock()?;
        let builder = Self {
            solution,
            options,
            metadata: solution.metadata(options)?,
            folder,
            _lock: lock,
        };
        builder.install_wrapper()?;
        Ok(builder)
    }

    /// Every crate that is not a part of the compiler gets `flags`, and no others from the user.
    /// `wanted` is a first guess at the packages that are needed.
    pub fn build(&self, goal: Goal, flags: &[String], wanted: &[&'a Package]) -> Result<Build> {
        self.build_with(&own_rustc(), goal, flags, wanted)
    }

    /// With the compiler and the flags of the bundle's own executable.
    pub fn like_the_judge(&self, goal: Goal, wanted: &[&'a Package]) -> Result<Build> {
        let mut flags = self.options.run_flags();
        flags.push("-Ccodegen-units=16".to_owned()); // The default, in place of a mark.
        self.build_with(&self.options.rustc()?, goal, &flags, wanted)
    }

    fn build_with(
        &self,
        rustc: &Path,
        goal: Goal,
        flags: &[String],
        wanted: &[&'a Package],
    ) -> Result<Build> {
        let mut reach = Reach::nothing(self.metadata);
        wanted.iter().for_each(|package| reach.add(&package.id));
        if let Goal::Program(_) = goal {
            reach.add(&self.solution.package.id);
        }
        let flags = [&PROFILE_FLAGS.map(String::from), flags].concat();
        loop {
            let mut cargo = self.command(goal, &reach, &flags);
            cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
            cargo.env("RUSTC", rustc); // Or `build.rustc` could give the two sides two compilers.
            let build = self.run(cargo, &reach)?;
            if matches!(goal, Goal::BuildScripts) || !reach.add_named(&build.missing_crates()) {
                return Ok(build);
            }
        }
    }

    fn command(&self, goal: Goal, reach: &Reach<'a>, flags: &[String]) -> Command {
        let (subcommand, for_rustc) = match goal {
            Goal::BuildScripts | Goal::Metadata => ("check", Vec::new()),
            // When rustc is asked a question, it compiles nothing.
            Goal::Libraries => ("rustc", vec!["--print=sysroot".to_owned()]),
            Goal::Program(arguments) => ("rustc", arguments.to_vec()),
        };
        let mut cargo = self.solution.cargo(subcommand, self.options);
        let kind = match self.solution.is_example() {
            true => "--example",
            false => "--bin",
        };
        let can_keep_going = self.solution.workspace.can_keep_going;
        cargo
            .args([kind, self.solution.name()])
            .args(["--release", "--message-format=json"])
            .args(can_keep_going.then_some("--keep-going"))
            .args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")))
            .args(self.marks(reach, flags))
            .arg("--target-dir")
            .arg(&self.folder)
            .env("CARGO_BUILD_BUILD_DIR", &self.folder)
            .env("CARGO_INCREMENTAL", "0")
            .env("RUSTC_WRAPPER", self.wrapper())
            .envs(program_in("RUSTC_WRAPPER").map(|it| ("BUNDLER_USERS_WRAPPER", it)))
            .envs(reach.variables().iter().map(|name| (name, "1")))
            // By these the wrapper tells who calls it.
            .env_remove("CARGO_CRATE_NAME")
            .env_remove("NUM_JOBS");
        if !for_rustc.is_empty() {
            cargo.arg("--").args(for_rustc);
        }
        cargo
    }

    /// Cargo names the files of a package after its path within the workspace, and an older Cargo
    /// not after rustc's flags, so two workspaces or two builds that share a folder can get each
    /// other's. It names them after the profile too, and the number of codegen units is a setting
    /// that has room for a hash and changes no behaviour.
    fn marks(&self, reach: &Reach<'a>, flags: &[String]) -> Vec<String> {
        let root = self.solution.workspace.root();
        let setting = |table: &str, root: Option<&Path>| {
            let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((root, flags));
            let mark = (hash as u32).max(256);
            format!("--config=profile.release{table}.codegen-units={mark}")
        };
        let mut packages = reach.local_packages(&self.solution.package.id);
        packages.retain(|package| package.manifest_path.starts_with(root));
        let own = packages
            .iter()
            .map(|it| setting(&format!(".package.'{}'", it.name), Some(root)));
        own.chain([setting("", None)]).collect()
    }

    fn run(&self, cargo: Command, reach: &Reach) -> Result<Build> {
        let (mut build, building) = (Build::default(), &self.solution.workspace.building);
        let building = || building.lock().expect("no holder panics");
        let status = read_tethered(cargo, |output| {
            for message in Message::parse_stream(output) {
                let message = message?;
                if let Some(name) = package_started(&message).filter(|name| reach.has(name)) {
                    building().push(name.to_owned());
                } else if let Message::CompilerArtifact(it) = &message {
                    let name = &self.metadata[&it.package_id].name;
                    building().retain(|other| name != other || it.target.is_custom_build());
                }
                build.record(message);
            }
            Ok(())
        });
        building().clear();
        build.has_succeeded = status?.success();
        if let Err(failure) = build.ensure_success() {
            ensure_disk_had_room(&failure.to_string(), &self.folder)?;
        }
        Ok(build)
    }

    fn wrapper(&self) -> PathBuf {
        self.folder.join("wrapper.sh")
    }

    /// Only if it is not there, because Cargo asks a changed wrapper all of its questions again.
    fn install_wrapper(&self) -> Result<()> {
        let path = self.wrapper();
        if fs::read_to_string(&path).is_ok_and(|text| text == WRAPPER) {
            return Ok(());
        }
        // Build scripts may have had false answers from another release's wrapper.
        for built in ["release", PLATFORM].map(|it| self.folder.join(it)) {
            if built.exists() {
                fs::remove_dir_all(&built)
                    .with_context(|| format!("cannot remove {}", built.display()))?;
            }
        }
        fs::write(&path, WRAPPER).with_context(|| format!("cannot write {}", path.display()))?;
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(())
    }
}

/// The name in a line such as `Compiling itertools v0.14.0`.
fn package_started(message: &Message) -> Option<&str> {
    let Message::TextLine(line) = message else {
        return None;
    };
    let mut words = line.split_whitespace();
    matches!(words.next()?, "Compiling" | "Checking").then(|| words.next())?
}
