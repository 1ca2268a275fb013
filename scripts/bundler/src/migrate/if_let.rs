//! Rewrites an `if let` that has an `else` as a `match`, so that it keeps its meaning in edition
//! 2024.
//!
//! From that edition on, the temporaries of an `if let` are dropped before its `else`, while those
//! of a `match` live to its end. rustc suggests this change only sometimes, and never for a
//! `RefCell`.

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

/// Returns `text` with a `match` for each `if let` whose temporaries would end sooner.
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

/// Rewrites each `if let` with an `else` in the chain whose first `if` is at `start`.
fn rewrite_chain(tokens: &[Token], start: usize, text: &str, edits: &mut Edits) {
    let Some((branches, last_block)) = chain_at(tokens, start) else {
        return;
    };
    let mut closing = String::new();
    for branch in branches {
        let Branch { equals, block, .. } = branch;
        // Only a call makes a temporary with a destructor.
        let has_call = |&at: &usize| tokens[at..block].iter().any(|it| it.word() == "(");
        let Some(equals) = equals.filter(has_call) else {
            continue;
        };
        let head = tokens[branch.start..=equals].range();
        if branch.start == start {
            edits.replace(head, "match");
            closing += " }";
        } else {
            // After an `else` there must be a block.
            edits.replace(head, "{ match");
            closing += " } }";
        }
        let pattern = &text[tokens[branch.start + 2..equals].range()];
        edits.insert(tokens[block].start, format!("{{ {pattern} => "));
        edits.replace(tokens[block + 1].range(), "_ =>");
    }
    if !closing.is_empty() {
        edits.insert(tokens[last_block].end(), closing);
    }
}

/// Returns the branches that have an `else` in the chain at `start`, and the index of its last block.
/// `None` means that some part of the chain cannot be read with certainty.
fn chain_at(tokens: &[Token], start: usize) -> Option<(Vec<Branch>, usize)> {
    let mut branches = Vec::new();
    let mut branch = branch_at(tokens, start)?;
    while tokens.word(branch.block + 1) == "else" {
        branches.push(branch);
        let after_else = branch.block + 2;
        match tokens.word(after_else) {
            "if" => branch = branch_at(tokens, after_else)?,
            "{" => return Some((branches, after_else)),
            _ => return None,
        }
    }
    Some((branches, branch.block))
}

/// Reads the `if` at `start`. `None` means that its condition may have a block of its own, or that
/// it is the guard of an arm.
fn branch_at(tokens: &[Token], start: usize) -> Option<Branch> {
    let mut equals = None;
    if tokens.word(start + 1) == "let" {
        // The `=` in `0..=9` belongs to the pattern.
        let ends_pattern = |&at: &usize| tokens.word(at) == "=" && tokens.word_before(at) != "..";
        equals = Some((start..tokens.len()).find(ends_pattern)?);
    }
    let condition_at = equals.unwrap_or(start) + 1;
    let block = (condition_at..tokens.len()).find(|&at| tokens.word(at) == "{")?;
    let condition = &tokens[condition_at..block];
    let last = condition.last()?;
    let ends_in_operator = last.kind == Kind::Punct && last.text != "?";
    let takes_a_block = |token: &Token| {
        matches!(
            token.text,
            "=>" | "match" | "if" | "unsafe" | "loop" | "const" | "async"
        )
    };
    if ends_in_operator || condition.iter().any(takes_a_block) {
        return None;
    }
    Some(Branch {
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
