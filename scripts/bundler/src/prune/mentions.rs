//! The names that a piece of code uses.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::macro_scope::LocalMacros;
use crate::syntax::{imports, Item, ItemKind, Kind, Token, Tokens};

/// One use of a name, as far as the tokens around it tell.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Mention<'t> {
    /// A path, or one name: a constant in a pattern looks like any variable.
    Path(Vec<&'t str>),
    /// A path whose names may be used without it if it is a module, as after `use a::*;` in a
    /// block.
    OpenPath(Vec<&'t str>),
    /// The path before the `!` of a macro call.
    MacroCall(Vec<&'t str>),
    /// One name among a macro's arguments: mostly a variable, but the macro may make it a path.
    Argument(&'t str),
    /// `$name::` in a macro, which makes a path of an argument.
    PathFromArgument,
    /// The trait of a `dyn` type.
    Object(Vec<&'t str>),
    /// `.name(..)`, or `::name` after something that is no plain path.
    Member(&'t str),
    /// `fn name` in an impl, which compiles only while its trait has that method.
    Override(&'t str),
    /// A name in a format string, where no token can carry it.
    Captured(String),
    /// A module inside an item or a macro, whose `super` is not worth working out.
    NestedModule,
}

/// The kind of code around some tokens. Each variant allows fewer conclusions about the names among
/// them than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Context {
    Header,
    Body,
    MacroRules,
    MacroArguments,
}

/// Returns the mentions in `tokens`. `macro_names` are the macros from outside `std`, whose
/// arguments need not be ordinary code.
pub fn mentions<'t>(
    tokens: &'t [Token<'t>],
    context: Context,
    macro_names: &HashSet<&str>,
) -> Vec<Mention<'t>> {
    let mut scanner = Scanner {
        macro_names,
        local_macros: LocalMacros::default(),
        found: Vec::new(),
    };
    scanner.scan(tokens, context);
    scanner.found
}

impl<'t> Mention<'t> {
    /// Returns the mention's last name if that could be the name of a macro.
    pub fn possible_macro(&self) -> Option<&'t str> {
        match self {
            Self::MacroCall(path) | Self::OpenPath(path) => path.last().copied(),
            Self::Argument(name) => Some(name),
            _ => None,
        }
    }
}

struct Scanner<'t, 'n> {
    macro_names: &'n HashSet<&'n str>,
    local_macros: LocalMacros<'t>,
    found: Vec<Mention<'t>>,
}

impl<'t> Scanner<'t, '_> {
    fn scan(&mut self, tokens: &'t [Token<'t>], context: Context) {
        let state = self.local_macros.enter_block();
        for (at, token) in tokens.iter().enumerate() {
            // A macro may drop a definition that is among its arguments.
            if context != Context::MacroArguments {
                self.local_macros.define(tokens, at);
            }
            match token.kind {
                Kind::Name => self.name(tokens, at, context),
                Kind::Keyword => self.keyword(&tokens[at..]),
                Kind::Metavariable => self.metavariable(tokens, at),
                Kind::Literal => self.literal(token),
                Kind::Group => {
                    let inside = self.context_of_group(tokens, at);
                    self.scan(&token.inner, inside.max(context));
                }
                _ => {}
            }
        }
        self.local_macros.leave_block(state);
    }

    fn context_of_group(&self, tokens: &[Token], at: usize) -> Context {
        let Some(name_at) = at.checked_sub(2) else {
            return Context::Body;
        };
        let name = &tokens[name_at];
        let is_free_form = tokens.is_macro_call(name_at)
            && (name.kind == Kind::Metavariable || self.macro_names.contains(name.word()));
        if is_free_form {
            Context::MacroArguments
        } else if tokens.word_before(name_at) == "macro_rules" {
            Context::MacroRules
        } else {
            Context::Body
        }
    }

    fn name(&mut self, tokens: &'t [Token<'t>], at: usize, context: Context) {
        let name = tokens.word(at);
        let before = tokens.word_before(at);
        if context == Context::MacroArguments {
            self.found.push(Mention::Member(name));
        }
        if tokens.is_macro_call(at) && matches!(name, "write" | "writeln") {
            self.found.push(Mention::Member("write_fmt")); // These two expand to a call of it.
        }
        if before == "dyn" {
            let path = tokens.path_starting_at(at);
            self.found.push(Mention::Object(path));
        }
        let may_be_called =
            context >= Context::MacroRules || matches!(tokens.word(at + 1), "(" | "::");
        match before {
            "." if may_be_called => self.found.push(Mention::Member(name)),
            "." => {} // It is a field.
            "fn" if context == Context::Header => {}
            "fn" if context != Context::MacroArguments => self.found.push(Mention::Override(name)),
            "::" if continues_plain_path(tokens, at) => {}
            "::" => self.found.push(Mention::Member(name)),
            _ => self.path(tokens, at, context),
        }
    }

    fn path(&mut self, tokens: &'t [Token<'t>], start: usize, context: Context) {
        let path = tokens.path_starting_at(start);
        let last_at = start + 2 * (path.len() - 1);
        if tokens.is_macro_call(last_at) {
            if !self.local_macros.hides(&path) {
                self.found.push(Mention::MacroCall(path));
            }
            return;
        }
        let is_argument = context == Context::MacroArguments;
        let goes_on = tokens.word(last_at + 1) == "::";
        self.found.push(match path[..] {
            [only] if is_argument && !goes_on => Mention::Argument(only),
            _ if is_argument || goes_on => Mention::OpenPath(path),
            _ => Mention::Path(path),
        });
    }

    /// Notes the `use` or `mod` that `rest` starts with, if it starts with one.
    fn keyword(&mut self, rest: &'t [Token<'t>]) {
        if !matches!(rest.word(0), "use" | "mod") {
            return;
        }
        match Item::starting(rest) {
            Some(item) if item.kind == ItemKind::Module => self.found.push(Mention::NestedModule),
            Some(item) => {
                for import in imports(&item) {
                    self.found.push(Mention::OpenPath(import.words()));
                }
            }
            None => {}
        }
    }

    fn metavariable(&mut self, tokens: &[Token], at: usize) {
        if tokens.word(at + 1) == "::" || matches!(tokens.word_before(at), "use" | "crate") {
            self.found.push(Mention::PathFromArgument);
        }
    }

    /// Notes every word between braces in a string: `{name}`, `{:width$}`, `{:.precision$}`.
    fn literal(&mut self, literal: &Token) {
        if !literal.text.contains(['{', '\\']) {
            return;
        }
        let ends_word = |c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_';
        for after_brace in literal.string().unwrap_or_default().split('{').skip(1) {
            let placeholder = after_brace.split('}').next().unwrap_or_default();
            for word in placeholder.split(ends_word) {
                // In `{:0width$}` the zero is a flag.
                let name = word.trim_start_matches('0').nfc().collect();
                self.found.push(Mention::Captured(name));
            }
        }
    }
}

/// Tells whether the name at `at` is a later segment of a path without a macro's variable. The
/// mention of that path then includes it.
fn continues_plain_path(tokens: &[Token], at: usize) -> bool {
    let is_variable = |segment: &&str| segment.starts_with('$') && *segment != "$crate";
    tokens.continues_path(at) && !tokens.path_ending_at(at).iter().any(is_variable)
}
