//! The names that a piece of code uses.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::syntax::{imports, Item, ItemKind, Kind, Token, Tokens};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Mention<'t> {
    /// A path, or one name: a constant in a pattern looks like any variable.
    Path(Vec<&'t str>),
    /// The same, and if it is a module, its names may be used without it: `use a::*;` in a block.
    OpenPath(Vec<&'t str>),
    /// One name among a macro's arguments: mostly a variable, but the macro may make it a path.
    Argument(&'t str),
    /// The trait of a `dyn` type.
    Object(Vec<&'t str>),
    /// `$name::` in a macro, which does that.
    PathFromArgument,
    /// `.name(..)`, or `::name` after something that is no plain path.
    Member(&'t str),
    /// `fn name` in an impl, which compiles only while its trait has that method.
    Override(&'t str),
    /// A name in a format string, where no token can carry it.
    Captured(String),
    /// A module inside an item or a macro, whose `super` is not worth working out.
    NestedModule,
}

/// The mentions in `tokens`. `macro_names` are the macros that can do anything with an argument.
pub fn mentions<'t>(
    tokens: &'t [Token<'t>],
    position: Position,
    macro_names: &HashSet<&str>,
) -> Vec<Mention<'t>> {
    let mut scanner = Scanner {
        macro_names,
        found: Vec::new(),
    };
    scanner.scan(tokens, position);
    scanner.found
}

/// Further down this list, less can be told from the tokens around a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    Header,
    Body,
    MacroRules,
    MacroArguments,
}

struct Scanner<'t, 'n> {
    macro_names: &'n HashSet<&'n str>,
    found: Vec<Mention<'t>>,
}

impl<'t> Scanner<'t, '_> {
    fn scan(&mut self, tokens: &'t [Token<'t>], position: Position) {
        for (at, token) in tokens.iter().enumerate() {
            match token.kind {
                Kind::Name => self.name(tokens, at, position),
                Kind::Keyword => self.keyword(&tokens[at..]),
                Kind::Metavariable
                    if tokens.word(at + 1) == "::"
                        || matches!(tokens.word_before(at), "use" | "crate") =>
                {
                    self.found.push(Mention::PathFromArgument)
                }
                Kind::Literal if token.text.contains(['{', '\\']) => {
                    self.found
                        .extend(captured_names(&token.string().unwrap_or_default()));
                }
                Kind::Group => {
                    let name_at = at.checked_sub(2).filter(|&at| tokens.is_macro_call(at));
                    let is_free_form = name_at.is_some_and(|at| {
                        tokens[at].kind == Kind::Metavariable
                            || self.macro_names.contains(tokens.word(at))
                    });
                    let inside = match tokens.word_before(at.saturating_sub(2)) {
                        _ if is_free_form => Position::MacroArguments,
                        "macro_rules" => Position::MacroRules,
                        _ => Position::Body,
                    };
                    self.scan(&token.inner, inside.max(position));
                }
                _ => {}
            }
        }
    }

    fn name(&mut self, tokens: &'t [Token<'t>], at: usize, position: Position) {
        let (name, before) = (tokens.word(at), tokens.word_before(at));
        let is_argument = position == Position::MacroArguments;
        if is_argument {
            self.found.push(Mention::Member(name));
        }
        if tokens.is_macro_call(at) && matches!(name, "write" | "writeln") {
            self.found.push(Mention::Member("write_fmt")); // What these two expand to.
        }
        if before == "dyn" {
            self.found
                .push(Mention::Object(tokens.path_starting_at(at)));
        }
        let continues_known_path = tokens.continues_path(at)
            && tokens
                .path_ending_at(at)
                .iter()
                .all(|it| !it.starts_with('$') || *it == "$crate");
        match before {
            "." if position >= Position::MacroRules
                || matches!(tokens.word(at + 1), "(" | "::") =>
            {
                self.found.push(Mention::Member(name))
            }
            "." => {} // A field.
            "fn" if !is_argument => self
                .found
                .extend((position != Position::Header).then_some(Mention::Override(name))),
            "::" if continues_known_path => {}
            "::" => self.found.push(Mention::Member(name)),
            _ => {
                let path = tokens.path_starting_at(at);
                let goes_on = tokens.word(at + 2 * path.len() - 1) == "::";
                self.found.push(match path[..] {
                    [only] if is_argument && !goes_on => Mention::Argument(only),
                    _ if is_argument || goes_on => Mention::OpenPath(path),
                    _ => Mention::Path(path),
                });
            }
        }
    }

    fn keyword(&mut self, rest: &'t [Token<'t>]) {
        let Some(item) = matches!(rest.word(0), "use" | "mod")
            .then(|| Item::starting(rest))
            .flatten()
        else {
            return;
        };
        if item.kind == ItemKind::Module {
            self.found.push(Mention::NestedModule);
        } else {
            self.found.extend(
                imports(&item)
                    .iter()
                    .map(|import| Mention::OpenPath(import.words())),
            );
        }
    }
}

/// Every word between braces: `{name}`, `{:width$}`, `{:.precision$}`.
fn captured_names<'t>(text: &str) -> Vec<Mention<'t>> {
    let placeholders = text
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split('}').next());
    let words = placeholders.flat_map(|inside| {
        inside.split(|c: char| c.is_ascii() && !c.is_alphanumeric() && c != '_')
    });
    // In `{:0width$}` the zero is a flag.
    words
        .map(|word| Mention::Captured(word.trim_start_matches('0').nfc().collect()))
        .collect()
}
