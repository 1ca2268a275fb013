//! Stage 3: turn each library from a crate into a module, by rewriting the paths that lead to it.

mod names;
mod scopes;
mod walk;

use std::collections::HashSet;

use anyhow::Result;

use crate::find::Crate;
use crate::syntax::{lex, macro_definitions, Item, Token};
use names::{addresses, Address};
use scopes::Scopes;

/// A crate's text, ready for its place in the bundle.
pub struct Relocated {
    /// The name of its module. The solution stays the crate root, and a provided crate has none.
    pub module: String,
    pub text: String,
    /// The crates that it names as a whole, by `extern crate x` or `use x`. Their macros or their
    /// allocator can take effect without any path that leads to them.
    pub links: Vec<usize>,
}

/// What is known about all crates before any is rewritten.
struct Survey<'t> {
    crates: &'t [Crate<'t>],
    addresses: Vec<Address<'t>>,
    scopes: Scopes<'t>,
    /// The macros that the solution defines.
    solution_macros: HashSet<&'t str>,
}

/// Relocates `texts`, which are those of `crates`: the solution first.
/// A library without a text has not been read yet.
pub fn relocate(crates: &[Crate], read: &[Option<&str>]) -> Result<Vec<Relocated>> {
    let texts: Vec<&str> = read.iter().map(|text| text.unwrap_or_default()).collect();
    let tokens: Vec<Vec<Token>> = texts
        .iter()
        .map(|text| lex(text))
        .collect::<Result<_, _>>()?;
    let scopes = Scopes::new(crates, &tokens, read);
    let survey = Survey {
        crates,
        addresses: addresses(crates, &tokens, &scopes),
        scopes,
        solution_macros: macro_definitions(&tokens[0])
            .iter()
            .map(Item::word)
            .collect(),
    };

    let mut relocated = Vec::new();
    let mut for_the_root = Vec::new();
    for (index, address) in survey.addresses.iter().enumerate() {
        let rewritten = walk::rewrite(&survey, index, &tokens[index]);
        let text = rewritten.edits.apply(texts[index]) + &address.macro_exports();
        for_the_root.extend(rewritten.for_the_root);
        relocated.push(Relocated {
            module: address.module.clone(),
            text: as_module(&address.module, text, &crates[index]),
            links: rewritten.links,
        });
    }
    relocated[0].text.extend(for_the_root);
    Ok(relocated)
}

/// A module is not indented, because that would change multi-line strings.
fn as_module(name: &str, text: String, krate: &Crate) -> String {
    match (name, krate.is_ours) {
        ("", _) => text,
        (_, true) => format!("\npub mod {name} {{\n{text}}} // mod {name}\n"),
        // Cargo does not show the warnings of other people's crates either.
        _ => format!("\n#[allow(deprecated, unused)]\npub mod {name} {{\n{text}}} // mod {name}\n"),
    }
}
