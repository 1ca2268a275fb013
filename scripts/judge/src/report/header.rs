//! The first line: what is judged, how, and what was assumed about the judge.

use anyhow::Result;
use bundler::{Bundle, Verification};

use super::excerpt::{one_line, visible};
use super::Reporter;
use crate::cli::{Protocol, Tolerance};
use crate::plan::{BuildPlan, Helper, Method, Site, Strictness, Validator};
use crate::terminal::print;

impl<Cases> Reporter<'_, Cases> {
    pub fn header(&self) -> Result<()> {
        let (label, build) = (self.label(), &self.plan.build);
        let command = self.plan.command.as_ref().map_or("", Helper::name);
        let (subject, assumed) = match (&self.prepared.bundle, &*build.site.name) {
            (Some((bundle, path)), _) => (
                path.display().to_string(),
                format!("; {}", assumptions(build, Some(bundle))),
            ),
            (None, Site::NONE) => (command.to_owned(), String::new()),
            (None, site) => (command.to_owned(), format!("; site {site}")),
        };
        let title = build.page.title.as_ref().filter(|it| !it.is_empty());
        let title = title.map(|it| format!(" for {}", one_line(it)));
        let way = way_of(&self.plan.method).map(|it| format!(", judged by {it}"));
        let (title, way) = (title.unwrap_or_default(), way.unwrap_or_default());
        let (subject, limits) = (visible(subject.as_bytes()), build.limits);
        print(&format!(
            "{label}: {subject} (limits: {limits}){title}{way}{assumed}\n"
        ))
    }
}

/// Without a bundle, what the first attempt assumed.
pub fn assumptions(plan: &BuildPlan, bundle: Option<&Bundle>) -> String {
    let planned = plan.edition();
    let edition = bundle.map_or(planned, |it| it.edition);
    let is_unchecked = plan.options.verification != Verification::Compare;
    let is_compacted = bundle.is_some_and(|it| it.is_compacted);
    let lacks_clippy = bundle.is_some_and(|it| it.may_be_too_new);
    let remarks = [
        (edition != planned, " (choose that on the judge)"),
        (is_compacted, ", libraries compacted"),
        (is_unchecked, ", not compared with Cargo's build"),
        (
            lacks_clippy,
            ", not checked against the site's Rust, for lack of clippy",
        ),
    ];
    let remarks = String::from_iter(remarks.iter().filter(|it| it.0).map(|it| it.1));
    format!("site {}, edition {edition}{remarks}", plan.site.name)
}

/// `None` for the default.
fn way_of(method: &Method<Helper>) -> Option<String> {
    let named = |it: &Validator<Helper>| {
        let kind = (it.protocol == Protocol::Kattis).then_some("Kattis ");
        let (role, name) = (it.helper.role, one_line(it.helper.name()));
        format!("the {}{role} {name}", kind.unwrap_or_default())
    };
    match method {
        Method::Compare(comparison) => {
            let case = comparison.ignores_case.then_some(", ignoring case");
            let way = match comparison.strictness {
                Strictness::Bytes => "bytes".to_owned(),
                Strictness::Lines => case.map(|_| "lines".to_owned())?,
                Strictness::Tokens => "tokens".to_owned(),
                Strictness::TokensWithin(Tolerance { absolute, relative })
                    if absolute != relative =>
                {
                    format!("tokens with a tolerance of {absolute:?}, or {relative:?} relative")
                }
                Strictness::TokensWithin(it) => {
                    format!("tokens with a tolerance of {:?}", it.absolute)
                }
            };
            Some(way + case.unwrap_or_default())
        }
        Method::Checker(checker) => Some(named(checker)),
        Method::Interactor {
            interactor,
            checker,
        } => Some(Vec::from_iter([interactor].into_iter().chain(checker).map(named)).join(" and ")),
    }
}
