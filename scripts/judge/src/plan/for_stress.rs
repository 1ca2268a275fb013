//! The plan of `stress`, whose cases are generated.

use std::path::PathBuf;

use anyhow::{ensure, Context, Result};

use super::{Helper, HelperRole, Places, Plan, Problem, Project, Samples};
use crate::cli::StressArgs;

/// Where `stress` gets its cases from, and where a case that fails belongs.
pub struct Generation<'a> {
    pub generator: Helper<'a>,
    /// The program that gives each case its answer.
    pub reference: Option<Helper<'a>>,
    /// The folder in which a failed case is saved.
    pub saved_in: PathBuf,
    /// The samples, to which the user may copy that case.
    pub samples: Samples,
}

impl<'a> Plan<'a, Generation<'a>> {
    /// Plans the judging of `problem` on generated cases. A generator or a reference that no
    /// setting names is looked for among the examples.
    pub fn to_stress(
        project: &'a Project,
        problem: &Problem<'a>,
        flags: &StressArgs,
    ) -> Result<Self> {
        let places = Places::of(project, problem);
        let mut plan = Plan::new(project, problem, places.suite(), &flags.judging)?;
        let settings = &plan.build.settings;
        let example = |role, ending| {
            let program = project.example(problem, ending)?;
            anyhow::Ok(Helper::example(role, program))
        };
        let generator = match Helper::of(project, HelperRole::Generator, &settings.generator)? {
            Some(generator) => generator,
            None => {
                example(HelperRole::Generator, "generate").context("no --generator is given")?
            }
        };
        let mut reference = Helper::of(project, HelperRole::Reference, &settings.reference)?;
        if reference.is_none() && plan.method.needs_answer() {
            reference = example(HelperRole::Reference, "reference").ok();
        }
        ensure!(
            reference.is_some() || !plan.method.checker().is_some_and(|it| it.needs_answer),
            "the checker would get no answer: give a --reference, or --no-answers if it needs none"
        );
        if problem.solution().is_none() {
            plan.build.warnings.push(format!(
                "no solution is named {:?}, so the settings of the workspace apply, \
                 and none of a package or a binary",
                problem.label()
            ));
        }
        Ok(plan.with_cases(Generation {
            generator,
            reference,
            saved_in: project.stress_folder(problem)?,
            samples: places.samples()?,
        }))
    }
}
