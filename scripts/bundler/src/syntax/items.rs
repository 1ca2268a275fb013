//! Where an item begins and ends, and what it is called.

use super::tokens::{Kind, Token, Tokens};

/// The kinds of item that the stages tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Module,
    Use,
    ExternCrate,
    /// A struct, an enum or a union.
    Type,
    Alias,
    Trait,
    Impl,
    Function,
    /// A `const` or a `static`.
    Constant,
    MacroRules,
    MacroCall,
    /// An `extern` block, or syntax that is not known here.
    Other,
}

/// One item. `tokens`, `declaration` and `from_keyword` all run to its end, and each starts at or
/// after the one before.
#[derive(Clone, Copy, Debug)]
pub struct Item<'t> {
    pub kind: ItemKind,
    pub name: Option<&'t Token<'t>>,
    /// From the first attribute or doc comment to the end.
    pub tokens: &'t [Token<'t>],
    /// From the visibility to the end.
    pub declaration: &'t [Token<'t>],
    /// From the keyword, or from a macro call's path, to the end.
    pub from_keyword: &'t [Token<'t>],
}

impl<'t> Item<'t> {
    /// Returns the item that `tokens` start with, if they start with one.
    pub fn starting(tokens: &'t [Token<'t>]) -> Option<Self> {
        // This is asked at nearly every token, so rule most of them out at once.
        let first = tokens.first()?;
        let can_start = match first.kind {
            Kind::Punct => matches!(first.text, "#" | "$" | "::"),
            Kind::Literal | Kind::Lifetime | Kind::Group => false,
            _ => true,
        };
        if !can_start {
            return None;
        }
        let declaration_at = skip_attributes(tokens);
        let keyword_at = skip_qualifiers(tokens, declaration_at);
        let rest = &tokens[keyword_at..];
        let (kind, name_at) = classify(rest)?;
        let name = match name_at {
            Some(at) => Some(rest.get(at).filter(|name| name.is_name_like())?),
            None => None,
        };
        let end = keyword_at + length(kind, rest)?;
        Some(Self {
            kind,
            name,
            tokens: &tokens[..end],
            declaration: &tokens[declaration_at..end],
            from_keyword: &tokens[keyword_at..end],
        })
    }

    /// Takes all of `tokens` as one item of unknown syntax.
    pub fn unknown(tokens: &'t [Token<'t>]) -> Self {
        Self {
            kind: ItemKind::Other,
            name: None,
            tokens,
            declaration: tokens,
            from_keyword: tokens,
        }
    }

    /// Returns whether it has any kind of `pub`.
    pub fn is_public(&self) -> bool {
        self.declaration.word(0) == "pub"
    }

    /// Returns whether it takes effect without being named: through the linker, or as `const _`.
    pub fn acts_unnamed(&self) -> bool {
        self.word() == "_" && self.kind == ItemKind::Constant || self.acts_when_linked()
    }

    /// Returns whether an attribute, such as `no_mangle`, gives it an effect through the linker.
    pub fn acts_when_linked(&self) -> bool {
        self.attributes().flat_map(Tokens::flattened).any(|token| {
            matches!(
                token.word(),
                "no_mangle" | "export_name" | "link_section" | "used" | "global_allocator"
            )
        })
    }

    /// Returns the item's name, or `""`.
    pub fn word(&self) -> &'t str {
        self.name.map_or("", Token::word)
    }

    /// Returns the name that an `extern crate` item declares.
    pub fn crate_alias(&self) -> &'t str {
        self.from_keyword.word(self.from_keyword.len() - 2)
    }

    /// Returns the tokens before the declaration, which are its outer attributes.
    pub fn attribute_tokens(&self) -> &'t [Token<'t>] {
        &self.tokens[..self.tokens.len() - self.declaration.len()]
    }

    /// Returns the content of each outer attribute.
    pub fn attributes(&self) -> impl Iterator<Item = &'t [Token<'t>]> {
        let before = self.attribute_tokens();
        let groups = before.iter().filter(|token| token.word() == "[");
        groups.map(|group| &group.inner[..])
    }

    /// Returns the content of the first outer attribute of this `name`.
    pub fn attribute(&self, name: &str) -> Option<&'t [Token<'t>]> {
        self.attributes().find(|content| content.word(0) == name)
    }

    /// Returns the closing group: a module's items, an impl's members, a macro's rules or arguments.
    pub fn body(&self) -> Option<&'t Token<'t>> {
        let may_have_semicolon = matches!(self.kind, ItemKind::MacroRules | ItemKind::MacroCall);
        let ending_length = if may_have_semicolon { 2 } else { 1 };
        let mut ending = self.from_keyword.iter().rev().take(ending_length);
        ending.find(|token| token.kind == Kind::Group)
    }

    /// Returns the tokens in [`Item::body`].
    pub fn content(&self) -> &'t [Token<'t>] {
        self.body().map_or(&[], |group| &group.inner)
    }
}

