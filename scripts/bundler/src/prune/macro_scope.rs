//! Which macro a name means at a place.
//!
//! A `macro_rules!` is in scope from its definition to the end of its module, and past that end if
//! the module has `#[macro_use]`. It hides earlier macros of its name. Apart from that, a macro can
//! be exported or imported, and then paths lead to it as to any item.

use std::collections::HashSet;

use super::index::{Id, Index, Place, Role};
use super::resolve::Resolution;
use crate::syntax::{Item, ItemKind, Kind, Token, Tokens};

impl<'t> Index<'t> {
    /// Returns the names of the bundle's macros, and those under which imports bring them in.
    pub fn names_of_known_macros(&self) -> HashSet<&'t str> {
        let mut names = HashSet::from_iter(self.macro_definitions.keys().map(|&(_, name)| name));
        let is_macro = |&id: &Id| self.kind(id) == ItemKind::MacroRules;
        for id in self.ids() {
            if let Role::Import(import) = &self.nodes[id].role {
                if self.meanings(&id).iter().any(is_macro) {
                    names.extend(import.name());
                }
            }
        }
        names
    }

    /// Resolves a path that can mean a macro or anything else, as that of an import can.
    pub fn resolve_at(&self, place: Place, path: &[&str]) -> Resolution {
        let mut found = self.resolve(place.module, path);
        let [name] = path else {
            return found;
        };
        let in_scope = self.macros_in_scope(place, name);
        let is_settled = in_scope.iter().any(|&id| self.is_certain_macro(id));
        if is_settled && place.node.is_some() {
            found
                .targets
                .retain(|&id| self.kind(id) != ItemKind::MacroRules);
            found.may_be_foreign = false;
        }
        found.needs.extend(&in_scope);
        found.targets.extend(in_scope);
        found.targets.sort_unstable();
        found.targets.dedup();
        found
    }

    /// Resolves the path of a macro call.
    pub fn resolve_macro(&self, place: Place, path: &[&str]) -> Resolution {
        if let [name] = path {
            // A macro of the module itself hides every import. With one from further out, rustc
            // demands that the imports of its name agree, so they are needed.
            let in_scope = self.macros_in_scope(place, name);
            let is_own = |&id: &Id| self.nodes[id].module == place.module;
            if in_scope
                .iter()
                .any(|id| is_own(id) && self.is_certain_macro(*id))
            {
                return Resolution {
                    needs: in_scope.clone(),
                    targets: in_scope,
                    ..Resolution::default()
                };
            }
        }
        let mut found = self.resolve_at(place, path);
        let is_value = |&id: &Id| matches!(self.kind(id), ItemKind::Function | ItemKind::Constant);
        found.needs.retain(|id| !is_value(id));
        found
    }

    /// Tells whether `target`, which `path` has led to, is a macro or an opaque node that holds one
    /// of that name. Every name leads to an opaque node, so that alone says nothing.
    pub fn defines_macro(&self, target: Id, path: &[&str]) -> bool {
        let name = path.last().copied().unwrap_or_default();
        self.kind(target) == ItemKind::MacroRules
            || self.macros_named(target, name).contains(&target)
    }

    /// Returns the macros of this name in the crate of the node `id`.
    fn macros_named<'a>(&'a self, id: Id, name: &'a str) -> Vec<Id> {
        let key = (self.nodes[id].crate_root, name);
        self.macro_definitions
            .get(&key)
            .cloned()
            .unwrap_or_default()
    }

    /// Returns the `macro_rules!` that `name` can mean at `place`, the latest first. An earlier one
    /// counts only if a `cfg` may take the later ones away.
    fn macros_in_scope(&self, place: Place, name: &str) -> Vec<Id> {
        let mut macros = self.macros_named(place.module, name);
        let Some(node) = place.node.filter(|_| !macros.is_empty()) else {
            return macros;
        };
        let here = self.position(node);
        macros.retain(|&id| {
            let outermost = self.modules_reached_by(id).pop();
            self.ancestors(place.module).any(|it| Some(it) == outermost) && self.position(id) < here
        });
        macros.sort_by_cached_key(|&id| self.position(id));
        macros.reverse();
        if let Some(at) = macros.iter().position(|&id| self.is_certain_macro(id)) {
            macros.truncate(at + 1);
        }
        macros
    }

    /// Returns a key that sorts nodes as they would stand in the text with all calls expanded.
    fn position(&self, id: Id) -> Vec<Id> {
        let mut position = Vec::from_iter(self.with_makers(id).filter(|&it| !self.is_round(it)));
        position.reverse();
        position
    }

    /// Returns the module of a macro, and those further out into which `#[macro_use]` carries it.
    fn modules_reached_by(&self, definition: Id) -> Vec<Id> {
        let mut modules = Vec::new();
        for module in self.ancestors(self.nodes[definition].module) {
            modules.push(module);
            if !has_attribute_with(&self.nodes[module].item, &["macro_use"]) {
                break;
            }
        }
        modules
    }

    /// Tells whether `id` is a macro whose existence and scope do not depend on any `cfg`.
    fn is_certain_macro(&self, id: Id) -> bool {
        let mut modules_left = self.modules_reached_by(id);
        modules_left.pop();
        let is_conditional = |&module: &Id| {
            self.is_conditional(module)
                || has_attribute_with(&self.nodes[module].item, &["cfg", "cfg_attr"])
        };
        self.kind(id) == ItemKind::MacroRules
            && !self.is_conditional(id)
            && !modules_left.iter().any(is_conditional)
    }
}

