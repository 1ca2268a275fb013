//! From a problem as it arrives to its files. Only what is missing is written.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::naming::Naming;
use super::task::{Task, Test};
use crate::files::{read_text, with_plain_line_ends};
use crate::intake::{Additions, Scaffold};
use crate::plan::{Page, ProblemFile};

pub struct Receipt {
    pub name: String,
    /// What the user is to be told, in a few words each.
    pub news: Vec<String>,
    pub has_new_source: bool,
}

pub fn file(scaffold: &Scaffold, task: &Task) -> Result<Receipt> {
    let page = task.page();
    let naming = Naming::new(scaffold, &page);
    let earlier = naming.earlier_name();
    let is_new = earlier.is_none();
    let (name, reason) = earlier.map_or_else(|| naming.new_name(), |name| (name, None));
    let (folder, mut additions) = (scaffold.samples(&name), Additions::default());

    let (added, differences) = add_samples(&folder, task.samples(), &mut additions)?;
    let lacks_source = scaffold.ensure_free(&name).is_ok();
    if lacks_source {
        scaffold.create(&name, &mut additions)?;
    }
    let arrival = naming.arrival();
    describe(
        &folder,
        &Page {
            arrival,
            ..page.clone()
        },
        task,
        &mut additions,
    )?;
    let settings = scaffold.settings(Some(&name))?;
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
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path());
    let mut inputs = Vec::from_iter(files.filter(|it| it.extension().is_some_and(|it| it == "in")));
    inputs.sort();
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

/// Writes `judge.toml`. One that a person began after `new` gets the keys that it lacks.
fn describe(folder: &Path, page: &Page, task: &Task, additions: &mut Additions) -> Result<()> {
    let ProblemFile {
        path, page: old, ..
    } = ProblemFile::read(folder)?;
    let texts = [
        ("title", &page.title),
        ("url", &page.url),
        ("contest", &page.contest),
    ];
    let texts = texts.map(|(key, text)| {
        (
            key,
            text.as_deref().map(|it| toml::Value::from(it).to_string()),
        )
    });
    let numbers = [("arrival", Some(page.arrival.into()))]
        .into_iter()
        .chain(task.limits());
    let pairs = texts
        .into_iter()
        .chain(numbers.map(|(key, it)| (key, it.map(|it| it.to_string()))));
    let lines_without = |present: toml::Table| {
        let missing = pairs.filter(|(key, _)| !present.contains_key(*key));
        String::from_iter(missing.filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))))
    };
    if !path.exists() {
        return additions.file(&path, lines_without(toml::Table::new()));
    }
    let append = || {
        let lines = lines_without(fs::read_to_string(&path)?.parse()?);
        anyhow::Ok(write!(
            File::options().append(true).open(&path)?,
            "\n{lines}"
        )?)
    };
    match old.url {
        Some(_) => Ok(()),
        None => append().with_context(|| format!("cannot add to {}", path.display())),
    }
}
