//! Stage 5: join the pruned crates, compact them if need be, and credit them.

mod compact;
mod credits;
mod notices;

use std::collections::HashSet;

use anyhow::Result;

use crate::cargo::Crate;
use crate::syntax::{items, lex, macro_definitions, Item, Token, Tokens};

/// A piece of the bundle, and the index of the crate that it is from.
#[derive(Clone)]
pub struct Part {
    pub krate: usize,
    pub text: String,
}

/// A bundle, in parts.
#[derive(Clone)]
pub struct Text {
    pub parts: Vec<Part>,
    credits: String,
    /// The crates that were read for it, each after one that uses it.
    pub read: Vec<usize>,
    /// A hash of those crates before any rewriting, which stands for Cargo's build of them.
    pub origin: u64,
}

impl Text {
    /// The first of `parts` is the solution.
    pub fn new(
        mut parts: Vec<Part>,
        crates: &[Crate],
        read: Vec<usize>,
        origin: u64,
    ) -> Result<Self> {
        let libraries: Vec<&Crate> = parts[1..].iter().map(|part| &crates[part.krate]).collect();
        let credits = credits::credits(&libraries, &crates[0])?;
        // A macro is in scope for all text after it, so the libraries must then come first.
        if libraries_call_a_macro_of_the_solution(&parts)? {
            let solution = &mut parts[0].text;
            let first_item = items(&lex(solution)?)
                .first()
                .map(|it| it.tokens.range().start);
            let text = format!("\n{}", solution.split_off(first_item.unwrap_or(0)));
            parts.push(Part { krate: 0, text });
        }
        Ok(Self {
            parts,
            credits,
            read,
            origin,
        })
    }

    pub fn source(&self) -> String {
        let parts = self.parts.iter().map(|part| &*part.text);
        parts.chain([&*self.credits]).collect()
    }

    /// The same, with the libraries in as few bytes as their names and literals allow.
    pub fn compacted(&self) -> Result<Self> {
        let (mut compacted, mut notices) = (self.clone(), HashSet::new());
        for part in compacted.parts.iter_mut().filter(|part| part.krate != 0) {
            part.text = compact::compact(&part.text, &mut notices)?;
        }
        Ok(compacted)
    }

    /// The provided crates that it may name. Of two versions, the nearer one is taken.
    pub fn provided<'c>(&self, crates: &'c [Crate<'c>]) -> Vec<&'c Crate<'c>> {
        let is_named = |name: String| self.parts.iter().any(|part| part.text.contains(&name));
        let read = self.read.iter().map(|&index| &crates[index]);
        let used = read.flat_map(|krate| krate.dependencies.values());
        let mut provided: Vec<&Crate> = used.map(|&index| &crates[index]).collect();
        provided.retain(|krate| krate.is_provided && is_named(krate.name()));
        provided.sort_by_key(|krate| krate.name());
        provided.dedup_by_key(|krate| krate.name());
        provided
    }

    /// The crate that a line of the source is from. The first line is 1.
    pub fn crate_at(&self, line: usize) -> Option<usize> {
        let mut lines = 0;
        let part = self.parts.iter().find(|part| {
            lines += part.text.matches('\n').count();
            line <= lines
        });
        part.map(|part| part.krate)
    }

    /// The bytes of each crate, largest first, and of the credits.
    pub fn sizes(&self, crates: &[Crate]) -> String {
        let bytes_of = |&index: &usize| {
            let parts = self.parts.iter().filter(|part| part.krate == index);
            let bytes = parts.map(|part| part.text.len()).sum();
            (bytes, crates[index].package.name.as_str())
        };
        let mut sizes: Vec<(usize, &str)> = self.read.iter().map(bytes_of).collect();
        sizes.push((self.credits.len(), "licence notices"));
        sizes.sort();
        let rows = sizes.iter().rev().filter(|&&(bytes, _)| bytes > 0);
        rows.map(|(bytes, name)| format!("\n{bytes:9} bytes  {name}"))
            .collect()
    }
}

fn libraries_call_a_macro_of_the_solution(parts: &[Part]) -> Result<bool> {
    if !parts[0].text.contains("macro_rules") {
        return Ok(false);
    }
    let tokens = lex(&parts[0].text)?;
    let names: HashSet<&str> = macro_definitions(&tokens).iter().map(Item::word).collect();
    for part in &parts[1..] {
        let tokens = lex(&part.text)?;
        let is_bare_use = |it: &[&Token]| {
            names.contains(it[1].word())
                && it[0].text != "::"
                && (it[2].text == "!" || it[0].text == "use")
        };
        if tokens.flattened().windows(3).any(is_bare_use) {
            return Ok(true);
        }
    }
    Ok(false)
}
