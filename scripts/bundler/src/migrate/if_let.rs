//! `if let` with an `else`, written as a `match`.
//!
//! From edition 2024 on, the temporaries of an `if let` end before its `else`, and those of a
//! `match` still do not. rustc suggests this change only now and then, and never for a `RefCell`.

use anyhow::Result;

use crate::syntax::{lex, Edits, Kind, Token, Tokens, TracedText};

/// One `if` of a chain, by the indices of its tokens.
#[derive(Clone, Copy)]
struct Branch {
    start: usize,
    /// The `=` of an `if let`.
    equals: Option<usize>,
    block: usize,
}

pub fn as_matches(text: &TracedText) -> Result<TracedText> {
    let mut edits = Edits::default();
    rewrite(&lex(text)?, text, &mut edits);
    Ok(edits.apply(text))
}

fn rewrite(tokens: &[Token], text: &str, edits: &mut Edits) {
    for (at, token) in tokens.iter().enumerate() {
        rewrite(&token.inner, text, edits);
        if token.text == "if" && tokens.word_before(at) != "else" {
            rewrite_chain(tokens, at, text, edits);
        }
    }
}

/// Leaves a chain alone unless all of it is plain to see.
fn rewrite_chain(tokens: &[Token], start: usize, text: &str, edits: &mut Edits) -> Option<()> {
    let mut branches = vec![branch_at(tokens, start)?];
    let end = loop {
        let block = branches.last()?.block;
        match (tokens.word(block + 1), tokens.word(block + 2)) {
            ("else", "if") => branches.push(branch_at(tokens, block + 2)?),
            ("else", "{") => break block + 2,
            ("else", _) => return None,
            _ => break branches.pop()?.block,
        }
    };
    let mut closing = String::new();
    for branch in branches {
        let Branch { equals, block, .. } = branch;
        // Only a call makes a temporary with a destructor.
        let has_call = |&at: &usize| tokens[at..block].iter().any(|it| it.word() == "(");
        let Some(equals) = equals.filter(has_call) else {
            continue;
        };
        // After an `else` there must be a block.
        let (opening, closers) = match branch.start == start {
            true => ("match", " }"),
            false => ("{ match", " } }"),
        };
        let pattern = &text[tokens[branch.start + 2..equals].range()];
        edits.replace(tokens[branch.start..=equals].range(), opening);
        edits.insert(tokens[block].start, format!("{{ {pattern} => "));
        edits.replace(tokens[block + 1].range(), "_ =>");
        closing += closers;
    }
    if !closing.is_empty() {
        edits.insert(tokens[end].end(), closing);
    }
    Some(())
}

/// `None` if the condition may have a block of its own, or if this `if` is the guard of an arm.
fn branch_at(tokens: &[Token], start: usize) -> Option<Branch> {
    let find = |from: usize, word| (from..tokens.len()).find(|&at| tokens.word(at) == word);
    let equals = match tokens.word(start + 1) {
        // Not the one in `0..=9`.
        "let" => Some(
            (start..tokens.len())
                .find(|&at| tokens.word(at) == "=" && tokens.word_before(at) != "..")?,
        ),
        _ => None,
    };
    let from = equals.unwrap_or(start) + 1;
    let block = find(from, "{")
        .filter(|&at| tokens[at - 1].kind != Kind::Punct || tokens.word(at - 1) == "?")?;
    let is_plain = |token: &Token| {
        !matches!(
            token.text,
            "=>" | "match" | "if" | "unsafe" | "loop" | "const" | "async"
        )
    };
    (block > from && tokens[from..block].iter().all(is_plain)).then_some(Branch {
        start,
        equals,
        block,
    })
}

#[cfg(test)]
mod tests {
    use super::as_matches;

    #[test]
    fn only_a_branch_with_a_call_and_an_else_is_rewritten() {
        for (written, expected) in [
            (
                "if let P { x: 0..=9 } = f() { 1 } else { 2 }",
                "match f() { P { x: 0..=9 } => { 1 } _ => { 2 } }",
            ),
            (
                "if a { 0 } else if let 1..=2 = f()? { 1 } else if let B = g() { 2 }",
                "if a { 0 } else { match f()? { 1..=2 => { 1 } _ => if let B = g() { 2 } } }",
            ),
        ] {
            assert_eq!(&*as_matches(&written.into()).unwrap(), expected);
        }
        for same in [
            "if let A = a { 1 } else { 2 }",
            "if let A = f() { 1 }",
            "if let A = if f() { a } else { b } { 1 } else { 2 }",
        ] {
            assert_eq!(&*as_matches(&same.into()).unwrap(), same);
        }
    }
}
