//! The report of `stress`. The case on which it ends is shown, and saved as a sample.

use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, iter};

use anyhow::Result;

use super::afterword::NamedCase;
use super::tally::Failure;
use super::{cases, Maxima, Reporter};
use crate::cli::{quoted, StressArgs};
use crate::files::{is_taken, write_whole, IfExists};
use crate::judge::{CaseKey, Judgement};
use crate::plan::{megabytes, Case, Generation, Method};
use crate::terminal::print;

/// A file that would be read as a part of a saved case.
struct CaseFile<'a> {
    path: PathBuf,
    /// What it is to hold. Without a text, it must not exist.
    text: Option<&'a str>,
}

impl Reporter<'_, Generation<'_>> {
    /// Prints the header, and a note if there is no reference and so no WA can be found.
    pub fn opening(&self) -> Result<()> {
        self.header()?;
        if self.plan.cases.reference.is_none() && matches!(self.plan.method, Method::Compare(_)) {
            let note = "there is no reference, so only RE, TLE and MLE are looked for";
            print(&format!("{}: {note}\n", self.label()))?;
        }
        Ok(())
    }

    /// Shows and saves the case that has failed.
    pub fn failure(&self, key: CaseKey, judgement: &Judgement) -> Result<()> {
        let case = &judgement.case;
        let name = self.free_name(key, case);
        print(&cases::headline(&name, 0, judgement))?;
        print(&self.texts(judgement, Some("reference")))?;
        print(&self.explanation(judgement))?;
        self.save(&name, case)?;

        let named_case = |_| {
            Some(NamedCase {
                name: name.clone(),
                case: Arc::clone(case),
            })
        };
        print(&self.afterword(&[Failure::new(0, &judgement.verdict)], named_case))
    }

    /// Says that all cases have passed, of which `distinct` had different inputs.
    pub fn success(&self, flags: &StressArgs, maxima: &Maxima, distinct: usize) -> Result<()> {
        let label = self.label();
        let StressArgs { cases, seed, .. } = flags;
        let memory = megabytes(maxima.peak_bytes);
        print(&format!(
            "{label}: {cases} of {cases} passed (seed {seed})\n\
             {label}: peak memory: {memory:.1} MB; {}; distinct cases: {distinct}\n",
            maxima.slowest()
        ))
    }

    /// Shows and saves a case on which the reference has failed.
    pub fn unjudged(&self, key: CaseKey, case: &Case) -> Result<()> {
        let name = self.free_name(key, case);
        let input = self
            .detail()
            .unwrapped_block("input", case.input.as_bytes());
        print(&format!("{name}\n{input}"))?;
        self.save(&name, case)
    }

    /// Returns a name for `case` that no other case has, in the folder of failed cases or among the
    /// samples.
    fn free_name(&self, key: CaseKey, case: &Case) -> String {
        let is_free = |name: &str| {
            let mut files = self
                .saved_files(case, name)
                .into_iter()
                .chain(self.kept_files(case, name));
            files.all(|file| file.is_free())
        };
        let mut name = key.to_string();
        let mut number = 1;
        while !is_free(&name) {
            number += 1;
            name = format!("{key}-{number}");
        }
        name
    }

    /// Saves the case, and tells where it is, how to judge it and how to keep it.
    fn save(&self, name: &str, case: &Case) -> Result<()> {
        let saved_in = &self.plan.cases.saved_in;
        let mut saved = Vec::new();
        for CaseFile { path, text } in self.saved_files(case, name) {
            if let Some(text) = text {
                write_whole(&path, IfExists::Replace, text)?;
                saved.push(path.display().to_string());
            }
        }
        let and_answer = if saved.len() > 1 { " and .out" } else { "" };
        print(&format!("  saved: {}{and_answer}\n", saved[0]))?;

        let problem = &self.plan.build.problem;
        let solution = problem.named().and(self.project.name_to_type(problem));
        print(&self.invocation.replay(solution.as_deref(), saved_in, name))?;

        print(&format!("  keep:  {}\n", self.command_to_keep(case, name)))
    }

    /// Returns the shell's line that copies a saved case to the samples.
    fn command_to_keep(&self, case: &Case, name: &str) -> String {
        let mut folders = Vec::new();
        let mut copies = Vec::new();
        for (saved, kept) in iter::zip(self.saved_files(case, name), self.kept_files(case, name)) {
            if saved.text.is_some() {
                folders.extend(kept.path.parent().map(|it| it.display().to_string()));
                copies.push(format!(
                    "cp {}",
                    quoted([saved.path.display(), kept.path.display()])
                ));
            }
        }
        folders.dedup();
        format!("mkdir -p {} && {}", quoted(folders), copies.join(" && "))
    }

    /// The files of a case in the folder of failed cases.
    fn saved_files<'c>(&self, case: &'c Case, name: &str) -> [CaseFile<'c>; 3] {
        files_of(case, |role| {
            self.plan.cases.saved_in.join(format!("{name}.{role}"))
        })
    }

    /// The files of a case among the samples.
    fn kept_files<'c>(&self, case: &'c Case, name: &str) -> [CaseFile<'c>; 3] {
        files_of(case, |role| self.plan.cases.samples.path_for(name, role))
    }
}

impl CaseFile<'_> {
    /// Tells whether the file is absent, or already holds just what it is to hold.
    fn is_free(&self) -> bool {
        let holds = |text| fs::read_to_string(&self.path).is_ok_and(|held| held == text);
        !is_taken(&self.path) || self.text.is_some_and(holds)
    }
}

/// Returns the files of `case`, its input first. `path_for` gives the path for each role.
fn files_of(case: &Case, path_for: impl Fn(&str) -> PathBuf) -> [CaseFile<'_>; 3] {
    let file = |role, text| CaseFile {
        path: path_for(role),
        text,
    };
    [
        file("in", Some(case.input.as_str())),
        file("out", case.answer.as_deref()),
        file("ans", None),
    ]
}
