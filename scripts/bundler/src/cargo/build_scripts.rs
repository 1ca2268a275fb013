//! What build scripts tell the compiler. Many only set a `cfg`, and such a crate can be inlined.

use std::collections::HashMap;

use anyhow::{Context, Result};
use cargo_metadata::{BuildScript, Message, PackageId};

use super::workspace::Solution;

/// The output of each of the solution's build scripts that succeeds.
pub fn run_build_scripts(solution: Solution) -> Result<HashMap<PackageId, BuildScript>> {
    // The status is ignored: a mistake in the user's code gets a better message later.
    let output = (solution.workspace.cargo())
        .args(["check", "--keep-going", "--message-format=json"])
        .args([
            "--package",
            &solution.package.id.repr,
            "--bin",
            solution.name(),
        ])
        .output()
        .context("cannot run cargo")?;
    let mut scripts = HashMap::new();
    for message in Message::parse_stream(&output.stdout[..]) {
        if let Message::BuildScriptExecuted(script) = message? {
            scripts.insert(script.package_id.clone(), script);
        }
    }
    Ok(scripts)
}
