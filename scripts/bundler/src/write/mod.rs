//! Stage 5: join the pruned crates, compact them if need be, and credit them.

mod blame;
mod compact;
mod credits;
mod diagnostics;
mod included;
mod notices;
mod source_map;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::changes::Stamp;
use crate::find::Crate;
use crate::syntax::{items, lex, macro_definitions, Item, Kind, Token, Tokens, TracedText};
use crate::toolchain::FILE_NAME;
pub use blame::Blame;
pub use included::{include_files, is_too_large};
pub use source_map::SourceMap;

/// No judge takes more than this of somebody else's crate, or of an included file.
const MAX_CRATE_BYTES: usize = 1 << 20;

/// A piece of the bundle, and the index of the crate that it is from.
#[derive(Clone)]
pub struct Part {
    pub krate: usize,
    /// The name of the crate's module, which is empty for the solution.
    pub module: String,
    pub text: TracedText,
}

/// A bundle, in parts.
pub struct Text {
    pub parts: Vec<Part>,
    credits: String,
    /// The provided crates that it may name.
    pub provided: Vec<usize>,
    pub is_compacted: bool,
    pub inputs: Inputs,
}

/// What a text was made from.
#[derive(Default)]
pub struct Inputs {
    /// The crates that were read for it, each after one that uses it.
    pub read: Vec<usize>,
    /// The files of the local crates, each with its crate.
    pub files: Vec<(usize, Stamp)>,
    /// The files that its calls of `include_str!` and `include_bytes!` name.
    pub included_files: Vec<PathBuf>,
    /// Whether one of those files was left out of a branch of `if cfg!(..)` that never runs.
    pub has_emptied_branch: bool,
    /// For each crate that cannot be inlined, the reason.
    pub obstacles: HashMap<usize, String>,
    /// Whether the calls in Cargo's build were known, and so could count against an import.
    pub has_trusted_calls: bool,
    /// Whether the text holds a `compile_error!` of ours. Only rustc can tell whether that matters.
    pub has_refusal: bool,
}

impl Text {
    /// Joins `parts`, of which the solution is the first, and adds the credits.
    pub fn new(mut parts: Vec<Part>, crates: &[Crate], inputs: Inputs) -> Result<Self> {
        let mut libraries: Vec<&Crate> =
            parts[1..].iter().map(|part| &crates[part.krate]).collect();
        // Only our own stand-ins are left of a procedural macro's crate.
        libraries.retain(|krate| !krate.target.is_proc_macro());
        let credits = credits::credits(&libraries, &crates[0])?;
        // A macro is in scope for all text after it, so the libraries must then come first.
        if libraries_call_a_macro_of_the_solution(&parts)? {
            move_solution_to_the_end(&mut parts)?;
        }
        Ok(Self {
            provided: provided_crates(&parts, crates, &inputs.read),
            parts,
            credits,
            is_compacted: false,
            inputs,
        })
    }

    /// Returns the text to submit.
    pub fn source(&self) -> String {
        let parts = self.parts.iter().map(|part| &*part.text);
        parts.chain([&*self.credits]).collect()
    }

    /// Returns the text with its libraries in as few bytes as their names and literals allow.
    pub fn compacted(mut self) -> Result<Self> {
        let mut notices = HashSet::new();
        for part in self.parts.iter_mut().filter(|part| part.krate != 0) {
            part.text = compact::compact(&part.text, &mut notices)?;
            self.is_compacted = true;
        }
        Ok(self)
    }

    /// Returns the crate that the first of rustc's `errors` is in, if that has a position.
    pub fn crate_of_first(&self, errors: &str) -> Option<usize> {
        let mut lines = errors.lines().skip_while(|line| !line.starts_with("error"));
        let (_, position) = lines.find_map(|line| line.split_once(&format!("{FILE_NAME}:")))?;
        let line: usize = position.split(':').next()?.parse().ok()?;
        let mut last_line = 0;
        for part in &self.parts {
            last_line += part.text.matches('\n').count();
            if line <= last_line {
                return Some(part.krate);
            }
        }
        None
    }
}

/// Moves the solution's items into a new last part. Its inner attributes must stay at the top.
fn move_solution_to_the_end(parts: &mut Vec<Part>) -> Result<()> {
    let solution = &mut parts[0].text;
    let tokens = lex(solution)?;
    let first_item = items(&tokens)
        .first()
        .map_or(0, |it| it.tokens.range().start);
    let text = solution.slice(first_item..solution.len()).between("\n", "");
    solution.truncate(first_item);
    parts.push(Part {
        krate: 0,
        module: String::new(),
        text,
    });
    Ok(())
}

/// Returns the provided crates that `parts` may name. Of two versions of a crate, it takes the one
/// whose user comes first in `read`.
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

/// Returns the names in `part` that stand where a crate's name can. Other words are left out, so
/// that a variable called `num` does not cause the crate `num` to be built.
fn path_starts(part: &Part) -> Vec<&str> {
    let tokens = lex(&part.text).unwrap_or_default();
    let all = tokens.flattened();
    let is_before_colons = |at: usize| all.get(at + 1).is_some_and(|next| next.text == "::");
    // After `$name::` in a macro of the solution, any word may be a crate's name.
    let starts_path = |at: usize| all[at].kind == Kind::Metavariable && is_before_colons(at);
    let has_open_path = part.krate == 0 && (0..all.len()).any(starts_path);
    let mut names = Vec::new();
    let mut is_in_import = false;
    for (at, token) in all.iter().enumerate() {
        match token.text {
            "use" | "extern" => is_in_import = true,
            ";" => is_in_import = false,
            _ => {}
        }
        let continues_path = at > 1 && all[at - 1].text == "::" && all[at - 2].is_name_like();
        if !continues_path && (is_in_import || is_before_colons(at) || has_open_path) {
            names.push(token.word());
        }
    }
    names
}

/// Returns whether a library calls or imports a macro by a bare name that the solution defines too.
fn libraries_call_a_macro_of_the_solution(parts: &[Part]) -> Result<bool> {
    if !parts[0].text.contains("macro_rules") {
        return Ok(false);
    }
    let tokens = lex(&parts[0].text)?;
    let names: HashSet<&str> = macro_definitions(&tokens).iter().map(Item::word).collect();
    for part in &parts[1..] {
        let tokens = lex(&part.text)?;
        let is_bare_use = |window: &[&Token]| {
            let [before, name, after] = window else {
                return false;
            };
            let is_macro = after.text == "!" || before.text == "use";
            is_macro && before.text != "::" && names.contains(name.word())
        };
        if tokens.flattened().windows(3).any(is_bare_use) {
            return Ok(true);
        }
    }
    Ok(false)
}
