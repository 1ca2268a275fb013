//! The command `listen`.

use std::path::Path;
use std::{fs, iter};

use anyhow::{Context, Result};

use super::{Call, Status};
use crate::cli::ListenArgs;
use crate::intake::companion::{self, Task};
use crate::intake::Scaffold;
use crate::plan::Project;
use crate::report;
use crate::terminal::print;

/// Among a problem's samples, this file tells which page they came from.
const ORIGIN_FILE: &str = ".origin";

pub fn listen(Call { project, .. }: &Call, flags: &ListenArgs) -> Result<Status> {
    let scaffold = Scaffold::new(project, flags.template.clone())?;
    let (port, arrivals) = companion::serve(flags.port)?;
    let package = &scaffold.package.name;
    print(&format!(
        "Listening on port {port} for problems for `{package}`. Ctrl-C ends it.\n"
    ))?;
    for task in arrivals {
        match task.and_then(|task| receive(project, &scaffold, &task)) {
            Ok(line) => print(&line)?,
            Err(error) => report::error(&error),
        }
    }
    Ok(Status::Broken)
}

/// Returns the line that tells the user.
fn receive(project: &Project, scaffold: &Scaffold, task: &Task) -> Result<String> {
    let (name, news) = match name_given_to(&task.origin(), &scaffold.samples("")) {
        Some(name) if scaffold.ensure_free(&name).is_err() => (name, "here already".to_owned()),
        Some(name) => {
            scaffold.create(&name)?;
            (name, "its source is back".to_owned())
        }
        None => {
            let name = free_name(project, scaffold, &task.binary_name());
            add(scaffold, &name, task).with_context(|| format!("cannot add `{name}`"))?;
            (name, task.summary())
        }
    };
    let title = report::names(std::slice::from_ref(&task.name));
    Ok(format!("{title} ({news}): cargo judge check {name}\n"))
}

fn free_name(project: &Project, scaffold: &Scaffold, wish: &str) -> String {
    // Samples that belong to no package go by the bare name, which must then stay theirs.
    let is_virtual = project.workspace.metadata().root_package().is_none();
    let shared = project.workspace.root().join("samples");
    let is_free = |name: &String| {
        let has_samples =
            scaffold.samples(name).exists() || is_virtual && shared.join(name).exists();
        !has_samples && scaffold.ensure_free(name).is_ok()
    };
    let mut names = iter::once(wish.to_owned()).chain((2..).map(|it| format!("{wish}_{it}")));
    names.find(is_free).expect("numbers do not end")
}

fn name_given_to(origin: &str, samples: &Path) -> Option<String> {
    let has_origin = |it: &fs::DirEntry| {
        fs::read_to_string(it.path().join(ORIGIN_FILE)).is_ok_and(|it| it.trim() == origin)
    };
    let folder = fs::read_dir(samples).ok()?.flatten().find(has_origin)?;
    folder.file_name().into_string().ok()
}

fn add(scaffold: &Scaffold, name: &str, task: &Task) -> Result<()> {
    scaffold.create(name)?;
    let folder = scaffold.samples(name);
    for (number, sample) in (1..).zip(task.samples()) {
        fs::write(folder.join(format!("{number}.in")), &sample.input)?;
        fs::write(folder.join(format!("{number}.out")), &sample.output)?;
    }
    companion::add_limits(
        scaffold.package.manifest_path.as_ref(),
        name,
        &task.limits(),
    )?;
    Ok(fs::write(folder.join(ORIGIN_FILE), task.origin() + "\n")?)
}
