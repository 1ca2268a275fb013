//! Stage 3: turn each library from a crate into a module, by rewriting the paths that lead to it.

mod macros;
mod names;
mod scope;
mod walk;

use anyhow::Result;

use crate::cargo::Crate;
use crate::syntax::{lex, Token};
use names::{module_names, Library};

/// A crate's text, ready for its place in the bundle.
pub struct Relocated {
    /// The name of its module; empty for the solution, which stays the crate root.
    pub module: String,
    pub text: String,
    /// The crates whose macros it takes with `#[macro_use] extern crate`.
    pub takes_macros_of: Vec<usize>,
}

/// Relocates `texts`, which are those of `crates`: the solution first.
pub fn relocate(crates: &[Crate], texts: &[&str]) -> Result<Vec<Relocated>> {
    let tokens: Vec<Vec<Token>> = texts
        .iter()
        .map(|text| lex(text))
        .collect::<Result<_, _>>()?;
    let libraries: Vec<Library> = (module_names(crates, &tokens[0]).into_iter().zip(&tokens))
        .map(|(module, tokens)| Library::new(module, tokens))
        .collect();

    // The libraries come after the solution's text, where its macros are still in scope.
    let mut leaked_macros = Vec::new();
    let mut relocated = Vec::new();
    for (index, library) in libraries.iter().enumerate() {
        let (edits, macros) = walk::rewrite(
            &tokens[index],
            &crates[index],
            library,
            &libraries,
            &leaked_macros,
        );
        relocated.push(Relocated {
            module: library.module.clone(),
            text: edits.apply(texts[index]) + &library.macro_exports(),
            takes_macros_of: macros.imported_crates(),
        });
        if index == 0 {
            leaked_macros = macros.in_textual_scope();
        }
    }
    Ok(relocated)
}
