//! Why a function may rightly see its data laid out in another way in the bundle.
//!
//! Before edition 2021 a closure captures whole variables, and from then on only the fields that
//! it uses. That excuses the functions that handle such a closure, and no others.

use std::collections::HashSet;

use cargo_metadata::Edition;

use super::body::Body;
use super::dialect::llvm::CLOSURE_ITSELF;
use super::ir::{ProgramIr, Symbol};
use crate::find::Crate;
use crate::write::Text;

#[derive(Default)]
pub struct Closures<'a> {
    /// The inlined crates whose closures capture in another way than the bundle's.
    crates: Vec<String>,
    /// One of them may put a closure into another crate.
    has_macros: bool,
    /// The closures that may have changed, as a type's name spells them.
    changed: Vec<String>,
    /// The functions whose result has another size. Each needs an excuse of its own.
    resized: HashSet<&'a str>,
}

impl<'a> Closures<'a> {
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

    /// Notes a pair of functions, of which `body` is Cargo's. Tells whether their layouts differ.
    pub fn note(&mut self, cargo: Symbol<'a>, bundle: Symbol, body: &Body, partner: &Body) -> bool {
        let is_resized = cargo.result_type() != bundle.result_type();
        self.resized.extend(is_resized.then_some(cargo.name));
        let differs = is_resized || body.shape != partner.shape || body.offsets != partner.offsets;
        if !self.crates.is_empty() && cargo.is_closure() {
            let is_theirs = cargo.home().is_some_and(|it| self.crates.contains(&it));
            let is_itself = |word: &&str| word.split('.').next() == Some(CLOSURE_ITSELF);
            let captures = cargo.lines().iter().skip(1).flatten().any(is_itself);
            if is_theirs && (captures || differs) || self.has_macros && differs {
                self.changed.push(as_type(cargo));
            }
        }
        differs
    }

    /// Whether `function` is such a closure, makes one, or takes or hands on a value with one.
    /// The answer is known only when all functions have been noted.
    pub fn excuse(&self, function: Symbol<'a>, program: &ProgramIr<'a>) -> bool {
        let mentions = |symbol: Symbol| {
            let path = as_type(symbol);
            self.changed.iter().any(|closure| path.contains(closure))
        };
        let inside = as_type(function) + "::{closure";
        let is_involved = |it: Symbol<'a>| {
            let is_their_vtable = || !it.is_function() && program.references(it).any(mentions);
            self.resized.contains(it.name) || mentions(it) || is_their_vtable()
        };
        mentions(function)
            || (self.changed.iter()).any(|closure| closure.starts_with(&inside))
            || program
                .references(function)
                .any(|it| it.name != function.name && is_involved(it))
    }
}

fn as_type(symbol: Symbol) -> String {
    symbol.path().replace("::<", "<")
}
