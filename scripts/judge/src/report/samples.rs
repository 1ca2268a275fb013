//! The report of `check`.

use std::sync::Arc;

use anyhow::Result;
use bundler::Checks;
use unicode_width::UnicodeWidthStr;

use super::afterword::NamedCase;
use super::excerpt::{counted, names, visible, Detail};
use super::{cases, Reporter, Tally};
use crate::judge::{Judgement, Verdict};
use crate::plan::{Method, Plan, Samples, PROBLEM_FILE};
use crate::terminal::print;

impl Reporter<'_, Samples> {
    /// Names the files among the samples that are not judged.
    pub fn passed_over(&self) -> Result<()> {
        let samples = &self.plan.cases;
        let folder = samples.folder.display();
        let notes = [
            ("has cases of its own, so these were", &samples.others),
            ("has files that make no case, and were", &samples.strays),
        ];
        for (reason, files) in notes {
            if !files.is_empty() {
                let files = names(files);
                print(&format!("{folder} {reason} passed over: {files}\n"))?;
            }
        }
        Ok(())
    }

    /// Reports on one sample.
    pub fn sample(&self, name: &str, judgement: &Judgement) -> Result<()> {
        let is_accepted = judgement.verdict == Verdict::Accepted;
        if is_accepted && judgement.has_interactors_file() {
            self.warn_of_missing_checker();
        }
        let width = self.plan.cases.list.iter().map(|it| it.name.width()).max();
        let mut text = cases::headline(name, width.unwrap_or(0), judgement);
        if !is_accepted || self.detail() == Detail::Whole {
            let shows_answer = self.detail() == Detail::Whole || judgement.verdict.is_mistake();
            text += &self.texts(judgement, shows_answer.then_some("answer"));
            text += &self.explanation(judgement);
        } else if self.plan.build.options.checks == Checks::Debug {
            text += &self.stderr(judgement);
        }
        if judgement.verdict.is_failure() {
            let solution = self.project.name_to_type(&self.plan.build.problem);
            text += &self.invocation.rerun(solution.as_deref(), Some(name));
        }
        print(&text)
    }

    /// Ends the report.
    pub fn summary(&self, tally: &Tally) -> Result<()> {
        let label = self.label();
        if tally.has_failures() {
            print(&self.afterword(&tally.failures, |index| self.read_sample(index)))?;
        } else if tally.lines_of_stderr > 0 && self.plan.build.options.checks == Checks::Off {
            let lines = counted(tally.lines_of_stderr, "line");
            print(&format!(
                "{label}: {lines} went to stderr, which takes time on the judge too\n"
            ))?;
        }

        let judged = tally.passed + tally.failures.len();
        let mut counts = format!("{} of {judged} passed", tally.passed);
        if tally.unanswered > 0 {
            counts += &format!(", and {} ran without an answer", tally.unanswered);
        }
        print(&format!("{label}: {counts}; {}\n", tally.maxima.slowest()))
    }

    /// Runs the samples again with overflow checks, since a program can pass them by luck.
    /// Returns one line with the place of the first overflow, if there is any. It prints nothing.
    #[cfg(feature = "watch")]
    pub fn overflow_behind_ac(&self) -> Option<String> {
        let mut finder = self.second_run().overflow_finder()?;
        (0..self.plan.cases.list.len()).find_map(|index| {
            let NamedCase { name, case } = self.read_sample(index)?;
            let overflow = finder.find(&case)?;
            Some(format!(
                "{}: with overflow checks, {name} fails: {overflow}\n",
                self.label()
            ))
        })
    }

    fn read_sample(&self, index: usize) -> Option<NamedCase> {
        let sample = self.plan.cases.list.get(index)?;
        Some(NamedCase {
            name: visible(sample.name.as_bytes()),
            case: Arc::new(sample.read().ok()?),
        })
    }
}

/// Says that there are no samples, and where they were looked for.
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

/// Says what a user can do about a `plan` that has no samples.
pub fn advice_without_samples(plan: &Plan<Samples>) -> String {
    let by_hand = format!(
        "\n  `cargo judge run {}` lets you play the interactor yourself\
         \n  in a watch, `s` hands the bundle on without samples",
        plan.build.problem.label()
    );
    if matches!(plan.method, Method::Interactor { .. }) {
        return format!("add an input for the interactor there, such as 1.in{by_hand}");
    }
    let with_interactor =
        format!("to judge it, set `interactor` in {PROBLEM_FILE} and add an input for that");
    let page = &plan.build.page;
    if page.is_interactive {
        return format!("the problem is interactive\n  {with_interactor}{by_hand}");
    }

    let mut advice = "add CASE.in and CASE.out there".to_owned();
    if plan.method.checker().is_some_and(|it| it.needs_answer) {
        advice += ", or use --no-answers to take any file as an input";
    }
    // Earlier releases did not record that a problem that they received is interactive.
    if page.title.is_some() {
        advice += &format!(", unless the problem is interactive\n  if it is: {with_interactor}");
        advice += &by_hand;
    }
    advice
}
