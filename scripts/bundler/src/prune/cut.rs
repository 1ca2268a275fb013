//! Cutting the dead nodes out of the text, each with its comments.

use std::collections::HashSet;
use std::ops::Range;

use super::index::{Id, Index, LibraryModule, Role};
use super::mark::Liveness;
use crate::syntax::{retain_imports, thin_import, Edits, Token, Tokens, TracedText};

/// What is left of `library`, whose module is `root` and whose text ends at `end` in `source`.
pub fn cut(
    source: &TracedText,
    end: usize,
    library: &LibraryModule,
    root: Id,
    index: &Index,
    liveness: &[Liveness],
) -> TracedText {
    let start = |id: Id| index.nodes[id].item.tokens.range().start;
    let is_dead = |id: Id| liveness[id] == Liveness::Dead;
    if is_dead(root) {
        return TracedText::default();
    }
    let ids: Vec<Id> = (root + 1..index.nodes.len())
        .take_while(|&id| index.nodes[id].crate_root == root)
        .filter(|&id| !is_dead(index.nodes[id].parent))
        .collect();

    let dead = ids.iter().filter(|&&id| is_dead(id));
    let thinned: HashSet<Id> = dead
        .flat_map(|&id| index.ancestors(index.nodes[id].module))
        .collect();

    let mut edits = Edits::default();
    // The leaves of a `use` are the only nodes that share an item.
    for nodes in ids.chunk_by(|&one, &other| start(one) == start(other)) {
        let item = &index.nodes[nodes[0]].item;
        let is_ours = library.is_ours;
        if nodes.iter().all(|&id| is_dead(id)) {
            let gap_start = gap_start(index, nodes[0]);
            edits.remove(with_comments(
                source,
                gap_start,
                item.tokens.range(),
                is_ours,
            ));
            continue;
        }
        if nodes.iter().any(|&id| is_dead(id)) {
            let is_kept = |last: &Token| is_kept(last, nodes, index, liveness);
            edits.replace(
                item.from_keyword.range(),
                retain_imports(item, &is_kept).unwrap_or_default(),
            );
        }
        let may_be_unused = thinned.contains(&index.nodes[nodes[0]].module)
            && nodes.iter().any(|&id| liveness[id] == Liveness::InDoubt);
        if is_ours && may_be_unused && matches!(index.nodes[nodes[0]].role, Role::Import(_)) {
            edits.insert(start(nodes[0]), "#[allow(unused_imports)]\n");
        }
    }
    edits.apply_within(end - library.text.len()..end, source)
}

/// The solution without its dead imports. Its lines keep their numbers.
pub fn cut_solution(source: &TracedText, index: &Index, liveness: &[Liveness]) -> TracedText {
    let start = |id: Id| index.nodes[id].item.tokens.range().start;
    let own = index.ids().take_while(|&id| index.library_of(id).is_none());
    let leaves = Vec::from_iter(own.filter(|&id| matches!(index.nodes[id].role, Role::Import(_))));
    let mut edits = Edits::default();
    for nodes in leaves.chunk_by(|&one, &other| start(one) == start(other)) {
        let is_kept = |last: &Token| is_kept(last, nodes, index, liveness);
        thin_import(&index.nodes[nodes[0]].item, &is_kept, source, &mut edits);
    }
    edits.apply(source)
}

/// Whether the one of `leaves` that ends in `last` stays.
fn is_kept(last: &Token, leaves: &[Id], index: &Index, liveness: &[Liveness]) -> bool {
    leaves.iter().any(|&id| {
        matches!(&index.nodes[id].role, Role::Import(import) if import.last.start == last.start)
            && liveness[id] != Liveness::Dead
    })
}

/// The end of the last token before a node.
fn gap_start(index: &Index, id: Id) -> usize {
    let node = &index.nodes[id];
    let start = node.item.tokens.range().start;
    let body = index.nodes[node.parent]
        .item
        .body()
        .expect("it is in a module, impl or trait");
    let before = body.inner.partition_point(|token| token.start < start);
    body.inner[..before]
        .last()
        .map_or(body.start + 1, Token::end)
}

/// Widens an item to the `//` comments above it and after it. In our own code, a comment with a
/// blank line between it and the item is about something more, and stays.
fn with_comments(
    source: &str,
    gap_start: usize,
    item: Range<usize>,
    is_ours: bool,
) -> Range<usize> {
    let gap = &source[gap_start..item.start];
    let border = if is_ours { gap.rfind("\n\n") } else { None }.or(gap.find('\n'));
    let comments = border
        .filter(|_| !gap.contains("/*"))
        .map_or("", |at| gap[at..].trim_start());
    let rest_of_line = source[item.end..].lines().next().unwrap_or_default();
    let trailing = if rest_of_line.trim_start().starts_with("//") {
        rest_of_line
    } else {
        ""
    };
    item.start - comments.len()..item.end + trailing.len()
}
