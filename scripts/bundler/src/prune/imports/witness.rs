//! What Cargo's build calls, as evidence against names that only look like another crate's.

use std::collections::HashSet;

use super::Unseen;
use crate::prune::index::{Id, Index, Role};
use crate::prune::traits::Offer;
use crate::syntax::{ItemKind, Token, Tokens};

/// Every name in the paths of the functions that the user's code calls in Cargo's build.
pub type Called = HashSet<String>;

pub struct Witness<'t> {
    called: &'t Called,
    unseen: Unseen,
}

impl<'t> Witness<'t> {
    pub fn new(called: &'t Called, index: &Index, tokens: &'t [Token<'t>]) -> Self {
        let theirs = index.library_roots.iter().find(|&&id| !index.is_ours(id));
        let end = theirs.map_or(usize::MAX, |&id| index.nodes[id].item.tokens.range().start);
        let mut unseen = Unseen::default();
        unseen.add(tokens, end);
        Self { called, unseen }
    }

    /// Whether `name`, which can mean `targets`, is not one of those. It may be a variable.
    pub fn rules_out(&self, index: &Index, name: &str, targets: &[Id]) -> bool {
        let is_idle = |&id: &Id| {
            let item = &index.nodes[id].item;
            item.kind == ItemKind::Function
                && !index.is_ours(id)
                && !self.called.contains(item.word())
        };
        !targets.is_empty() && targets.iter().all(is_idle) && !self.unseen.names.contains(name)
    }

    /// Whether code of the user's that calls the members `used` may do so through `id`.
    pub fn allows(&self, index: &Index, id: Id, offer: &Offer, used: &HashSet<&str>) -> bool {
        // Behind an import, the definition may be unread, made by a macro, or not in the bundle.
        let imported = match &index.nodes[id].role {
            Role::Import(import) if import.is_from_std() => return true,
            Role::Import(import) if !import.is_glob() => import.words().pop(),
            _ => None,
        };
        let is_called = |&definition: &Id| {
            let item = &index.nodes[definition].item;
            let name = (item.kind == ItemKind::Trait)
                .then(|| item.word())
                .or(imported);
            let library = index.library_of(definition).filter(|it| !it.is_ours);
            library.is_none_or(|it| self.called.contains(name.unwrap_or(it.name)))
        };
        let definitions = index.meanings(&id);
        definitions.is_empty() && imported.is_none_or(|name| self.called.contains(name))
            || definitions.iter().any(is_called)
            || offer.meets(
                &self
                    .unseen
                    .members
                    .iter()
                    .filter_map(|it| used.get(&**it).copied())
                    .collect(),
            )
    }
}
