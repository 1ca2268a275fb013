//! Stage 1: flags and files become a plain value. Nothing is written, built or printed.

mod helper;
mod layers;
mod limits;
mod method;
mod names;
mod project;
mod samples;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{ensure, Context, Result};
use bundler::{Options, Solution};

pub use helper::{Code, Helper, HelperRole};
pub use limits::{megabytes, Limits};
pub use method::{Comparison, Method, Strictness};
pub use project::{folder_of, NamedSolution, Problem, Project, OUTSIDE_A_PACKAGE};
pub use samples::{Case, Samples};

use crate::cli::{BuildArgs, CheckArgs, JudgingArgs, Settings, StressArgs};

/// How a problem's programs are built, which is all that `bundle` needs.
pub struct BuildPlan<'a> {
    pub problem: Problem<'a>,
    pub options: Options,
    pub limits: Limits,
    pub warnings: Vec<String>,
    settings: Settings,
}

/// What is judged, on which cases, and in what way.
pub struct Plan<'a, Cases> {
    pub build: BuildPlan<'a>,
    /// What is judged in place of the bundle.
    pub command: Option<Helper<'a>>,
    pub method: Method<Helper<'a>>,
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
        let solution = problem.solution();
        let (package, binary) = solution.map(|it| (it.package, it.name())).unzip();
        let settings = project.settings(package, binary, &flags.settings)?;
        // An empty value overrides a list with none.
        let list = |list: &Option<Vec<String>>| {
            Vec::from_iter(list.iter().flatten().filter(|it| !it.is_empty()).cloned())
        };
        let mut options = Options::default();
        (options.provided, options.cfg) = (list(&settings.provided), list(&settings.cfg));
        options.features = list(&settings.features);
        options.no_default_features = settings.no_default_features == Some(true);
        (options.edition, options.rustc) = (settings.edition, flags.rustc.clone());
        if let Some(kilobytes) = settings.source_limit {
            options.source_limit = (kilobytes * 1024.0) as usize;
        }
        Ok(Self {
            problem: problem.clone(),
            options,
            limits: Limits {
                seconds: settings.time_limit.unwrap_or(2.0),
                megabytes: settings.memory_limit.unwrap_or(256.0),
            },
            warnings: package.map(layers::idle_tables).unwrap_or_default(),
            settings,
        })
    }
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

impl<'a> Plan<'a, ()> {
    fn new(project: &'a Project, problem: &Problem<'a>, flags: &JudgingArgs) -> Result<Self> {
        let mut build = BuildPlan::new(project, problem, &flags.build)?;
        build.options.debug = flags.debug;
        let method = Method::of(project, &build.settings)?;
        build.warnings.extend(method.doubts(&flags.build.settings));
        Ok(Self {
            command: Helper::of(project, HelperRole::Command, &flags.command)?,
            build,
            method,
            is_verbose: flags.verbose,
            cases: (),
        })
    }

    fn on<Cases>(self, cases: Cases) -> Plan<'a, Cases> {
        Plan {
            build: self.build,
            command: self.command,
            method: self.method,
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
        let plan = Plan::new(project, problem, &flags.judging)?;
        let folder = (flags.samples.clone()).unwrap_or_else(|| project.samples_folder(problem));
        let samples = Samples::find(&folder, flags.case.as_deref())?;
        if let Some(case) = flags.case.as_ref().filter(|_| flags.is_particular()) {
            ensure!(
                !samples.list.is_empty(),
                "{folder:?} has no case named {case:?}"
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
        let mut plan = Plan::new(project, problem, &flags.judging)?;
        let (settings, name) = (&plan.build.settings, problem.label());
        let example = |role, ending| {
            anyhow::Ok(Helper {
                role,
                code: Code::Example(project.example(problem, ending)?),
            })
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
            kept_in: project.samples_folder(problem),
        }))
    }
}
