//! Writes the files of a problem that has arrived. Only what is missing is written.

use anyhow::Result;

use super::naming::Naming;
use super::problem_file::{self, TOLERANCE};
use super::sample_files;
use super::task::Task;
use crate::cli::Settings;
use crate::files::{write_whole, IfExists};
use crate::intake::{Additions, Scaffold};
use crate::plan::{Page, TURN_FILE};

/// What has become of a problem that arrived.
pub struct Filed {
    /// The name of its solution.
    pub name: String,
    /// Short remarks for the user.
    pub news: Vec<String>,
    /// Whether the source file was missing, and has been made from the template.
    pub has_new_source: bool,
}

/// Writes all files that the problem of `task` lacks. After an error, the new files are removed
/// again, but keys that were added to an existing `judge.toml` stay.
pub fn file(scaffold: &Scaffold, task: &Task) -> Result<Filed> {
    let page = task.page();
    let naming = Naming::new(scaffold, &page);
    let earlier_name = naming.earlier_name(|name| may_be_translation(task, scaffold, name));
    let is_new = earlier_name.is_none();
    let (name, remark_on_name) = match earlier_name {
        Some(name) => (name, None),
        None => naming.new_name(),
    };

    let folder = scaffold.samples(&name);
    let mut additions = Additions::default();
    let added = sample_files::add(&folder, task.samples(), &mut additions)?;
    let page = Page {
        contest_number: naming.contest_number(),
        ..page.clone()
    };
    // This comes before the source, because the site may have a template of its own.
    let has_new_tolerance = problem_file::add(&folder, &page, task, &mut additions)?;
    let has_new_source = scaffold.ensure_free(&name).is_ok();
    if has_new_source {
        scaffold.create(&name, &mut additions)?;
    }
    let settings = scaffold.settings(Some(&name))?;
    let turn = format!("{}\n", naming.next_turn());
    write_whole(&folder.join(TURN_FILE), IfExists::Replace, turn)?;
    additions.keep();

    let mut news = vec![summary(is_new, has_new_source, added.count)];
    news.extend(remark_on_name);
    news.extend(added.differences);
    news.extend(news_of_limits(task, &settings, is_new));
    if has_new_tolerance {
        news.push(format!(
            "the answers have decimals, so tolerance = {TOLERANCE}"
        ));
    }
    news.extend(news_of_named_files(task, &settings));
    news.extend(task.peculiarities(&name));
    Ok(Filed {
        name,
        news,
        has_new_source,
    })
}

/// Whether `task` may be the problem `name` in another language, as far as the samples can tell.
fn may_be_translation(task: &Task, scaffold: &Scaffold, name: &str) -> bool {
    !task.is_one_of_many() && sample_files::may_be_same(&scaffold.samples(name), task.samples())
}

/// Says in a few words what was added.
fn summary(is_new: bool, has_new_source: bool, new_samples: usize) -> String {
    let ending = if new_samples == 1 { "" } else { "s" };
    let samples = format!("{new_samples} sample{ending}");
    if is_new {
        samples
    } else if has_new_source {
        format!("its source is made anew from the template, with {samples} added")
    } else if new_samples == 0 {
        "here already".to_owned()
    } else {
        format!("here already, with {samples} added")
    }
}

/// Remarks on each limit in `settings` that is not the page's.
fn news_of_limits(task: &Task, settings: &Settings, is_new: bool) -> Vec<String> {
    let our_limits = [settings.time_limit, settings.memory_limit];
    let mut news = Vec::new();
    for ((key, on_page), ours) in task.limits().into_iter().zip(our_limits) {
        match on_page {
            Some(limit) if ours != on_page => {
                news.push(format!("the {key} differs from the page's {limit}"));
            }
            None if is_new => {
                let ours = ours.map_or("the default".to_owned(), |it| it.to_string());
                news.push(format!("the {key} was misread, so {ours} applies"));
            }
            _ => {}
        }
    }
    news
}

/// Names each file that the page has in place of stdin or stdout.
fn news_of_named_files(task: &Task, settings: &Settings) -> Vec<String> {
    let mut news = Vec::new();
    for (key, on_page) in task.files() {
        let Some(file) = on_page else {
            continue;
        };
        let ours = match key {
            "input-file" => &settings.input_file,
            _ => &settings.output_file,
        };
        if ours.as_deref() == on_page {
            news.push(format!("{key} = {file:?}"));
        } else {
            news.push(format!("the page has {key} = {file:?}"));
        }
    }
    news
}
