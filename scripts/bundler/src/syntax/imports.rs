//! The leaves of a `use` tree.

use super::edits::Edits;
use super::items::{Item, ItemKind};
use super::tokens::{Token, Tokens};

/// One leaf: `a::b`, `a::b as c` or `a::*`.
#[derive(Clone, Debug)]
pub struct Import<'t> {
    /// The segments, without a closing `self` or `*`.
    pub path: Vec<&'t Token<'t>>,
    /// The `::` before the path.
    pub leading_colons: Option<&'t Token<'t>>,
    pub rename: Option<&'t Token<'t>>,
    /// The leaf's last token, which tells it from the others.
    pub last: &'t Token<'t>,
}

impl<'t> Import<'t> {
    pub fn is_glob(&self) -> bool {
        self.last.text == "*"
    }

    /// Returns the name that it brings into scope; a glob has none.
    pub fn name(&self) -> Option<&'t str> {
        let name = self.rename.or(self.path.last().copied())?;
        (!self.is_glob()).then(|| name.word())
    }

    pub fn is_from_std(&self) -> bool {
        let first = self.path.first();
        first.is_some_and(|it| matches!(it.word(), "std" | "core" | "alloc"))
    }

    /// Returns the segments of its path.
    pub fn words(&self) -> Vec<&'t str> {
        self.path.iter().map(|segment| segment.word()).collect()
    }
}

/// Returns the `use` items at any depth, but for those in a macro's rules or arguments, which may be
/// expanded more than once.
pub fn use_items<'t>(mut tokens: &'t [Token<'t>]) -> Vec<Item<'t>> {
    let mut found = Vec::new();
    while let Some(token) = tokens.first() {
        let is_taken = |it: &Item| matches!(it.kind, ItemKind::Use | ItemKind::MacroRules);
        let item = Item::starting(tokens).filter(is_taken);
        found.extend(item.filter(|it| it.kind == ItemKind::Use));
        found.extend(use_items(&token.inner));
        let step = if tokens.is_macro_call(0) { 3 } else { 1 };
        tokens = &tokens[item.map_or(step, |it| it.tokens.len())..];
    }
    found
}

/// Returns the leaves of a `use` item, in order.
pub fn imports<'t>(item: &Item<'t>) -> Vec<Import<'t>> {
    let mut found = Vec::new();
    collect(tree_of(item), Vec::new(), &mut found);
    found
}

/// Returns the new text for a `use` item from its keyword on, with only the leaves whose last token
/// passes `keep`. `None` means that no leaf does.
pub fn retain_imports(item: &Item, keep: &dyn Fn(&Token) -> bool) -> Option<String> {
    Some(format!("use {};", retain(tree_of(item), keep)?))
}

/// Cuts the leaves that do not pass `keep` out of a `use` in `source`, and keeps its lines.
pub fn thin_import(item: &Item, keep: &dyn Fn(&Token) -> bool, source: &str, edits: &mut Edits) {
    if imports(item).iter().all(|leaf| keep(leaf.last)) {
        return;
    }
    let (range, text) = match retain_imports(item, keep) {
        Some(text) => (item.from_keyword.range(), text),
        None => (item.tokens.range(), String::new()),
    };
    let line_ends = "\n".repeat(source[range.clone()].matches('\n').count());
    edits.overwrite(range, text + &line_ends);
}

/// Returns the tokens between `use` and `;`.
fn tree_of<'t>(item: &Item<'t>) -> &'t [Token<'t>] {
    &item.from_keyword[1..item.from_keyword.len() - 1]
}

/// Adds the leaves of `tree` to `found`. `written` are the tokens of the path that leads to it.
fn collect<'t>(
    tree: &'t [Token<'t>],
    mut written: Vec<&'t Token<'t>>,
    found: &mut Vec<Import<'t>>,
) {
    let Some((last, before)) = tree.split_last() else {
        return;
    };
    if last.word() == "{" {
        written.extend(before);
        for branch in last.inner.comma_separated() {
            collect(branch, written.clone(), found);
        }
        return;
    }
    written.extend(tree.iter().take_while(|token| token.text != "as"));
    let leading_colons = written.first().copied().filter(|first| first.text == "::");
    written.retain(|token| token.is_name_like());
    if written.len() > 1 && written.last().is_some_and(|end| end.text == "self") {
        written.pop();
    }
    found.push(Import {
        path: written,
        leading_colons,
        rename: (before.word_before(before.len()) == "as").then_some(last),
        last,
    });
}

/// Returns the text of `tree` with only the leaves that pass `keep`, if any does.
fn retain(tree: &[Token], keep: &dyn Fn(&Token) -> bool) -> Option<String> {
    let (last, before) = tree.split_last()?;
    let mut prefix = String::new();
    for token in before {
        prefix += if token.text == "as" {
            " as "
        } else {
            token.text
        };
    }
    if last.word() != "{" {
        return keep(last).then(|| prefix + last.text);
    }
    let branches = last.inner.comma_separated().into_iter();
    let kept: Vec<String> = branches.filter_map(|branch| retain(branch, keep)).collect();
    match &kept[..] {
        [] => None,
        [only] if !only.starts_with("self") => Some(prefix + only),
        _ => Some(format!("{prefix}{{{}}}", kept.join(", "))),
    }
}
