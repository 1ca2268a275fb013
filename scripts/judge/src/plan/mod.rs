//! Stage 1: flags and files become a plain value. Nothing is written, built or printed.
//!
//! `layers` finds the problem's site and settings. A [`BuildPlan`] turns those into what the
//! bundler needs, and a [`Plan`] adds the way of judging and the cases.

mod compiler;
mod conditions;
mod contests;
mod departure;
mod for_check;
mod for_stress;
mod helper;
mod layers;
mod limits;
mod lookup;
mod method;
mod names;
mod options;
mod page;
mod places;
mod problem;
mod project;
mod samples;
mod section;
mod site;
mod sources;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use bundler::{Checks, Edition, Options, RustProgram, Verification};

pub use compiler::Compiler;
pub use conditions::Conditions;
pub use for_stress::Generation;
pub use helper::{Code, Helper, HelperRole};
pub use layers::Layers;
pub use limits::{megabytes, Limits};
pub use method::{Comparison, Method, NamedFiles, Strictness, Validator};
#[cfg(feature = "listen")]
pub use page::TURN_FILE;
pub use page::{Page, ProblemFile, PROBLEM_FILE};
pub use places::Places;
pub use problem::{NamedSolution, Problem};
pub use project::{folder_of, Project};
#[cfg(feature = "watch")]
pub use samples::OWN_CASE_PREFIX;
pub use samples::{Case, Sample, Samples, STRESS_CASE_PREFIX};
pub use site::Site;
#[cfg(feature = "watch")]
pub use sources::is_source_path;

use crate::cli::{BuildArgs, CommandLine, JudgingArgs, Settings};
use crate::files::shortened;
use samples::Suite;

/// The defaults of the settings `time-limit` and `memory-limit`.
const DEFAULT_LIMITS: Limits = Limits {
    seconds: 2.0,
    megabytes: 256.0,
};

/// How a problem's programs are built, which is all that `bundle` needs.
pub struct BuildPlan<'a> {
    pub problem: Problem<'a>,
    pub page: Page,
    pub site: Site,
    /// The host of the problem's address, if no site has it.
    pub unknown_host: Option<String>,
    pub options: Options,
    /// The compiler of the bundle. The stage `prepare` fills this in, since it may have to install.
    pub compiler: OnceLock<Compiler>,
    pub limits: Limits,
    pub conditions: Conditions,
    pub warnings: Vec<String>,
    settings: Settings,
    /// How the settings make this build differ from the judge's, if they do. It does not cover
    /// `--debug` and `--rustc`, which [`Self::departure_from_site`] adds.
    departure: Option<String>,
    /// Whether this call names a compiler by `--rustc`.
    has_rustc_flag: bool,
}

/// What is judged, on which cases, and in what way.
pub struct Plan<'a, Cases> {
    pub build: BuildPlan<'a>,
    /// What is judged in place of the bundle.
    pub command: Option<Helper<'a>>,
    pub method: Method<Helper<'a>>,
    pub files: NamedFiles,
    pub is_verbose: bool,
    /// The samples, or the way to generate cases.
    pub cases: Cases,
}

impl<'a> BuildPlan<'a> {
    /// Plans a build alone, for a command that judges nothing.
    pub fn new(project: &Project, problem: &Problem<'a>, flags: &BuildArgs) -> Result<Self> {
        let layers = layers_of(project, problem, flags)?;
        Self::from_layers(problem, layers, Settings::default(), flags)
    }

    /// The edition of the bundle, unless the code turns out to need another.
    pub fn edition(&self) -> Edition {
        let solution = self.problem.solution();
        solution.map_or(Edition::E2021, |it| it.edition(&self.options))
    }

    /// Says why this build is not the one that the judge will make, so that a pass must not hand
    /// the file on. `None` means that nothing sets the two apart.
    pub fn departure_from_site(&self) -> Option<String> {
        if self.options.checks != Checks::Off {
            return Some("--debug is not the judge's build".to_owned());
        }
        let release = self.compiler.get().and_then(|it| it.release.as_ref());
        let is_other_rust = self.options.rust_version.is_some()
            && release.is_some_and(|it| !self.options.is_judges_rust(it));
        if self.has_rustc_flag && is_other_rust {
            return Some("--rustc is not the judge's Rust".to_owned());
        }
        self.departure.clone()
    }

