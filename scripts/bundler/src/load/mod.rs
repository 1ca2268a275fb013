//! Stage 2: read a crate into one text, with its modules inlined and its `cfg`s settled.

mod attributes;
mod cfg;
mod file;
mod includes;
mod loader;
mod modules;
mod walk;

use anyhow::{ensure, Result};
use unicode_normalization::{is_nfc, UnicodeNormalization};

use crate::cargo::Crate;
use crate::syntax::{items, lex, Edits, Item, Kind, Tokens};
use file::File;
pub use includes::NOT_INLINED;
pub use loader::Loader;

/// The text of `krate`, or the reason why it cannot be inlined into `solution`.
fn text_of(krate: &Crate, solution: &Crate) -> Result<String> {
    let mut build_output = krate.build_output.get().into_iter();
    ensure!(
        build_output.all(|output| output.linked_libs.is_empty()),
        "its build script links a native library"
    );
    let root = krate.target.src_path.as_std_path();
    let file = File::read(root, krate, None)?;
    let text = walk::inline(&file, &modules::Folders::beside(root), solution)?;
    with_normal_names(text)
}

/// An empty macro for each of a crate's procedural macros, so that a use of one can be traced.
fn stand_ins_for_macros(krate: &Crate) -> Result<String> {
    let file = File::read(krate.target.src_path.as_std_path(), krate, None)?;
    let tokens = file.tokens()?;
    let stand_in = |item: &Item| {
        let name = item.attributes().find_map(|it| match it.word(0) {
            "proc_macro" | "proc_macro_attribute" => Some(item.word()),
            "proc_macro_derive" => Some(it.inner(1).word(0)),
            _ => None,
        })?;
        Some(format!("#[macro_export] macro_rules! {name} {{}}\n"))
    };
    Ok(items(&tokens).iter().filter_map(stand_in).collect())
}

/// rustc takes names in Unicode's composed form, whichever form an editor saved.
fn with_normal_names(text: String) -> Result<String> {
    if text.is_ascii() || is_nfc(&text) {
        return Ok(text);
    }
    let mut edits = Edits::default();
    for token in lex(&text)?.flattened() {
        if token.kind == Kind::Name {
            edits.replace(token.range(), token.text.nfc().collect::<String>());
        }
    }
    Ok(edits.apply(&text))
}
