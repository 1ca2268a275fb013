//! The plan of `check`, whose cases are samples.

use std::path::Path;

use anyhow::{ensure, Result};

use super::{Places, Plan, Problem, Project, Samples};
use crate::cli::CheckArgs;

impl<'a> Plan<'a, Samples> {
    /// Plans the judging of `problem` on its samples. Finding no samples is an error only if the
    /// call gives `--case` together with a NAME or `--samples`.
    pub fn to_check(
        project: &'a Project,
        problem: &Problem<'a>,
        flags: &CheckArgs,
    ) -> Result<Self> {
        let places = Places::of(project, problem);
        let given_suite = flags.samples.as_deref().filter(|it| is_suite(it));
        let suite = given_suite.or(places.suite());
        let mut plan = Plan::new(project, problem, suite, &flags.judging)?;
        let mut samples = match &flags.samples {
            None => places.samples()?,
            Some(file) if given_suite.is_some() => Samples {
                folder: file.clone(),
                ..Samples::default()
            },
            Some(folder) => {
                // The folder replaces the cases of the problem's suite too.
                plan.cases.clear();
                let warning = places.foreign_settings_in(folder);
                plan.build.warnings.extend(warning);
                Samples::in_folder(folder)?
            }
        };
        samples.list.append(&mut plan.cases);

        let has_no_answers = plan.build.settings.no_answers == Some(true);
        let is_any_file_a_case = has_no_answers && !plan.method.needs_answer();
        if is_any_file_a_case && given_suite.is_none() {
            samples = samples.or_every_file()?;
        }
        samples.select(flags.case.as_deref())?;
        if let Some(case) = flags.case.as_ref().filter(|_| flags.names_what_to_judge()) {
            ensure!(
                !samples.list.is_empty(),
                "{:?} has no case named {case:?}",
                samples.folder
            );
        }
        Ok(plan.with_cases(samples))
    }
}

/// Whether `path` is a YAML file, as cargo-compete keeps its cases in.
fn is_suite(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.is_file() && (extension == "yml" || extension == "yaml")
}