/// The `macro_rules!` that are in scope at one point of a walk through a function.
#[derive(Default)]
pub struct LocalMacros<'t> {
    /// The latest comes last.
    definitions: Vec<LocalMacro<'t>>,
}

struct LocalMacro<'t> {
    item: Item<'t>,
    is_conditional: bool,
}

impl<'t> LocalMacros<'t> {
    /// Adds the macro whose `macro_rules!` stands at `at`, and returns it. Returns `None` if
    /// anything else stands there.
    pub fn define(&mut self, tokens: &'t [Token<'t>], at: usize) -> Option<Item<'t>> {
        if tokens[at].text != "macro_rules" {
            return None;
        }
        let item = Item::starting(&tokens[at..]).filter(|it| it.kind == ItemKind::MacroRules)?;
        let is_attribute =
            |it: &&Token| it.kind == Kind::DocComment || matches!(it.word(), "#" | "[");
        let mut attributes = tokens[..at].iter().rev().take_while(is_attribute);
        self.definitions.push(LocalMacro {
            item,
            is_conditional: attributes.any(|it| it.inner.word(0) == "cfg"),
        });
        Some(item)
    }

    /// Returns the state to go back to at the end of a block.
    pub fn enter_block(&self) -> usize {
        self.definitions.len()
    }

    pub fn leave_block(&mut self, state: usize) {
        self.definitions.truncate(state);
    }

    /// Tells whether a call of `path` can only mean one of these macros.
    pub fn hides(&self, path: &[&str]) -> bool {
        let mut definitions = self.definitions.iter();
        definitions.any(|it| path == [it.item.word()] && !it.is_conditional)
    }

    /// Returns those of these macros that a call of `path` can mean.
    pub fn meanings(&self, path: &[&str]) -> Vec<Item<'t>> {
        let mut meanings = Vec::new();
        for definition in self.definitions.iter().rev() {
            if path == [definition.item.word()] {
                meanings.push(definition.item);
                if !definition.is_conditional {
                    break;
                }
            }
        }
        meanings
    }
}

/// Tells whether one of `words` stands in an outer or an inner attribute of `module`.
fn has_attribute_with(module: &Item, words: &[&str]) -> bool {
    let is_in_attribute =
        |it: &&Token| matches!(it.kind, Kind::Punct | Kind::Group | Kind::DocComment);
    let leading = module.content().iter().take_while(is_in_attribute);
    let leading = &module.content()[..leading.count()];
    let inner_attributes = (0..leading.len())
        .filter(|&at| leading.word_before(at) == "!")
        .map(|at| leading.inner(at));
    let mut tokens = module
        .attributes()
        .chain(inner_attributes)
        .flat_map(Tokens::flattened);
    tokens.any(|token| words.contains(&token.word()))
}
