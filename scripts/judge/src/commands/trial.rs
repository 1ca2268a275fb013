//! What `check` and `stress` do between reading their options and judging the first case.

use anyhow::{Context, Result};
use bundler::{Bundle, Edition, Options, Rejection};

use crate::cli::RunOptions;
use crate::helper::Helpers;
use crate::judging::{Judge, Judgement, Method, Subject, Verdict};
use crate::project::{Problem, Project};
use crate::report;
use crate::run::Program;
use crate::samples::Case;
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
        if options.verbose {
            report::be_verbose();
        }
        let method = settings.method(&Helpers {
            project,
            problem: &problem,
            options: &bundling,
        })?;
        Ok(Self {
            project,
            problem,
            method,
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

    pub fn judge(&self, judge: &mut Judge, case: &Case) -> Result<Judgement> {
        let judgement = judge.judge(case)?;
        let is_unjudged = judgement.verdict == Verdict::Accepted && !self.method.needs_answer();
        if is_unjudged && !judgement.run.stdout.is_empty() {
            report::warning(&format!(
                "{}: the interactor wrote to its output file, which nothing judges: \
                 a `checker` may be missing beside `interactor`",
                self.title()
            ));
        }
        Ok(judgement)
    }

    /// They often name the bug, so they follow a failure. If they cannot be had, that is no loss.
    pub fn compiler_warnings(&self) -> String {
        let solution = self.problem.solution.filter(|_| self.command.is_none());
        let ask = || solution?.warnings(&self.bundling).ok();
        let warnings = self
            .project
            .showing("asking for warnings", ask)
            .filter(|it| !it.is_empty());
        warnings.map_or(String::new(), |it| {
            format!("\nThe compiler's warnings:\n{it}\n\n")
        })
    }

    pub fn helpers(&self) -> Helpers<'_> {
        Helpers {
            project: self.project,
            problem: &self.problem,
            options: &self.bundling,
        }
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
        let own_edition = self
            .problem
            .solution
            .map(|it| it.package.edition.max(Edition::E2021));
        if self.bundling.edition.is_none() && own_edition < Some(bundle.edition) {
            let (name, edition) = (self.title(), bundle.edition);
            report::print(&format!(
                "{name}: a library needs edition {edition}, so choose that on the judge\n"
            ))?;
        }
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
