//! The report of `check`.

use anyhow::Result;
use bundler::Checks;

use super::excerpt::{names, Detail};
use super::{cases, Reporter, Tally};
use crate::judge::{Judgement, Verdict};
use crate::plan::Samples;
use crate::terminal::print;

impl Reporter<'_, Samples> {
    pub fn passed_over(&self) -> Result<()> {
        let (samples, folder) = (&self.plan.cases, self.plan.cases.folder.display());
        let notes = [
            ("has cases of its own, so these were", &samples.others),
            ("has files that make no case, and were", &samples.strays),
        ];
        for (reason, files) in notes.into_iter().filter(|it| !it.1.is_empty()) {
            let files = names(files);
            print(&format!("{folder} {reason} passed over: {files}\n"))?;
        }
        Ok(())
    }

    pub fn sample(&self, name: &str, judgement: &Judgement) -> Result<()> {
        self.doubt_about(judgement);
        let samples = self.plan.cases.list.iter();
        let width = samples.map(|it| it.name.chars().count()).max();
        let mut text = cases::line(name, width.unwrap_or(0), judgement);
        let has_failed = judgement.verdict != Verdict::Accepted;
        if has_failed || self.detail() == Detail::Whole {
            let detail = self.detail();
            text += &cases::input(judgement, detail);
            text += &cases::output("output", judgement, detail);
            if detail == Detail::Whole || judgement.verdict.is_mistake() {
                text += &cases::answer("answer", judgement, detail);
            }
            text += &self.cause(judgement);
        } else if self.plan.build.options.checks == Checks::Debug {
            text += &self.stderr(judgement);
        }
        if has_failed {
            let solution = self.project.name_to_type(&self.plan.build.problem);
            text += &self.invocation.rerun(solution.as_deref(), Some(name));
        }
        print(&text)
    }

    pub fn summary(&self, tally: &Tally) -> Result<()> {
        if !tally.is_flawless() {
            print(&self.afterword(tally.first_wrong.as_ref()))?;
        } else if let (lines @ 1.., Checks::Off) =
            (tally.lines_of_stderr, self.plan.build.options.checks)
        {
            let (label, ending) = (self.label(), if lines == 1 { "" } else { "s" });
            print(&format!(
                "{label}: {lines} line{ending} went to stderr, which takes time on the judge too\n"
            ))?;
        }
        print(&format!("{}: {tally}\n", self.label()))
    }
}

pub fn lack_of(samples: &Samples) -> String {
    let mut text = format!("no samples in {:?}", samples.folder);
    if !samples.others.is_empty() {
        text += &format!(", only {}", names(&samples.others));
    }
    let places = Vec::from_iter(samples.searched_too.iter().map(|it| format!("{it:?}")));
    if !places.is_empty() {
        text += &format!(" (nor in {})", places.join(", "));
    }
    text
}
