//! Asking Cargo for a build. All builds use the release profile, whatever the user's says.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{MutexGuard, Once};
use std::time::SystemTime;

use anyhow::Result;
use cargo_metadata::{Message, Metadata, Package};

use super::process::{ensure_disk_had_room, read_output, stdout_of};
use super::programs::{comparing_rustc, own_rustc, program_in};
use super::reach::Reach;
use super::record::InputRecord;
use super::{pinned, Build, MacroCopy, Rustc, PLATFORM};
use crate::find::{make_target_folder, RustProgram};
use crate::options::Options;

const WRAPPER: &str = include_str!("wrapper.sh");
const WRAPPER_NAME: &str = "wrapper.sh";

/// The N of the first Rust 1.N whose compiler has the flag `--check-cfg`.
const FIRST_WITH_CHECK_CFG: u32 = 80;

/// A judge knows nothing of the user's profile. Debug level 1 puts lines into a backtrace.
const PROFILE: [&str; 6] = [
    "lto=false",
    "panic='unwind'",
    "opt-level=3",
    "debug-assertions=false",
    "strip='none'",
    "debug=1",
];

/// A profile can set these for one package too, and then only rustc's flags can override it.
const PROFILE_FLAGS: [&str; 6] = [
    "-Copt-level=3",
    "-Coverflow-checks=off",
    "-Cdebug-assertions=off",
    "-Cstrip=none",
    "-Cdebuginfo=1",
    if cfg!(target_os = "macos") {
        "-Csplit-debuginfo=unpacked"
    } else {
        "-Csplit-debuginfo=off"
    },
];

/// What a build is for.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// What the build scripts print and write.
    BuildScripts,
    /// The solution's dependencies, but not the solution.
    Libraries,
    /// The solution, with these further arguments for its own rustc.
    Program(&'a [String]),
}

/// The right to build. While it lasts, no other call changes the files that Cargo has made.
pub struct Builder<'a> {
    solution: RustProgram<'a>,
    options: &'a Options,
    metadata: &'a Metadata,
    /// The caller's variables that the code must not find.
    pub hidden: &'a [String],
    /// What is built in place of the crates of procedural macros.
    pub macro_copies: &'a [MacroCopy<'a>],
    _locks: (File, MutexGuard<'a, ()>),
}

/// A compiler with its flags, and the target folder that holds all builds made with them.
struct Setup<'a> {
    rustc: &'a Path,
    /// The N of its Rust 1.N.
    minor_version: Option<u32>,
    flags: &'a [String],
    folder: PathBuf,
}

impl<'a> Builder<'a> {
    /// Waits until no other thread and no other call is building.
    pub fn wait_for_turn(solution: RustProgram<'a>, options: &'a Options) -> Result<Self> {
        let workspace = solution.workspace;
        let turn = workspace.turn_to_build.lock().expect("no holder panics");
        let folder = workspace.own_folder()?;
        let lock = File::create(folder.join("builder.lock"))?;
        if lock.try_lock().is_err() {
            // Two calls can take turns many times, and saying so once is enough.
            static NOTICE: Once = Once::new();
            NOTICE.call_once(|| {
                let notice = "Blocking: waiting for another call's lock on";
                let _ = writeln!(io::stderr(), "{notice} {}", folder.display());
            });
            lock.lock()?;
        }
        Ok(Self {
            solution,
            options,
            metadata: solution.metadata(options)?,
            hidden: &[],
            macro_copies: &[],
            _locks: (lock, turn),
        })
    }

