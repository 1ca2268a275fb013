//! Which solution a NAME stands for, and what each solution is called in turn.

use std::path::Path;

use anyhow::{bail, Context, Result};
use bundler::{Solution, Workspace};

pub struct Names<'a> {
    /// Every one but this tool.
    pub binaries: Vec<Solution<'a>>,
    examples: Vec<Solution<'a>>,
}

impl<'a> Names<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut binaries = workspace.binaries();
        binaries.retain(|solution| solution.name() != env!("CARGO_BIN_NAME"));
        let examples = workspace.examples();
        Self { binaries, examples }
    }

    /// The caller's own `package` comes first, and a binary comes before an example.
    pub fn find(&self, name: &str, package: Option<&str>) -> Result<Solution<'a>> {
        if name.ends_with(".rs") {
            return self.with_source(name.as_ref());
        }
        let is_named = |it: &Solution| it.name() == name || self.full_name(*it) == name;
        let mut named = Vec::from_iter(self.all().filter(is_named));
        let rank = |it: &Solution| (Some(it.package.name.as_str()) != package, it.is_example());
        let best = named.iter().map(rank).min();
        named.retain(|it| Some(rank(it)) == best);
        let list =
            |some: &[Solution]| Vec::from_iter(some.iter().map(|&it| self.label(it))).join(", ");
        match named[..] {
            [only] => Ok(only),
            [] if self.binaries.is_empty() => {
                bail!(
                    "no solution is named {name:?}; the examples are: {}",
                    list(&self.examples)
                )
            }
            [] => bail!(
                "no solution is named {name:?}; the solutions are: {}",
                list(&self.binaries)
            ),
            _ => bail!(
                "several packages have a solution named {name:?}; choose one of: {}",
                list(&named)
            ),
        }
    }

    pub fn with_source(&self, path: &Path) -> Result<Solution<'a>> {
        let shown = path.display();
        let file = (path.canonicalize()).with_context(|| format!("cannot open {shown}"))?;
        let has_source = |it: &Solution| it.source().canonicalize().is_ok_and(|own| own == file);
        (self.all().find(has_source)).with_context(|| {
            format!("{shown} is not the main file of a binary or an example of the workspace")
        })
    }

    /// The shortest name that means `solution` from anywhere.
    pub fn label(&self, solution: Solution) -> String {
        let rivals = self
            .all()
            .filter(|it| solution.is_example() || !it.is_example());
        match rivals.filter(|it| it.name() == solution.name()).count() {
            1 => solution.name().to_owned(),
            _ => self.full_name(solution),
        }
    }

    pub fn full_name(&self, solution: Solution) -> String {
        let (package, name) = (solution.package, solution.name());
        let mut binaries = package.targets.iter().filter(|it| it.is_bin());
        match solution.is_example() && binaries.any(|it| it.name == name) {
            true => format!("{}/examples/{name}", package.name),
            false => format!("{}/{name}", package.name),
        }
    }

    fn all(&self) -> impl Iterator<Item = Solution<'a>> + '_ {
        self.binaries.iter().chain(&self.examples).copied()
    }
}
