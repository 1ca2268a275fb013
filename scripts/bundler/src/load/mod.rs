//! Stage 2: read a crate into one text, with its modules inlined and its `cfg`s settled.

mod attributes;
mod cfg;
mod file;
mod includes;
mod loader;
mod modules;
mod reading;
mod walk;

use anyhow::{ensure, Result};
use unicode_normalization::{is_nfc, UnicodeNormalization};

use crate::syntax::{items, lex, Edits, Item, Kind, Tokens, TracedText};
use file::File;
pub use loader::{Loaded, Loader};
use reading::{Environment, Reading};

/// Returns the text of the crate, or the reason why it cannot be inlined.
fn text_of(reading: &Reading) -> Result<TracedText> {
    let Environment { krate, script } = reading.own;
    ensure!(
        script.is_none_or(|output| output.linked_libs.is_empty()),
        "its build script links a native library"
    );
    reading.will_read(krate.package.manifest_path.as_ref());
    let file = File::root(reading)?;
    let text = walk::inline(&file, &modules::Folders::beside(&file.path))?;
    with_normal_names(text)
}

/// Returns a stand-in for each of a crate's procedural macros: a `macro_rules!` of the same name
/// that only fails. The pruner keeps a stand-in if the solution uses that macro, which tells that
/// the crate is needed. If a call is then left unexpanded, the bundle does not compile.
fn stand_ins_for_macros(reading: &Reading) -> Result<String> {
    let file = File::root(reading)?;
    let tokens = file.tokens()?;
    let stand_in = |item: &Item| {
        let name = item
            .attributes()
            .find_map(|attribute| match attribute.word(0) {
                "proc_macro" | "proc_macro_attribute" => Some(item.word()),
                "proc_macro_derive" => Some(attribute.inner(1).word(0)),
                _ => None,
            })?;
        Some(format!(
            "#[macro_export] macro_rules! {name} {{ () => {{ compile_error!(\"{name}\") }} }}\n"
        ))
    };
    Ok(items(&tokens).iter().filter_map(stand_in).collect())
}

/// Puts each name into Unicode's composed form, as rustc does whichever form an editor saved.
fn with_normal_names(text: TracedText) -> Result<TracedText> {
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
