//! Fragments: the types, expressions and so on that a macro's variables stand for.
//!
//! A macro that is passed another macro's `$t:ty` sees one token, and cannot look into it. Such a
//! fragment is **sealed** here: it is a group whose text names its kind.

mod lengths;

use super::parts::token_length;
use super::{copy, CannotExpand};
use crate::syntax::{Kind, Token, Tokens};

/// The text of a sealed fragment is this character, which no source has, and then its kind.
const SEAL: char = '\0';

/// The text for each kind of sealed fragment. `ident`, `lifetime` and `tt` are not sealed.
const SEALED_TEXTS: [&str; 10] = [
    "\0block",
    "\0expr",
    "\0item",
    "\0literal",
    "\0meta",
    "\0pat",
    "\0path",
    "\0stmt",
    "\0ty",
    "\0vis",
];

/// The tokens that one variable has matched.
pub struct Fragment<'t> {
    pub name: &'t str,
    pub kind: &'t str,
    pub tokens: &'t [Token<'t>],
}

impl<'t> Fragment<'t> {
    /// Returns the tokens that stand in place of the variable.
    pub fn sealed(&self) -> Vec<Token<'t>> {
        let kind = self
            .kind
            .trim_end_matches("_2021")
            .trim_end_matches("_param");
        let Some(text) = SEALED_TEXTS.iter().find(|text| text[1..] == *kind) else {
            return copy(self.tokens);
        };
        let inner = match self.tokens {
            [only] if sealed_kind(only).is_some() => copy(&only.inner),
            tokens => copy(tokens),
        };
        vec![Token {
            kind: Kind::Group,
            text,
            start: self.tokens.range().start,
            inner,
        }]
    }
}

/// Puts the content of each sealed fragment in its place, so that `tokens` read like written code.
/// An expression stays one group, and so does what another macro will be given.
pub fn unsealed(tokens: Vec<Token>) -> Vec<Token> {
    let mut plain: Vec<Token> = Vec::with_capacity(tokens.len());
    for mut token in tokens {
        if sealed_kind(&token).is_some_and(|kind| kind != "expr") {
            plain.extend(unsealed(token.inner));
            continue;
        }
        if token.kind == Kind::Group && !ends_with_macro_name(&plain) {
            token.inner = unsealed(token.inner);
        }
        plain.push(token);
    }
    plain
}

/// Tells whether a group after `tokens` holds a macro's arguments or its rules.
fn ends_with_macro_name(tokens: &[Token]) -> bool {
    match tokens {
        [.., name, bang] if bang.text == "!" => name.is_name_like(),
        [.., keyword, _, _] => keyword.text == "macro_rules",
        _ => false,
    }
}

fn sealed_kind<'t>(token: &Token<'t>) -> Option<&'t str> {
    token.text.strip_prefix(SEAL)
}

/// Returns the number of tokens in the fragment of this `kind` that `tokens` start with, or `None`
/// if none can start so. As in rustc, the first token alone decides that.
pub fn fragment_length(kind: &str, tokens: &[Token]) -> Result<Option<usize>, CannotExpand> {
    let Some(first) = tokens.first() else {
        return Ok(None);
    };
    if !can_start(kind, tokens) {
        return Ok(None);
    }
    let length = match kind {
        "tt" => Some(token_length(tokens)),
        "ident" | "lifetime" | "block" => Some(1),
        "literal" => Some(if first.text == "-" { 2 } else { 1 }),
        "ty" => lengths::type_with_bounds(tokens),
        "path" => lengths::path(tokens),
        "expr" | "expr_2021" => lengths::expression(tokens),
        "pat" | "pat_param" => lengths::pattern(tokens),
        "meta" => lengths::meta(tokens),
        "vis" => Some(lengths::visibility(tokens)),
        "item" => lengths::item(tokens),
        "stmt" => lengths::statement(tokens),
        _ => None,
    };
    length.map(Some).ok_or(CannotExpand)
}

/// Tells whether a fragment of this `kind` can start with the first of `tokens`, which must not be
/// empty.
fn can_start(kind: &str, tokens: &[Token]) -> bool {
    let first = &tokens[0];
    if let Some(sealed) = sealed_kind(first) {
        return can_start_with_sealed(kind, sealed, &first.inner);
    }
    let is_word = matches!(first.kind, Kind::Name | Kind::Keyword) && first.text != "_";
    let is_among = |words: &str| words.split(' ').any(|word| word == first.word());
    // `-=` and the like start nothing, although `-` does.
    let is_assignment = tokens.word_before(token_length(tokens)) == "=" && first.text != "..";
    match kind {
        "tt" | "item" | "stmt" | "vis" => true,
        _ if is_assignment => false,
        "ident" => is_word,
        "lifetime" => first.kind == Kind::Lifetime,
        "block" => first.word() == "{",
        "literal" => first.kind == Kind::Literal || is_among("- true false"),
        "path" | "meta" => is_word || first.text == "::",
        "ty" => {
            matches!(first.kind, Kind::Name | Kind::Lifetime)
                || is_among("( [ ! * & ? < :: dyn extern fn for impl unsafe")
        }
        "pat" | "pat_param" => {
            matches!(first.kind, Kind::Name | Kind::Keyword | Kind::Literal)
                || is_among("( [ & - .. < :: |")
        }
        _ => {
            matches!(first.kind, Kind::Name | Kind::Literal | Kind::Lifetime)
                || is_among("( [ { ! - * | & .. < :: # true false")
                || is_among(
                    "async break continue for if loop match move return static unsafe while",
                )
                || first.text == "const" && tokens.word(1) == "{"
        }
    }
}

/// Tells whether a fragment of this `kind` can start with a sealed fragment of the kind `sealed`,
/// which holds `content`.
fn can_start_with_sealed(kind: &str, sealed: &str, content: &[Token]) -> bool {
    match kind {
        "tt" | "item" | "stmt" | "vis" => true,
        "ident" | "lifetime" => false,
        "block" => matches!(sealed, "block" | "expr" | "stmt"),
        "literal" => {
            let length = fragment_length(kind, content).ok().flatten();
            matches!(sealed, "literal" | "expr") && length == Some(content.len())
        }
        "ty" => matches!(sealed, "ty" | "path"),
        "expr" | "expr_2021" => matches!(sealed, "expr" | "literal" | "path" | "block"),
        _ => !matches!(sealed, "block" | "item" | "vis"),
    }
}
