//! The messages for a program that Cargo accepts, and that still cannot be bundled.

use std::fs;
use std::iter::successors;

use anyhow::{Context, Result};
use cargo_metadata::Edition;

use crate::cargo::Crate;
use crate::rustc::FILE_NAME;
use crate::write::Text;

/// Later errors mostly follow from the first ones, and a large crate can have thousands.
const MAX_ERRORS: usize = 3;

/// Keeps `text` where rustc's `message` can point to it, and says what to try.
pub fn failure(crates: &[Crate], text: &Text, edition: Edition, message: &str) -> Result<String> {
    let Crate {
        workspace,
        package,
        target,
        ..
    } = &crates[0];
    let folder = workspace.root().join("target/bundler/failed");
    let path = folder.join(format!("{}/{}.txt", package.name, target.name));
    let written = fs::create_dir_all(path.with_file_name(""));
    let written = written.and_then(|()| fs::write(&path, text.source()));
    let (path, position) = (path.display(), format!("{FILE_NAME}:"));
    written.with_context(|| format!("cannot write {path}"))?;

    let errors = message
        .split("\n\n")
        .filter(|it| !it.starts_with("warning"));
    let errors = errors.take(MAX_ERRORS).collect::<Vec<_>>().join("\n\n");
    let line = errors
        .split(&position)
        .nth(1)
        .and_then(|it| it.split(':').next()?.parse().ok());
    let mut advice = String::new();
    if let Some(index) = line.and_then(|line| text.crate_at(line)) {
        let krate = &crates[index];
        let (name, version) = (&krate.package.name, &krate.package.version);
        let own = krate.target.edition;
        advice += &format!("\nThe first error is in `{name}` {version}.");
        if own != edition {
            advice += &format!(" It is written for edition {own}, not {edition}.");
        }
        if !krate.is_ours {
            advice += &format!("\n{}", ways_out(crates, index, &text.origin.read));
        }
    }
    // The judge's crate has its own copy of what it depends on, and the two copies' types differ.
    let provided = crates.iter().filter(|krate| krate.is_provided);
    let mut shared = provided.flat_map(|krate| krate.dependencies.values());
    if let Some(&index) = shared.find(|&&index| text.parts.iter().any(|part| part.krate == index)) {
        let name = &crates[index].package.name;
        advice +=
            &format!("\nA provided crate uses `{name}` too, so try adding that to `provided`.");
    }
    let errors = errors.replace(&position, &format!("{path}:"));
    Ok(format!(
        "the bundle does not compile:\n{errors}\n\nThe text that failed is in {path}{advice}"
    ))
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
