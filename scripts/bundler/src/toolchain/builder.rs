//! Asking Cargo for a build. All builds use the release profile and one target folder.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::MutexGuard;

use anyhow::{Context, Result};
use cargo_metadata::{Message, Metadata, Package, PackageId};

use super::process::{ensure_disk_had_room, read_tethered};
use super::programs::{own_rustc, program_in};
use super::reach::Reach;
use super::{pinned, Build, PLATFORM};
use crate::changes::{hash_of, Ledger};
use crate::find::Solution;
use crate::options::Options;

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
    folder: PathBuf,
    /// The caller's variables that the code must not find.
    pub hidden: &'a [String],
    _locks: (File, MutexGuard<'a, ()>),
}

impl<'a> Builder<'a> {
    pub fn wait_for_turn(solution: Solution<'a>, options: &'a Options) -> Result<Self> {
        let turn = solution
            .workspace
            .turn_to_build
            .lock()
            .expect("no holder panics");
        let folder = solution.workspace.build_folder("cargo")?;
        let lock = File::create(folder.join("builder.lock"))?;
        if lock.try_lock().is_err() {
            let folder = folder.display();
            let _ = writeln!(
                io::stderr(),
                "Blocking: waiting for another call's lock on {folder}"
            );
            lock.lock()?;
        }
        let builder = Self {
            solution,
            options,
            metadata: solution.metadata(options)?,
            folder,
            hidden: &[],
            _locks: (lock, turn),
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
        self.build_with(&self.options.rustc()?, goal, &self.judges_flags(), wanted)
    }

    /// The `named` crates in the judge's releases.
    pub fn pinned(&self, named: BTreeSet<String>) -> Result<Build> {
        let workspace = self.solution.workspace;
        let manifest = pinned::package_for(named, self.options, workspace, &self.folder)?;
        let mut cargo = pinned::cargo_for("build", &manifest, workspace);
        cargo.args(["--target", PLATFORM]);
        self.configure(&mut cargo, &self.options.rustc()?, &self.judges_flags());
        self.run(cargo, |name| name != "pinned")
    }

    fn judges_flags(&self) -> Vec<String> {
        let mut flags = self.options.run_flags();
        flags.push("-Ccodegen-units=16".to_owned()); // The default, in place of a mark.
        flags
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
        let (workspace, ledger_file) = (self.solution.workspace, self.folder.join("inputs.json"));
        let mut ledger = Ledger::reviewed(&ledger_file);
        let mut build = loop {
            let marks = self.marks(&reach, flags, ledger.generation);
            let cargo = self.command(goal, &reach, marks, rustc, flags);
            let build = self.run(cargo, |name| reach.has(name))?;
            if matches!(goal, Goal::BuildScripts) || !reach.add_named(&build.missing_crates()) {
                break build;
            }
        };
        let local = reach.local_packages(&self.solution.package.id);
        build.find_inputs(|id| local.iter().any(|it| it.id == *id), workspace.root());
        build.inputs.retain(|it| !it.starts_with(&self.folder));
        workspace.note_files(build.inputs.clone());
        ledger.add(&build.inputs);
        // In one step, because a run may be killed at any moment.
        let unfinished = ledger_file.with_extension("new");
        fs::write(&unfinished, serde_json::to_vec(&ledger)?)?;
        fs::rename(unfinished, ledger_file)?;
        Ok(build)
    }

    fn command(
        &self,
        goal: Goal,
        reach: &Reach,
        marks: Vec<String>,
        rustc: &Path,
        flags: &[String],
    ) -> Command {
        let (subcommand, for_rustc) = match goal {
            Goal::BuildScripts => ("check", Vec::new()),
            // When rustc is asked a question, it compiles nothing.
            Goal::Libraries => ("rustc", vec!["--print=sysroot".to_owned()]),
            Goal::Program(arguments) => ("rustc", arguments.to_vec()),
        };
        let mut cargo = self.solution.cargo(subcommand, self.options);
        self.configure(&mut cargo, rustc, flags);
        let kind = match self.solution.is_example() {
            true => "--example",
            false => "--bin",
        };
        cargo
            .args([kind, self.solution.name()])
            .args(
                self.solution
                    .workspace
                    .can_keep_going
                    .then_some("--keep-going"),
            )
            .args(marks)
            .env("RUSTC_WRAPPER", self.wrapper())
            .envs(program_in("RUSTC_WRAPPER").map(|it| ("BUNDLER_USERS_WRAPPER", it)))
            .env("BUNDLER_HIDDEN", self.hidden.join(" "))
            .envs(reach.variables().iter().map(|name| (name, "1")))
            // By these the wrapper tells who calls it.
            .env_remove("CARGO_CRATE_NAME")
            .env_remove("NUM_JOBS");
        if !for_rustc.is_empty() {
            cargo.arg("--").args(for_rustc);
        }
        cargo
    }

    fn configure(&self, cargo: &mut Command, rustc: &Path, flags: &[String]) {
        let flags = [&PROFILE_FLAGS.map(String::from), flags].concat();
        cargo
            .args(["--release", "--message-format=json", "--target-dir"])
            .arg(&self.folder)
            .args(PROFILE.map(|setting| format!("--config=profile.release.{setting}")))
            .env("CARGO_BUILD_BUILD_DIR", &self.folder)
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("RUSTC", rustc); // Or `build.rustc` could give the two sides two compilers.
    }

    /// Cargo names the files of a package after its path within the workspace, and an older Cargo
    /// not after rustc's flags, so two workspaces or two builds that share a folder can get each
    /// other's. It names them after the profile too, and the number of codegen units is a setting
    /// that has room for a hash and changes no behaviour.
    fn marks(&self, reach: &Reach<'a>, flags: &[String], generation: u32) -> Vec<String> {
        let setting = |table: &str, own: Option<(&PackageId, u32)>| {
            let mark = (hash_of((own, flags, self.hidden)) as u32).max(256);
            format!("--config=profile.release{table}.codegen-units={mark}")
        };
        let local = reach.local_packages(&self.solution.package.id).into_iter();
        let own = local.map(|it| {
            setting(
                &format!(".package.'{}'", it.name),
                Some((&it.id, generation)),
            )
        });
        let mut marks = Vec::from_iter(own.chain([setting("", None)]));
        marks.sort(); // Of two packages with one name, the same must win each time.
        marks
    }

    fn run(&self, cargo: Command, is_built: impl Fn(&str) -> bool) -> Result<Build> {
        let (mut build, building) = (Build::default(), &self.solution.workspace.building);
        let building = || building.lock().expect("no holder panics");
        let status = read_tethered(cargo, |output| {
            for message in Message::parse_stream(output) {
                let message = message?;
                if let Some(name) = package_started(&message).filter(|name| is_built(name)) {
                    building().push(name.to_owned());
                } else if let Message::CompilerArtifact(it) = &message {
                    let name = it.target.name.replace('-', "_");
                    building().retain(|other| !other.replace('-', "_").starts_with(&name));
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
        if !fs::read_to_string(&path).is_ok_and(|text| text == WRAPPER) {
            fs::write(&path, WRAPPER)
                .with_context(|| format!("cannot write {}", path.display()))?;
            fs::set_permissions(path, Permissions::from_mode(0o755))?;
        }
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
