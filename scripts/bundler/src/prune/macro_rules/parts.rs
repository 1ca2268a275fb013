//! Either side of a macro's rule, as a tree of parts.

use super::CannotExpand;
use crate::syntax::{Kind, Token, Tokens};

/// The operators that the lexer leaves in pieces and a macro sees as one token, longest first.
const OPERATORS: [&str; 21] = [
    "<<=", ">>=", "...", "..=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "^=", "&=", "|=", "<-",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Pattern,
    Body,
}

pub enum Part<'t> {
    /// One token that stands for itself, or the pieces of one operator.
    Plain(&'t [Token<'t>]),
    Group(&'t Token<'t>, Vec<Part<'t>>),
    Variable(Variable<'t>),
    Repetition(Repetition<'t>),
}

/// `$name:kind` in a pattern, or `$name` in a body.
pub struct Variable<'t> {
    pub name: &'t str,
    /// The kind of fragment, such as `ty`. It is empty in a body.
    pub kind: &'t str,
    pub tokens: &'t [Token<'t>],
}

/// `$(parts) separator operator`.
pub struct Repetition<'t> {
    pub parts: Vec<Part<'t>>,
    pub separator: &'t [Token<'t>],
    /// `*`, `+` or `?`.
    pub operator: &'t str,
    /// The names of the variables in `parts`, at any depth.
    pub names: Vec<&'t str>,
}

/// Parses one side of a rule.
pub fn parts_of<'t>(
    mut tokens: &'t [Token<'t>],
    side: Side,
) -> Result<Vec<Part<'t>>, CannotExpand> {
    let mut parts = Vec::new();
    while let Some(first) = tokens.first() {
        let part = if first.text == "$" && tokens.word(1) == "(" {
            Part::Repetition(take_repetition(&mut tokens, side)?)
        } else if let Some(variable) = take_variable(&mut tokens, side) {
            Part::Variable(variable)
        } else if first.kind == Kind::Group {
            take_token(&mut tokens);
            Part::Group(first, parts_of(&first.inner, side)?)
        } else {
            Part::Plain(take_token(&mut tokens))
        };
        if first.kind != Kind::DocComment {
            parts.push(part);
        }
    }
    Ok(parts)
}

/// Returns how many of `tokens` make the first token that a macro sees.
pub fn token_length(tokens: &[Token]) -> usize {
    let [first, second, ..] = tokens else {
        return tokens.len();
    };
    if first.kind != Kind::Punct || second.kind != Kind::Punct {
        return 1;
    }
    let mut lengths = OPERATORS.iter().filter_map(|it| spelling(it, tokens));
    lengths.next().unwrap_or(1)
}

/// Returns how many touching tokens at the start of `tokens` spell `operator`, if they do.
fn spelling(operator: &str, tokens: &[Token]) -> Option<usize> {
    let mut rest = operator;
    for (at, token) in tokens.iter().enumerate() {
        if at > 0 && tokens[at - 1].end() != token.start {
            return None;
        }
        rest = rest.strip_prefix(token.text)?;
        if rest.is_empty() {
            return Some(at + 1);
        }
    }
    None
}

impl<'t> Part<'t> {
    /// Tells whether one of the variables `names` stands in this part.
    pub fn uses_any(&self, names: &[&str]) -> bool {
        let mut used = Vec::new();
        self.add_names(&mut used);
        used.iter().any(|name| names.contains(name))
    }

    fn add_names(&self, names: &mut Vec<&'t str>) {
        match self {
            Self::Plain(_) => {}
            Self::Group(_, parts) => parts.iter().for_each(|part| part.add_names(names)),
            Self::Variable(variable) => names.push(variable.name),
            Self::Repetition(repetition) => names.extend(&repetition.names),
        }
    }
}

fn take_token<'t>(tokens: &mut &'t [Token<'t>]) -> &'t [Token<'t>] {
    let (token, rest) = tokens.split_at(token_length(tokens));
    *tokens = rest;
    token
}

fn take_variable<'t>(tokens: &mut &'t [Token<'t>], side: Side) -> Option<Variable<'t>> {
    let all = *tokens;
    let (name, mut length) = match all {
        [first, ..] if first.kind == Kind::Metavariable => (first.text.trim_start_matches('$'), 1),
        // A macro that defines a macro gets its `$` as an argument, apart from the name.
        [first, name, ..] if first.text == "$" && name.kind == Kind::Name => (name.text, 2),
        _ => return None,
    };
    let mut kind = "";
    if side == Side::Pattern {
        kind = all.get(length + 1)?.text;
        length += 2;
    }
    *tokens = &all[length..];
    Some(Variable {
        name,
        kind,
        tokens: &all[..length],
    })
}

fn take_repetition<'t>(
    tokens: &mut &'t [Token<'t>],
    side: Side,
) -> Result<Repetition<'t>, CannotExpand> {
    let parts = parts_of(tokens.inner(1), side)?;
    *tokens = &tokens[2..];
    let is_operator = |it: &[Token]| it.len() == 1 && matches!(it.word(0), "*" | "+" | "?");
    let mut separator: &[Token] = &[];
    let mut operator = take_token(tokens);
    if !is_operator(operator) {
        separator = operator;
        operator = take_token(tokens);
    }
    if !is_operator(operator) {
        return Err(CannotExpand);
    }
    let mut names = Vec::new();
    parts.iter().for_each(|part| part.add_names(&mut names));
    Ok(Repetition {
        parts,
        separator,
        operator: operator.word(0),
        names,
    })
}
