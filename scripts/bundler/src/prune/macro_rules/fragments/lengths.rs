//! Where a fragment ends.
//!
//! Each function returns the number of tokens in the fragment that its `tokens` start with, or
//! `None` if it cannot tell. Brackets hide most of Rust's grammar, so little of it is needed.

use super::sealed_kind;
use crate::prune::macro_rules::parts::token_length;
use crate::syntax::{Item, Kind, Token, Tokens};

/// Measures a type that may go on with `+`, as `dyn Debug + Send` does.
pub fn type_with_bounds(tokens: &[Token]) -> Option<usize> {
    let mut length = single_type(tokens)?;
    while tokens.word(length) == "+" {
        length = after(length + 1, tokens, single_type)?;
    }
    Some(length)
}

fn single_type(tokens: &[Token]) -> Option<usize> {
    let first = tokens.first()?;
    match first.word() {
        "&" if tokens.get(1)?.kind == Kind::Lifetime => after(2, tokens, single_type),
        "extern" if tokens.get(1)?.kind == Kind::Literal => after(2, tokens, single_type),
        "&" | "*" | "?" | "const" | "dyn" | "extern" | "impl" | "mut" | "unsafe" => {
            after(1, tokens, single_type)
        }
        "for" => after(after(1, tokens, angle_brackets)?, tokens, single_type),
        "fn" => after(1, tokens, signature),
        "!" | "(" | "[" => Some(1),
        "<" => after(angle_brackets(tokens)?, tokens, path),
        _ if first.kind == Kind::Lifetime => Some(1),
        _ => {
            let length = path(tokens)?;
            let is_macro_call = tokens.is_macro_call(length - 1);
            Some(if is_macro_call { length + 2 } else { length })
        }
    }
}

/// Measures a path as a type has it, with generic arguments.
pub fn path(tokens: &[Token]) -> Option<usize> {
    if sealed_kind(tokens.first()?).is_some() {
        return Some(1);
    }
    let mut length = usize::from(tokens.word(0) == "::");
    loop {
        if tokens.get(length)?.kind != Kind::Name {
            return None;
        }
        length += 1;
        if tokens.word(length) == "::" && tokens.word(length + 1) == "<" {
            length += 1;
        }
        let is_comparison = tokens.word(length + 1) == "=";
        match tokens.word(length) {
            "<" if !is_comparison => length = after(length, tokens, angle_brackets)?,
            "(" => length = after(length, tokens, signature)?,
            _ => {}
        }
        if tokens.word(length) != "::" {
            return Some(length);
        }
        length += 1;
    }
}

/// Measures `(parameters) -> Type`, where the type may be left out.
fn signature(tokens: &[Token]) -> Option<usize> {
    if tokens.word(1) == "->" {
        after(2, tokens, single_type)
    } else {
        Some(1)
    }
}

fn angle_brackets(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// Measures an expression. It ends at a separator, or where one operand follows another.
pub fn expression(tokens: &[Token]) -> Option<usize> {
    // Whether these start an expression depends on the edition of the macro.
    if matches!(tokens.word(0), "_" | "const") {
        return None;
    }
    let mut length = 0;
    let mut is_after_operand = false;
    while let Some(token) = tokens.get(length) {
        if matches!(token.text, "," | ";" | "=>") || is_after_operand && is_operand(token) {
            break;
        }
        let rest = &tokens[length..];
        let opens_generics = token.text == "<" && !is_after_operand;
        let precedes_type = matches!(token.text, "as" | "->");
        length += if opens_generics {
            angle_brackets(rest)?
        } else if precedes_type {
            after(1, rest, single_type)?
        } else if token.text == "|" && !is_after_operand {
            closure_parameters(rest)?
        } else {
            token_length(rest)
        };
        is_after_operand = opens_generics
            || precedes_type
            || is_operand(token)
            || token.kind == Kind::Group
            || matches!(token.text, "?" | "await");
    }
    Some(length)
}

/// Tells whether `token` is an operand that cannot continue another, as `(arguments)` can.
fn is_operand(token: &Token) -> bool {
    matches!(token.kind, Kind::Name | Kind::Literal)
        || matches!(token.text, "true" | "false")
        || sealed_kind(token).is_some_and(|kind| kind != "block")
}

fn closure_parameters(tokens: &[Token]) -> Option<usize> {
    let inside = tokens[1..].iter().position(|token| token.text == "|")?;
    Some(inside + 2)
}

/// Measures a pattern, unless it has a `|`, which belongs to it only from edition 2021 on.
pub fn pattern(tokens: &[Token]) -> Option<usize> {
    let mut length = 0;
    while let Some(token) = tokens.get(length) {
        let follows_operand = length > 0 && is_operand(&tokens[length - 1]);
        length = match token.text {
            "," | "=>" | "=" | "if" | "in" => break,
            _ if follows_operand && is_operand(token) => break,
            "|" => return None,
            "<" => after(length, tokens, angle_brackets)?,
            _ => length + token_length(&tokens[length..]),
        };
    }
    Some(length)
}

/// Measures the content of an attribute.
pub fn meta(tokens: &[Token]) -> Option<usize> {
    let mut length = 1;
    while tokens.word(length) == "::" || tokens.word_before(length) == "::" {
        length += 1;
    }
    match tokens.word(length) {
        "=" => after(length + 1, tokens, expression),
        "(" | "[" | "{" => Some(length + 1),
        _ => Some(length),
    }
}

/// Measures a visibility, which may be empty.
pub fn visibility(tokens: &[Token]) -> usize {
    let restriction = tokens.inner(1).word(0);
    let is_restricted =
        tokens.word(1) == "(" && matches!(restriction, "crate" | "in" | "self" | "super");
    match tokens.word(0) {
        "pub" if is_restricted => 2,
        "pub" => 1,
        _ => usize::from(tokens.first().and_then(sealed_kind) == Some("vis")),
    }
}

pub fn item(tokens: &[Token]) -> Option<usize> {
    match sealed_kind(tokens.first()?) {
        Some("item") => Some(1),
        Some("vis") => after(1, tokens, item),
        _ if tokens.word(0) == "#" => after(2, tokens, item),
        _ => Item::starting(tokens).map(|item| item.tokens.len()),
    }
}

/// Measures a statement, if it is an expression.
pub fn statement(tokens: &[Token]) -> Option<usize> {
    if super::can_start("expr", tokens) {
        expression(tokens)
    } else {
        sealed_kind(tokens.first()?).map(|_| 1)
    }
}

/// Returns `skipped` plus the length that `measure` gives for the tokens after those.
fn after(
    skipped: usize,
    tokens: &[Token],
    measure: fn(&[Token]) -> Option<usize>,
) -> Option<usize> {
    Some(skipped + measure(tokens.get(skipped..)?)?)
}
