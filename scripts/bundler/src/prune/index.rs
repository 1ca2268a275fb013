//! The bundle as a tree of nodes, each of which is kept or dropped as a whole.

use std::collections::{HashMap, HashSet};
use std::iter::successors;
use std::ops::Range;

use super::globs::KnownWays;
use super::macro_rules::TokenStore;
use crate::syntax::{Import, Item, ItemKind, Token, TracedText};

/// The position of a node in [`Index::nodes`].
pub type Id = usize;

/// The solution's root module.
pub const ROOT: Id = 0;

/// A crate's module in the text to prune.
pub struct LibraryModule<'a> {
    pub name: &'a str,
    pub text: &'a TracedText,
    pub is_ours: bool,
    pub is_kept_whole: bool,
    /// Whether the library has not been read yet. Its module is then empty, but might define
    /// anything.
    pub is_unread: bool,
}

/// What a node is to the pruner.
pub enum Role<'t> {
    Module,
    /// One leaf of a `use`.
    Import(Import<'t>),
    /// An item of an inherent impl, or a method that a trait provides.
    Member,
    /// A macro call that has been expanded. The items that it makes are nodes of their own.
    MacroCall(ExpandedCall),
    /// One round of a repetition in the arguments of such a call, with its bytes in the text.
    Round(Range<usize>),
    /// Any other macro call, an `extern` block or an unread library. It might define any name and
    /// any impl.
    Opaque,
    /// Any other item.
    Plain,
}

/// What the expansion of a macro call has relied on.
pub struct ExpandedCall {
    /// The macros that the call can mean. There are several if a `cfg` chooses among them.
    pub macros: Vec<Id>,
    /// Those macros, and the modules and imports on the way to them.
    pub needs: Vec<Id>,
    /// The offset of the rule that it uses, in the first macro that has one for it.
    pub rule: usize,
}

/// An item, or a part of one that can be dropped by itself.
pub struct Node<'t> {
    pub role: Role<'t>,
    pub item: Item<'t>,
    /// The module, impl or trait around it.
    pub parent: Id,
    /// The module in which its names are looked up.
    pub module: Id,
    /// The module of its crate.
    pub crate_root: Id,
    /// The tokens that stay whenever this node does. They do not include its members or a module's
    /// content, which are nodes of their own.
    pub own_tokens: Vec<&'t [Token<'t>]>,
    /// The macro call or the round that it comes from, or the function that exports this macro. It
    /// is `None` for any other node of the text.
    pub maker: Option<Id>,
    /// The nodes whose maker it is.
    pub products: Vec<Id>,
}

/// The names of one module.
#[derive(Default)]
pub struct Names<'t> {
    pub named: HashMap<&'t str, Vec<Id>>,
    /// Globs and opaque nodes.
    pub unnamed: Vec<Id>,
}

/// Where a name is looked up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub module: Id,
    /// The node in that module, or `None` for any. It decides which `macro_rules!` are in scope.
    pub node: Option<Id>,
}

/// All nodes of a bundle, and the names that lead to them.
pub struct Index<'t> {
    /// First come the nodes of the text, in its order, and then those that macro calls make. A
    /// parent comes before its children.
    pub nodes: Vec<Node<'t>>,
    pub scopes: HashMap<Id, Names<'t>>,
    /// Every name that any module or any `macro_rules!` has.
    pub bound_names: HashSet<&'t str>,
    /// For each import, the definitions that it leads to. There are none if those are in `std`.
    pub targets: Vec<Vec<Id>>,
    /// For each module: itself, and those whose names its globs bring in, directly or not. Sorted.
    pub sources: Vec<Vec<Id>>,
    pub known_ways: KnownWays,
    /// Whether a name has been added since `targets` and `sources` were worked out.
    pub has_unlinked_names: bool,
    /// The nodes that define a `macro_rules!`, by the root of their crate and the macro's name.
    pub macro_definitions: HashMap<(Id, &'t str), Vec<Id>>,
    /// Every name under which a macro that is not from `std` might be called.
    pub macro_names: HashSet<&'t str>,
    /// The module of each of `libraries`.
    pub library_roots: Vec<Id>,
    pub libraries: &'t [LibraryModule<'t>],
    pub token_store: &'t TokenStore<'t>,
}

impl<'t> Index<'t> {
    /// Returns the library that a node is in, or `None` for the solution's own nodes.
    pub fn library_of(&self, id: Id) -> Option<&LibraryModule<'t>> {
        let position = self.library_roots.binary_search(&self.nodes[id].crate_root);
        Some(&self.libraries[position.ok()?])
    }

    /// Tells whether a node is in the solution or in a library of the user's workspace.
    pub fn is_ours(&self, id: Id) -> bool {
        self.library_of(id).is_none_or(|library| library.is_ours)
    }

    pub fn ids(&self) -> Range<Id> {
        ROOT..self.nodes.len()
    }

    /// Returns the nodes that stand in the text, and that no macro call has made.
    pub fn written_ids(&self) -> Range<Id> {
        ROOT..self.nodes.partition_point(|node| node.maker.is_none())
    }

    pub fn kind(&self, id: Id) -> ItemKind {
        self.nodes[id].item.kind
    }

    pub fn is_module(&self, id: Id) -> bool {
        matches!(self.nodes[id].role, Role::Module)
    }

    pub fn is_round(&self, id: Id) -> bool {
        matches!(self.nodes[id].role, Role::Round(_))
    }

    pub fn place_of(&self, id: Id) -> Place {
        Place {
            module: self.nodes[id].module,
            node: Some(id),
        }
    }

    /// Returns `module`, its parent, and so on up to the root of its crate.
    pub fn ancestors(&self, module: Id) -> impl Iterator<Item = Id> + use<'_, 't> {
        successors(Some(module), |&id| {
            let node = &self.nodes[id];
            (id != node.crate_root).then_some(node.parent)
        })
    }

    /// Returns `id`, its maker, and so on up to a node of the text.
    pub fn with_makers(&self, id: Id) -> impl Iterator<Item = Id> + use<'_, 't> {
        successors(Some(id), |&id| self.nodes[id].maker)
    }

    /// Tells whether a `cfg` that is left to the judge decides if the node exists.
    pub fn is_conditional(&self, id: Id) -> bool {
        self.with_makers(id).any(|id| {
            let node = &self.nodes[id];
            let has_several_meanings =
                matches!(&node.role, Role::MacroCall(call) if call.macros.len() > 1);
            has_several_meanings || node.item.attribute("cfg").is_some()
        })
    }
}

impl Place {
    pub fn anywhere_in(module: Id) -> Self {
        Self { module, node: None }
    }
}
