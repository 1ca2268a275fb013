//! Stage 5: join the pruned crates, compact them if need be, and credit them.

mod compact;
mod credits;
mod notices;

use std::collections::HashSet;

use anyhow::Result;

use crate::cargo::Crate;
use crate::load::Stamp;
use crate::syntax::{items, lex, macro_definitions, Item, Kind, Token, Tokens};

/// A piece of the bundle, and the index of the crate that it is from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Part {
    pub krate: usize,
    pub text: String,
}

/// A bundle, in parts.
#[derive(Clone)]
pub struct Text {
    pub parts: Vec<Part>,
    credits: String,
    /// The provided crates that it may name.
    pub provided: Vec<usize>,
    pub origin: Origin,
}

/// What a text was made from.
#[derive(Clone, Default)]
pub struct Origin {
    /// The crates that were read for it, each after one that uses it.
    pub read: Vec<usize>,
    /// A hash of those crates before any rewriting, which stands for Cargo's build of them.
    pub hash: u64,
    pub files: Vec<Stamp>,
    /// The text holds a `compile_error!` of ours, and only rustc can tell whether that matters.
    pub has_refusal: bool,
}

impl Text {
    /// The first of `parts` is the solution.
    pub fn new(mut parts: Vec<Part>, crates: &[Crate], origin: Origin) -> Result<Self> {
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
            provided: provided_crates(&parts, crates, &origin.read),
            parts,
            credits,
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
        let mut sizes: Vec<(usize, &str)> = self.origin.read.iter().map(bytes_of).collect();
        sizes.push((self.credits.len(), "licence notices"));
        sizes.sort();
        let rows = sizes.iter().rev().filter(|&&(bytes, _)| bytes > 0);
        rows.map(|(bytes, name)| format!("\n{bytes:9} bytes  {name}"))
            .collect()
    }
}

/// Of two versions of a crate, the nearer one is taken.
fn provided_crates(parts: &[Part], crates: &[Crate], read: &[usize]) -> Vec<usize> {
    let used = read.iter().flat_map(|&it| crates[it].dependencies.values());
    let mut provided = Vec::from_iter(used.copied().filter(|&it| crates[it].is_provided));
    provided.sort_by_key(|&it| crates[it].name());
    provided.dedup_by_key(|it| crates[*it].name());
    if !provided.is_empty() {
        let named = HashSet::<&str>::from_iter(parts.iter().flat_map(path_starts));
        provided.retain(|&it| named.contains(&*crates[it].name()));
    }
    provided
}

/// The names in `part` that may be those of crates. A variable called `num` must not have a crate
/// of that name built.
fn path_starts(part: &Part) -> Vec<&str> {
    let tokens = lex(&part.text).unwrap_or_default();
    let all = tokens.flattened();
    let is_before_colons = |at: usize| all.get(at + 1).is_some_and(|next| next.text == "::");
    let has_open_path = (0..all.len())
        .any(|at| part.krate == 0 && all[at].kind == Kind::Metavariable && is_before_colons(at));
    let (mut names, mut is_in_import) = (Vec::new(), false);
    for (at, token) in all.iter().enumerate() {
        is_in_import = matches!(token.text, "use" | "extern") || is_in_import && token.text != ";";
        let continues_path = at > 1 && all[at - 1].text == "::" && all[at - 2].is_name_like();
        if !continues_path && (is_in_import || is_before_colons(at) || has_open_path) {
            names.push(token.word());
        }
    }
    names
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
