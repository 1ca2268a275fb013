//! Local names that hide a crate or one of its macros.

use super::macros::CallSite;
use crate::syntax::{imports, Item, ItemKind, Kind, Token};

/// The names in a module or block that come before those of crates and their macros.
#[derive(Clone)]
pub struct Scope<'a> {
    pub site: CallSite,
    pub hides_crates: Vec<&'a str>,
    pub hides_macros: Vec<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn new(site: CallSite) -> Self {
        Self {
            site,
            hides_crates: Vec::new(),
            hides_macros: Vec::new(),
        }
    }

    pub fn with_declarations_of(mut self, tokens: &'a [Token<'a>]) -> Self {
        let keywords = (0..tokens.len()).filter(|&at| tokens[at].kind == Kind::Keyword);
        for item in keywords.filter_map(|at| Item::starting(&tokens[at..])) {
            match item.kind {
                ItemKind::Module | ItemKind::Type | ItemKind::Alias | ItemKind::Trait => {
                    self.hides_crates.push(item.word());
                }
                ItemKind::Use => {
                    for import in imports(&item) {
                        // `use maplit::maplit` leaves the crate in sight.
                        let name = import
                            .name()
                            .filter(|name| import.words().first() != Some(name));
                        self.hides_crates.extend(name);
                        self.hides_macros.extend(name);
                    }
                }
                _ => {}
            }
        }
        self
    }
}
