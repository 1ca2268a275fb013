//! Stage 3: turn each library from a crate into a module, by rewriting the paths that lead to it.

mod callers;
mod names;
mod scopes;
mod walk;

use std::cell::OnceCell;
use std::collections::HashSet;

use anyhow::Result;

use crate::find::Crate;
use crate::syntax::{lex, macro_definitions, Item, Token, TracedText};
use callers::Callers;
use names::{addresses, Address};
use scopes::Scopes;

/// The index of the solution among the crates.
const SOLUTION: usize = 0;

/// A crate's text, ready for its place in the bundle.
pub struct Relocated {
    /// The name of its module. The solution stays the crate root, and a provided crate has none.
    pub module: String,
    pub text: TracedText,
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
    /// The tokens of each crate.
    tokens: &'t [Vec<Token<'t>>],
    /// The callers of each macro. Few bundles need them, so they are found on demand.
    callers: OnceCell<Callers<'t>>,
}

impl Survey<'_> {
    /// Returns the crate that calls the macro `name` of the crate `owner`, if just one crate does.
    fn only_caller(&self, name: &str, owner: usize) -> Option<usize> {
        let callers = self.callers.get_or_init(|| Callers::new(self.tokens));
        callers.only_caller(name, owner, &self.addresses)
    }
}

/// Relocates `crates`, of which the solution is the first. `read` has the text of each, or `None`
/// for a library that has not been read yet.
pub fn relocate(crates: &[Crate], read: &[Option<&TracedText>]) -> Result<Vec<Relocated>> {
    let unread = TracedText::default();
    let texts: Vec<&TracedText> = read.iter().map(|text| text.unwrap_or(&unread)).collect();
    let tokens: Vec<Vec<Token>> = texts
        .iter()
        .map(|text| lex(text))
        .collect::<Result<_, _>>()?;
    let is_read = Vec::from_iter(read.iter().map(Option::is_some));
    let scopes = Scopes::new(crates, &tokens, &is_read);
    let solution_macros = macro_definitions(&tokens[SOLUTION]);
    let survey = Survey {
        crates,
        addresses: addresses(crates, &tokens, &scopes),
        scopes,
        solution_macros: solution_macros.iter().map(Item::word).collect(),
        tokens: &tokens,
        callers: OnceCell::new(),
    };

    let mut relocated = Vec::new();
    let mut for_the_root = Vec::new();
    for (index, address) in survey.addresses.iter().enumerate() {
        let rewritten = walk::rewrite(&survey, index, &tokens[index]);
        let mut text = rewritten.edits.apply(texts[index]);
        text.push_str(&address.macro_exports());
        for_the_root.extend(rewritten.for_the_root);
        relocated.push(Relocated {
            module: address.module.clone(),
            text: as_module(&address.module, text, &crates[index]),
            links: rewritten.links,
        });
    }
    relocated[SOLUTION].text.push_str(&for_the_root.concat());
    Ok(relocated)
}

/// Puts `text` into a module, unless `name` is empty. The text is not indented, because that would
/// change multi-line strings.
fn as_module(name: &str, text: TracedText, krate: &Crate) -> TracedText {
    if name.is_empty() {
        return text;
    }
    // Cargo does not show the warnings of other people's crates either.
    let allowance = if krate.is_ours {
        ""
    } else {
        "#[allow(deprecated, unused)]\n"
    };
    let opening = format!("\n{allowance}pub mod {name} {{\n");
    text.between(&opening, &format!("}} // mod {name}\n"))
}
