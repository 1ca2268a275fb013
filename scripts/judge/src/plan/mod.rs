//! Stage 1: flags and files become a plain value. Nothing is written, built or printed.

mod compiler;
mod conditions;
mod contests;
mod departure;
mod helper;
mod layers;
mod limits;
mod method;
mod names;
mod options;
mod page;
mod places;
mod project;
mod samples;
mod section;
mod site;
mod table;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{ensure, Context, Result};
use bundler::{Checks, Edition, Options, Solution, Verification};

pub use compiler::Compiler;
pub use conditions::Conditions;
pub use helper::{Code, Helper, HelperRole};
pub use layers::Layers;
pub use limits::{megabytes, Limits};
pub use method::{Comparison, Method, NamedFiles, Strictness, Validator};
pub use page::{Page, ProblemFile, PROBLEM_FILE};
pub use places::Places;
pub use project::{folder_of, NamedSolution, Problem, Project, OUTSIDE_A_PACKAGE};
pub use samples::{Case, Sample, Samples};
pub use site::Site;

use crate::cli::{BuildArgs, CheckArgs, CommandLine, JudgingArgs, Settings, StressArgs};
use crate::files::shortened;
use samples::Suite;

/// How a problem's programs are built, which is all that `bundle` needs.
pub struct BuildPlan<'a> {
    pub problem: Problem<'a>,
    pub page: Page,
    pub site: Site,
    /// The host of the problem's address, if no site has it.
    pub unknown_host: Option<String>,
    pub options: Options,
    /// Empty until the stage `prepare` has chosen it, which can take an install.
    pub compiler: OnceLock<Compiler>,
    pub limits: Limits,
    #[allow(dead_code)]
    pub conditions: Conditions,
    pub warnings: Vec<String>,
    settings: Settings,
    /// The departure from the site that is known before the compiler is.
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
    pub cases: Cases,
}

/// Where `stress` gets its cases from, and where a failure belongs.
pub struct Generation<'a> {
    pub generator: Helper<'a>,
    pub reference: Option<Helper<'a>>,
    pub saved_in: PathBuf,
    pub kept_in: PathBuf,
}

impl<'a> BuildPlan<'a> {
    pub fn new(project: &Project, problem: &Problem<'a>, flags: &BuildArgs) -> Result<Self> {
        let layers = layers_of(project, problem, flags)?;
        Self::with(problem, layers, Settings::default(), flags)
    }

    /// That of the bundle, unless the code needs another.
    pub fn edition(&self) -> Edition {
        (self.problem.solution()).map_or(Edition::E2021, |it| it.edition(&self.options))
    }

    /// Why a pass of this build says nothing sure about the judge's. `None` means that it does.
    #[allow(dead_code)]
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

    /// An empty command overrides another with none.
    pub fn on_pass(&self) -> Option<&CommandLine> {
        (self.settings.on_pass.as_ref()).filter(|it| !it.text.trim().is_empty())
    }

    /// The commands and source files that its settings name, but for `on-pass`.
    #[cfg(feature = "watch")]
    pub fn helpers(&self) -> impl Iterator<Item = &CommandLine> {
        let it = &self.settings;
        [&it.checker, &it.interactor, &it.generator, &it.reference]
            .into_iter()
            .flatten()
    }

    fn with(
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
            seconds: settings.time_limit.unwrap_or(2.0),
            megabytes: settings.memory_limit.unwrap_or(256.0),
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
    let (package, binary) = problem.solution().map(|it| (it.package, it.name())).unzip();
    let places = Places::of(project, problem);
    Layers::read(project, package, binary, &places, &flags.settings)
}

impl<'a, Cases> Plan<'a, Cases> {
    /// The solution, unless a command is judged in its place.
    pub fn bundled(&self) -> Option<Solution<'a>> {
        self.build
            .problem
            .solution()
            .filter(|_| self.command.is_none())
    }
}

