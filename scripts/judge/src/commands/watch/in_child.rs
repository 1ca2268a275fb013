//! The work that a child of the watch does, and what it reports.
//!
//! A child hands nothing on itself. It only tells the watch what could be handed on.

use std::collections::HashSet;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::{process, slice, thread};

use anyhow::Result;
use bundler::Stamp;

use super::child::Message;
use super::files::{Inputs, SampleSearch};
use crate::cli::{BundleArgs, CheckArgs, CommandLine};
use crate::commands::check::judge_and_offer;
use crate::commands::on_pass::{Offer, Submission};
use crate::commands::{Call, Status};
use crate::plan::{BuildPlan, Places, Plan, Problem, Project, Samples};
use crate::prepare::{bundle_all, options_with_compiler, prepare_all};
use crate::terminal;

/// A command's argument is a part of its program if it has one of these.
const SCRIPT_EXTENSIONS: [&str; 8] = ["c", "cc", "cpp", "java", "js", "py", "rb", "sh"];

/// Ends this process when the watch ends. The result gets a value when the watch says to go on.
pub fn end_with_the_watch() -> Receiver<()> {
    let (sender, go_on) = mpsc::channel();
    thread::spawn(move || {
        for _ in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(());
        }
        process::exit(Status::Broken as i32);
    });
    go_on
}

/// Checks one solution, reports to the watch, and after AC looks for an overflow.
pub fn check(call: &Call, flags: &CheckArgs, go_on: &Receiver<()>) -> Result<Status> {
    let project = &call.project;
    let problem = project.problems_to_check(flags)?.remove(0);
    // A stamp comes before the reading that it stands for, so that no save is missed.
    let mut inputs = inputs_of_planning(project, &problem, flags);
    let plan = Plan::to_check(project, &problem, flags);
    add_inputs_of_plan(&mut inputs, project, plan.as_ref().ok(), flags);
    send(&Message::Inputs(inputs.clone()))?;

    let plan = match plan {
        Ok(plan) => plan,
        Err(error) => {
            let status = Status::reporting(&error);
            let offer = offer_unjudged(call, &problem, flags);
            return send_verdict(project, inputs, offer).map(|()| status);
        }
    };
    terminal::warnings(&plan.build.warnings);
    let prepared = prepare_all(project, &call.bundles, slice::from_ref(&plan)).remove(0);
    let mut checked = judge_and_offer(call, &plan, prepared, flags)?;
    inputs.is_complete = checked.prepared.is_some() && checked.status != Status::Broken;
    if checked.prepared.is_none() && checked.status == Status::Broken {
        checked.offer = offer_unjudged(call, &problem, flags);
    }
    send_verdict(project, inputs, checked.offer)?;

    if let (Status::Passed, Some(prepared)) = (checked.status, &checked.prepared) {
        go_on.recv()?;
        if let Some(line) = call.reporter(&plan, prepared).overflow_behind_ac() {
            send(&Message::Overflow(line))?;
        }
    }
    Ok(checked.status)
}

/// Builds all that the first check of a new solution will need, and keeps it in the store. An error
/// is not reported, because that check will report it.
pub fn prepare_ahead(project: Result<Project>, flags: &BundleArgs) -> Status {
    let prepare = || {
        let project = project.ok()?;
        let problem = project.problem(&flags.names[0], false).ok()?;
        let plan = BuildPlan::new(&project, &problem, &flags.build).ok()?;
        let options = options_with_compiler(&project, &plan);
        // A template need not compile as it is, and its crates are built all the same.
        let _ = bundler::bundle(problem.solution()?, &options);
        // The first WA will show the compiler's warnings, which need a build of their own.
        problem.solution()?.warnings(&options).ok()
    };
    prepare();
    Status::Passed
}

/// Makes the offer for a solution that cannot be judged. A broken sample or helper must not keep the
/// user from submitting, so the offer has the bundle if one can be made.
fn offer_unjudged(call: &Call, problem: &Problem, flags: &CheckArgs) -> Offer {
    let Ok(plan) = BuildPlan::new(&call.project, problem, &flags.judging.build) else {
        return Offer {
            label: problem.label().to_owned(),
            command: None,
            submission: None,
            obstacle: Some("its settings cannot be read".to_owned()),
        };
    };
    let bundle = || {
        let bundled = bundle_all(&call.project, &call.bundles, &[&plan])
            .remove(0)
            .ok()?;
        Some(Submission::new(&plan, &bundled.bundle, &bundled.path.ok()?))
    };
    let submission = if call.makes_bundles { bundle() } else { None };
    Offer::new(&plan, submission, Status::Broken, flags)
}

