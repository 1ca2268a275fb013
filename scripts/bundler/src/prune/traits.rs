//! Finds the traits and imports that are needed only for their methods. `x.sorted()` needs its
//! trait in scope, but does not name it.

use std::collections::{HashMap, HashSet};

use super::index::{Id, Index, Role};
use crate::syntax::{items, Import, Item, ItemKind};

/// The members that a name can make callable just by being in scope.
pub enum Offer<'t> {
    Members(Vec<&'t str>),
    /// The name may be a trait, from `std` or from an opaque node, whose members are not known.
    Unknown,
}

impl Offer<'_> {
    /// Tells whether one of the members that are `used` may come from this offer.
    pub fn meets(&self, used: &HashSet<&str>) -> bool {
        match self {
            Self::Members(members) => members.iter().any(|member| used.contains(member)),
            Self::Unknown => !used.is_empty(),
        }
    }
}

/// Returns the offer of every definition and import that has one.
pub fn offers<'t>(index: &Index<'t>) -> HashMap<Id, Offer<'t>> {
    let mut offers = HashMap::new();
    for id in index.ids() {
        let offer = match &index.nodes[id].role {
            Role::Import(import) if import.is_glob() => {
                index.may_define_any_name(id).then_some(Offer::Unknown)
            }
            Role::Import(import) if index.meanings(&id).is_empty() => {
                is_named_like_a_trait(import).then_some(Offer::Unknown)
            }
            Role::Member => None,
            _ => offer_of(index, index.meanings(&id)),
        };
        offers.extend(offer.map(|offer| (id, offer)));
    }
    offers
}

/// Returns the offer of a name that can mean `definitions`, unless none of them is a trait.
fn offer_of<'t>(index: &Index<'t>, definitions: &[Id]) -> Option<Offer<'t>> {
    let mut members = Vec::new();
    for &id in definitions {
        let node = &index.nodes[id];
        if matches!(node.role, Role::Opaque) {
            return Some(Offer::Unknown);
        }
        if node.item.kind == ItemKind::Trait {
            members.extend(items(node.item.content()).iter().map(Item::word));
        }
    }
    // A member without a name is a macro call.
    if members.contains(&"") {
        return Some(Offer::Unknown);
    }
    (!members.is_empty()).then_some(Offer::Members(members))
}

/// Tells whether `import` ends in `module::CamelCase`. `Enum::Variant` is no trait.
fn is_named_like_a_trait(import: &Import) -> bool {
    match import.words()[..] {
        [.., parent, name] => is_camel_case(name) && !is_camel_case(parent),
        _ => false,
    }
}

fn is_camel_case(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)
}
