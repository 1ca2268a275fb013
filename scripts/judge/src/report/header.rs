//! The first line: what is judged, how, and what was assumed about the judge.

use anyhow::Result;
use bundler::{Bundle, Verification};

use super::excerpt::{one_line, visible};
use super::Reporter;
use crate::cli::{Protocol, Tolerance};
use crate::plan::{BuildPlan, Comparison, Compiler, Helper, Method, Strictness, Validator};
use crate::terminal::print;

impl<Cases> Reporter<'_, Cases> {
    /// Prints the first line of a report.
    pub fn header(&self) -> Result<()> {
        let build = &self.plan.build;
        let subject = match &self.prepared.bundle {
            Some((_, path)) => path.display().to_string(),
            None => self
                .plan
                .command
                .as_ref()
                .map_or("", Helper::name)
                .to_owned(),
        };
        let subject = visible(subject.as_bytes());
        let mut line = format!("{}: {subject} (limits: {})", self.label(), build.limits);
        if let Some(title) = build.page.title.as_ref().filter(|it| !it.is_empty()) {
            line += &format!(" for {}", one_line(title));
        }
        if let Some(way) = way_of(&self.plan.method) {
            line += &format!(", judged by {way}");
        }
        if let Some((bundle, _)) = &self.prepared.bundle {
            line += &format!("; {}", assumptions(build, Some(bundle)));
        } else if build.site.is_known() {
            line += &format!("; site {}", one_line(&build.site.name));
        }
        print(&format!("{line}\n"))
    }
}

/// Says for which site a `bundle` was built, by which compiler, and what was not checked. Without
/// a bundle, it says what the first attempt assumed.
pub fn assumptions(plan: &BuildPlan, bundle: Option<&Bundle>) -> String {
    let edition = bundle.map_or(plan.edition(), |it| it.edition);
    let mut text = format!("site {}, edition {edition}", one_line(&plan.site.name));
    if edition != plan.edition() {
        text += " (choose that on the judge)";
    }
    let is_compiled = bundle.is_none_or(|it| it.executable.is_some());
    let compiler = plan.compiler.get().filter(|_| is_compiled);
    if let Some(name) = compiler.and_then(|it| name_of(it, plan)) {
        text += &format!(", {name}");
    }
    if let Some(judge) = judge_of_unknown_rust(plan) {
        text += &format!(", the Rust of {} is not known", one_line(judge));
    }
    if bundle.is_some_and(|it| it.is_compacted) {
        text += ", libraries compacted";
    }
    if plan.options.verification != Verification::Compare {
        text += ", not compared with Cargo's build";
    }
    if bundle.is_some_and(|it| it.may_be_too_new) {
        text += ", not checked against the site's Rust, for lack of clippy";
    }
    if let Some(target) = bundle.and_then(|it| it.unchecked_target.as_ref()) {
        text += &format!(", not compiled for {target}");
    }
    if let Some(remedy) = compiler.and_then(|it| it.remedy.as_ref()) {
        text += &format!("; to get the site's compiler: {remedy}");
    }
    text
}

/// The release of `compiler`, and the site's if that is another.
fn name_of(compiler: &Compiler, plan: &BuildPlan) -> Option<String> {
    let release = compiler.release.as_ref()?;
    Some(match plan.options.rust_version {
        Some(minor) if !plan.options.is_judges_rust(release) => {
            format!("Rust {release} in place of 1.{minor}")
        }
        _ => format!("Rust {release}"),
    })
}

/// The problem's site or host, if it has one and nothing gives its Rust.
fn judge_of_unknown_rust<'p>(plan: &'p BuildPlan) -> Option<&'p str> {
    if plan.options.rust_version.is_some() {
        None
    } else if plan.site.is_known() {
        Some(&plan.site.name)
    } else {
        plan.unknown_host.as_deref()
    }
}

/// The way of judging in words. The default way needs none.
fn way_of(method: &Method<Helper>) -> Option<String> {
    match method {
        Method::Compare(comparison) => comparison_in_words(comparison),
        Method::Checker(checker) => Some(validator_in_words(checker)),
        Method::Interactor {
            interactor,
            checker,
        } => {
            let mut text = validator_in_words(interactor);
            if let Some(checker) = checker {
                text += &format!(" and {}", validator_in_words(checker));
            }
            Some(text)
        }
    }
}

fn comparison_in_words(comparison: &Comparison) -> Option<String> {
    let mut text = match comparison.strictness {
        Strictness::Exact if !comparison.ignores_case => return None,
        Strictness::Exact => "lines".to_owned(),
        Strictness::Bytes => "bytes".to_owned(),
        Strictness::Tokens => "tokens".to_owned(),
        Strictness::TokensWithin(Tolerance { absolute, relative }) if absolute == relative => {
            format!("tokens with a tolerance of {absolute:?}")
        }
        Strictness::TokensWithin(Tolerance { absolute, relative }) => {
            format!("tokens with a tolerance of {absolute:?}, or {relative:?} relative")
        }
    };
    if comparison.ignores_case {
        text += ", ignoring case";
    }
    Some(text)
}

fn validator_in_words(validator: &Validator<Helper>) -> String {
    let kind = match validator.protocol {
        Protocol::Kattis => "Kattis ",
        Protocol::Testlib => "",
    };
    let helper = &validator.helper;
    format!("the {kind}{} {}", helper.role, one_line(helper.name()))
}
