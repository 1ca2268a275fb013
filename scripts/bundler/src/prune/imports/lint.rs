//! The solution's imports that rustc has found unused.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::diagnostic::DiagnosticSpan;
use cargo_metadata::Package;

use super::Unseen;
use crate::find::{Crate, Solution};
use crate::options::{Options, Verification};
use crate::syntax::{imports, lex, thin_import, use_items, Edits, Import, Token, Tokens};
use crate::toolchain::CargoBuild;

#[derive(Default)]
pub struct UnusedImports {
    /// Each is a leaf of a `use`, or several, in a file as it is on the disk.
    places: Vec<(PathBuf, Range<usize>)>,
    /// An import from one of these crates costs nothing, so it stays as the user wrote it.
    provided: Vec<String>,
}

impl UnusedImports {
    /// The libraries that the solution names, if asking about its imports is worth the time.
    pub fn libraries_in_doubt<'w>(
        solution: Solution<'w>,
        options: &Options,
    ) -> Result<Option<Vec<&'w Package>>> {
        let text = fs::read_to_string(solution.source()).unwrap_or_default();
        let tokens = lex(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let words = Vec::from_iter(tokens.flattened().into_iter().map(Token::word));
        let is_followed = |name: &str, by: &[&str]| {
            (words.windows(2)).any(|it| it[0] == name && by.contains(&it[1]))
        };
        let (provided, inlined): (Vec<_>, Vec<_>) =
            (solution.libraries(options)?.into_iter()).partition(|it| options.provides(it.1));
        let is_named = |(name, _): &&(&str, _)| is_followed(name, &["::", "as"]);
        let is_doubtful = |leaf: Import| {
            let is_free = provided
                .iter()
                .any(|it| leaf.words().first() == Some(&it.0));
            let is_used = leaf.name().is_some_and(|name| match name {
                "_" => false,
                // It may be a variable.
                _ if name.starts_with(char::is_lowercase) => is_followed(name, &["(", "::", "!"]),
                _ => words.iter().filter(|&&word| word == name).count() > 1,
            });
            !is_used && !is_free && !leaf.is_from_std() && leaf.words() != ["super"]
        };
        let leaves = Vec::from_iter(use_items(&tokens).iter().flat_map(imports));
        // Unless it is compared, Cargo has no other reason to build, so it takes a template's signs.
        let is_worth_a_build = options.verification != Verification::Skip
            || leaves.iter().any(Import::is_glob)
            || (words.iter()).any(|it| matches!(*it, "unused" | "unused_imports" | "warnings"));
        let has_more_files = words.windows(3).any(|it| it[0] == "mod" && it[2] == ";");
        let is_in_doubt = has_more_files && !inlined.is_empty()
            || inlined.iter().any(|it| is_named(&it)) && leaves.into_iter().any(is_doubtful);
        let named = provided.iter().chain(&inlined).filter(is_named);
        Ok((is_worth_a_build && is_in_doubt).then(|| named.map(|it| it.1).collect()))
    }

    /// The first of `crates` is the solution.
    pub fn of(cargo_build: &CargoBuild, crates: &[Crate]) -> Self {
        let solution = &crates[0];
        let lints = cargo_build.build.diagnostics(solution.target);
        let lints =
            lints.filter(|it| (it.code.as_ref()).is_some_and(|it| it.code == "unused_imports"));
        let place = |span: &DiagnosticSpan| {
            let path = solution.workspace.root().join(&span.file_name);
            let bytes = span.byte_start as usize..span.byte_end as usize;
            Some((path.canonicalize().ok()?, bytes))
        };
        let spans = lints.flat_map(|it| &it.spans).filter(|it| it.is_primary);
        let provided = (solution.dependencies.iter()).filter(|it| crates[*it.1].is_provided);
        Self {
            places: spans.filter_map(place).collect(),
            provided: provided.map(|(name, _)| name.clone()).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// `text`, which is the file at `real_path`, without those that `unseen` code cannot use.
    /// Its lines keep their numbers.
    pub fn cut_from(&self, text: String, real_path: &Path, unseen: &Unseen) -> String {
        let body = text.trim_start_matches('\u{feff}');
        let mark = text.len() - body.len();
        let Ok(tokens) = lex(body) else {
            return text;
        };
        let is_unused = |leaf: &Import| {
            // For an import of traits, rustc marks only the path.
            let path_end = leaf.path.last().map(|it| mark + it.end());
            let mut places = self.places.iter().filter(|it| it.0 == real_path);
            places.any(|(_, it)| it.contains(&(mark + leaf.last.start)) || Some(it.end) == path_end)
        };
        let words = Vec::from_iter(tokens.flattened().into_iter().map(Token::word));
        let is_own_macro = |name: &str| words.windows(3).any(|it| it == ["macro_rules", "!", name]);
        let is_wanted = |leaf: &Import| {
            let is_provided = |it: &String| leaf.words().first() == Some(&&**it);
            // `use name as _` is written for the crate's effects, and `use name` of a macro hides
            // a namesake from a glob.
            leaf.path.len() == 1 && leaf.name().is_some_and(|it| it == "_" || is_own_macro(it))
                || leaf.is_from_std()
                || self.provided.iter().any(is_provided)
                || unseen.may_use(leaf)
        };
        let mut edits = Edits::default();
        for item in use_items(&tokens) {
            let mut leaves = imports(&item);
            leaves.retain(|leaf| is_unused(leaf) && !is_wanted(leaf));
            let keep = |last: &Token| !leaves.iter().any(|leaf| leaf.last.start == last.start);
            thin_import(&item, &keep, body, &mut edits);
        }
        edits.apply_to_plain(body)
    }
}
