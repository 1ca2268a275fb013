//! The messages for a program that Cargo accepts, and that still cannot be bundled.

use std::fs;
use std::iter::successors;

use anyhow::{Error, Result};
use cargo_metadata::Edition;

use crate::cargo::Crate;
use crate::draft::Draft;
use crate::rejection::Rejection;
use crate::write::Text;

/// Later errors mostly follow from the first ones, and a large crate can have thousands.
const MAX_ERRORS: usize = 3;

/// Keeps `text` where rustc's `message` can point to it, and says what to try.
pub fn blame_bundle(draft: &Draft, text: &Text, message: &str) -> Result<Error> {
    let solution = draft.solution;
    let folder = solution
        .workspace
        .output_folder(&format!("failed/{}", solution.package.name))?;
    let path = folder.join(format!("{}.txt", solution.name()));
    fs::write(&path, text.source())?;
    let path = path.display();

    let errors = message
        .split("\n\n")
        .filter(|it| !it.starts_with("warning"));
    let errors = errors.take(MAX_ERRORS).collect::<Vec<_>>().join("\n\n");
    let line = errors
        .split("Main.rs:")
        .nth(1)
        .and_then(|it| it.split(':').next()?.parse().ok());
    let mut advice = String::new();
    if let Some(index) = line.and_then(|line| text.crate_at(line)) {
        let krate = &draft.crates[index];
        let (name, version) = (&krate.package.name, &krate.package.version);
        let (own, used) = (krate.target.edition, draft.edition);
        advice += &format!("\nThe first error is in `{name}` {version}.");
        if own != used {
            let nearer = if own < Edition::E2021 && used > Edition::E2021 {
                "`--edition 2021` or "
            } else {
                ""
            };
            advice += &format!(
                " It is written for edition {own}, not {used}: try {nearer}`--edition {own}`."
            );
        }
        if !krate.is_ours {
            advice += &format!("\n{}", ways_out(&draft.crates, index, &text.read));
        }
    }
    // The judge's crate has its own copy of what it depends on, and the two copies' types differ.
    let provided = draft.crates.iter().filter(|krate| krate.is_provided);
    let mut shared = provided.flat_map(|krate| krate.dependencies.values());
    if let Some(&index) = shared.find(|&&index| text.parts.iter().any(|part| part.krate == index)) {
        let name = &draft.crates[index].package.name;
        advice +=
            &format!("\nA provided crate uses `{name}` too, so try adding that to `provided`.");
    }
    let errors = errors.replace("Main.rs:", &format!("{path}:"));
    Ok(Rejection::error(format!(
        "the bundle does not compile:\n{errors}\n\nThe text that failed is in {path}{advice}"
    )))
}

/// `read` lists each crate after one that uses it.
pub fn refusal(crates: &[Crate], index: usize, problem: &str, read: &[usize]) -> String {
    let (name, version) = (&crates[index].package.name, &crates[index].package.version);
    let ways_out = ways_out(crates, index, read);
    format!("cannot inline `{name}` {version}: {problem}\n{ways_out}")
}

/// How the solution comes to use a crate, and what the user can do about that crate.
fn ways_out(crates: &[Crate], index: usize, read: &[usize]) -> String {
    let user_of = |&index: &usize| {
        let mut earlier = read.iter().copied().take_while(|&user| user != index);
        earlier.find(|&user| crates[user].dependencies.values().any(|&to| to == index))
    };
    let chain: Vec<usize> = successors(Some(index), user_of).collect();
    let outermost = chain.iter().rfind(|&&it| !crates[it].is_ours);
    let name = |&index: &usize| crates[index].package.name.as_str();
    format!(
        "The solution reaches it through {}.\nIf the judge has the crate, set `provided = [{:?}]`. \
         Otherwise do without it, or with fewer features (`default-features = false`).",
        Vec::from_iter(chain.iter().rev().map(name)).join(" -> "),
        name(outermost.unwrap_or(&index)),
    )
}
