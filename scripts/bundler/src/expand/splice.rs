//! The edits that put the output of procedural macros in the place of their calls.

use std::ops::Range;

use anyhow::Result;

use super::calls::{Call, MacroKind};
use super::layout::{margin_at, text_of};
use crate::syntax::{
    attribute_at, items, lex, macro_definitions, Edits, Item, ItemKind, Kind, Token, Tokens,
    TracedText,
};

/// The edits for all calls that are not inside another one.
pub struct Round {
    pub edits: Edits,
    /// Whether some call was inside one that is expanded now, and so needs another round.
    pub has_left_inner_calls: bool,
}

/// The code that one call replaces or adds to.
#[derive(Clone, Copy)]
enum Target<'t> {
    /// An item with an attribute macro or a derive.
    Item(Item<'t>),
    /// `path!(..)`, which has the first `length` tokens of `rest`. `before` precedes it in the same
    /// brackets, and `is_in_block` tells whether those are braces.
    Invocation {
        before: &'t [Token<'t>],
        rest: &'t [Token<'t>],
        length: usize,
        is_in_block: bool,
    },
}

/// A target with its calls. Only derives share a target.
struct Job<'t> {
    target: Target<'t>,
    calls: Vec<&'t Call>,
}

/// Returns the edits of `text` for its `calls`, which must be in the order that rustc made them in.
pub fn round(text: &TracedText, calls: &[Call]) -> Result<Round> {
    let tokens = lex(text)?;
    let definitions = macro_definitions(&tokens);
    let mut jobs: Vec<Job> = Vec::new();
    let mut has_left_inner_calls = false;
    for call in calls {
        let target = target_of(call, &tokens, true);
        let range = target.map_or(call.start..call.start + 1, Target::range);
        let overlaps = |job: &&mut Job| {
            let other = job.target.range();
            other.start < range.end && range.start < other.end
        };
        if let Some(job) = jobs.iter_mut().find(overlaps) {
            if job.target.range() == range && job.is_joined_by(call) {
                job.calls.push(call);
            } else {
                has_left_inner_calls = true;
            }
        } else if let Some(target) = target.filter(|it| !it.varies(&definitions)) {
            let calls = vec![call];
            jobs.push(Job { target, calls });
        }
    }
    let mut edits = Edits::default();
    for job in &jobs {
        job.add_edits(text, &mut edits)?;
    }
    Ok(Round {
        edits,
        has_left_inner_calls,
    })
}

