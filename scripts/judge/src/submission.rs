//! The file to submit: bundled, compiled alone, and only then put in its place.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{bail, Context, Result};
use bundler::{Draft, Pruning, Solution};

use crate::compiler::Compiler;
use crate::project::{shortened, Project};
use crate::report;
use crate::run::Program;

/// Codeforces and DMOJ stop here.
const SOURCE_LIMIT: usize = 64 << 10;

pub struct Submission {
    pub path: PathBuf,
    pub source: String,
    /// `None` if it was made without a compiler.
    executable: Option<PathBuf>,
}

impl Submission {
    /// Always from the real sources. After a failure no earlier file is left to be submitted.
    pub fn make(
        project: &Project,
        solution: Solution,
        compiler: Option<&Compiler>,
    ) -> Result<Self> {
        let name = solution.name();
        let path = project.output_folder("bundle")?.join(format!("{name}.rs"));
        let (source, executable) =
            bundle(solution, compiler).inspect_err(|_| drop(fs::remove_file(&path)))?;
        write_whole(&path, &source).with_context(|| format!("cannot write {}", path.display()))?;
        if source.len() > SOURCE_LIMIT {
            report::warning(&format!(
                "{name}: {} bytes is over the 64 KB that some judges allow",
                source.len()
            ));
        }
        Ok(Self {
            path: shortened(path),
            source,
            executable,
        })
    }

    /// The compiled file. It must have been made with a compiler.
    pub fn program(&self) -> Program {
        Program::executable(self.executable.as_ref().expect("made with a compiler"), &[])
    }

    /// Makes several side by side, and gives the results in order.
    pub fn make_all(
        project: &Project,
        solutions: &[Solution],
        compiler: Option<&Compiler>,
    ) -> Vec<Result<Self>> {
        // Twice the cores, because much of the time goes to waiting for Cargo.
        let at_once = 2 * thread::available_parallelism().map_or(1, usize::from);
        let make_batch = |batch: &[Solution]| {
            thread::scope(|scope| {
                let spawn =
                    |&solution| scope.spawn(move || Self::make(project, solution, compiler));
                let threads: Vec<_> = batch.iter().map(spawn).collect();
                threads
                    .into_iter()
                    .map(|it| it.join().expect("bundling does not panic"))
                    .collect::<Vec<_>>()
            })
        };
        solutions.chunks(at_once).flat_map(make_batch).collect()
    }
}

/// The most pruned source that compiles, and its executable.
fn bundle(solution: Solution, compiler: Option<&Compiler>) -> Result<(String, Option<PathBuf>)> {
    let draft = Draft::of(solution)?;
    let mut source = draft.source(Pruning::AllLibraries)?;
    let Some(compiler) = compiler else {
        return Ok((source, None));
    };
    let message = match compiler.compile(&source)? {
        Ok(executable) => return Ok((source, Some(executable))),
        Err(message) => message,
    };
    for (pruning, spared) in [
        (Pruning::OutsideLibraries, "the workspace's libraries"),
        (Pruning::Off, "all libraries"),
    ] {
        let Some(larger) = draft
            .source(pruning)
            .ok()
            .filter(|larger| *larger != source)
        else {
            continue;
        };
        source = larger;
        if let Ok(executable) = compiler.compile(&source)? {
            let name = solution.name();
            report::warning(&format!(
                "{name}: the pruned file does not compile; falling back to one with {spared} whole"
            ));
            return Ok((source, Some(executable)));
        }
    }
    bail!("the bundle does not compile:\n{message}")
}

fn write_whole(path: &Path, text: &str) -> Result<()> {
    let mut file = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(path.with_file_name(""))?;
    file.write_all(text.as_bytes())?;
    file.persist(path)?;
    Ok(())
}
