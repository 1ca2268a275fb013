//! Which macro a bare `name!` means, while a crate is read from top to bottom.

use std::collections::BTreeMap;

use super::names::Library;

pub struct MacroScope<'a> {
    own: &'a Library<'a>,
    /// The `macro_rules!` in textual scope, latest last, and whether each is exported.
    textual: Vec<(&'a str, bool)>,
    /// From `#[macro_use] extern crate`, by crate, with the names chosen (none for all).
    imported: BTreeMap<usize, (&'a Library<'a>, Vec<&'a str>)>,
    /// The solution's macros, which a library must not pick up.
    leaked: &'a [String],
}

/// Where a `name!` stands.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub is_in_crate_root: bool,
    pub is_in_macro: bool,
    pub is_in_exported_macro: bool,
}

impl<'a> MacroScope<'a> {
    pub fn new(own: &'a Library<'a>, leaked: &'a [String]) -> Self {
        Self {
            own,
            textual: Vec::new(),
            imported: BTreeMap::new(),
            leaked,
        }
    }

    pub fn import(&mut self, index: usize, library: &'a Library<'a>, chosen: Vec<&'a str>) {
        self.imported.insert(index, (library, chosen));
    }

    pub fn define(&mut self, name: &'a str, is_exported: bool) {
        self.textual.push((name, is_exported));
    }

    /// A mark for [`MacroScope::forget_since`].
    pub fn mark(&self) -> usize {
        self.textual.len()
    }

    /// Ends the scope of the macros that were defined after `mark`.
    pub fn forget_since(&mut self, mark: usize) {
        self.textual.truncate(mark);
    }

    /// The path to put before a bare `name` so that it means in the bundle what it meant before.
    pub fn prefix_for(&self, name: &str, site: CallSite) -> Option<String> {
        let path_to = |library: &Library| library.path() + "::";
        let textual = self
            .textual
            .iter()
            .rev()
            .find(|(defined, _)| *defined == name);
        if let Some(&(_, is_exported)) = textual {
            return is_exported.then(|| path_to(self.own));
        }
        if self.own.exported_macros.contains(name) && (site.is_in_crate_root || site.is_in_macro) {
            return Some(path_to(self.own));
        }
        let provider = self.imported.values().find(|(library, chosen)| {
            library.exported_macros.contains(name) && (chosen.is_empty() || chosen.contains(&name))
        });
        if let Some((library, _)) = provider {
            return Some(path_to(library));
        }
        let is_from_std = !site.is_in_exported_macro && !self.own.defined_macros.contains(name);
        (is_from_std && self.leaked.iter().any(|leaked| leaked == name))
            .then(|| "::std::".to_owned())
    }

    pub fn imported_crates(&self) -> Vec<usize> {
        self.imported.keys().copied().collect()
    }

    pub fn in_textual_scope(&self) -> Vec<String> {
        self.textual
            .iter()
            .map(|&(name, _)| name.to_owned())
            .collect()
    }
}
