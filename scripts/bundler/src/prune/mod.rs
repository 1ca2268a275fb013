//! Stage 4: drop the library items that the solution does not seem to reach.
//!
//! Paths through modules are resolved. Types are not inferred, so methods go by name. That is a
//! guess, and it can drop too much as well as too little; `verify` catches the first.
//!
//! # An example
//!
//! ```text
//! fn main() { lib::report(lib::Small) }
//!
//! mod lib {
//!     use std::fmt::Write;                        // 1
//!     use crate::lib::named::Named;               // 2
//!     pub struct Small;
//!     pub struct Large;
//!     impl Named for Small {}                     // 3
//!     impl Named for Large {}                     // 4
//!     pub fn report(it: Small) { it.name(); }
//!     mod named { pub trait Named { fn name(&self) {} } }
//! }
//! ```
//!
//! Paths lead from `main` to `report` and `Small`, so those are `Live`. None leads to lines 1 to 4.
//!
//! An **`Offer`** is the methods that a name makes callable just by being in scope. Line 2 offers
//! `name`, which `report` calls, so it is `Live`, and with it the trait.
//!
//! Line 1 comes from `std`, so its offer is unknown. It might be a trait with a method `name`, and
//! it stays as **`InDoubt`**: in the user's own code it gets an `#[allow(unused_imports)]`.
//!
//! A **`Gate`** says when an impl matters. It is a list of conditions, each of which holds if one
//! of its nodes is live. Line 3 has the gate `[[Named], [Small]]`, which holds by now, so it stays.
//! The gate of line 4 needs `Large`, which nothing names. So both line 4 and `Large` go.
//!
//! A macro call among items is expanded, and each item that it makes is a node too. So the call
//! `impl_named!(Large);` would go just as line 4 does, and `impl_named!(Small, Large);` would
//! become `impl_named!(Small);`.

mod build;
mod cut;
mod globs;
mod hidden_impls;
mod impls;
mod imports;
mod index;
mod macro_calls;
mod macro_rules;
mod macro_scope;
mod mark;
mod mentions;
mod resolve;
mod rounds;
mod rules;
#[cfg(test)]
mod tests;
mod traits;

use anyhow::Result;

use crate::syntax::{lex, TracedText};
use cut::Cutter;
use imports::Witness;
pub use imports::{Called, Unseen, UnusedImports};
pub use index::LibraryModule;
use index::{Id, Index, Role};
use macro_rules::TokenStore;
use mark::mark;

/// The imports of the user's code that stay.
#[derive(Clone, Copy)]
pub enum Imports<'a> {
    /// All of the solution's.
    All,
    /// Those that a name or a method's name can mean.
    Named,
    /// Those of `Named`, except another crate's traits and functions that Cargo's build does not
    /// call.
    Called(&'a Called),
}

/// Returns what is left of `solution`, and of each of `libraries`. The text of a library that is
/// not reached is empty.
pub fn prune(
    solution: &TracedText,
    libraries: &[LibraryModule],
    imports: Imports,
) -> Result<(TracedText, Vec<TracedText>)> {
    let texts = libraries.iter().map(|library| library.text);
    let source: TracedText = [solution].into_iter().chain(texts).collect();
    let tokens = lex(&source)?;
    let token_store = TokenStore::new();
    let index = build::index(&tokens, libraries, &token_store)?;

    let is_root = |&id: &Id| match index.library_of(id) {
        Some(library) => library.is_kept_whole || index.nodes[id].item.acts_when_linked(),
        None => matches!(imports, Imports::All) || !imports_from_a_library(&index, id),
    };
    let witness = match imports {
        Imports::Called(called) => Some(Witness::new(called, &index, &tokens)),
        Imports::All | Imports::Named => None,
    };
    let liveness = mark(&index, index.ids().filter(is_root), witness.as_ref());

    let cutter = Cutter {
        source: &source,
        index: &index,
        liveness: &liveness,
    };
    let mut start = solution.len();
    let mut left = Vec::new();
    for (library, &root) in libraries.iter().zip(&index.library_roots) {
        let end = start + library.text.len();
        left.push(cutter.library(root, start..end));
        start = end;
    }
    Ok((cutter.solution(0..solution.len()), left))
}

/// Tells whether the node `id` imports something from inside a library. The import of a crate
/// itself does not count, because it can be there for that crate's effects.
fn imports_from_a_library(index: &Index, id: Id) -> bool {
    let Role::Import(import) = &index.nodes[id].role else {
        return false;
    };
    let found = index.resolve_import(id);
    let is_a_crate = |id: &Id| !import.is_glob() && index.library_roots.contains(id);
    let mut passed = found.needs.iter().chain(&found.targets);
    !import.is_from_std()
        && !found.targets.iter().any(is_a_crate)
        && passed.any(|&id| index.library_of(id).is_some())
}
