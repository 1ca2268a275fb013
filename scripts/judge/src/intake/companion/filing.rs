//! From a problem as it arrives to its files. Only what is missing is written.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::naming::Naming;
use super::task::{Task, Test};
use crate::files::{read_text, with_plain_line_ends, write_whole, IfExists};
use crate::intake::{Additions, Scaffold};
use crate::plan::{Page, ProblemFile, TURN_FILE};

/// What most statements with real numbers allow.
const TOLERANCE: &str = "1e-6";

pub struct Receipt {
    pub name: String,
    /// What the user is to be told, in a few words each.
    pub news: Vec<String>,
    pub has_new_source: bool,
}

pub fn file(scaffold: &Scaffold, task: &Task) -> Result<Receipt> {
    let page = task.page();
    let naming = Naming::new(scaffold, &page);
    let earlier = naming.earlier_name(|name| {
        let inputs = inputs_in(&scaffold.samples(name));
        let is_there = |test: &Test| inputs.iter().any(|it| holds(it, &test.input));
        let cannot_tell = inputs.is_empty() || task.samples().is_empty();
        !task.is_one_of_many() && (cannot_tell || task.samples().iter().any(is_there))
    });
    let is_new = earlier.is_none();
    let (name, reason) = earlier.map_or_else(|| naming.new_name(), |name| (name, None));
    let (folder, mut additions) = (scaffold.samples(&name), Additions::default());

    let (added, differences) = add_samples(&folder, task.samples(), &mut additions)?;
    let page = Page {
        contest_number: naming.contest_number(),
        ..page.clone()
    };
    // First, because the site may have a template of its own.
    let has_new_tolerance = describe(&folder, &page, task, &mut additions)?;
    let lacks_source = scaffold.ensure_free(&name).is_ok();
    if lacks_source {
        scaffold.create(&name, &mut additions)?;
    }
    let settings = scaffold.settings(Some(&name))?;
    let turn = format!("{}\n", naming.next_turn());
    write_whole(&folder.join(TURN_FILE), IfExists::Replace, turn)?;
    additions.keep();

    let samples = format!("{added} sample{}", if added == 1 { "" } else { "s" });
    let mut news = vec![match (is_new, lacks_source) {
        (true, _) => samples,
        (false, true) => format!("its source is back, with {samples} added"),
        (false, false) if added == 0 => "here already".to_owned(),
        (false, false) => format!("here already, with {samples} added"),
    }];
    news.extend(reason.into_iter().chain(differences));
    for ((key, theirs), ours) in task
        .limits()
        .into_iter()
        .zip([settings.time_limit, settings.memory_limit])
    {
        match (theirs, ours) {
            (None, None) if is_new => {
                news.push(format!("the {key} was misread, so the default applies"))
            }
            (None, Some(ours)) if is_new => {
                news.push(format!("the {key} was misread, so {ours} applies"))
            }
            (Some(theirs), _) if ours != Some(theirs) => {
                news.push(format!("the {key} differs from the page's {theirs}"))
            }
            _ => {}
        }
    }
    if has_new_tolerance {
        news.push(format!(
            "the answers have decimals, so tolerance = {TOLERANCE}"
        ));
    }
    for (key, file) in task.files() {
        let ours = if key == "input-file" {
            &settings.input_file
        } else {
            &settings.output_file
        };
        let verb = if file == ours.as_deref() {
            ""
        } else {
            "the page has "
        };
        news.extend(file.map(|it| format!("{verb}{key} = {it:?}")));
    }
    news.extend(task.peculiarities(&name));
    Ok(Receipt {
        name,
        news,
        has_new_source: lacks_source,
    })
}

/// Returns how many were missing, and a remark on each answer that differs.
fn add_samples(
    folder: &Path,
    tests: &[Test],
    additions: &mut Additions,
) -> Result<(usize, Vec<String>)> {
    let mut inputs = inputs_in(folder);
    let (mut added, mut differences) = (0, Vec::new());
    for test in tests {
        let input = match inputs.iter().position(|it| holds(it, &test.input)) {
            Some(at) => inputs.remove(at),
            None => free_input(folder, test),
        };
        let answer = answer_to(&input);
        let mut files = vec![(&input, &test.input), (&answer, &test.output)];
        files.retain(|(file, _)| file.symlink_metadata().is_err());
        added += usize::from(!files.is_empty());
        files
            .into_iter()
            .try_for_each(|(file, text)| additions.file(file, text))?;
        if !holds(&answer, &test.output) {
            differences.push(format!(
                "{} differs from the page's answer",
                answer.display()
            ));
        }
    }
    Ok((added, differences))
}

fn inputs_in(folder: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inputs = Vec::from_iter(files.map(|it| it.path()));
    inputs.retain(|it| it.extension().is_some_and(|it| it == "in"));
    inputs.sort();
    inputs
}

/// The first `N.in` that is missing, and has no answer of another case beside it.
fn free_input(folder: &Path, test: &Test) -> PathBuf {
    let is_free = |input: &PathBuf| {
        let answer = answer_to(input);
        input.symlink_metadata().is_err() && (!answer.exists() || holds(&answer, &test.output))
    };
    let mut inputs = (1..).map(|number| folder.join(format!("{number}.in")));
    inputs.find(is_free).expect("numbers do not end")
}

fn answer_to(input: &Path) -> PathBuf {
    let kattiss = Some(input.with_extension("ans")).filter(|it| it.exists());
    kattiss.unwrap_or(input.with_extension("out"))
}

fn holds(file: &Path, text: &str) -> bool {
    read_text(file).is_ok_and(|it| it.trim_end() == with_plain_line_ends(text).trim_end())
}

/// Writes `judge.toml`. One that a person began after `new` gets the keys that it lacks. Tells
/// whether it gave the file a tolerance.
fn describe(folder: &Path, page: &Page, task: &Task, additions: &mut Additions) -> Result<bool> {
    let old = ProblemFile::read(folder)?;
    if old.page.url.is_some() {
        return Ok(false);
    }
    let (path, quoted) = (&old.path, |it: &str| toml::Value::from(it).to_string());
    let failure = || format!("cannot add to {}", path.display());
    let text = path.exists().then(|| fs::read_to_string(path));
    let present: toml::Table = text
        .transpose()
        .with_context(failure)?
        .unwrap_or_default()
        .parse()?;
    let ways = ["compare", "tolerance", "checker", "interactor"];
    let wants_tolerance =
        task.has_rounded_answers() && !ways.iter().any(|&it| present.contains_key(it));

    let mut pairs = vec![
        ("title", page.title.as_deref().map(quoted)),
        ("url", page.url.as_deref().map(quoted)),
        ("contest", page.contest.as_deref().map(quoted)),
        ("arrival", Some(page.contest_number.to_string())),
        (
            "interactive",
            page.is_interactive.then(|| "true".to_owned()),
        ),
    ];
    pairs.extend(
        task.limits()
            .map(|(key, it)| (key, it.map(|it| it.to_string()))),
    );
    pairs.extend(task.files().map(|(key, it)| (key, it.map(quoted))));
    pairs.push(("tolerance", wants_tolerance.then(|| TOLERANCE.to_owned())));
    pairs.retain(|(key, _)| !present.contains_key(*key));
    let line = |(key, value): (&str, Option<String>)| Some(format!("{key} = {}\n", value?));
    let lines = String::from_iter(pairs.into_iter().filter_map(line));
    match File::options().append(true).open(path) {
        Ok(mut file) => write!(file, "\n{lines}").with_context(failure)?,
        Err(_) => additions.file(path, lines)?,
    }
    Ok(wants_tolerance)
}
