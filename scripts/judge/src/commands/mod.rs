//! One module for each command. Each calls the stages in their order.

mod bundle;
mod check;
mod draw;
#[cfg(feature = "listen")]
mod listen;
mod new;
mod on_pass;
mod run;
mod stress;
#[cfg(feature = "watch")]
mod watch;

use std::path::{self, Path, PathBuf};
use std::slice;

use anyhow::{ensure, Error, Result};
use bundler::Rejection;

use crate::cli::{Cli, Command, Invocation};
use crate::plan::{BuildPlan, Plan, Problem, Project};
use crate::prepare::{BundleFolder, Prepared};
use crate::report::Reporter;
use crate::{judge, report, terminal};

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    /// A verdict other than AC, or a solution that cannot be bundled.
    Failed = 1,
    /// A wrong call, or broken samples or helpers: nothing is known about the solution.
    Broken = 2,
}

/// What every command works with.
struct Call {
    project: Project,
    bundles: BundleFolder,
    /// It is false if a `--command` is judged, which leaves the bundles as they are.
    makes_bundles: bool,
    invocation: Invocation,
}

pub fn dispatch(cli: &Cli, invocation: &Invocation) -> Result<Status> {
    #[cfg(feature = "watch")]
    if cli.watched {
        return dispatch_for_watch(cli, invocation);
    }
    invocation.warnings().for_each(|it| terminal::warning(&it));
    let call = || Call::open(cli, invocation);
    match &cli.command {
        Command::New(flags) => new::new(&open_project(cli)?, flags),
        #[cfg(feature = "listen")]
        Command::Listen(flags) => listen::listen(open_project(cli)?, flags),
        Command::Bundle(flags) => bundle::bundle(&call()?, flags),
        Command::Run(flags) => run::run(&call()?, flags),
        Command::Check(flags) => check::check(&call()?, flags),
        #[cfg(feature = "watch")]
        Command::Watch(flags) => watch::watch(open_project(cli)?, invocation, flags),
        Command::Stress(flags) => stress::stress(&call()?, flags),
        Command::Draw(flags) => draw::draw(&call()?, flags),
        Command::Supervise { within } => judge::supervise(within).map(|()| Status::Passed),
    }
}

/// Does the work that a watch has started this process for.
#[cfg(feature = "watch")]
fn dispatch_for_watch(cli: &Cli, invocation: &Invocation) -> Result<Status> {
    let go_on = watch::end_with_the_watch();
    match &cli.command {
        Command::Check(flags) => watch::check(&Call::open(cli, invocation)?, flags, &go_on),
        Command::Stress(flags) => stress::stress(&Call::open(cli, invocation)?, flags),
        Command::Bundle(flags) => Ok(watch::prepare_ahead(open_project(cli), flags)),
        _ => anyhow::bail!("a watch does not start this command"),
    }
}

fn open_project(cli: &Cli) -> Result<Project> {
    ensure!(!cli.outdated, "the tool could not be rebuilt");
    let folder = starting_folder(cli)?;
    terminal::showing(
        || "reading the workspace".to_owned(),
        || Project::open_for(&folder, names_in(&cli.command)),
    )
}

/// The NAMEs in `command`, of which the first can choose another workspace.
fn names_in(command: &Command) -> &[String] {
    match command {
        #[cfg(feature = "watch")]
        Command::Watch(flags) => &flags.check.names,
        Command::Draw(flags) => slice::from_ref(&flags.name),
        _ => command.solutions(),
    }
}

fn starting_folder(cli: &Cli) -> Result<PathBuf> {
    Ok(path::absolute(
        cli.workspace.as_deref().unwrap_or(Path::new(".")),
    )?)
}

impl Call {
    /// Reads the workspace, and removes the bundles of the solutions that the call names. Whatever
    /// fails or is interrupted after that, no old file is left to be submitted.
    fn open(cli: &Cli, invocation: &Invocation) -> Result<Self> {
        let project = open_project(cli);
        let bundles = match &project {
            Ok(project) => Some(BundleFolder::at(project.workspace.root())),
            Err(_) => BundleFolder::around(&starting_folder(cli)?),
        };
        // A call in any folder at all must not leave a `target/` there unless it builds something.
        if project.as_ref().map_or(true, Project::has_manifest) {
            bundles.iter().for_each(BundleFolder::hide_from_git);
        }
        let makes_bundles = !cli.command.judges_a_command();
        if let Some(bundles) = bundles.as_ref().filter(|_| makes_bundles) {
            for name in cli.command.solutions() {
                match project.as_ref().map(|it| it.problem(name, false)) {
                    Ok(Ok(problem)) => bundles.withdraw(&problem),
                    _ => bundles.withdraw_by_guess(Some(name)),
                }
            }
            if project.is_err() && cli.command.takes_every_solution() {
                bundles.withdraw_by_guess(None);
            }
        }
        Ok(Self {
            project: project?,
            bundles: bundles.expect("a project has one"),
            makes_bundles,
            invocation: invocation.clone(),
        })
    }

    fn reporter<'a, C>(&'a self, plan: &'a Plan<C>, prepared: &'a Prepared) -> Reporter<'a, C> {
        Reporter {
            project: &self.project,
            invocation: &self.invocation,
            plan,
            prepared,
        }
    }

    /// Returns what was `built`. If the solution was refused, it reports CE and returns `None`.
    fn unless_rejected<T>(&self, built: Result<T>, plan: &BuildPlan) -> Result<Option<T>> {
        match built {
            Err(error) if error.is::<Rejection>() => {
                let name = self.project.name_to_type(&plan.problem);
                let rerun = self.invocation.rerun(name.as_deref(), None);
                report::rejection(plan, &error, &rerun).map(|()| None)
            }
            built => built.map(Some),
        }
    }

    /// Plans each problem, and reports those that cannot be planned. Returns the plans, and the
    /// status for those errors. `plan` returns `None` to skip a problem, which keeps its bundle.
    fn plan_each<'a, P>(
        &self,
        problems: &[Problem<'a>],
        plan: impl Fn(&Problem<'a>) -> Result<Option<P>>,
    ) -> (Vec<P>, Status) {
        let mut plans = Vec::new();
        let mut status = Status::Passed;
        for problem in problems {
            let Some(plan) = plan(problem).transpose() else {
                continue;
            };
            if self.makes_bundles {
                self.bundles.withdraw(problem);
            }
            match plan {
                Ok(plan) => plans.push(plan),
                Err(error) => status = Status::reporting(&error),
            }
        }
        (plans, status)
    }
}

impl Status {
    /// Prints an error that ends the work on one problem, and tells how grave it is.
    fn reporting(error: &Error) -> Self {
        report::error(error);
        if error.is::<Rejection>() {
            Self::Failed
        } else {
            Self::Broken
        }
    }

    /// Returns the status in `result`, or reports its error as one about `problem`. Only a closed
    /// stdout stays an error, and so ends the call.
    fn of(problem: &Problem, result: Result<Self>) -> Result<Self> {
        match result {
            Err(error) if !terminal::is_closed_output(&error) => {
                Ok(Self::reporting(&error.context(problem.label().to_owned())))
            }
            result => result,
        }
    }
}
