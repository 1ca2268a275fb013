//! A problem's helper programs, `examples/NAME_ROLE.rs`, built by Cargo.

use std::path::PathBuf;

use anyhow::{anyhow, ensure, Result};
use bundler::Solution;
use cargo_metadata::Message;

use crate::project::Project;
use crate::report::Progress;
use crate::toolchain::output_of;

/// The executable for each of `roles`.
pub fn build_examples<const N: usize>(
    project: &Project,
    solution: Solution,
    roles: [&str; N],
) -> Result<[PathBuf; N]> {
    let package = solution.package;
    let names = roles.map(|role| format!("{}_{role}", solution.name()));
    let mut cargo = project.workspace.cargo();
    cargo.args([
        "build",
        "--quiet",
        "--release",
        "--message-format=json-render-diagnostics",
    ]);
    cargo.args(["--package", &package.id.repr]);
    for name in &names {
        let exists = package
            .targets
            .iter()
            .any(|target| target.is_example() && target.name == *name);
        ensure!(
            exists,
            "package `{}` has no examples/{name}.rs",
            package.name
        );
        cargo.args(["--example", name]);
    }

    let listed = names.join(" and ");
    let progress = Progress::start(&format!("building {listed}"));
    let messages = output_of(&mut cargo)?
        .map_err(|complaint| anyhow!("cannot build {listed}:\n{complaint}"))?;
    drop(progress);

    let mut executables = names.each_ref().map(|_| PathBuf::new());
    for message in Message::parse_stream(&messages[..]) {
        let Message::CompilerArtifact(artifact) = message? else {
            continue;
        };
        let role = names.iter().position(|name| *name == artifact.target.name);
        if let (Some(role), Some(executable)) = (role, artifact.executable) {
            executables[role] = executable.into();
        }
    }
    Ok(executables)
}
