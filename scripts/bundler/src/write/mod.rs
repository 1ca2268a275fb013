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
    /// Empty for the solution.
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
    /// The files of the local ones, each with its crate.
    pub files: Vec<(usize, Stamp)>,
    /// The files that its calls of `include_str!` and `include_bytes!` name.
    pub included_files: Vec<PathBuf>,
    /// Why those of its crates cannot be inlined that cannot.
    pub obstacles: HashMap<usize, String>,
    /// What Cargo's build calls was known.
    pub has_trusted_calls: bool,
    /// The text holds a `compile_error!` of ours, and only rustc can tell whether that matters.
    pub has_refusal: bool,
}

impl Text {
    /// The first of `parts` is the solution.
    pub fn new(mut parts: Vec<Part>, crates: &[Crate], inputs: Inputs) -> Result<Self> {
        let mut libraries: Vec<&Crate> =
            parts[1..].iter().map(|part| &crates[part.krate]).collect();
        // Only our own stand-ins are left of a procedural macro's crate.
        libraries.retain(|krate| !krate.target.is_proc_macro());
        let credits = credits::credits(&libraries, &crates[0])?;
        // A macro is in scope for all text after it, so the libraries must then come first.
        if libraries_call_a_macro_of_the_solution(&parts)? {
            let solution = &mut parts[0].text;
            let first_item = items(&lex(solution)?)
                .first()
                .map(|it| it.tokens.range().start);
            let first_item = first_item.unwrap_or(0);
            let text = solution.slice(first_item..solution.len()).between("\n", "");
            solution.truncate(first_item);
            parts.push(Part {
                text,
                ..parts[0].clone()
            });
        }
        Ok(Self {
            provided: provided_crates(&parts, crates, &inputs.read),
            parts,
            credits,
            is_compacted: false,
            inputs,
        })
    }

    pub fn source(&self) -> String {
        let parts = self.parts.iter().map(|part| &*part.text);
        parts.chain([&*self.credits]).collect()
    }

    /// The same, with the libraries in as few bytes as their names and literals allow.
    pub fn compacted(mut self) -> Result<Self> {
        let mut notices = HashSet::new();
        for part in self.parts.iter_mut().filter(|part| part.krate != 0) {
            part.text = compact::compact(&part.text, &mut notices)?;
            self.is_compacted = true;
        }
        Ok(self)
    }

    /// The crate that the first of rustc's `errors` is in.
    pub fn crate_of_first(&self, errors: &str) -> Option<usize> {
        let errors = &errors[errors
            .find("\nerror")
            .filter(|_| !errors.starts_with("error"))
            .unwrap_or(0)..];
        let (_, position) = errors.split_once(&format!("{FILE_NAME}:"))?;
        let (line, mut lines): (usize, _) = (position.split(':').next()?.parse().ok()?, 0);
        let part = self.parts.iter().find(|part| {
            lines += part.text.matches('\n').count();
            line <= lines
        });
        part.map(|part| part.krate)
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
