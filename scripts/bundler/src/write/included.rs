//! Puts the files of `include_str!` and `include_bytes!` into the text, if the judge's build uses them.
//!
//! Such a file is often a local input under `#[cfg(not(ONLINE_JUDGE))]`, which must not be submitted.
//! So each call first becomes a `compile_error!`, and rustc tells which of those it comes to. The
//! others stay errors, in case the judge's compiler comes to one after all.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Edition;

use super::{Text, MAX_CRATE_BYTES};
use crate::changes::Stamp;
use crate::find::Crate;
use crate::options::{Checks, Options};
use crate::rejection::Rejection;
use crate::syntax::{lex, Edits, Token, Tokens};
use crate::toolchain::{CargoBuilds, Expansion};

/// In UTF-8, a character has at most this many bytes.
const MAX_CHARACTER_BYTES: usize = 4;

/// One call of `include_str!` or `include_bytes!`, in which the loader has written out the path.
struct Inclusion {
    /// The index of the part that holds the call.
    part: usize,
    range: Range<usize>,
    path: PathBuf,
    is_text: bool,
    /// The predicates of the `if cfg!(..)` around the call. rustc expands both branches of those.
    conditions: Vec<String>,
}

/// Replaces each call in `text` by the content of its file, or by an error if that is not needed.
pub fn include_files(
    text: &mut Text,
    edition: Edition,
    crates: &[Crate],
    cargo_builds: &CargoBuilds,
) -> Result<()> {
    let inclusions = inclusions_in(text)?;
    if inclusions.is_empty() {
        return Ok(());
    }
    let printed = expand_with_markers(text, &inclusions, edition, crates, cargo_builds)?;
    let mut edits = Vec::from_iter(text.parts.iter().map(|_| Edits::default()));
    for (number, inclusion) in inclusions.iter().enumerate() {
        let krate = text.parts[inclusion.part].krate;
        let replacement = if printed.contains(&marker(number)) {
            ensure_it_fits(&inclusion.path, &crates[krate], cargo_builds.options)?;
            if crates[krate].is_local() {
                let stamp = Stamp::of(&inclusion.path);
                text.inputs.files.push((krate, stamp.clone()));
                if !crates[krate].workspace.has_generated(&stamp.path) {
                    cargo_builds.solution.note_inputs([stamp]);
                }
            }
            inclusion.literal(&crates[krate])?
        } else {
            text.inputs.has_emptied_branch |= !inclusion.conditions.is_empty();
            let name = inclusion.path.file_name().unwrap_or_default().display();
            inclusion.error(&format!(
                "{name} was left out, since this build seemed not to use it"
            ))
        };
        edits[inclusion.part].replace(inclusion.range.clone(), replacement);
    }
    for (part, edits) in text.parts.iter_mut().zip(edits) {
        part.text = edits.apply(&part.text);
    }
    Ok(())
}

/// Returns whether the file at `path` alone is more than the judge, or any judge, takes.
pub fn is_too_large(path: &Path, options: &Options) -> bool {
    let limit = options.source_limit;
    let mut most = limit.size;
    if limit.counts_characters {
        most = most.saturating_mul(MAX_CHARACTER_BYTES);
    }
    if !limit.is_certain {
        most = most.max(MAX_CRATE_BYTES);
    }
    size_of(path) > most as u64
}

