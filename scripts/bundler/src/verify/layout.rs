//! Decides which functions may see their data laid out differently in the bundle.
//!
//! Before edition 2021 a closure captures whole variables, and from then on only the fields that it
//! uses. So another layout is accepted in the functions that handle such a closure, and in no
//! others.

use std::collections::HashSet;

use cargo_metadata::Edition;

use super::body::Body;
use super::dialect::llvm::CLOSURE_ITSELF;
use super::ir::{ProgramIr, Symbol};
use crate::find::Crate;
use crate::write::Text;

/// The closures that capture in another way in the bundle, as far as they have been met.
#[derive(Default)]
pub struct Closures<'a> {
    /// The inlined crates whose closures capture in another way than the bundle's.
    crates: Vec<String>,
    /// Whether one of those crates exports a macro, which may put a closure into another crate.
    has_macros: bool,
    /// The closures that may have changed, as a type's name spells them.
    changed: Vec<String>,
    /// The functions whose result has another size in the bundle. That explains another layout in
    /// their callers, but not in themselves.
    resized: HashSet<&'a str>,
}

impl<'a> Closures<'a> {
    /// Starts with the crates of `text` that are on the other side of 2021 from `edition`.
    pub fn of(text: &Text, crates: &[Crate], edition: Edition) -> Self {
        let mut closures = Self::default();
        for part in &text.parts {
            let krate = &crates[part.krate];
            if (krate.target.edition < Edition::E2021) != (edition < Edition::E2021) {
                closures.crates.push(krate.name());
                closures.has_macros |= part.text.contains("macro_export");
            }
        }
        closures
    }

    /// Notes a pair of functions, of which Cargo's has `body` and the bundle's has `partner`.
    /// Returns whether their layouts differ.
    pub fn note(&mut self, cargo: Symbol<'a>, bundle: Symbol, body: &Body, partner: &Body) -> bool {
        let is_resized = cargo.result_type() != bundle.result_type();
        if is_resized {
            self.resized.insert(cargo.name);
        }
        let differs = is_resized || body.shape != partner.shape || body.offsets != partner.offsets;
        if !self.crates.is_empty() && cargo.is_closure() {
            let is_theirs = cargo.home().is_some_and(|it| self.crates.contains(&it));
            if is_theirs && (differs || captures(cargo)) || self.has_macros && differs {
                self.changed.push(as_type(cargo));
            }
        }
        differs
    }

    /// Tells whether `function` may have another layout: it is a changed closure, makes one, or
    /// takes or passes on a value that holds one. Call this only after all functions have been
    /// noted.
    pub fn excuse(&self, function: Symbol<'a>, program: &ProgramIr<'a>) -> bool {
        let own_closures = as_type(function) + "::{closure";
        let makes_one = self.changed.iter().any(|it| it.starts_with(&own_closures));
        let mut others = program
            .references(function)
            .filter(|it| it.name != function.name);
        self.is_named_for_one(function)
            || makes_one
            || others.any(|it| self.involves_one(it, program))
    }

    /// Tells whether a use of `symbol` may bring a changed closure into a function.
    fn involves_one(&self, symbol: Symbol<'a>, program: &ProgramIr<'a>) -> bool {
        if self.resized.contains(symbol.name) || self.is_named_for_one(symbol) {
            return true;
        }
        // It may be the vtable of such a closure.
        !symbol.is_function()
            && program
                .references(symbol)
                .any(|it| self.is_named_for_one(it))
    }

    /// Tells whether the path of `symbol`, with its generic arguments, names a changed closure.
    fn is_named_for_one(&self, symbol: Symbol) -> bool {
        let path = as_type(symbol);
        self.changed.iter().any(|closure| path.contains(closure))
    }
}

/// Tells whether `closure` uses anything that it has captured.
fn captures(closure: Symbol) -> bool {
    let is_itself = |word: &&str| word.split('.').next() == Some(CLOSURE_ITSELF);
    closure.lines().iter().skip(1).flatten().any(is_itself)
}

/// Returns the path of `symbol` as it is spelled within the name of a type.
fn as_type(symbol: Symbol) -> String {
    symbol.path().replace("::<", "<")
}