fn send_verdict(project: &Project, mut inputs: Inputs, offer: Offer) -> Result<()> {
    inputs.files.extend(project.workspace.inputs.all());
    send(&Message::Inputs(inputs))?;
    send(&Message::Verdict(offer))
}

fn send(message: &Message) -> Result<()> {
    let mut watch = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    Ok(watch.write_all((serde_json::to_string(message)? + "\n").as_bytes())?)
}

/// Stamps the manifests, the settings and the samples that a plan for `problem` is made from.
fn inputs_of_planning(project: &Project, problem: &Problem, flags: &CheckArgs) -> Inputs {
    let mut places = Places::of(project, problem).all();
    places.extend(flags.samples.iter().flat_map(path::absolute));
    // `judge.toml` and cargo-compete's YAML are stamped even if they are not there yet.
    let is_file = |path: &PathBuf| {
        path.is_file()
            || path
                .extension()
                .is_some_and(|it| it == "toml" || it == "yml")
    };
    let (mut files, folders): (Vec<PathBuf>, Vec<PathBuf>) = places.into_iter().partition(is_file);
    let samples = SampleSearch {
        folders,
        takes_any_file: false,
    };
    files.extend(samples.files());
    files.extend(problem.solution().map(|it| it.source().to_owned()));

    let mut stamps = manifests_for(project, problem);
    stamps.extend(files.iter().map(|file| Stamp::of(file)));
    Inputs {
        files: stamps,
        samples,
        is_complete: false,
    }
}

/// Returns the manifests of the workspace, but for those of other solutions' packages.
fn manifests_for(project: &Project, problem: &Problem) -> Vec<Stamp> {
    let workspace = &project.workspace;
    let own = problem.solution().map(|it| &it.package.manifest_path);
    let mut others = workspace.metadata().workspace_packages();
    others.retain(|package| {
        let has_library = package
            .targets
            .iter()
            .any(|it| it.is_lib() || it.is_proc_macro());
        Some(&package.manifest_path) != own && !has_library
    });
    let is_relevant = |stamp: &&Stamp| {
        stamp.path.parent() == Some(workspace.root())
            || !others.iter().any(|it| it.manifest_path == stamp.path)
    };
    workspace
        .manifests()
        .iter()
        .filter(is_relevant)
        .cloned()
        .collect()
}

/// Adds what only the `plan` can tell: its helpers, and cases with unusual names.
fn add_inputs_of_plan(
    inputs: &mut Inputs,
    project: &Project,
    plan: Option<&Plan<Samples>>,
    flags: &CheckArgs,
) {
    let stamped = HashSet::<PathBuf>::from_iter(inputs.files.iter().map(|it| it.path.clone()));
    let mut files = Vec::new();
    if let Some(plan) = plan {
        files.extend(plan.cases.files().flat_map(path::absolute));
    }
    // Without a case, or with cases of unusual names, any new file may be one.
    if files.is_empty() || files.iter().any(|file| !stamped.contains(file)) {
        inputs.samples.takes_any_file = true;
        files.extend(inputs.samples.files());
    }
    let helpers = plan.iter().flat_map(|plan| plan.build.helpers());
    for line in helpers.chain(&flags.judging.command) {
        files.extend(files_named_by(line));
        let program = project
            .problem(&line.text, false)
            .ok()
            .and_then(|it| it.solution());
        files.extend(program.map(|it| it.source().to_owned()));
    }
    files.retain(|file| !stamped.contains(file) && !file.is_dir());
    inputs
        .files
        .extend(files.iter().map(|file| Stamp::of(file)));
}

/// Lists the program and the scripts in `line`, with the modules that Python finds beside those.
fn files_named_by(line: &CommandLine) -> Vec<PathBuf> {
    let has_extension = |file: &Path, extensions: &[&str]| {
        let own = file.extension().unwrap_or_default();
        extensions.iter().any(|&it| own == it)
    };
    let words = shlex::split(&line.text).unwrap_or_default();
    let scripts = words
        .iter()
        .filter(|it| has_extension(it.as_ref(), &SCRIPT_EXTENSIONS));
    // The whole line may be one path with spaces in it.
    let named = scripts.chain(words.first()).chain([&line.text]);
    let mut files = Vec::from_iter(named.flat_map(|it| path::absolute(line.path_of(it))));
    for script in files.clone().iter().filter(|it| has_extension(it, &["py"])) {
        let folder = script.with_file_name("");
        let beside = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|it| it.path());
        files.extend(beside.filter(|it| has_extension(it, &["py"])));
    }
    files
}
