//! Whether it is worth the time to ask Cargo's build about the solution's imports.

use std::fs;

use anyhow::Result;
use cargo_metadata::Package;

use super::UnusedImports;
use crate::find::RustProgram;
use crate::options::{Options, Verification};
use crate::syntax::{imports, lex, use_items, Import, Token, Tokens};

/// The words of the solution's main file, in order.
struct Words<'t>(Vec<&'t str>);

impl UnusedImports {
    /// Returns the libraries that the solution names, which Cargo must build to find its unused
    /// imports. Returns `None` if that is not worth the time.
    pub fn libraries_in_doubt<'w>(
        solution: RustProgram<'w>,
        options: &Options,
    ) -> Result<Option<Vec<&'w Package>>> {
        let text = fs::read_to_string(solution.source()).unwrap_or_default();
        let tokens = lex(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let words = Words(tokens.flattened().into_iter().map(Token::word).collect());
        let leaves = Vec::from_iter(use_items(&tokens).iter().flat_map(imports));
        // Without verification, Cargo would build only to answer this question. That is worth it
        // only for what looks like a template, which tends to have many unused imports.
        let is_like_a_template = leaves.iter().any(Import::is_glob) || words.allow_unused_code();
        let libraries = solution.libraries(options)?;
        if options.verification == Verification::Skip && !is_like_a_template {
            return Ok(None);
        }

        let (provided, inlined): (Vec<_>, Vec<_>) = libraries
            .into_iter()
            .partition(|(_, package)| options.provides(package));
        let is_named = |(name, _): &&(&str, &Package)| words.has_before(name, &["::", "as"]);
        let may_be_needless = |leaf: &Import| {
            let path = leaf.words();
            let is_provided = provided.iter().any(|(name, _)| path.first() == Some(name));
            let is_free = is_provided || leaf.is_from_std() || path == ["super"];
            !is_free && !leaf.name().is_some_and(|name| words.surely_use(name))
        };
        let names_inlined_library = inlined.iter().any(|library| is_named(&library));
        let is_in_doubt = words.declare_a_file() && !inlined.is_empty()
            || names_inlined_library && leaves.iter().any(may_be_needless);
        if !is_in_doubt {
            return Ok(None);
        }
        let named = provided.iter().chain(&inlined).filter(is_named);
        Ok(Some(named.map(|&(_, package)| package).collect()))
    }
}

impl Words<'_> {
    /// Tells whether `name` stands somewhere just before one of `followers`.
    fn has_before(&self, name: &str, followers: &[&str]) -> bool {
        let Self(words) = self;
        let mut pairs = words.windows(2);
        pairs.any(|pair| pair[0] == name && followers.contains(&pair[1]))
    }

    /// Tells whether the words show that the import of `name` is used.
    fn surely_use(&self, name: &str) -> bool {
        let Self(words) = self;
        match name {
            "_" => false,
            _ if words.windows(3).any(|it| it == ["#", "[", name]) => true,
            // By itself, such a word may be a variable.
            _ if name.starts_with(char::is_lowercase) => self.has_before(name, &["(", "::", "!"]),
            _ => words.iter().filter(|&&word| word == name).count() > 1,
        }
    }

    /// Tells whether a lint about unused code is named, as it is in `#![allow(unused)]`.
    fn allow_unused_code(&self) -> bool {
        let Self(words) = self;
        let lints = ["unused", "unused_imports", "warnings"];
        words.iter().any(|word| lints.contains(word))
    }

    /// Tells whether there is a `mod name;`, whose file may have imports too.
    fn declare_a_file(&self) -> bool {
        let Self(words) = self;
        words.windows(3).any(|it| it[0] == "mod" && it[2] == ";")
    }
}
