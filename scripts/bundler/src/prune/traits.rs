//! Which names are in scope for their methods. `x.sorted()` needs the trait without naming it.

use std::collections::{HashMap, HashSet};

use super::index::{Id, Index, Role};
use crate::syntax::{items, ItemKind};

/// The members that a name can make callable just by being in scope.
pub enum Offer<'t> {
    Members(Vec<&'t str>),
    /// Perhaps a trait, from `std` or from a macro, and its members are not known.
    Unknown,
}

impl Offer<'_> {
    pub fn meets(&self, used: &HashSet<&str>) -> bool {
        match self {
            Self::Members(members) => members.iter().any(|member| used.contains(member)),
            Self::Unknown => !used.is_empty(),
        }
    }
}

/// The offer of every definition and import that has one.
pub fn offers<'t>(index: &Index<'t>) -> HashMap<Id, Offer<'t>> {
    let mut offers = HashMap::new();
    for id in index.ids() {
        let node = &index.nodes[id];
        let offer = match &node.role {
            Role::Import(import) if index.meanings(&id).is_empty() || import.is_glob() => {
                let may_be_trait = match (import.name(), &import.words()[..]) {
                    (None, _) => index.may_define_any_name(id),
                    (_, [.., parent, name]) => is_camel_case(name) && !is_camel_case(parent),
                    _ => false,
                };
                may_be_trait.then_some(Offer::Unknown)
            }
            Role::Member => None,
            _ => offer_of(index, index.meanings(&id)),
        };
        offers.extend(offer.map(|offer| (id, offer)));
    }
    offers
}

fn offer_of<'t>(index: &Index<'t>, definitions: &[Id]) -> Option<Offer<'t>> {
    let mut members = Vec::new();
    for node in definitions.iter().map(|&id| &index.nodes[id]) {
        match node.role {
            _ if node.item.kind == ItemKind::Trait => {
                members.extend(items(node.item.content()).iter().map(|it| it.word()))
            }
            Role::Opaque
            | Role::MacroCall {
                defines_traits: true,
            } => return Some(Offer::Unknown),
            _ => {}
        }
    }
    // A member without a name is a macro call.
    match members.contains(&"") {
        true => Some(Offer::Unknown),
        false => (!members.is_empty()).then_some(Offer::Members(members)),
    }
}

fn is_camel_case(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
