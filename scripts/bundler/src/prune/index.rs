//! The bundle as a tree of nodes, each of which is kept or dropped as a whole.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::syntax::{Import, Item, Token, TracedText};

pub type Id = usize;

/// The solution's root module.
pub const ROOT: Id = 0;

/// A crate's module in the text to prune.
pub struct LibraryModule<'a> {
    pub name: &'a str,
    pub text: &'a TracedText,
    pub is_ours: bool,
    pub is_kept_whole: bool,
    /// The library's module is empty so far, but might define anything.
    pub is_unread: bool,
}

pub enum Role<'t> {
    Module,
    /// One leaf of a `use`.
    Import(Import<'t>),
    /// An item of an inherent impl, or a method that a trait provides.
    Member,
    /// A macro call, an `extern` block or an unread library: it might define any name and impl.
    Opaque,
    /// Any other macro call: it defines impls, and the names that it is bound to.
    MacroCall {
        defines_traits: bool,
    },
    /// Any other item.
    Plain,
}

pub struct Node<'t> {
    pub role: Role<'t>,
    pub item: Item<'t>,
    /// The module, impl or trait around it.
    pub parent: Id,
    /// The module in which its names are looked up.
    pub module: Id,
    /// The module of its crate.
    pub crate_root: Id,
    /// What stays in any case when this node does: not its members, nor a module's content.
    pub own_tokens: Vec<&'t [Token<'t>]>,
}

/// The names of one module.
#[derive(Default)]
pub struct Names<'t> {
    pub named: HashMap<&'t str, Vec<Id>>,
    /// Globs and opaque nodes.
    pub unnamed: Vec<Id>,
}

pub struct Index<'t> {
    /// In source order, so a parent comes before its children.
    pub nodes: Vec<Node<'t>>,
    pub scopes: HashMap<Id, Names<'t>>,
    /// What each import leads to in the end. Nothing, if that is in `std`.
    pub targets: Vec<Vec<Id>>,
    /// For each module: itself, and those whose names its globs bring in, directly or not. Sorted.
    pub sources: Vec<Vec<Id>>,
    /// `macro_rules!` by crate and name: they are in scope by position, whatever the module.
    pub textual_macros: HashMap<(Id, &'t str), Vec<Id>>,
    /// Every name under which a macro that is not from `std` might be called.
    pub macro_names: HashSet<&'t str>,
    /// Every name that is called as a macro.
    pub called_macros: HashSet<&'t str>,
    pub library_roots: Vec<Id>,
    pub libraries: &'t [LibraryModule<'t>],
}

impl<'t> Index<'t> {
    /// `None` for the solution's own nodes.
    pub fn library_of(&self, id: Id) -> Option<&LibraryModule<'t>> {
        let position = self.library_roots.binary_search(&self.nodes[id].crate_root);
        Some(&self.libraries[position.ok()?])
    }

    pub fn is_ours(&self, id: Id) -> bool {
        self.library_of(id).is_none_or(|library| library.is_ours)
    }

    pub fn ids(&self) -> Range<Id> {
        ROOT..self.nodes.len()
    }

    pub fn is_module(&self, id: Id) -> bool {
        matches!(self.nodes[id].role, Role::Module)
    }

    /// `module`, its parent, and so on up to the root of its crate.
    pub fn ancestors(&self, module: Id) -> impl Iterator<Item = Id> + '_ {
        std::iter::successors(Some(module), |&id| {
            (id != self.nodes[id].crate_root).then(|| self.nodes[id].parent)
        })
    }
}
