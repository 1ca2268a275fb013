//! cargo-compete's `testcases/ALIAS.yml`: cases, a time limit and a comparison.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use serde::de::IgnoredAny;
use serde::Deserialize;

use super::{Case, CaseFiles, Sample, Stored, Suite};
use crate::cli::{is_limit, Compare, Settings, Tolerance};
use crate::files::{read_text, tree, with_plain_line_ends};

const WHERE: &str = "in the problem's judge.toml, or as a flag";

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

/// One of `cases`, in which `in` and `out` are texts, or of `extend`, in which they are patterns.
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
    /// What cannot be honoured is an error, unless the `overriding` settings replace it.
    pub fn read(file: &Path, overriding: &Settings) -> Result<Self> {
        let text = read_text(file)?;
        let parse = || {
            let parsed: SuiteFile = serde_saphyr::from_str(&text)?;
            let mut suite = Self::default();
            if !overriding.has_way() {
                (suite.settings.compare, suite.settings.tolerance) = parsed.comparison()?;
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
    fn comparison(&self) -> Result<(Option<Compare>, Option<Tolerance>)> {
        ensure!(
            self.r#type != SuiteType::Interactive,
            "`Interactive` names no interactor: set `interactor` {WHERE}, or use `cargo judge run`"
        );
        ensure!(
            self.entries()
                .all(|it| it.r#match.is_none() || it.r#match == self.r#match),
            "a case's own `match` cannot be honoured: remove it, or set `compare` for all {WHERE}"
        );
        Ok(match self.r#match {
            None => (None, None),
            Some(Match::Exact) => (Some(Compare::Bytes), None),
            Some(Match::Lines) => (Some(Compare::Exact), None),
            Some(Match::SplitWhitespace) => (Some(Compare::Tokens), None),
            Some(Match::Float {
                relative_error,
                absolute_error,
            }) => {
                let [absolute, relative] =
                    [absolute_error, relative_error].map(|it| it.unwrap_or(0.0));
                ensure!(
                    [absolute, relative]
                        .iter()
                        .all(|it| (0.0..f64::MAX).contains(it)),
                    "`relative_error` and `absolute_error` must be numbers from 0 up"
                );
                (None, Some(Tolerance { absolute, relative }))
            }
            Some(Match::Checker(_)) => {
                bail!("the script of a `Checker` cannot be run: set `checker` {WHERE}")
            }
        })
    }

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
    /// An input and an answer belong together if their files have one stem.
    fn samples_beside(&self, file: &Path) -> Result<impl Iterator<Item = Sample>> {
        let (Some(path), Some(inputs)) = (&self.path, &self.r#in) else {
            bail!("a `Text` in `extend` needs a `path` and an `in`")
        };
        let folder = file.with_file_name("").join(path);
        let mut cases = BTreeMap::<String, CaseFiles>::new();
        for (pattern, is_input) in [(Some(inputs), true), (self.out.as_ref(), false)] {
            for file in pattern.into_iter().flat_map(|it| matching(&folder, it)) {
                let stem = file.file_stem().unwrap_or_default().display().to_string();
                let case = cases.entry(stem).or_default();
                if is_input {
                    case.inputs.push(file);
                } else {
                    case.answers.push(file);
                }
            }
        }
        Ok(cases.into_iter().map(Sample::of_files))
    }
}

/// As in a `.gitignore`, a pattern without a slash matches at any depth.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let pattern = format!(
        "{depth}{}",
        pattern.trim_start_matches("./").trim_start_matches('/')
    );
    let is_match = |file: &PathBuf| {
        let within = file.strip_prefix(folder).unwrap_or(file);
        file.is_file() && fast_glob::glob_match(&pattern, within.as_os_str().as_encoded_bytes())
    };
    tree(folder).filter(is_match).collect()
}