/// Finds the code of `call` in `tokens`. `None` means that a `macro_rules!` has put the call together.
fn target_of<'t>(call: &Call, tokens: &'t [Token<'t>], is_in_block: bool) -> Option<Target<'t>> {
    let at = tokens.partition_point(|token| token.end() <= call.start);
    let token = tokens.get(at)?;
    if let MacroKind::FunctionLike = call.kind {
        if token.kind != Kind::Group {
            return invocation_at(tokens, at, is_in_block);
        }
    } else if token.text == "#" {
        return item_with_attribute_at(tokens, at);
    } else if tokens.word_before(at) == "#" {
        return item_with_attribute_at(tokens, at - 1);
    }
    target_of(call, &token.inner, token.word() == "{")
}

fn invocation_at<'t>(tokens: &'t [Token<'t>], at: usize, is_in_block: bool) -> Option<Target<'t>> {
    let (before, rest) = tokens.split_at(at);
    let is_in_path = |token: &&Token| token.is_name_like() || token.text == "::";
    let name_at = rest.iter().take_while(is_in_path).count().checked_sub(1)?;
    if !rest.is_macro_call(name_at) {
        return None;
    }
    Some(Target::Invocation {
        before,
        rest,
        length: name_at + 3,
        is_in_block,
    })
}

/// Returns the item that has the attribute whose `#` is at the index `at`.
fn item_with_attribute_at<'t>(tokens: &'t [Token<'t>], at: usize) -> Option<Target<'t>> {
    let start = without_closing_attributes(&tokens[..at]).len();
    Item::starting(&tokens[start..]).map(Target::Item)
}

/// Returns `tokens` without the outer attributes and doc comments at their end.
fn without_closing_attributes<'t>(mut tokens: &'t [Token<'t>]) -> &'t [Token<'t>] {
    loop {
        tokens = match tokens {
            [rest @ .., hash, group] if hash.text == "#" && group.word() == "[" => rest,
            [rest @ .., doc] if doc.text.starts_with("///") || doc.text.starts_with("/**") => rest,
            _ => return tokens,
        };
    }
}

impl<'t> Target<'t> {
    fn tokens(self) -> &'t [Token<'t>] {
        match self {
            Self::Item(item) => item.tokens,
            Self::Invocation { rest, length, .. } => &rest[..length],
        }
    }

    fn range(self) -> Range<usize> {
        self.tokens().range()
    }

    /// Returns whether the target is inside one of the `macro_rules!` `definitions`, and uses its
    /// metavariables. Each call of that macro then gives another output, so no single text can
    /// replace it.
    fn varies(self, definitions: &[Item]) -> bool {
        let start = self.range().start;
        let is_in_a_definition = definitions
            .iter()
            .any(|it| it.tokens.range().contains(&start));
        let tokens = self.tokens().flattened();
        is_in_a_definition && tokens.iter().any(|it| it.text.starts_with('$'))
    }
}

impl Job<'_> {
    /// Returns whether `call`, which has the same target, is one more derive of it.
    fn is_joined_by(&self, call: &Call) -> bool {
        let is_derive = |it: &Call| matches!(it.kind, MacroKind::Derive { .. });
        is_derive(call)
            && self
                .calls
                .iter()
                .all(|it| is_derive(it) && it.start != call.start)
    }

    fn add_edits(&self, text: &TracedText, edits: &mut Edits) -> Result<()> {
        let call = self.calls[0];
        match (self.target, &call.kind) {
            (Target::Item(item), MacroKind::Derive { .. }) => {
                add_derived(&item, &self.calls, text, edits);
            }
            (Target::Item(item), _) => replace_item(&item, call, text, edits),
            (
                Target::Invocation {
                    before,
                    rest,
                    length,
                    is_in_block,
                },
                _,
            ) => {
                let output = text_of(&call.output, text, call.start);
                let is_statement = is_in_block && is_whole_statement(before, rest, length);
                let tokens = lex(&output)?;
                if is_statement {
                    let drops_semicolon = rest.word(length) == ";" && needs_no_semicolon(&tokens);
                    let replaced = &rest[..length + usize::from(drops_semicolon)];
                    edits.replace(replaced.range(), output.clone());
                } else if tokens.len() == 1 && tokens.word(0) != "{" {
                    edits.replace(self.target.range(), output.clone());
                } else {
                    // An output is one operand, whatever operators it has.
                    edits.replace(self.target.range(), output.between("(", ")"));
                }
            }
        }
        Ok(())
    }
}

/// Returns whether the first `length` tokens of `rest` are a statement or an item, and no operand.
fn is_whole_statement(before: &[Token], rest: &[Token], length: usize) -> bool {
    let starts_statement = match without_closing_attributes(before) {
        [] => true,
        [.., hash, bang, _] if hash.text == "#" && bang.text == "!" => true,
        [.., last] => matches!(last.word(), ";" | "{") || last.kind == Kind::DocComment,
    };
    let has_braces = rest.word(length - 1) == "{";
    let ends_statement = match rest.word(length) {
        "" | ";" => true,
        "." | "?" | "=>" => false,
        _ => has_braces,
    };
    starts_statement && ends_statement
}

/// Returns whether `output` is complete without a `;` after it. A `;` after an item is an error.
fn needs_no_semicolon(output: &[Token]) -> bool {
    let ends_in_semicolon = output.word_before(output.len()) == ";";
    let is_item =
        |item: &Item| item.kind != ItemKind::Other || item.from_keyword.word(0) == "extern";
    ends_in_semicolon || items(output).iter().all(is_item)
}

/// Replaces `item` by the output of its attribute macro. An earlier attribute that the macro was
/// not given, such as a `derive`, stays in front.
fn replace_item(item: &Item, call: &Call, text: &TracedText, edits: &mut Edits) {
    let mut at = 0;
    loop {
        let earlier = attribute_at(item.tokens, at).unwrap_or(&item.tokens[at..=at]);
        if earlier.range().end > call.start {
            break;
        }
        if call.input_starts.contains(&earlier.range().start) {
            edits.remove(earlier.range());
        }
        at += earlier.len();
    }
    edits.replace(
        item.tokens[at..].range(),
        text_of(&call.output, text, call.start),
    );
}

/// Puts the output of the derive `calls` after `item`, and removes those derives and their helper
/// attributes from it.
fn add_derived(item: &Item, calls: &[&Call], text: &TracedText, edits: &mut Edits) {
    let mut all_helpers = Vec::new();
    let mut outputs = TracedText::default();
    let margin = margin_at(text, item.tokens.range().start);
    for call in calls {
        if let MacroKind::Derive { helpers } = &call.kind {
            all_helpers.extend(helpers.iter().map(String::as_str));
        }
        if !call.output.is_empty() {
            outputs.push_str(&format!("\n{margin}"));
            outputs.push(&text_of(&call.output, text, call.start));
        }
    }
    let starts = Vec::from_iter(calls.iter().map(|call| call.start));
    remove_attributes(item.tokens, &starts, &all_helpers, edits);
    let end = item.tokens.range().end;
    edits.overwrite(end..end, outputs);
}

/// Removes from `tokens`, at any depth, the `helpers` and the derives that have one of the `starts`.
fn remove_attributes(tokens: &[Token], starts: &[usize], helpers: &[&str], edits: &mut Edits) {
    let is_expanded = |path: &&[Token]| starts.contains(&path.range().start);
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        if let Some(attribute @ [_, group]) = attribute_at(tokens, at) {
            let name = group.inner.word(0);
            let derives = group.inner.inner(1).comma_separated();
            let is_spent = name == "derive" && derives.iter().all(is_expanded);
            if is_spent || helpers.contains(&name) {
                edits.remove(attribute.range());
                at += attribute.len();
                continue;
            }
        }
        if token.text == "derive" {
            for entry in tokens.inner(at + 1).split_inclusive(|it| it.text == ",") {
                if is_expanded(&entry) {
                    edits.remove(entry.range());
                }
            }
        }
        remove_attributes(&token.inner, starts, helpers, edits);
        at += 1;
    }
}
