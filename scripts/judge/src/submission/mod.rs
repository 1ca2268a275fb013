//! The file to submit, `target/bundle/NAME.rs`: never stale, and never half written.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{slice, thread};

use anyhow::{Context, Result};
use bundler::{Bundle, Options};

use crate::cli::Command;
use crate::project::{Problem, Project};
use crate::report::{self, Progress};

/// Removes the files that `command` is going to write. It comes before anything that can fail or
/// be interrupted, so whatever goes wrong, no old file is left to be submitted.
pub fn withdraw(root: &Path, command: &Command) {
    let (names, skips_those_without_samples) = match command {
        Command::Bundle(it) => (&it.names[..], false),
        Command::Check(it) if it.run.command.is_none() => (&it.names[..], it.samples.is_none()),
        Command::Stress(it) if it.run.command.is_none() => (slice::from_ref(&it.name), false),
        _ => return,
    };
    let folder = root.join("target/bundle");
    let list = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in list(&folder).flat_map(|entry| list(&entry.path()).chain([entry])) {
        let (file, name) = (entry.path(), entry.path().with_extension(""));
        let name = name.strip_prefix(&folder).unwrap_or(&name);
        // `a/b` and `b` can be one solution, at least until another package gets a `b`.
        let is_named = |it: &String| name.ends_with(it) || Path::new(it).ends_with(name);
        let is_due = match names {
            [] => !skips_those_without_samples || root.join("samples").join(name).exists(),
            _ => names.iter().any(is_named),
        };
        if is_due && file.extension() == Some("rs".as_ref()) {
            let _ = fs::remove_file(file); // If this fails, so will the writing.
        }
    }
}

/// Bundles several problems at once, prints their warnings, and gives the results in order.
pub fn bundle_all(problems: &[(&Problem, &Options)]) -> Vec<Result<Bundle>> {
    let bundle = |&(problem, options): &(&Problem, &Options)| {
        bundler::bundle(problem.solution.context("there is no solution")?, options)
    };
    let bundle_batch = |batch: &[(&Problem, &Options)]| {
        let progress = Progress::start("bundling");
        let bundles: Vec<Result<Bundle>> = thread::scope(|scope| {
            let threads: Vec<_> = batch.iter().map(|it| scope.spawn(|| bundle(it))).collect();
            threads
                .into_iter()
                .map(|it| it.join().expect("bundling does not panic"))
                .collect()
        });
        drop(progress);
        for ((problem, _), bundle) in batch.iter().zip(&bundles) {
            let warnings = bundle.iter().flat_map(|bundle| &bundle.warnings);
            warnings.for_each(|warning| report::warning(&format!("{}: {warning}", problem.name)));
        }
        bundles
    };
    // Twice the cores, because much of the time goes to waiting for Cargo.
    let at_once = 2 * thread::available_parallelism().map_or(1, usize::from);
    problems.chunks(at_once).flat_map(bundle_batch).collect()
}

/// Returns the path of the file.
pub fn write(project: &Project, problem: &Problem, bundle: &Bundle) -> Result<PathBuf> {
    let path = project.output(&format!("bundle/{}.rs", problem.name));
    let write_whole = || {
        let folder = path.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.write_all(bundle.source.as_bytes())?;
        anyhow::Ok(file.persist(&path)?)
    };
    write_whole().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}