fn size_of(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

fn ensure_it_fits(path: &Path, krate: &Crate, options: &Options) -> Result<()> {
    if !is_too_large(path, options) {
        return Ok(());
    }
    Err(Rejection::error(format!(
        "the code includes {}, whose {} bytes are over the {} KB of `source-limit`",
        krate.shown(path),
        size_of(path),
        options.source_limit.size as f64 / 1024.0
    )))
}

/// Returns the message by which rustc says that it has come to the inclusion of this `number`.
fn marker(number: usize) -> String {
    format!("the file of inclusion {number} is used")
}

/// Returns what rustc prints for `text` if each of `inclusions` is an error with its [`marker`].
fn expand_with_markers(
    text: &Text,
    inclusions: &[Inclusion],
    edition: Edition,
    crates: &[Crate],
    cargo_builds: &CargoBuilds,
) -> Result<String> {
    let mut edits = Vec::from_iter(text.parts.iter().map(|_| Edits::default()));
    for (number, inclusion) in inclusions.iter().enumerate() {
        edits[inclusion.part].replace(inclusion.range.clone(), inclusion.error(&marker(number)));
    }
    let parts = text.parts.iter().zip(edits);
    let source = String::from_iter(parts.map(|(part, edits)| edits.apply_to_plain(&part.text)));
    let provided = text.provided.iter().map(|&index| &crates[index]);
    let expansion = Expansion {
        cargo_builds,
        crates,
        libraries: provided.map(|krate| (krate.name(), krate)).collect(),
        copies: &[],
    };
    let mut flags = vec![format!("--edition={edition}"), "-O".to_owned()];
    let mut printed = expansion.printed_for(&source, &flags)?;
    // With `Checks::Debug` the executable has debug assertions and the comparison has none, so the
    // files of both builds are needed.
    if cargo_builds.options.checks == Checks::Debug {
        flags.push("-Cdebug-assertions=on".to_owned());
        printed += &expansion.printed_for(&source, &flags)?;
    }
    Ok(printed)
}

fn inclusions_in(text: &Text) -> Result<Vec<Inclusion>> {
    let mut search = Search {
        paths: &text.inputs.included_files,
        part: 0,
        found: Vec::new(),
    };
    if search.paths.is_empty() {
        return Ok(Vec::new());
    }
    for (index, part) in text.parts.iter().enumerate() {
        search.part = index;
        search.walk(&lex(&part.text)?, &[]);
    }
    Ok(search.found)
}

/// Finds the inclusions in the parts of a text.
struct Search<'a> {
    /// The paths that the loader has written into calls.
    paths: &'a [PathBuf],
    part: usize,
    found: Vec<Inclusion>,
}

impl Search<'_> {
    /// Adds the inclusions in `tokens`. `outer` are the conditions under which all of `tokens` run.
    fn walk(&mut self, tokens: &[Token], outer: &[String]) {
        let mut conditions = outer.to_vec();
        for (at, token) in tokens.iter().enumerate() {
            self.found
                .extend(self.inclusion_at(tokens, at, &conditions));
            if let Some(condition) = condition_of_block(tokens, at) {
                self.walk(
                    &token.inner,
                    &[&*conditions, std::slice::from_ref(&condition)].concat(),
                );
                conditions.push(format!("not({condition})"));
            } else if tokens[..at].ends_with_words(&["concat", "!"]) {
                // `concat!` takes only literals, so the replacement cannot be a block with a
                // condition.
                self.walk(&token.inner, &[]);
            } else {
                self.walk(&token.inner, &conditions);
            }
            let ends_branches = token.word() == "{" && tokens.word(at + 1) != "else";
            if ends_branches {
                conditions.truncate(outer.len());
            }
        }
    }

    fn inclusion_at(
        &self,
        tokens: &[Token],
        at: usize,
        conditions: &[String],
    ) -> Option<Inclusion> {
        let name = tokens.word(at);
        if !matches!(name, "include_str" | "include_bytes") || !tokens.is_macro_call(at) {
            return None;
        }
        let path = PathBuf::from(tokens.inner(at + 2).first()?.string()?);
        if !self.paths.contains(&path) {
            return None;
        }
        Some(Inclusion {
            part: self.part,
            range: tokens[at..at + 3].range(),
            path,
            is_text: name == "include_str",
            conditions: conditions.to_vec(),
        })
    }
}

/// Returns the predicate under which the token at `at` runs, if it is the block of an `if cfg!(..)`.
fn condition_of_block(tokens: &[Token], at: usize) -> Option<String> {
    let (arguments, before) = tokens[..at].split_last()?;
    if tokens.word(at) != "{" {
        None
    } else if before.ends_with_words(&["if", "cfg", "!"]) {
        Some(format!("all{}", arguments.text))
    } else if before.ends_with_words(&["if", "!", "cfg", "!"]) {
        Some(format!("not{}", arguments.text))
    } else {
        None
    }
}

impl Inclusion {
    /// Returns an expression that fails with `message` if the call is compiled and can run.
    fn error(&self, message: &str) -> String {
        let error = format!("compile_error!({message:?})");
        if self.conditions.is_empty() {
            return error;
        }
        let empty = if self.is_text { r#""""# } else { r#"b"""# };
        format!(
            "({{ #[cfg(all({}))] {error}; {empty} }})",
            self.conditions.join(", ")
        )
    }

    /// Returns the content of the file as a literal.
    fn literal(&self, krate: &Crate) -> Result<String> {
        let literal = if self.is_text {
            fs::read_to_string(&self.path).map(|text| format!("{text:?}"))
        } else {
            fs::read(&self.path).map(|bytes| format!("b\"{}\"", bytes.escape_ascii()))
        };
        let path = krate.shown(&self.path);
        literal.map_err(|why| Rejection::in_our_code(format!("cannot include {path}: {why}")))
    }
}