impl<'a> Plan<'a, Vec<Sample>> {
    /// The cases are those of the `suite`, which is a file of cargo-compete.
    fn new(
        project: &'a Project,
        problem: &Problem<'a>,
        suite: Option<&Path>,
        flags: &JudgingArgs,
    ) -> Result<Self> {
        let layers = layers_of(project, problem, &flags.build)?;
        let suite = suite.map(|file| Suite::read(&shortened(file), &layers.particular));
        let suite = suite.transpose()?.unwrap_or_default();
        let mut build = BuildPlan::with(problem, layers, suite.settings, &flags.build)?;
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

    fn on<Cases>(self, cases: Cases) -> Plan<'a, Cases> {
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

impl<'a> Plan<'a, Samples> {
    /// The plan may have no samples, unless the call names a solution and a case that it lacks.
    pub fn to_check(
        project: &'a Project,
        problem: &Problem<'a>,
        flags: &CheckArgs,
    ) -> Result<Self> {
        let places = Places::of(project, problem);
        let is_suite = |it: &&Path| {
            let extension = it.extension().unwrap_or_default().to_ascii_lowercase();
            it.is_file() && (extension == "yml" || extension == "yaml")
        };
        let given_suite = flags.samples.as_deref().filter(is_suite);
        let suite = given_suite.or(places.suite());
        let mut plan = Plan::new(project, problem, suite, &flags.judging)?;
        let mut samples = match &flags.samples {
            None => places.samples()?,
            Some(file) if given_suite.is_some() => Samples {
                folder: file.clone(),
                ..Samples::default()
            },
            Some(folder) => {
                plan.cases.clear();
                plan.build
                    .warnings
                    .extend(places.foreign_settings_in(folder));
                Samples::in_folder(folder)?
            }
        };
        samples.list.append(&mut plan.cases);
        let takes_inputs =
            plan.build.settings.no_answers == Some(true) && !plan.method.needs_answer();
        if takes_inputs && samples.list.is_empty() && given_suite.is_none() {
            samples = samples.or_every_file()?;
        }
        samples.select(flags.case.as_deref())?;
        if let Some(case) = flags.case.as_ref().filter(|_| flags.is_particular()) {
            ensure!(
                !samples.list.is_empty(),
                "{:?} has no case named {case:?}",
                samples.folder
            );
        }
        Ok(plan.on(samples))
    }
}

impl<'a> Plan<'a, Generation<'a>> {
    pub fn to_stress(
        project: &'a Project,
        problem: &Problem<'a>,
        flags: &StressArgs,
    ) -> Result<Self> {
        let places = Places::of(project, problem);
        let mut plan = Plan::new(project, problem, places.suite(), &flags.judging)?;
        let (settings, name) = (&plan.build.settings, problem.label());
        let example = |role, ending| {
            project
                .example(problem, ending)
                .map(|it| Helper::example(role, it))
        };
        let generator = match Helper::of(project, HelperRole::Generator, &settings.generator)? {
            Some(generator) => generator,
            None => {
                example(HelperRole::Generator, "generate").context("no --generator is given")?
            }
        };
        let by_default = example(HelperRole::Reference, "reference").ok();
        let reference = Helper::of(project, HelperRole::Reference, &settings.reference)?
            .or(by_default.filter(|_| plan.method.needs_answer()));
        ensure!(
            reference.is_some() || !plan.method.checker().is_some_and(|it| it.needs_answer),
            "the checker would get no answer: give a --reference, or --no-answers if it needs none"
        );
        if problem.solution().is_none() {
            plan.build.warnings.push(format!(
                "no solution is named {name:?}, so the settings of the workspace apply, \
                 and none of a package or a binary"
            ));
        }
        Ok(plan.on(Generation {
            generator,
            reference,
            saved_in: project.stress_folder(problem)?,
            kept_in: places.samples()?.folder,
        }))
    }
}
