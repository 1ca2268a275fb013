//! Which crates call an exported macro.
//!
//! `crate` in a macro means the crate that calls it. The bundle has one copy of each macro, so it
//! can keep that meaning only if a single crate does.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::names::{is_exported_macro, item_with_attributes, Address};
use crate::syntax::{Kind, Token, Tokens};

/// The uses of macros in all crates that have been read. They go by name.
#[derive(Default)]
pub struct Callers<'t> {
    /// For each name of a macro, the crates whose own code calls it.
    crates: HashMap<&'t str, BTreeSet<usize>>,
    /// For each name of a macro, the exported macros that call it, and the names that `as` gives
    /// it.
    forwarders: HashMap<&'t str, Vec<&'t str>>,
}

/// The code that makes a macro call.
#[derive(Clone, Copy)]
enum Caller<'t> {
    Crate(usize),
    /// An exported macro, or a second name for a macro. Whoever calls that is the real caller.
    Forwarder(&'t str),
}

impl<'t> Callers<'t> {
    /// Finds the calls in the `tokens` of each crate.
    pub fn new(tokens: &'t [Vec<Token<'t>>]) -> Self {
        let mut callers = Self::default();
        for (krate, tokens) in tokens.iter().enumerate() {
            callers.add_calls(tokens, Caller::Crate(krate));
        }
        callers
    }

    /// Returns the crate that calls the macro `name` of the crate `owner`, if just one crate does.
    pub fn only_caller(&self, name: &str, owner: usize, addresses: &[Address]) -> Option<usize> {
        let mut callers = BTreeSet::new();
        let mut seen = HashSet::from([name]);
        let mut pending = vec![name];
        while let Some(name) = pending.pop() {
            callers.extend(self.crates.get(name).into_iter().flatten().copied());
            let forwarders = self.forwarders.get(name).into_iter().flatten().copied();
            pending.extend(forwarders.filter(|&it| seen.insert(it)));
        }
        // Another library that exports a macro of this name calls its own.
        callers.retain(|&it| it == owner || !addresses[it].exported_macros.contains_key(name));
        callers.first().copied().filter(|_| callers.len() == 1)
    }

    fn add_calls(&mut self, tokens: &'t [Token<'t>], caller: Caller<'t>) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if let Some(item) = item_with_attributes(&tokens[at..]).filter(is_exported_macro) {
                self.add_calls(item.content(), Caller::Forwarder(item.word()));
                at += item.tokens.len();
                continue;
            }
            if tokens.is_macro_call(at) {
                self.add_call(token.word(), caller);
            } else if token.kind == Kind::Name && tokens.word(at + 1) == "as" {
                self.add_call(token.word(), Caller::Forwarder(tokens.word(at + 2)));
            }
            self.add_calls(&token.inner, caller);
            at += 1;
        }
    }

    fn add_call(&mut self, name: &'t str, caller: Caller<'t>) {
        match caller {
            Caller::Crate(krate) => {
                self.crates.entry(name).or_default().insert(krate);
            }
            Caller::Forwarder(outer) => self.forwarders.entry(name).or_default().push(outer),
        }
    }
}
