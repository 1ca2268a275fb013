//! What Cargo's build tells about the imports that a solution really uses.
//!
//! Names alone cannot tell: `a.max(b)` might be a method of `num::Float`, and any word might come
//! through a glob. So rustc is asked first if the solution has such imports.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use cargo_metadata::Package;

use crate::cargo::Solution;
use crate::draft::ImportUse;
use crate::load::UnusedImport;
use crate::options::Options;
use crate::syntax::{imports, lex, use_items, Import, Token, Tokens};
use crate::verify::References;

/// Nothing, if asking is not worth its time.
pub fn ask(solution: Solution, options: &Options, references: &References) -> Result<ImportUse> {
    let text = fs::read_to_string(solution.source()).unwrap_or_default();
    let tokens = lex(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    let words = Vec::from_iter(tokens.flattened().into_iter().map(Token::word));
    let libraries = solution.libraries(options)?;
    if libraries.is_empty() || !has_doubtful_imports(&tokens, &words, options.check) {
        return Ok(ImportUse::default());
    }
    let starts = words.windows(2).filter(|it| it[1] == "::").map(|it| it[0]);
    let starts = HashSet::<&str>::from_iter(starts);
    let named = libraries.iter().filter(|(name, _)| starts.contains(name));
    let wanted: Vec<&Package> = named.map(|&(_, package)| package).collect();

    let reference = references.first(&wanted)?;
    let is_unused = |code: &str| code == "unused_imports";
    let lints = reference.build.diagnostics(solution.target);
    let lints = lints.filter(|it| it.code.as_ref().is_some_and(|it| is_unused(&it.code)));
    let unused = |span: &DiagnosticSpan| {
        let path = solution.workspace.root().join(&span.file_name);
        Some(UnusedImport {
            real_path: path.canonicalize().ok()?,
            bytes: span.byte_start as usize..span.byte_end as usize,
            line: span.text.first()?.text.clone(),
        })
    };
    let spans = lints.flat_map(|it| &it.spans).filter(|it| it.is_primary);
    Ok(ImportUse {
        unused_imports: spans.filter_map(unused).collect(),
        called: reference.names_in_calls(solution.workspace),
    })
}

/// Without a check, Cargo has no other reason to build, so it takes the signs of a template.
fn has_doubtful_imports(tokens: &[Token], words: &[&str], is_checked: bool) -> bool {
    let mut leaves: Vec<Import> = use_items(tokens).iter().flat_map(imports).collect();
    leaves.retain(|leaf| !leaf.is_from_std() && leaf.words() != ["super"]);
    let is_unnamed = |leaf: &Import| {
        let uses = |name| words.iter().filter(|&&word| word == name).count();
        leaf.name().is_none_or(|name| name == "_" || uses(name) < 2)
    };
    let is_template = leaves.iter().any(Import::is_glob)
        || words
            .iter()
            .any(|it| matches!(*it, "unused" | "unused_imports" | "warnings"));
    let has_more_files = words.windows(3).any(|it| it[0] == "mod" && it[2] == ";");
    (is_checked || is_template) && (has_more_files || leaves.iter().any(is_unnamed))
}
