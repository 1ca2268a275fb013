//! What `check` and `stress` do between reading their options and judging the first case.

use anyhow::{Context, Result};
use bundler::{Bundle, Options, Rejection};

use crate::cli::RunOptions;
use crate::judging::{Judge, Method, Subject};
use crate::project::{Problem, Project};
use crate::report;
use crate::run::Program;
use crate::settings::Settings;
use crate::submission;

/// A problem with all of its settings read.
pub struct Trial<'a> {
    pub project: &'a Project,
    pub problem: Problem<'a>,
    pub settings: Settings,
    pub method: Method,
    bundling: Options,
    command: Option<&'a str>,
}

impl<'a> Trial<'a> {
    pub fn new(
        project: &'a Project,
        problem: Problem<'a>,
        options: &'a RunOptions,
    ) -> Result<Self> {
        if options.command.is_none() {
            project.submissions().withdraw(&problem);
        }
        let settings = project.settings(&problem, &options.settings)?;
        let mut bundling = settings.bundler_options(options.rustc.clone());
        bundling.debug = options.debug;
        Ok(Self {
            project,
            problem,
            method: settings.method()?,
            settings,
            bundling,
            command: options.command.as_deref(),
        })
    }

    /// The judge for each trial, or `None` after reporting CE. All are built before any is run, so
    /// that no compiler competes with a timed run.
    pub fn judges(
        project: &Project,
        trials: &[&'a Self],
    ) -> impl Iterator<Item = Result<Option<Judge<'a>>>> + use<'a> {
        let to_bundle = trials.iter().filter(|trial| trial.command.is_none());
        let to_bundle: Vec<_> = to_bundle
            .map(|trial| (&trial.problem, &trial.bundling))
            .collect();
        let mut bundles = submission::bundle_all(project, &to_bundle).into_iter();
        Vec::from(trials).into_iter().map(move |trial| {
            let subject = match trial.command {
                Some(command) => Subject::command(Program::shell(command)?, command),
                None => match bundles.next().expect("one for each") {
                    Ok(bundle) => trial.subject(&bundle)?,
                    Err(error) if error.is::<Rejection>() => {
                        let line = report::compile_error_line(trial.title(), &error);
                        report::print(&(line + &trial.rerun(None) + "\n"))?;
                        return Ok(None);
                    }
                    Err(error) => return Err(error),
                },
            };
            Judge::new(subject, &trial.method, trial.settings.limits()).map(Some)
        })
    }

    pub fn title(&self) -> &str {
        self.name().unwrap_or("samples")
    }

    pub fn rerun(&self, case: Option<&str>) -> String {
        self.project.invocation.rerun(self.name(), case)
    }

    fn name(&self) -> Option<&str> {
        Some(&*self.problem.name).filter(|name| !name.is_empty())
    }

    fn subject(&'a self, bundle: &Bundle) -> Result<Subject<'a>> {
        let path = self
            .project
            .submissions()
            .write(&self.problem, &bundle.source)?;
        let executable = bundle
            .executable
            .as_ref()
            .context("the bundle was not compiled")?;
        let build = || {
            let build = || self.problem.solution?.build(&self.bundling).ok();
            self.project.showing("locating the panic", build)
        };
        Ok(Subject::bundle(executable, &path, build))
    }
}
