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

mod build;
mod cut;
mod impls;
mod index;
mod macro_calls;
mod macro_rules;
mod mark;
mod mentions;
mod resolve;
mod rules;
#[cfg(test)]
mod tests;
mod traits;

use anyhow::Result;

use crate::syntax::lex;
use index::Id;
pub use index::LibraryModule;
use mark::mark;

/// What is left of each of `libraries`, which is nothing if `solution` does not reach it.
pub fn prune(solution: &str, libraries: &[LibraryModule]) -> Result<Vec<String>> {
    let texts = libraries.iter().map(|library| library.text);
    let source: String = [solution].into_iter().chain(texts).collect();
    let tokens = lex(&source)?;
    let index = build::index(&tokens, libraries)?;
    let is_root = |&id: &Id| {
        index
            .library_of(id)
            .is_none_or(|library| library.is_kept_whole)
            || index.nodes[id].item.acts_when_linked()
    };
    let liveness = mark(&index, index.ids().filter(is_root));

    let mut end = solution.len();
    let cut = |(library, &root): (&LibraryModule, &Id)| {
        end += library.text.len();
        cut::cut(&source[..end], library, root, &index, &liveness)
    };
    Ok(libraries
        .iter()
        .zip(&index.library_roots)
        .map(cut)
        .collect())
}
