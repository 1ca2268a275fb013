//! Tells which settings would let a wrong answer pass, if it is nearly right.

use super::Reporter;
use crate::files::shortened;
use crate::judge::Mismatch;
use crate::plan::{Comparison, Places, Site, Strictness};

/// One setting, written as a flag and as a line of TOML.
struct Setting {
    flag: String,
    line: String,
}

impl<Cases> Reporter<'_, Cases> {
    /// Returns the hint for `mismatch`, or nothing if no slightly more lenient comparison passes.
    pub(super) fn hint(&self, mismatch: &Mismatch) -> String {
        let Some(lenient) = mismatch.passes_by else {
            return String::new();
        };
        let strict = mismatch.comparison;
        let (what_differs, settings) = step_between(strict, lenient);
        let flags: Vec<&str> = settings.iter().map(|it| it.flag.as_str()).collect();
        let flags = flags.join(" ");
        let mut text = format!("  only {what_differs}: with `{flags}` this would pass\n");

        let build = &self.plan.build;
        if let Some(file) = Places::of(self.project, &build.problem).problem_file() {
            text += &format!(
                "  to settle it for this problem, put in {}:\n",
                file.display()
            );
            for setting in &settings {
                text += &format!("    {}\n", setting.line);
            }
        }
        let site = &build.site.name;
        if lenient.ignores_case != strict.ignores_case && site != Site::NONE {
            let manifest = shortened(self.project.workspace.root().join("Cargo.toml"));
            text += &format!(
                "  for all problems of {site}, put in {}:\n",
                manifest.display()
            );
            text += &format!("    [workspace.metadata.judge.sites.{}]\n", as_key(site));
            text += &format!("    {}\n", ignore_case().line);
        }
        text
    }
}

/// Describes the difference that `strict` rejects and `lenient` accepts, and returns the settings
/// that turn the first comparison into the second.
fn step_between(strict: Comparison, lenient: Comparison) -> (&'static str, Vec<Setting>) {
    if lenient.strictness == strict.strictness {
        return ("the case of letters differs", vec![ignore_case()]);
    }
    if let Strictness::TokensWithin(tolerance) = lenient.strictness {
        let setting = Setting {
            flag: format!("--tolerance {:e}", tolerance.absolute),
            line: format!("tolerance = {:e}", tolerance.absolute),
        };
        return ("the last digits of numbers differ", vec![setting]);
    }
    let tokens = Setting {
        flag: "--compare tokens".to_owned(),
        line: "compare = \"tokens\"".to_owned(),
    };
    if lenient.ignores_case == strict.ignores_case {
        ("white space differs", vec![tokens])
    } else {
        ("white space and case differ", vec![tokens, ignore_case()])
    }
}

fn ignore_case() -> Setting {
    Setting {
        flag: "--ignore-case".to_owned(),
        line: "ignore-case = true".to_owned(),
    }
}

/// Writes `name` as a key of TOML. A site of the user's own can have any name.
fn as_key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if name.bytes().all(is_bare) {
        name.to_owned()
    } else {
        serde_json::Value::from(name).to_string()
    }
}
