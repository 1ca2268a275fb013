//! Stage 5: put the crates together, and credit the ones that are left after pruning.

mod credits;
mod notices;

pub use credits::credits;

use crate::cargo::Crate;

/// A library's text as a module. It is not indented: that would change multi-line strings.
pub fn module(name: &str, text: &str, krate: &Crate) -> String {
    // Cargo does not show the warnings of other people's crates either.
    let allow = if krate.is_ours {
        ""
    } else {
        "#[allow(deprecated, unused)]\n"
    };
    format!("\n{allow}pub mod {name} {{\n{text}}} // mod {name}\n")
}