    /// The command that gets a bundle which has passed. An empty setting stands for none.
    pub fn on_pass(&self) -> Option<&CommandLine> {
        let command = self.settings.on_pass.as_ref();
        command.filter(|it| !it.text.trim().is_empty())
    }

    /// The commands and source files that its settings name, but for `on-pass`.
    #[cfg(feature = "watch")]
    pub fn helpers(&self) -> impl Iterator<Item = &CommandLine> {
        let settings = &self.settings;
        let helpers = [
            &settings.checker,
            &settings.interactor,
            &settings.generator,
            &settings.reference,
        ];
        helpers.into_iter().flatten()
    }

    /// Plans a build from the `layers` of settings. `suite` holds the settings of cargo-compete's
    /// file, if there is one.
    fn from_layers(
        problem: &Problem<'a>,
        layers: Layers,
        suite: Settings,
        flags: &BuildArgs,
    ) -> Result<Self> {
        let departure = departure::of(&layers, &suite, &flags.settings)?;
        let settings = layers.folded(suite)?;
        let mut options = options::of(&layers, &settings)?;
        if flags.no_check {
            options.verification = Verification::Compile;
        }
        let has_rustc_flag = flags.settings.rustc.is_some() && options.rustc.is_some();
        let package = problem.solution().map(|it| it.package);
        let limits = Limits {
            seconds: settings.time_limit.unwrap_or(DEFAULT_LIMITS.seconds),
            megabytes: settings.memory_limit.unwrap_or(DEFAULT_LIMITS.megabytes),
        };
        Ok(Self {
            problem: problem.clone(),
            page: layers.page,
            site: layers.site,
            unknown_host: layers.unknown_host,
            options,
            compiler: OnceLock::new(),
            limits,
            conditions: Conditions::of(&settings, limits),
            warnings: package.map(section::idle_tables).unwrap_or_default(),
            settings,
            departure,
            has_rustc_flag,
        })
    }
}

fn layers_of(project: &Project, problem: &Problem, flags: &BuildArgs) -> Result<Layers> {
    let package = problem.solution().map(|it| it.package);
    let binary = problem.solution().map(|it| it.name());
    let places = Places::of(project, problem);
    Layers::read(project, package, binary, &places, &flags.settings)
}

impl<'a, Cases> Plan<'a, Cases> {
    /// The solution, unless a command is judged in its place.
    pub fn bundled(&self) -> Option<RustProgram<'a>> {
        if self.command.is_some() {
            return None;
        }
        self.build.problem.solution()
    }
}

impl<'a> Plan<'a, Vec<Sample>> {
    /// Plans what `check` and `stress` share. Its cases are only those of the `suite`, which is a
    /// file of cargo-compete.
    fn new(
        project: &'a Project,
        problem: &Problem<'a>,
        suite: Option<&Path>,
        flags: &JudgingArgs,
    ) -> Result<Self> {
        let layers = layers_of(project, problem, &flags.build)?;
        let suite = match suite {
            Some(file) => Suite::read(&shortened(file), &layers.particular)?,
            None => Suite::default(),
        };
        let mut build = BuildPlan::from_layers(problem, layers, suite.settings, &flags.build)?;
        build.warnings.extend(suite.warnings);
        if flags.debug {
            build.options.checks = Checks::Debug;
        }
        let method = Method::of(project, &build.settings)?;
        build.warnings.extend(method.doubts(&flags.build.settings));
        Ok(Self {
            command: Helper::of(project, HelperRole::Command, &flags.command)?,
            files: NamedFiles::of(&build.settings)?,
            build,
            method,
            is_verbose: flags.verbose,
            cases: suite.samples,
        })
    }

    /// The same plan on other `cases`.
    fn with_cases<Cases>(self, cases: Cases) -> Plan<'a, Cases> {
        Plan {
            build: self.build,
            command: self.command,
            method: self.method,
            files: self.files,
            is_verbose: self.is_verbose,
            cases,
        }
    }
}
