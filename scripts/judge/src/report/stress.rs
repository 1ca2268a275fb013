//! The report of `stress`. The case on which it ends is shown, and saved as a sample.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{cases, Reporter, Tally};
use crate::cli::quoted;
use crate::files::{write_whole, IfExists};
use crate::judge::{CaseKey, Judgement};
use crate::plan::{megabytes, Case, Generation, Method};
use crate::terminal::print;

impl Reporter<'_, Generation<'_>> {
    pub fn opening(&self) -> Result<()> {
        self.header()?;
        if let (None, Method::Compare(_)) = (&self.plan.cases.reference, &self.plan.method) {
            let note = "there is no reference, so only RE, TLE and MLE are looked for";
            print(&format!("{}: {note}\n", self.label()))?;
        }
        Ok(())
    }

    pub fn failure(&self, key: CaseKey, judgement: &Judgement) -> Result<()> {
        let (case, detail) = (&judgement.case, self.detail());
        let name = self.free_name(key, case);
        let mut text = cases::line(&name, 0, judgement) + &cases::input(judgement, detail);
        if self.plan.cases.reference.is_some() {
            text += &cases::answer("reference's output", judgement, detail);
        }
        text += &cases::output("program's output", judgement, detail);
        print(&(text + &self.cause(judgement)))?;
        print(&self.save(&name, case)?)?;
        let wrong = judgement
            .verdict
            .is_mistake()
            .then(|| (name, judgement.last_pass()));
        print(&self.afterword(wrong.as_ref()))
    }

    pub fn success(&self, tally: &Tally, seed: u64, distinct: usize) -> Result<()> {
        let (label, total, memory) = (self.label(), tally.total, megabytes(tally.peak_bytes));
        print(&format!(
            "{label}: {total} of {total} passed (seed {seed})\n\
             {label}: peak memory: {memory:.1} MB; {}; distinct cases: {distinct}\n",
            tally.slowest()
        ))
    }

    /// For a case on which the reference failed.
    pub fn unjudged(&self, key: CaseKey, case: &Case) -> Result<()> {
        let name = self.free_name(key, case);
        let input = self.detail().block("input", case.input.as_bytes());
        print(&format!("{name}\n{input}"))?;
        print(&self.save(&name, case)?)
    }

    /// A name that no other case has, where it is saved or where it may be kept.
    fn free_name(&self, key: CaseKey, case: &Case) -> String {
        let (saved_in, kept_in) = (&self.plan.cases.saved_in, &self.plan.cases.kept_in);
        let is_free_in = |folder: &Path, name: &str| {
            files_of(case, folder, name).iter().all(|(file, text)| {
                file.symlink_metadata().is_err()
                    || text.is_some() && fs::read_to_string(file).ok().as_ref() == *text
            })
        };
        let names = (1..).map(|number| match number {
            1 => key.to_string(),
            _ => format!("{key}-{number}"),
        });
        let mut free = names.filter(|it| is_free_in(saved_in, it) && is_free_in(kept_in, it));
        free.next().expect("numbers do not end")
    }

    /// Returns the lines that tell where the case is, and how to judge and to keep it.
    fn save(&self, name: &str, case: &Case) -> Result<String> {
        let (saved_in, kept_in) = (&self.plan.cases.saved_in, &self.plan.cases.kept_in);
        let mut saved = Vec::new();
        for (file, text) in files_of(case, saved_in, name) {
            if let Some(text) = text {
                write_whole(&file, IfExists::Replace, text)?;
                saved.push(file.display().to_string());
            }
        }
        let (input, answer) = (&saved[0], if saved.len() > 1 { " and .out" } else { "" });
        let problem = &self.plan.build.problem;
        let solution = problem.named().and(self.project.name_to_type(problem));
        let replay = self.invocation.replay(solution.as_deref(), saved_in, name);
        let (files, samples) = (quoted(&saved), quoted([kept_in.display()]));
        Ok(format!("  saved: {input}{answer}\n{replay}  keep:  mkdir -p {samples} && cp {files} {samples}\n"))
    }
}

/// Each file that would be read as a part of the case, and the text that it is to have.
fn files_of<'a>(case: &'a Case, folder: &Path, name: &str) -> [(PathBuf, Option<&'a String>); 3] {
    [
        ("in", Some(&case.input)),
        ("out", case.answer.as_ref()),
        ("ans", None),
    ]
    .map(|(extension, text)| (folder.join(format!("{name}.{extension}")), text))
}
