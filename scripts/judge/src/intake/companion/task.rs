//! A problem as the extension sends it.

use serde::Deserialize;
use serde_json::Value;

use crate::cli::{is_file_name, is_limit};
use crate::plan::Page;

/// An empty program takes about this much, so a limit that is no higher was misread.
const EMPTY_PROGRAM_MEGABYTES: f64 = 2.0;

/// A number with this many decimals is seldom meant exactly.
const MIN_ROUNDED_DECIMALS: usize = 4;
/// A problem whose answer has more decimals than this asks for exact digits.
const MAX_ROUNDED_DECIMALS: usize = 40;

/// The JSON of one problem. The extension can misread a page, so all but the title and the address
/// may be missing or null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// The title.
    pub name: String,
    url: String,
    /// The judge and the contest.
    group: Option<String>,
    /// The time limit, in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit, in MB.
    memory_limit: Option<f64>,
    tests: Option<Vec<Test>>,
    interactive: Option<bool>,
    /// This and `output` say whether the program uses a standard stream or a file.
    input: Option<Value>,
    output: Option<Value>,
    /// The group of problems that one click has sent. Its `size` is their number.
    batch: Option<Value>,
}

/// A sample.
#[derive(Deserialize)]
pub struct Test {
    pub input: String,
    pub output: String,
}

impl Task {
    pub fn page(&self) -> Page {
        Page {
            title: Some(self.name.clone()),
            url: Some(self.url.clone()),
            contest: self.group.clone(),
            is_interactive: self.is_interactive(),
            ..Page::default()
        }
    }

    /// The samples. An interactive problem has none, because its tests are dialogues.
    pub fn samples(&self) -> &[Test] {
        let tests = self.tests.as_deref().filter(|_| !self.is_interactive());
        tests.unwrap_or_default()
    }

    /// The keys and values of the time limit and the memory limit. One that was misread has no
    /// value.
    pub fn limits(&self) -> [(&'static str, Option<f64>); 2] {
        let seconds = self.time_limit.map(|milliseconds| milliseconds / 1000.0);
        let megabytes = self.memory_limit.filter(|&it| it > EMPTY_PROGRAM_MEGABYTES);
        [("time-limit", seconds), ("memory-limit", megabytes)]
            .map(|(key, limit)| (key, limit.filter(is_limit)))
    }

    /// Returns the setting's key and the file's name for each stream that is a file on the judge.
    /// The name is `None` if the page gives no plain file name.
    pub fn files(&self) -> Vec<(&'static str, Option<&str>)> {
        let mut files = Vec::new();
        for (key, stream) in [("input-file", &self.input), ("output-file", &self.output)] {
            let Some(stream) = stream else {
                continue;
            };
            let is_file = matches!(stream["type"].as_str(), Some("file" | "regex"));
            if is_file && !self.is_interactive() {
                let name = stream["fileName"].as_str();
                files.push((key, name.filter(|it| is_file_name(it) && !it.is_empty())));
            }
        }
        files
    }

    /// Whether the answers seem to hold rounded numbers, which need a tolerance.
    pub fn has_rounded_answers(&self) -> bool {
        let answers = self.samples().iter().map(|test| &test.output);
        let tokens = answers.flat_map(|answer| answer.split_whitespace());
        let most_decimals = tokens.map(decimals_of).max().unwrap_or(0);
        (MIN_ROUNDED_DECIMALS..=MAX_ROUNDED_DECIMALS).contains(&most_decimals)
    }

    /// Whether it came with the other problems of its contest.
    pub fn is_one_of_many(&self) -> bool {
        self.batch.as_ref().and_then(|it| it["size"].as_u64()) > Some(1)
    }

    /// Lists what keeps `check` from judging the solution `name` as the judge does.
    pub fn peculiarities(&self, name: &str) -> Vec<String> {
        let mut remarks = Vec::new();
        if self.is_interactive() {
            remarks.push(format!(
                "interactive: play it by `cargo judge run {name}`, or give it an `interactor` and cases"
            ));
        }
        for (key, file) in self.files() {
            if file.is_none() {
                remarks.push(format!(
                    "the judge uses files, but the page gives no usable name: set `{key}`"
                ));
            }
        }
        remarks
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }
}

/// Counts the digits after the decimal point. A token that is no number has none.
fn decimals_of(token: &str) -> usize {
    match token.split_once('.') {
        Some((_, fraction)) if token.parse::<f64>().is_ok() => {
            fraction.bytes().take_while(u8::is_ascii_digit).count()
        }
        _ => 0,
    }
}
