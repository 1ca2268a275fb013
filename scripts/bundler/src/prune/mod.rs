//! Stage 4: drop the library items that the solution cannot reach.
//!
//! Paths through modules are resolved. Types are not inferred, so methods go by name. Every
//! approximation errs towards keeping.

mod build;
mod cut;
mod impls;
mod index;
mod macro_calls;
mod mark;
mod mentions;
mod resolve;
mod rules;
mod traits;

use anyhow::Result;

use crate::syntax::lex;
use index::Id;
pub use index::LibraryModule;
use mark::{mark, Liveness};

pub struct Pruned {
    pub text: String,
    /// For each library, whether any of it is left.
    pub is_used: Vec<bool>,
}

/// Prunes `libraries`, which must be the last items of `source`.
pub fn prune(source: &str, libraries: &[LibraryModule]) -> Result<Pruned> {
    let tokens = lex(source)?;
    let index = build::index(&tokens, libraries)?;
    let is_root = |&id: &Id| {
        index
            .library_of(id)
            .is_none_or(|library| library.is_kept_whole)
    };
    let liveness = mark(&index, index.ids().filter(is_root));
    Ok(Pruned {
        text: cut::cut(source, &index, &liveness),
        is_used: index
            .library_roots
            .iter()
            .map(|&root| liveness[root] != Liveness::Dead)
            .collect(),
    })
}