/// Returns the items of a module, an impl or a trait. From unknown syntax on, the rest is one item.
pub fn items<'t>(mut tokens: &'t [Token<'t>]) -> Vec<Item<'t>> {
    let mut items = Vec::new();
    while let Some(first) = tokens.first() {
        let taken = if tokens.word(0) == "#" && tokens.word(1) == "!" {
            3
        } else if first.text == ";"
            || first.text.starts_with("//!")
            || first.text.starts_with("/*!")
        {
            1
        } else {
            let item = Item::starting(tokens).unwrap_or(Item::unknown(tokens));
            items.push(item);
            item.tokens.len()
        };
        tokens = tokens.get(taken..).unwrap_or_default();
    }
    items
}

/// Returns each `macro_rules!` at any depth, without its attributes.
pub fn macro_definitions<'t>(tokens: &'t [Token<'t>]) -> Vec<Item<'t>> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.text == "macro_rules" {
            let item = Item::starting(&tokens[at..]);
            found.extend(item.filter(|it| it.kind == ItemKind::MacroRules));
        } else if token.kind == Kind::Group {
            found.extend(macro_definitions(&token.inner));
        }
    }
    found
}

/// Returns the tokens of the `#[..]` or `#![..]` at an index.
pub fn attribute_at<'t>(tokens: &'t [Token<'t>], at: usize) -> Option<&'t [Token<'t>]> {
    let group_at = at + 1 + usize::from(tokens.word(at + 1) == "!");
    (tokens.word(at) == "#" && tokens.word(group_at) == "[").then(|| &tokens[at..=group_at])
}

/// Returns the index of the first token after the outer attributes and doc comments.
fn skip_attributes(tokens: &[Token]) -> usize {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let next = &tokens[at + 1..];
        at += match token.word() {
            "#" if next.word(0) == "[" => 2,
            // In a macro: `$(#[$attribute])*`.
            "$" if next.len() > 1 && matches!(next.inner(0), [hash, _] if hash.text == "#") => 3,
            doc if doc.starts_with("///") || doc.starts_with("/**") => 1,
            _ => break,
        };
    }
    at
}

/// Returns the index of the first token from `at` on that is no `pub`, `unsafe` or the like.
fn skip_qualifiers(tokens: &[Token], mut at: usize) -> usize {
    while let [token, next, ..] = &tokens[at..] {
        let precedes_keyword = next.kind == Kind::Keyword;
        at += match token.word() {
            "pub" if next.word() == "(" => 2,
            "pub" => 1,
            "extern" if tokens.word(at + 2) == "fn" => 2,
            "extern" | "const" | "async" | "unsafe" | "default" if precedes_keyword => 1,
            _ if token.kind == Kind::Metavariable && precedes_keyword => 1, // `$visibility`
            _ => break,
        };
    }
    at
}

/// Returns the kind of item that starts at its keyword, and the index of its name.
fn classify(rest: &[Token]) -> Option<(ItemKind, Option<usize>)> {
    // This goes by `text`, because `r#type` is no keyword.
    Some(match (rest.first()?.text, rest.word(1)) {
        ("mod", _) => (ItemKind::Module, Some(1)),
        ("use", next) if next != "<" => (ItemKind::Use, None),
        ("extern", "crate") => (ItemKind::ExternCrate, Some(2)),
        ("extern", _) => (ItemKind::Other, None),
        ("struct" | "enum" | "union", next) if next != "!" => (ItemKind::Type, Some(1)),
        ("type", _) => (ItemKind::Alias, Some(1)),
        ("trait", _) => (ItemKind::Trait, Some(1)),
        ("impl", _) => (ItemKind::Impl, None),
        ("fn", _) => (ItemKind::Function, Some(1)),
        ("static", "mut" | "ref") => (ItemKind::Constant, Some(2)),
        ("const" | "static", _) => (ItemKind::Constant, Some(1)),
        ("macro_rules", "!") => (ItemKind::MacroRules, Some(2)),
        _ => (ItemKind::MacroCall, None),
    })
}

/// Returns the number of tokens from the keyword to the end of the item, if it has an end.
fn length(kind: ItemKind, rest: &[Token]) -> Option<usize> {
    let is_last = |at: usize| match (kind, rest.word(at)) {
        (_, ";") => true,
        (ItemKind::Use | ItemKind::Alias | ItemKind::Constant, _) => false,
        // Braces can also hold a generic argument: `Row<{ N + 1 }>`.
        (_, word) => word == "{" && !matches!(rest.word(at + 1), ">" | ","),
    };
    if kind == ItemKind::MacroCall {
        let is_in_path = |token: &Token| token.is_name_like() || token.text == "::";
        let path_length = rest.iter().position(|token| !is_in_path(token))?;
        let name_at = path_length.checked_sub(1)?;
        if !rest.is_macro_call(name_at) {
            return None;
        }
        let arguments_at = name_at + 2;
        if is_last(arguments_at) {
            return Some(arguments_at + 1);
        }
        let has_semicolon = rest.word(arguments_at + 1) == ";";
        return has_semicolon.then_some(arguments_at + 2);
    }
    (0..rest.len()).find(|&at| is_last(at)).map(|last| last + 1)
}
