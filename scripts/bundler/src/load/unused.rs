//! Leaving out the imports that rustc has found unused, so that their crates are not even read.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::syntax::{imports, lex, thin_import, use_items, Edits, Token};

/// A leaf of a `use`, or several.
pub struct UnusedImport {
    pub real_path: PathBuf,
    /// In the file as it is on the disk.
    pub bytes: Range<usize>,
    /// The first line of those bytes, by which to tell that the file is still the same.
    pub line: String,
}

/// `text` is the file at `real_path`. Its lines keep their numbers.
pub fn without_unused_imports(text: String, real_path: &Path, unused: &[UnusedImport]) -> String {
    let body = text.trim_start_matches('\u{feff}');
    let mark = text.len() - body.len();
    let is_current = |it: &&UnusedImport| {
        let before = body.get(..it.bytes.start.saturating_sub(mark));
        let line = before.and_then(|before| body.lines().nth(before.matches('\n').count()));
        it.real_path == real_path && line == Some(&it.line)
    };
    let unused = Vec::from_iter(unused.iter().filter(is_current));
    let Some(Ok(tokens)) = (!unused.is_empty()).then(|| lex(body)) else {
        return text;
    };
    let mut edits = Edits::default();
    for item in use_items(&tokens) {
        let mut leaves = imports(&item);
        leaves.retain(|leaf| {
            // For an import of traits, rustc marks only the path.
            let path_end = leaf.path.last().map(|it| mark + it.end());
            let is_unused = unused.iter().any(|UnusedImport { bytes, .. }| {
                bytes.contains(&(mark + leaf.last.start)) || Some(bytes.end) == path_end
            });
            // `use name as _` is written for the crate's effects.
            is_unused && !leaf.is_from_std() && (leaf.path.len() > 1 || leaf.name() != Some("_"))
        });
        let keep = |last: &Token| !leaves.iter().any(|leaf| leaf.last.start == last.start);
        thin_import(&item, &keep, body, &mut edits);
    }
    edits.apply(body)
}
