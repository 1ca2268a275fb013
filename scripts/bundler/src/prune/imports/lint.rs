//! The solution's imports that rustc has found unused.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Unseen;
use crate::find::Crate;
use crate::syntax::{
    imports, lex, macro_definitions, thin_import, use_items, Edits, Import, Token,
};
use crate::toolchain::CargoBuild;

/// What the lint `unused_imports` has said about the solution in Cargo's build.
#[derive(Default)]
pub struct UnusedImports {
    spans: Vec<Span>,
    /// An import from one of these crates costs nothing, so it stays as the user wrote it.
    provided: Vec<String>,
}

/// One leaf of a `use`, or several, in a file as it is on the disk.
struct Span {
    real_path: PathBuf,
    bytes: Range<usize>,
}

impl UnusedImports {
    /// Reads the lints from Cargo's build. The first of `crates` is the solution.
    pub fn of(cargo_build: &CargoBuild, crates: &[Crate]) -> Self {
        let solution = &crates[0];
        let mut unused = Self::default();
        for diagnostic in cargo_build.build.diagnostics(solution.target) {
            let code = diagnostic.code.as_ref();
            if code.is_none_or(|it| it.code != "unused_imports") {
                continue;
            }
            for span in diagnostic.spans.iter().filter(|span| span.is_primary) {
                let path = solution.workspace.root().join(&span.file_name);
                if let Ok(real_path) = path.canonicalize() {
                    let bytes = span.byte_start as usize..span.byte_end as usize;
                    unused.spans.push(Span { real_path, bytes });
                }
            }
        }
        for (name, &index) in &solution.dependencies {
            if crates[index].is_provided {
                unused.provided.push(name.clone());
            }
        }
        unused
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// Returns `text`, which is the file at `real_path`, without the unused imports that `unseen`
    /// code cannot use either. Its lines keep their numbers.
    pub fn cut_from(&self, text: String, real_path: &Path, unseen: &Unseen) -> String {
        let body = text.trim_start_matches('\u{feff}');
        let body_start = text.len() - body.len();
        let Ok(tokens) = lex(body) else {
            return text;
        };
        let own_macros = macro_definitions(&tokens);
        let is_own_macro = |name: &str| own_macros.iter().any(|it| it.word() == name);
        let is_wanted = |leaf: &Import| {
            // `use name as _` is written for the crate's effects, and `use name` of a macro hides
            // a namesake from a glob.
            let has_effect =
                leaf.path.len() == 1 && leaf.name().is_some_and(|it| it == "_" || is_own_macro(it));
            has_effect || self.is_free(leaf) || unseen.may_use(leaf)
        };
        let mut edits = Edits::default();
        for item in use_items(&tokens) {
            let mut cut = imports(&item);
            cut.retain(|leaf| self.is_reported(leaf, real_path, body_start) && !is_wanted(leaf));
            let keep = |last: &Token| cut.iter().all(|leaf| leaf.last.start != last.start);
            thin_import(&item, &keep, body, &mut edits);
        }
        edits.apply_to_plain(body)
    }

    /// Tells whether rustc has called `leaf` unused. The offsets of its tokens count from
    /// `body_start` in its file.
    fn is_reported(&self, leaf: &Import, real_path: &Path, body_start: usize) -> bool {
        let last_token = body_start + leaf.last.start;
        // For an import of traits, rustc marks only the path.
        let path_end = leaf.path.last().map(|it| body_start + it.end());
        let mut spans = self.spans.iter().filter(|it| it.real_path == real_path);
        spans.any(|span| span.bytes.contains(&last_token) || Some(span.bytes.end) == path_end)
    }

    /// Tells whether `leaf` brings no code into the bundle.
    fn is_free(&self, leaf: &Import) -> bool {
        let start = leaf.path.first().map(|token| token.word());
        leaf.is_from_std() || self.provided.iter().any(|it| Some(it.as_str()) == start)
    }
}
