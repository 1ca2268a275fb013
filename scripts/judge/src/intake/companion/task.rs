//! A problem as the extension sends it.

use serde::Deserialize;
use serde_json::Value;

use crate::cli::is_limit;
use crate::plan::Page;

/// An empty program takes about this much, so a limit that is no higher was misread.
const EMPTY_PROGRAM_MEGABYTES: f64 = 2.0;

/// A page can be misread, so all but the title and the address may be missing or null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    url: String,
    /// The judge and the contest.
    group: Option<String>,
    /// In ms.
    time_limit: Option<f64>,
    /// In MB.
    memory_limit: Option<f64>,
    tests: Option<Vec<Test>>,
    interactive: Option<bool>,
    input: Option<Value>,
    output: Option<Value>,
}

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
            arrival: 0,
        }
    }

    /// The tests of an interactive problem are transcripts, and no samples.
    pub fn samples(&self) -> &[Test] {
        let tests = self.tests.as_deref().filter(|_| !self.is_interactive());
        tests.unwrap_or_default()
    }

    /// As settings. One that was misread has no value.
    pub fn limits(&self) -> [(&'static str, Option<f64>); 2] {
        let seconds = self.time_limit.map(|milliseconds| milliseconds / 1000.0);
        let megabytes = self.memory_limit.filter(|&it| it > EMPTY_PROGRAM_MEGABYTES);
        [("time-limit", seconds), ("memory-limit", megabytes)]
            .map(|(key, limit)| (key, limit.filter(is_limit)))
    }

    /// What keeps `check` from judging the solution `name` as the judge does.
    pub fn peculiarities(&self, name: &str) -> impl Iterator<Item = String> {
        let is_file = |stream: &Value| matches!(stream["type"].as_str(), Some("file" | "regex"));
        let uses_files = self.input.iter().chain(&self.output).any(is_file);
        let files = uses_files
            .then(|| "the judge uses files, but `check` uses stdin and stdout".to_owned());
        let dialogue = self.is_interactive().then(|| {
            format!("interactive: play it by `cargo judge run {name}`, or give it an `interactor` and cases")
        });
        dialogue.into_iter().chain(files)
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }
}
