//! The pass over one crate that rewrites the start of each path.

mod imports;

use std::collections::HashMap;

use cargo_metadata::Edition;

use super::macros::{CallSite, MacroScope};
use super::names::Library;
use super::scope::Scope;
use crate::cargo::Crate;
use crate::syntax::{items, Edits, Item, ItemKind, Kind, Token, Tokens};

/// The edits for the `tokens` of `krate`, and the macros in scope at their end.
pub fn rewrite<'a>(
    tokens: &'a [Token<'a>],
    krate: &'a Crate<'a>,
    own: &'a Library<'a>,
    libraries: &'a [Library<'a>],
    leaked_macros: &'a [String],
) -> (Edits, MacroScope<'a>) {
    let dependencies = krate.dependencies.iter();
    let mut walk = Walk {
        own,
        is_edition_2015: krate.target.edition == Edition::E2015,
        crate_paths: dependencies
            .map(|(name, &to)| (&**name, libraries[to].path()))
            .collect(),
        macros: MacroScope::new(own, leaked_macros),
        edits: Edits::default(),
    };
    // An `extern crate` in the root holds for the whole crate.
    for item in items(tokens)
        .iter()
        .filter(|item| item.kind == ItemKind::ExternCrate)
    {
        let (name, path) = walk.extern_crate_path(item);
        if !matches!(name, "std" | "core") {
            walk.crate_paths.insert(name, path);
        }
        if let (Some(attribute), Some(&to)) = (
            item.attribute("macro_use"),
            krate.dependencies.get(item.word()),
        ) {
            let chosen = attribute.inner(1).iter().map(|token| token.text).collect();
            walk.macros.import(to, &libraries[to], chosen);
        }
    }
    let site = CallSite {
        is_in_crate_root: true,
        is_in_macro: false,
        is_in_exported_macro: false,
    };
    walk.tokens(tokens, &Scope::new(site).with_declarations_of(tokens));
    (walk.edits, walk.macros)
}

struct Walk<'a> {
    own: &'a Library<'a>,
    is_edition_2015: bool,
    /// The path in the bundle for each crate name that this crate can use.
    crate_paths: HashMap<&'a str, String>,
    macros: MacroScope<'a>,
    edits: Edits,
}

impl<'a> Walk<'a> {
    fn tokens(&mut self, tokens: &'a [Token<'a>], scope: &Scope<'a>) {
        let mut at = 0;
        while at < tokens.len() {
            at += match Item::starting(&tokens[at..]) {
                Some(item) if self.item(&item, scope) => item.tokens.len(),
                _ => self.step(tokens, at, scope),
            };
        }
    }

    /// Handles the items that need it as a whole, and tells whether this was one.
    fn item(&mut self, item: &Item<'a>, scope: &Scope<'a>) -> bool {
        let has_repetition = || item.rest.flattened().iter().any(|token| token.text == "$");
        match item.kind {
            ItemKind::Module => {
                let mark = self.macros.mark();
                let inside = Scope::new(CallSite {
                    is_in_crate_root: false,
                    ..scope.site
                });
                self.tokens(item.content(), &inside.with_declarations_of(item.content()));
                let has_inner_attribute = item.content().inner(2).word(0) == "macro_use";
                if item.attribute("macro_use").is_none() && !has_inner_attribute {
                    self.macros.forget_since(mark);
                }
            }
            ItemKind::MacroRules => self.macro_rules(item, scope),
            ItemKind::ExternCrate => {
                self.extern_crate(item, scope);
                return true; // Its attributes may be cut, so they are not walked.
            }
            ItemKind::Use if !has_repetition() => self.use_tree(item, scope),
            _ => return false,
        }
        self.tokens(&item.tokens[..item.tokens.len() - item.rest.len()], scope);
        true
    }

    /// Handles what starts at `at`, and returns the number of tokens that it has.
    fn step(&mut self, tokens: &'a [Token<'a>], at: usize, scope: &Scope<'a>) -> usize {
        let token = &tokens[at];
        if token.text == "pub" && matches!(tokens.inner(at + 1), [.., last] if last.text == "crate")
        {
            // Left as it is, this would be visible to the solution, and could shadow its names.
            if !self.own.is_solution() && !scope.site.is_in_exported_macro {
                self.edits
                    .replace(tokens[at + 1].range(), format!("(in {})", self.own.path()));
            }
            return 2;
        }
        if tokens.is_macro_call(at) {
            if tokens.word_before(at) != "::" {
                self.macro_name(token, scope);
            }
            if token.text != "stringify" {
                self.tokens(tokens.inner(at + 2), scope);
            }
            return 3;
        }
        let starts_path = tokens.word(at + 1) == "::" && tokens.word(at + 2) != "<";
        if token.text == "$crate" || starts_path && !tokens.continues_path(at) {
            let colons = tokens[..at].last().filter(|before| before.text == "::");
            // After `<T>::` comes a member of `T`.
            let is_absolute = colons.is_some() && tokens.word_before(at - 1) != ">";
            self.path_start(colons, token, is_absolute, scope);
        } else if token.word() == "{" {
            let mark = self.macros.mark();
            self.tokens(
                &token.inner,
                &scope.clone().with_declarations_of(&token.inner),
            );
            self.macros.forget_since(mark);
        } else {
            self.tokens(&token.inner, scope);
        }
        1
    }

    /// Rewrites the first segment of a path, and returns the name that it ends in now.
    /// With `is_absolute`, edition 2015 reads the path from the crate root.
    fn path_start(
        &mut self,
        colons: Option<&Token>,
        first: &Token,
        is_absolute: bool,
        scope: &Scope,
    ) -> Option<String> {
        let (name, own) = (first.word(), self.own.path());
        let is_hidden = colons.is_none() && scope.hides_crates.contains(&name);
        let path = match (name, self.crate_paths.get(name)) {
            ("$crate", _) => format!("${own}"),
            // In an exported macro this is the caller's crate.
            ("crate", _) if !scope.site.is_in_exported_macro => own,
            (_, Some(path)) if !is_hidden => path.clone(),
            ("crate" | "self" | "super" | "std" | "core", _) => return None,
            _ if self.is_edition_2015 && is_absolute && first.kind == Kind::Name => {
                format!("{own}::{}", first.text)
            }
            _ => return None,
        };
        // The solution's own text stays as it is wherever it can.
        let is_beside_modules =
            self.own.is_solution() && scope.site.is_in_crate_root && !scope.site.is_in_macro;
        if is_beside_modules && colons.is_none() && path.strip_prefix("crate::") == Some(name) {
            return None;
        }
        let last = path.rsplit("::").next().map(str::to_owned);
        if let Some(colons) = colons {
            self.edits.remove(colons.range());
        }
        self.edits.replace(first.range(), path);
        last
    }

    fn macro_name(&mut self, name: &Token, scope: &Scope) {
        if !scope.hides_macros.contains(&name.word()) {
            if let Some(prefix) = self.macros.prefix_for(name.text, scope.site) {
                self.edits.insert(name.start, prefix);
            }
        }
    }

    fn macro_rules(&mut self, item: &Item<'a>, scope: &Scope<'a>) {
        let Some(name) = item.name else { return };
        let is_exported = item.attribute("macro_export").is_some()
            && self.own.exported_macros.contains(name.text);
        if is_exported {
            self.edits
                .replace(name.range(), self.own.exported_name(name.word()));
        }
        self.macros.define(name.text, is_exported);
        let mut inside = scope.clone();
        inside.site.is_in_macro = true;
        inside.site.is_in_exported_macro |= is_exported;
        self.tokens(item.content(), &inside);
    }
}