    /// Builds with the comparison's compiler. Every crate but macros and build scripts gets
    /// `flags`, and no others from the user. `wanted` is a first guess at the packages needed.
    pub fn build(&self, goal: Goal, flags: &[String], wanted: &[&'a Package]) -> Result<Build> {
        let rustc = comparing_rustc(self.options, self.solution.workspace)?;
        self.build_with(&self.setup(&rustc, flags)?, goal, wanted)
    }

    /// Builds with the compiler and the flags of the bundle's own executable.
    pub fn like_the_judge(&self, goal: Goal, wanted: &[&'a Package]) -> Result<Build> {
        let rustc = self.options.rustc()?;
        let flags = self.options.run_flags();
        self.build_with(&self.setup(&rustc, &flags)?, goal, wanted)
    }

    /// Builds the crates of these `names` in the judge's releases.
    pub fn pinned(&self, names: &[String]) -> Result<Build> {
        let workspace = self.solution.workspace;
        let manifest = pinned::package_for(names, self.options, workspace)?;
        let rustc = self.options.rustc()?;
        let flags = self.options.run_flags();
        let setup = self.setup(&rustc, &flags)?;
        let mut cargo = pinned::cargo_to_build(&manifest, self.options, workspace)?;
        cargo.args(["--target", PLATFORM, "--message-format=json"]);
        setup.apply_to(&mut cargo);
        // Our own package, which only lists those crates, is not worth showing.
        self.run(cargo, &setup, |name| name != "pinned")
    }

    /// Each setup has a target folder of its own in the store. In a shared one, an older Cargo
    /// would build everything again whenever the flags change.
    fn setup<'s>(&self, rustc: &'s Path, flags: &'s [String]) -> Result<Setup<'s>> {
        let workspace = self.solution.workspace;
        let compiler = Rustc::new(rustc.to_owned(), workspace)?;
        let minor_version = compiler.minor_version();
        let store = workspace.store()?;
        let entry = store.entry(("target folder", compiler, flags, self.hidden, WRAPPER));
        let folder = entry.get_or_make(|folder| {
            make_target_folder(folder)?;
            let wrapper = folder.join(WRAPPER_NAME);
            fs::write(&wrapper, WRAPPER)?;
            Ok(fs::set_permissions(wrapper, Permissions::from_mode(0o755))?)
        })?;
        Ok(Setup {
            rustc,
            minor_version,
            flags,
            folder,
        })
    }

    fn build_with(&self, setup: &Setup, goal: Goal, wanted: &[&'a Package]) -> Result<Build> {
        let mut reach = Reach::nothing(self.metadata);
        for package in wanted {
            reach.add(&package.id);
        }
        if let Goal::Program(_) = goal {
            reach.add(&self.solution.package.id);
        }
        let start = SystemTime::now();
        let mut record = self.reviewed_record(setup, &reach)?;
        let mut build = loop {
            let cargo = self.command(setup, goal, &reach)?;
            let build = self.run(cargo, setup, |name| reach.has(name))?;
            if matches!(goal, Goal::BuildScripts) || !reach.add_named(&build.missing_crates()) {
                break build;
            }
        };

        // The wrapper has skipped the local packages that were not reached.
        let mut built = reach.local_packages(&self.solution.package.id);
        built.retain(|package| reach.has(&package.name));
        let workspace = self.solution.workspace;
        build.inputs = record.finish(build.files_read(&built, workspace), start);
        record.save(&setup.folder)?;
        self.solution.note_inputs(build.inputs.clone());
        Ok(build)
    }

    /// Reads the record of earlier builds, and has Cargo forget those that it would trust wrongly.
    fn reviewed_record(&self, setup: &Setup, reach: &Reach<'a>) -> Result<InputRecord> {
        let mut record = InputRecord::of(&setup.folder);
        let packages = self.metadata.packages.iter();
        let local = Vec::from_iter(packages.filter(|it| it.source.is_none()));
        let outdated = record.review(&local);
        if !outdated.is_empty() {
            let mut cargo = self.solution.workspace.cargo();
            cargo.args(["clean", "--target", PLATFORM, "--manifest-path"]);
            cargo.arg(self.solution.manifest());
            cargo.args(outdated.iter().map(|it| format!("--package={}", it.name)));
            setup.apply_to(&mut cargo);
            stdout_of(&mut cargo)?;
        }
        for package in reach.local_packages(&self.solution.package.id) {
            record.add(package);
        }
        record.save(&setup.folder)?;
        Ok(record)
    }

    fn command(&self, setup: &Setup, goal: Goal, reach: &Reach) -> Result<Command> {
        let subcommand = match goal {
            Goal::BuildScripts => "check",
            Goal::Libraries | Goal::Program(_) => "rustc",
        };
        let mut cargo = self.solution.cargo(subcommand, self.options);
        setup.apply_to(&mut cargo);
        if self.solution.is_example() {
            cargo.args(["--example", &self.solution.target.name]);
        } else {
            cargo.args(["--bin", &self.solution.target.name]);
        }
        for copy in self.macro_copies {
            copy.put_into(&mut cargo, &setup.folder)?;
        }
        if self.solution.workspace.can_keep_going {
            cargo.arg("--keep-going");
        }
        if setup.rustc != own_rustc() {
            // The package's `rust-version` is meant for the user's compiler.
            cargo.arg("--ignore-rust-version");
        }
        if setup
            .minor_version
            .is_some_and(|it| it < FIRST_WITH_CHECK_CFG)
        {
            cargo.env("BUNDLER_OLD_RUSTC", "1");
        }
        cargo
            .env("RUSTC_WRAPPER", setup.folder.join(WRAPPER_NAME))
            .envs(program_in("RUSTC_WRAPPER").map(|it| ("BUNDLER_USERS_WRAPPER", it)))
            .env("BUNDLER_HIDDEN", self.hidden.join(" "))
            .envs(reach.variables().iter().map(|name| (name, "1")))
            // The wrapper tells by these two who calls it, so it must not inherit them from us.
            .env_remove("CARGO_CRATE_NAME")
            .env_remove("NUM_JOBS")
            .arg("--message-format=json");
        match goal {
            Goal::BuildScripts => &mut cargo,
            // When rustc is asked a question, it compiles nothing.
            Goal::Libraries => cargo.args(["--", "--print=sysroot"]),
            Goal::Program(arguments) => cargo.arg("--").args(arguments),
        };
        Ok(cargo)
    }

    /// Runs a build, and keeps [`crate::Workspace::building`] up to date for the packages that are
    /// really built, which `is_built` tells by their names.
    fn run(&self, cargo: Command, setup: &Setup, is_built: impl Fn(&str) -> bool) -> Result<Build> {
        let mut build = Build::default();
        let workspace = self.solution.workspace;
        let building = || workspace.building.lock().expect("no holder panics");
        let status = read_output(cargo, |output| {
            for message in Message::parse_stream(output) {
                let message = message?;
                if let Some(name) = package_started(&message).filter(|name| is_built(name)) {
                    building().push(name.to_owned());
                } else if let Message::CompilerArtifact(artifact) = &message {
                    let name = artifact.target.name.replace('-', "_");
                    building().retain(|other| !other.replace('-', "_").starts_with(&name));
                }
                build.record(message);
            }
            Ok(())
        });
        building().clear();
        build.has_succeeded = status?.success();
        if let Err(failure) = build.ensure_success() {
            ensure_disk_had_room(&failure.to_string(), &setup.folder)?;
        }
        Ok(build)
    }
}

impl Setup<'_> {
    fn apply_to(&self, cargo: &mut Command) {
        let flags = [&PROFILE_FLAGS.map(String::from), self.flags].concat();
        cargo
            .args(["--release", "--target-dir"])
            .arg(&self.folder)
            .args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")))
            .env("CARGO_BUILD_BUILD_DIR", &self.folder)
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("RUSTC", self.rustc); // Or `build.rustc` could give the two sides two compilers.
    }
}

/// Returns the name in a line such as `Compiling itertools v0.14.0`.
fn package_started(message: &Message) -> Option<&str> {
    let Message::TextLine(line) = message else {
        return None;
    };
    let mut words = line.split_whitespace();
    match words.next()? {
        "Compiling" | "Checking" => words.next(),
        _ => None,
    }
}
