//! Cutting the dead nodes out of the text, each with its comments.

use std::collections::HashSet;
use std::ops::Range;

use super::index::{Id, Index, Role, ROOT};
use super::mark::Liveness;
use super::rounds::bytes_of_dead_rounds;
use crate::syntax::{retain_imports, thin_import, Edits, Token, Tokens, TracedText};

/// The text of all crates, with what is known about its nodes.
pub struct Cutter<'t, 'a> {
    pub source: &'a TracedText,
    pub index: &'a Index<'t>,
    pub liveness: &'a [Liveness],
}

impl Cutter<'_, '_> {
    /// Returns the solution, which has these `bytes` of the source, without its dead imports. Its
    /// lines keep their numbers.
    pub fn solution(&self, bytes: Range<usize>) -> TracedText {
        let mut leaves = self.nodes_of_crate(ROOT);
        leaves.retain(|&id| self.is_import(id));
        let mut edits = Edits::default();
        for leaves in self.by_item(&leaves) {
            let is_kept = |last: &Token| self.is_leaf_kept(last, leaves);
            let item = &self.index.nodes[leaves[0]].item;
            thin_import(item, &is_kept, self.source, &mut edits);
        }
        edits.apply_within(bytes, self.source)
    }

    /// Returns what is left of the library whose module is `root` and has these `bytes`.
    pub fn library(&self, root: Id, bytes: Range<usize>) -> TracedText {
        if self.is_dead(root) {
            return TracedText::default();
        }
        let index = self.index;
        let mut ids = self.nodes_of_crate(root);
        ids.retain(|&id| !self.is_dead(index.nodes[id].parent));
        let thinned_modules = self.modules_that_lose_code(&ids);

        let mut edits = Edits::default();
        for nodes in self.by_item(&ids) {
            let first = nodes[0];
            if nodes.iter().all(|&id| self.is_dead(id)) {
                edits.remove(self.bytes_with_comments(first));
                continue;
            }
            for rounds in bytes_of_dead_rounds(index, first, self.liveness) {
                edits.overwrite(rounds, "");
            }
            if !self.is_import(first) {
                continue;
            }
            let node = &index.nodes[first];
            if nodes.iter().any(|&id| self.is_dead(id)) {
                let is_kept = |last: &Token| self.is_leaf_kept(last, nodes);
                let thinned = retain_imports(&node.item, &is_kept).unwrap_or_default();
                edits.replace(node.item.from_keyword.range(), thinned);
            }
            let may_be_unused = thinned_modules.contains(&node.module)
                && nodes
                    .iter()
                    .any(|&id| self.liveness[id] == Liveness::InDoubt);
            if may_be_unused && index.is_ours(root) {
                edits.insert(self.start(first), "#[allow(unused_imports)]\n");
            }
        }
        edits.apply_within(bytes, self.source)
    }

    /// Returns the nodes in the text of a crate, without its `root`.
    fn nodes_of_crate(&self, root: Id) -> Vec<Id> {
        let later = root + 1..self.index.written_ids().end;
        let own = later.take_while(|&id| self.index.nodes[id].crate_root == root);
        own.collect()
    }

    /// Groups `ids` by their item. The leaves of a `use` are the only nodes that share one.
    fn by_item<'n>(&self, ids: &'n [Id]) -> Vec<&'n [Id]> {
        let groups = ids.chunk_by(|&one, &next| self.start(one) == self.start(next));
        groups.collect()
    }

    /// Returns the modules around those of `ids` that are cut out, in whole or in part.
    fn modules_that_lose_code(&self, ids: &[Id]) -> HashSet<Id> {
        let mut modules = HashSet::new();
        for &id in ids {
            let node = &self.index.nodes[id];
            if self.is_dead(id) || node.products.iter().any(|&it| self.is_dead(it)) {
                modules.extend(self.index.ancestors(node.module));
            }
        }
        modules
    }

    /// Tells whether the one of `leaves` that ends in the token `last` stays.
    fn is_leaf_kept(&self, last: &Token, leaves: &[Id]) -> bool {
        leaves.iter().any(|&id| match &self.index.nodes[id].role {
            Role::Import(import) => import.last.start == last.start && !self.is_dead(id),
            _ => false,
        })
    }

    /// Returns the bytes of a node's item, with the `//` comments above it and after it. In the
    /// user's code, a comment with a blank line below it is taken to be about more than this item,
    /// and is not included.
    fn bytes_with_comments(&self, id: Id) -> Range<usize> {
        let mut bytes = self.index.nodes[id].item.tokens.range();
        let gap = &self.source[self.end_of_token_before(id)..bytes.start];
        let blank_line = gap.rfind("\n\n").filter(|_| self.index.is_ours(id));
        let border = blank_line.or(gap.find('\n'));
        if let Some(border) = border.filter(|_| !gap.contains("/*")) {
            bytes.start -= gap[border..].trim_start().len();
        }
        let rest_of_line = self.source[bytes.end..].lines().next().unwrap_or_default();
        if rest_of_line.trim_start().starts_with("//") {
            bytes.end += rest_of_line.len();
        }
        bytes
    }

    fn end_of_token_before(&self, id: Id) -> usize {
        let parent = &self.index.nodes[self.index.nodes[id].parent].item;
        let body = parent.body().expect("it is in a module, impl or trait");
        let before = body.inner.partition_point(|it| it.start < self.start(id));
        let previous = body.inner[..before].last();
        previous.map_or(body.start + 1, Token::end)
    }

    fn start(&self, id: Id) -> usize {
        self.index.nodes[id].item.tokens.range().start
    }

    fn is_dead(&self, id: Id) -> bool {
        self.liveness[id] == Liveness::Dead
    }

    fn is_import(&self, id: Id) -> bool {
        matches!(self.index.nodes[id].role, Role::Import(_))
    }
}
