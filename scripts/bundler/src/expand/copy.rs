//! The root file of a macro crate, changed so that each of its macros prints what it gives.
//!
//! ```text
//! #[proc_macro]                                #[proc_macro]
//! pub fn twice(it: TS) -> TS { .. }   becomes  pub fn twice(input: TS) -> TS {
//!                                                  fn original(it: TS) -> TS { .. }
//!                                                  record("proc_macro", input, original)
//!                                              }
//! ```

use std::fs;

use anyhow::{Context, Result};

use crate::find::Crate;
use crate::syntax::{lex, Edits, Item, ItemKind, Token, Tokens};
use crate::toolchain::{MacroCopy, FILE_NAME};

/// The source of the module that is appended to each copy. It is not compiled into the bundler.
const RECORDER: &str = include_str!("recorder.rs");

/// Returns the copy of `krate`, which is a crate of procedural macros.
pub fn recording_copy_of<'a>(krate: &Crate<'a>) -> Result<MacroCopy<'a>> {
    let path = krate.target.src_path.as_std_path();
    let text = fs::read_to_string(path);
    let text = text.with_context(|| format!("cannot read {}", krate.shown(path)))?;
    let text = text.trim_start_matches('\u{feff}');
    let mut edits = Edits::default();
    // rustc explains a syntax error when it builds the copy.
    wrap_exported_functions(&lex(text).unwrap_or_default(), text, &mut edits);
    let wrapped = edits.apply_to_plain(text);
    Ok(MacroCopy {
        package: krate.package,
        root: path,
        text: format!(
            "{wrapped}\n#[allow(warnings)]\nmod bundler_recorder {{\n{RECORDER}\n\
             const FILE_NAME: &str = {FILE_NAME:?};\n}}\n"
        ),
    })
}

/// Wraps each function that is a procedural macro. It looks inside brackets too, because some
/// crates have a `macro_rules!` write those functions.
fn wrap_exported_functions(tokens: &[Token], text: &str, edits: &mut Edits) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match Item::starting(&tokens[at..]) {
            Some(item) if item.kind == ItemKind::Function => {
                wrap_if_exported(&item, text, edits);
                at += item.tokens.len();
            }
            _ => {
                wrap_exported_functions(&token.inner, text, edits);
                at += 1;
            }
        }
    }
}

/// Wraps `function` as shown at the top of this file, if it is a procedural macro.
fn wrap_if_exported(function: &Item, text: &str, edits: &mut Edits) {
    let is_export = |content: &&[Token]| {
        matches!(
            content.word(0),
            "proc_macro" | "proc_macro_attribute" | "proc_macro_derive"
        )
    };
    let Some(export) = function.attributes().find(is_export) else {
        return;
    };
    let name = function.name.expect("a function has a name");
    let stream = "crate::bundler_recorder::TokenStream";
    let (parameters, call) = if export.word(0) == "proc_macro_attribute" {
        (
            format!("arguments: {stream}, input: {stream}"),
            "|input| original(arguments, input)",
        )
    } else {
        (format!("input: {stream}"), "original")
    };
    let export = &text[export.range()];
    edits.insert(
        name.end(),
        format!("({parameters}) -> {stream} {{ fn original"),
    );
    edits.insert(
        function.tokens.range().end,
        format!(" crate::bundler_recorder::record(stringify!({export}), input, {call}) }}"),
    );
}
