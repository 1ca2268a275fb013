//! The rules of one macro: which of them a call can use, and what items each gives.

use crate::syntax::{Item, Kind, Token, Tokens};

/// The right-hand side of each of `rules` whose pattern might match `arguments`.
pub fn bodies_for<'t>(rules: &'t [Token<'t>], arguments: &[Token]) -> Vec<&'t [Token<'t>]> {
    let is_open = arguments.iter().any(|it| it.text.starts_with('$'));
    let arrows = (1..rules.len()).filter(|&at| rules.word(at) == "=>");
    let possible = arrows.filter(|&at| is_open || might_match(rules.inner(at - 1), arguments));
    possible.map(|at| rules.inner(at + 1)).collect()
}

/// A fragment other than a name, and a repetition, are taken to match any tokens.
fn might_match(mut pattern: &[Token], arguments: &[Token]) -> bool {
    // The numbers of arguments that the pattern so far can have used up, in rising order.
    let mut used = vec![0];
    while let Some((first, &least)) = pattern.first().zip(used.first()) {
        let is_repeater = |at: usize| matches!(pattern.word(at), "*" | "+" | "?");
        let length = match (first.kind, first.text) {
            (Kind::Metavariable, _) => 3,
            // A separator can have several characters, and can itself be `*`, `+` or `?`.
            (_, "$") => (2..pattern.len())
                .find(|&at| is_repeater(at) && !(at == 2 && is_repeater(3)))
                .map_or(pattern.len(), |at| at + 1),
            _ => 1,
        };
        if length == 1 || first.kind == Kind::Metavariable && pattern.word(2) == "ident" {
            used.retain(|&at| {
                at < arguments.len() && (length > 1 || arguments.word(at) == first.word())
            });
            used.iter_mut().for_each(|at| *at += 1);
        } else {
            used = (least..=arguments.len()).collect();
        }
        pattern = pattern.get(length..).unwrap_or_default();
    }
    // A pattern sees a doc comment as an attribute.
    used.contains(&arguments.len()) || arguments.iter().any(|it| it.kind == Kind::DocComment)
}

/// The items in a rule's right-hand side, or `None` if it is too free-form to tell. A rule with a
/// statement has none, because a call among items cannot use it.
pub fn items_of<'t>(body: &'t [Token<'t>]) -> Option<Vec<Item<'t>>> {
    let mut items = Vec::new();
    match split(body, &mut items) {
        Ok(()) => Some(items),
        Err(rest) => starts_statement(rest).then(Vec::new),
    }
}

/// Looks into repetitions. The error is the tokens from which it could not go on.
fn split<'t>(
    mut tokens: &'t [Token<'t>],
    items: &mut Vec<Item<'t>>,
) -> Result<(), &'t [Token<'t>]> {
    while let Some(first) = tokens.first() {
        let taken = match Item::starting(tokens) {
            Some(item) => {
                items.push(item);
                item.tokens.len()
            }
            None if first.text == "$" => split(tokens.inner(1), items).map(|()| 2)?,
            // What ends a repetition.
            None if matches!(first.text, "*" | "+" | "?" | ";") => 1,
            None => return Err(tokens),
        };
        tokens = tokens.get(taken..).unwrap_or_default();
    }
    Ok(())
}

fn starts_statement(tokens: &[Token]) -> bool {
    match tokens[0].kind {
        Kind::Keyword => matches!(
            tokens.word(0),
            "let" | "if" | "match" | "for" | "while" | "loop" | "return"
        ),
        Kind::Metavariable => matches!(
            tokens.word(1),
            "." | "=" | "+" | "-" | "*" | "(" | "[" | "as"
        ),
        Kind::Name => tokens.word(0) != "macro_rules" && tokens.word(0) != "union",
        Kind::Literal | Kind::Group => true,
        _ => false,
    }
}
