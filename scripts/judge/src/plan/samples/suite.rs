//! Reads cargo-compete's `testcases/ALIAS.yml`, which has cases, a time limit and a comparison.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use serde::de::IgnoredAny;
use serde::Deserialize;

use super::{Case, CaseFiles, Sample, Stored, Suite};
use crate::cli::{is_limit, Compare, Settings, Tolerance};
use crate::files::{read_text, tree, with_plain_line_ends};

/// The end of each error message that asks the user for a setting.
const WHERE: &str = "in the problem's judge.toml, or as a flag";

/// The YAML, under the names of its keys.
#[derive(Deserialize)]
struct SuiteFile {
    r#type: SuiteType,
    timelimit: Option<String>,
    r#match: Option<Match>,
    cases: Option<Vec<Entry>>,
    extend: Option<Vec<Entry>>,
}

#[derive(Deserialize, PartialEq)]
enum SuiteType {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize, PartialEq)]
enum Match {
    Exact,
    Lines,
    SplitWhitespace,
    Float {
        relative_error: Option<f64>,
        absolute_error: Option<f64>,
    },
    Checker(IgnoredAny),
}

/// An item of `cases`, where `in` and `out` are texts, or of `extend`, where they are file
/// patterns.
#[derive(Deserialize)]
struct Entry {
    name: Option<String>,
    r#type: Option<String>,
    path: Option<PathBuf>,
    r#in: Option<String>,
    out: Option<String>,
    timelimit: Option<String>,
    r#match: Option<Match>,
}

impl Suite {
    /// Reads the suite in `file`. A comparison or a time limit that we cannot honour is an error,
    /// unless the `overriding` settings replace it.
    pub fn read(file: &Path, overriding: &Settings) -> Result<Self> {
        let text = read_text(file)?;
        let parse = || {
            let parsed: SuiteFile = serde_saphyr::from_str(&text)?;
            let mut suite = Self::default();
            if !overriding.has_way() {
                parsed.put_comparison_into(&mut suite.settings)?;
            }
            if overriding.time_limit.is_none() {
                suite.settings.time_limit = parsed.seconds()?;
            }
            suite.add_cases(parsed, file)?;
            anyhow::Ok(suite)
        };
        parse().with_context(|| file.display().to_string())
    }

    fn add_cases(&mut self, parsed: SuiteFile, file: &Path) -> Result<()> {
        for (number, entry) in (1..).zip(parsed.cases.unwrap_or_default()) {
            let name = entry.name.unwrap_or(number.to_string());
            let input = entry
                .r#in
                .with_context(|| format!("the case {name:?} has no `in`"))?;
            let stored = Stored::InSuite(Case {
                input: with_plain_line_ends(&input),
                answer: entry.out.as_deref().map(with_plain_line_ends),
            });
            self.samples.push(Sample { name, stored });
        }
        for entry in parsed.extend.unwrap_or_default() {
            match entry.r#type.as_deref() {
                Some("Text") => self.samples.extend(entry.samples_beside(file)?),
                Some("SystemTestCases") => self.warnings.push(format!(
                    "{}: `SystemTestCases` are downloads, and are not judged: \
                     give their folder as --samples",
                    file.display()
                )),
                _ => bail!("the `type` of each `extend` must be `Text` or `SystemTestCases`"),
            }
        }
        Ok(())
    }
}

impl SuiteFile {
    fn put_comparison_into(&self, settings: &mut Settings) -> Result<()> {
        ensure!(
            self.r#type != SuiteType::Interactive,
            "`Interactive` names no interactor: set `interactor` {WHERE}, or use `cargo judge run`"
        );
        ensure!(
            self.entries()
                .all(|it| it.r#match.is_none() || it.r#match == self.r#match),
            "a case's own `match` cannot be honoured: remove it, or set `compare` for all {WHERE}"
        );
        match self.r#match {
            None => {}
            Some(Match::Exact) => settings.compare = Some(Compare::Bytes),
            Some(Match::Lines) => settings.compare = Some(Compare::Exact),
            Some(Match::SplitWhitespace) => settings.compare = Some(Compare::Tokens),
            Some(Match::Float {
                relative_error,
                absolute_error,
            }) => {
                let absolute = absolute_error.unwrap_or(0.0);
                let relative = relative_error.unwrap_or(0.0);
                let allowed = 0.0..f64::MAX;
                ensure!(
                    allowed.contains(&absolute) && allowed.contains(&relative),
                    "`relative_error` and `absolute_error` must be numbers from 0 up"
                );
                settings.tolerance = Some(Tolerance { absolute, relative });
            }
            Some(Match::Checker(_)) => {
                bail!("the script of a `Checker` cannot be run: set `checker` {WHERE}")
            }
        }
        Ok(())
    }

    /// The time limit, if the file gives one.
    fn seconds(&self) -> Result<Option<f64>> {
        ensure!(
            self.entries()
                .all(|it| it.timelimit.is_none() || it.timelimit == self.timelimit),
            "a case's own `timelimit` cannot be honoured: remove it, or set `time-limit` {WHERE}"
        );
        let parse = |text: &String| {
            let seconds = humantime::parse_duration(text).map(|it| it.as_secs_f64());
            let failure = || format!("timelimit: {text:?} is no time limit, such as `2s 500ms`");
            seconds.ok().filter(is_limit).with_context(failure)
        };
        self.timelimit.as_ref().map(parse).transpose()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.cases.iter().chain(&self.extend).flatten()
    }
}

impl Entry {
    /// Finds the cases of this item of `extend` in the suite at `file`. An input and an answer
    /// belong together if their files have one stem.
    fn samples_beside(&self, file: &Path) -> Result<impl Iterator<Item = Sample>> {
        let (Some(path), Some(inputs)) = (&self.path, &self.r#in) else {
            bail!("a `Text` in `extend` needs a `path` and an `in`")
        };
        let folder = file.with_file_name("").join(path);
        let mut cases = BTreeMap::<String, CaseFiles>::new();
        let stem_of = |file: &Path| file.file_stem().unwrap_or_default().display().to_string();
        for file in matching(&folder, inputs) {
            cases.entry(stem_of(&file)).or_default().inputs.push(file);
        }
        for file in self.out.iter().flat_map(|it| matching(&folder, it)) {
            cases.entry(stem_of(&file)).or_default().answers.push(file);
        }
        Ok(cases.into_iter().map(Sample::of_files))
    }
}

/// Lists the files in `folder` that match `pattern`. As in a `.gitignore`, a pattern without a
/// slash matches at any depth.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let relative = pattern.trim_start_matches("./").trim_start_matches('/');
    let pattern = format!("{depth}{relative}");
    let is_match = |file: &PathBuf| {
        let within = file.strip_prefix(folder).unwrap_or(file);
        file.is_file() && fast_glob::glob_match(&pattern, within.as_os_str().as_encoded_bytes())
    };
    tree(folder).filter(is_match).collect()
}
