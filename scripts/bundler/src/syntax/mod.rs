//! Just enough of Rust's grammar to cut and patch source text.
//!
//! All of it works on tokens and not on a syntax tree, because macro bodies have no tree. So
//! `impl Ord for $name { .. }` in a macro is read by the same code as any other item.

mod edits;
mod headers;
mod imports;
mod items;
mod lex;
#[cfg(test)]
mod tests;
mod tokens;
mod traced;

pub use edits::Edits;
pub use headers::ImplHeader;
pub use imports::{imports, retain_imports, thin_import, use_items, Import};
pub use items::{attribute_at, items, macro_definitions, Item, ItemKind};
pub use lex::{ends_word, is_keyword, lex};
pub use tokens::{Kind, Token, Tokens};
pub use traced::{Lines, Position, TracedText};
