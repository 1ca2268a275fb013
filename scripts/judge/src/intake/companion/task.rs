//! A problem as the extension sends it.

use serde::Deserialize;
use serde_json::{json, Value};

use super::naming::binary_name;
use crate::cli::is_limit;

/// A page can be misread, so all but the title and the address may be missing or null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    url: String,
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
    pub fn binary_name(&self) -> String {
        binary_name(&self.name, &self.url)
    }

    /// What tells it from any other problem. Those of a contest can share one page.
    pub fn origin(&self) -> String {
        json!([self.url, self.name]).to_string()
    }

    /// The tests of an interactive problem are transcripts, and no samples.
    pub fn samples(&self) -> &[Test] {
        let tests = self.tests.as_deref().filter(|_| !self.is_interactive());
        tests.unwrap_or_default()
    }

    /// As settings.
    pub fn limits(&self) -> Vec<(&'static str, f64)> {
        let seconds = self.time_limit.map(|milliseconds| milliseconds / 1000.0);
        let limits = [("time-limit", seconds), ("memory-limit", self.memory_limit)];
        let valid = |(key, limit): (_, Option<f64>)| Some((key, limit.filter(is_limit)?));
        limits.into_iter().filter_map(valid).collect()
    }

    pub fn summary(&self) -> String {
        let mut summary = match self.samples().len() {
            _ if self.is_interactive() => {
                "interactive, so it needs an `interactor` and cases of yours".to_owned()
            }
            1 => "1 sample".to_owned(),
            count => format!("{count} samples"),
        };
        let is_file = |stream: &Value| matches!(stream["type"].as_str(), Some("file" | "regex"));
        if self.input.iter().chain(&self.output).any(is_file) {
            summary += "; the judge uses files, but `check` uses stdin and stdout";
        }
        summary
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }
}
