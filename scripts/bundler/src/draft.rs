//! The stages, in order.

use anyhow::{bail, Result};

use crate::cargo::{crates_of, Crate, Solution};
use crate::load::load;
use crate::prune::{prune, LibraryModule};
use crate::relocate::{relocate, Relocated};
use crate::write;

/// The libraries to prune. The solution's own code always stays whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pruning {
    /// Every library.
    AllLibraries,
    /// Only the libraries from outside the workspace.
    OutsideLibraries,
    /// None.
    Off,
}

/// A solution with all of its libraries inlined, before pruning.
pub struct Draft<'w> {
    solution: String,
    libraries: Vec<Library<'w>>,
}

struct Library<'w> {
    krate: Crate<'w>,
    relocated: Relocated,
    /// Why its module is empty. That is an error only if the solution reaches it.
    obstacle: Option<anyhow::Error>,
}

impl<'w> Draft<'w> {
    /// Reads the solution and its libraries from their sources.
    ///
    /// # Errors
    /// If Cargo fails, or a file of the solution is missing or has a syntax error.
    pub fn of(solution: Solution<'w>) -> Result<Self> {
        let crates = crates_of(solution)?;
        let mut texts = vec![Ok(load(&crates[0], &crates[0])?)];
        texts.extend(crates[1..].iter().map(|krate| load(krate, &crates[0])));
        let loaded: Vec<&str> = texts
            .iter()
            .map(|text| text.as_deref().unwrap_or_default())
            .collect();
        let relocated = relocate(&crates, &loaded)?;

        // What `#[macro_use]` brings in is used without a path, so pruning would not notice.
        for &index in relocated.iter().flat_map(|it| &it.takes_macros_of) {
            if let Err(obstacle) = &texts[index] {
                return refuse(&crates[index], obstacle);
            }
        }
        let mut libraries: Vec<Library> = (crates.into_iter().zip(relocated).zip(texts))
            .map(|((krate, relocated), text)| Library {
                krate,
                relocated,
                obstacle: text.err(),
            })
            .collect();
        let solution = libraries.remove(0).relocated.text;
        libraries.sort_by_key(|library| !library.krate.is_ours);
        Ok(Self {
            solution,
            libraries,
        })
    }

    /// The text of the bundle: the solution, the workspace's libraries, the others, the credits.
    ///
    /// # Errors
    /// If the solution reaches a library that cannot be inlined.
    pub fn source(&self, pruning: Pruning) -> Result<String> {
        let mut whole = self.solution.clone();
        let mut modules = Vec::new();
        for Library {
            krate,
            relocated,
            obstacle,
        } in &self.libraries
        {
            whole += &write::module(&relocated.module, &relocated.text, krate);
            let is_spared = match pruning {
                Pruning::AllLibraries => false,
                Pruning::OutsideLibraries => krate.is_ours,
                Pruning::Off => true,
            };
            let is_kept_whole = is_spared && obstacle.is_none();
            modules.push(LibraryModule {
                name: &relocated.module,
                is_ours: krate.is_ours,
                is_kept_whole,
            });
        }
        let pruned = prune(&whole, &modules)?;

        let mut credited = Vec::new();
        for (library, _) in self
            .libraries
            .iter()
            .zip(pruned.is_used)
            .filter(|&(_, is_used)| is_used)
        {
            if let Some(obstacle) = &library.obstacle {
                return refuse(&library.krate, obstacle);
            }
            credited.extend((!library.krate.is_ours).then_some(&library.krate));
        }
        Ok(pruned.text + &write::credits(&credited)?)
    }
}

fn refuse<T>(krate: &Crate, obstacle: &anyhow::Error) -> Result<T> {
    bail!(
        "cannot inline `{}` {}: {obstacle:#}",
        krate.package.name,
        krate.package.version
    )
}
