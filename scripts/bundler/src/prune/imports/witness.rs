//! Uses the calls in Cargo's build to rule out names that only look like another crate's functions
//! or methods.

use std::collections::HashSet;

use super::Unseen;
use crate::prune::index::{Id, Index, Role};
use crate::prune::traits::Offer;
use crate::syntax::{ItemKind, Token, Tokens};

/// Every name in the paths of the functions that the user's code calls in Cargo's build.
pub type Called = HashSet<String>;

/// The calls of Cargo's build, and the names in the code that this build has left out.
pub struct Witness<'t> {
    called: &'t Called,
    unseen: Unseen,
}

impl<'t> Witness<'t> {
    /// Makes the witness for a bundle with these `tokens`, in which the user's crates come first.
    pub fn new(called: &'t Called, index: &Index, tokens: &'t [Token<'t>]) -> Self {
        let theirs = index.library_roots.iter().find(|&&id| !index.is_ours(id));
        let end = theirs.map_or(usize::MAX, |&id| index.nodes[id].item.tokens.range().start);
        let mut unseen = Unseen::default();
        unseen.add(tokens, end);
        Self { called, unseen }
    }

    /// Tells whether `name` means none of its `targets`, since those are other people's functions
    /// that are never called. The name is then a variable.
    pub fn rules_out(&self, index: &Index, name: &str, targets: &[Id]) -> bool {
        let is_uncalled = |&id: &Id| {
            let item = &index.nodes[id].item;
            item.kind == ItemKind::Function
                && !index.is_ours(id)
                && !self.called.contains(item.word())
        };
        !targets.is_empty() && targets.iter().all(is_uncalled) && !self.unseen.names.contains(name)
    }

    /// Tells whether the user's code may call one of the members `used` through the node `id`,
    /// which has this `offer`.
    pub fn allows(&self, index: &Index, id: Id, offer: &Offer, used: &HashSet<&str>) -> bool {
        self.may_be_called(index, id) || offer.meets(&self.unseen_members_among(used))
    }

    /// Tells whether Cargo's build may call something of the trait that the node `id` stands for.
    fn may_be_called(&self, index: &Index, id: Id) -> bool {
        // Behind an import, the definition may be unread, opaque, or not in the bundle.
        let imported_name = match &index.nodes[id].role {
            Role::Import(import) if import.is_from_std() => return true,
            Role::Import(import) if !import.is_glob() => import.words().pop(),
            _ => None,
        };
        let definitions = index.meanings(&id);
        if definitions.is_empty() {
            return imported_name.is_none_or(|name| self.called.contains(name));
        }
        definitions.iter().any(|&definition| {
            let Some(library) = index.library_of(definition).filter(|it| !it.is_ours) else {
                return true;
            };
            let item = &index.nodes[definition].item;
            let name = match item.kind {
                ItemKind::Trait => item.word(),
                _ => imported_name.unwrap_or(library.name),
            };
            self.called.contains(name)
        })
    }

    fn unseen_members_among<'u>(&self, used: &HashSet<&'u str>) -> HashSet<&'u str> {
        let unseen = self.unseen.members.iter();
        let both = unseen.filter_map(|member| used.get(member.as_str()));
        both.copied().collect()
    }
}
