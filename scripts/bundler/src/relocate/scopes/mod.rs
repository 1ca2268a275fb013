//! What a name means in a module or block of the original crates.
//!
//! rustc takes a name for a crate, or for a `#[macro_use]` macro, only if nothing in scope has it.
//! So a name may be rewritten only after looking through imports and globs.

mod declare;

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use cargo_metadata::Edition;

use super::SOLUTION;
use crate::find::Crate;
use crate::syntax::{Import, Token};

/// The number of a scope. The root of a crate has that crate's index.
pub type ScopeId = usize;

/// The most passes over the imports. Imports of imports settle in a few, but a cycle, which rustc
/// rejects, may never settle.
const MAX_ROUNDS: usize = 32;

/// A name can mean one thing in each namespace. Values are not needed here.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Types,
    Macros,
}

/// What a name means, as far as relocating needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Module(ScopeId),
    /// A macro that the crate of this index exports.
    MacroOf(usize),
    /// The meaning depends on a crate that has not been read yet.
    Unread,
    /// A type, or anything from a crate that is not inlined.
    Other,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum ScopeKind {
    #[default]
    Module,
    /// A block sees the names of the scope around it too.
    Block,
}

/// A module, or a block that declares names.
#[derive(Default)]
struct Scope<'t> {
    krate: usize,
    parent: Option<ScopeId>,
    kind: ScopeKind,
    /// Whether it is the root of a crate that has not been read yet.
    is_unread: bool,
    /// The indices of its bindings by name, with the globs under `*`.
    names: HashMap<&'t str, Vec<usize>>,
}

/// One declaration or import of a name.
struct Binding<'t> {
    scope: ScopeId,
    /// The scope within which it is visible; `None` for `pub`.
    visible_in: Option<ScopeId>,
    /// Its meaning in each [`Namespace`].
    meanings: [Option<Meaning>; 2],
    import: Option<Import<'t>>,
}

/// The scopes of all crates.
pub struct Scopes<'t> {
    crates: &'t [Crate<'t>],
    scopes: Vec<Scope<'t>>,
    bindings: Vec<Binding<'t>>,
    /// The scope that each brace opens, by its crate and its offset.
    at_braces: HashMap<(usize, usize), ScopeId>,
}

impl<'t> Scopes<'t> {
    /// Finds the scopes of `crates`. `tokens` and `is_read` have an entry for each crate.
    pub fn new(crates: &'t [Crate<'t>], tokens: &'t [Vec<Token<'t>>], is_read: &[bool]) -> Self {
        let root = |krate: usize| Scope {
            krate,
            is_unread: !is_read[krate],
            ..Scope::default()
        };
        let mut scopes = Self {
            crates,
            scopes: (0..crates.len()).map(root).collect(),
            bindings: Vec::new(),
            at_braces: HashMap::new(),
        };
        for (root, tokens) in tokens.iter().enumerate() {
            scopes.declare(tokens, root);
        }
        scopes.settle_imports();
        scopes
    }

    /// Returns the scope that `group` opens, or else the one that it stands in.
    pub fn inside(&self, outer: ScopeId, group: &Token) -> ScopeId {
        let key = (self.scopes[outer].krate, group.start);
        self.at_braces.get(&key).copied().unwrap_or(outer)
    }

    /// Returns what the first name of a path means, or `None` if that is left to the preludes.
    pub fn look_up(&self, scope: ScopeId, name: &Token, namespace: Namespace) -> Option<Meaning> {
        let outer = |&id: &ScopeId| self.scopes[id].parent.filter(|_| self.is_block(id));
        let meaning = |id| self.member(id, name.word(), namespace, scope, Some(name));
        // An unread crate does not count as hiding the name. If it did, a path to a crate of that
        // name would not be rewritten, and that crate would never be read.
        successors(Some(scope), outer)
            .filter_map(meaning)
            .find(|&it| it != Meaning::Unread)
    }

    /// Returns what `name` means in `module`, as seen from the scope `viewer`, or `None` if it
    /// means nothing there. An import whose path starts at the token `asker` is skipped, so that
    /// the first `a` of `use a::a` does not resolve to that very import.
    pub fn member(
        &self,
        module: ScopeId,
        name: &str,
        namespace: Namespace,
        viewer: ScopeId,
        asker: Option<&Token>,
    ) -> Option<Meaning> {
        let counts = |binding: &&Binding| {
            let is_visible = binding
                .visible_in
                .is_none_or(|it| self.is_within(viewer, it));
            is_visible && !asker.is_some_and(|token| binding.is_import_starting_at(token))
        };
        let meanings = |module: ScopeId, name: &str, namespace: Namespace| {
            let indices = self.scopes[module].names.get(name).into_iter().flatten();
            let bindings = indices.map(|&index| &self.bindings[index]).filter(counts);
            bindings.filter_map(move |binding| binding.meanings[namespace as usize])
        };
        let mut pending = vec![module];
        let mut seen = HashSet::new();
        let mut may_be_unread = false;
        while let Some(module) = pending.pop() {
            if let Some(meaning) = meanings(module, name, namespace).next() {
                return Some(meaning);
            }
            may_be_unread |= self.scopes[module].is_unread;
            for glob in meanings(module, "*", Namespace::Types) {
                match glob {
                    Meaning::Module(source) if seen.insert(source) => pending.push(source),
                    Meaning::Unread => may_be_unread = true,
                    _ => {}
                }
            }
        }
        may_be_unread.then_some(Meaning::Unread)
    }

    /// Tells whether, anywhere in the solution, `name` is something other than the crate `krate`.
    pub fn solution_hides(&self, name: &str, krate: usize) -> bool {
        let ids = (0..self.scopes.len()).filter(|&id| self.scopes[id].krate == SOLUTION);
        let mut meanings = ids.filter_map(|id| self.member(id, name, Namespace::Types, id, None));
        meanings.any(|meaning| meaning != Meaning::Module(krate) && meaning != Meaning::Unread)
    }

    /// Gives each import its meanings. Imports depend on each other, so this repeats.
    fn settle_imports(&mut self) {
        for _ in 0..MAX_ROUNDS {
            let mut has_changed = false;
            for index in 0..self.bindings.len() {
                let Binding { scope, import, .. } = &self.bindings[index];
                let Some(import) = import else { continue };
                let meanings = [Namespace::Types, Namespace::Macros]
                    .map(|namespace| self.resolve(*scope, import, namespace));
                has_changed |= meanings != self.bindings[index].meanings;
                self.bindings[index].meanings = meanings;
            }
            if !has_changed {
                return;
            }
        }
    }

    /// Returns what an `import` in `scope` means in the namespace `last`, if it means anything.
    fn resolve(&self, scope: ScopeId, import: &Import, last: Namespace) -> Option<Meaning> {
        let krate = self.scopes[scope].krate;
        let is_from_root = self.crates[krate].target.edition == Edition::E2015;
        let mut meaning = Meaning::Module(self.module_around(scope));
        for (at, &segment) in import.path.iter().enumerate() {
            let is_last = at + 1 == import.path.len();
            let namespace = if is_last { last } else { Namespace::Types };
            let Meaning::Module(module) = meaning else {
                break;
            };
            meaning = match segment.word() {
                "crate" | "$crate" => Meaning::Module(krate),
                "self" => meaning,
                "super" => Meaning::Module(self.module_around(self.scopes[module].parent?)),
                name if at > 0 => self.member(module, name, namespace, scope, None)?,
                name => {
                    let start = if is_from_root { krate } else { scope };
                    let is_local = is_from_root || import.leading_colons.is_none();
                    let local = self.look_up(start, segment, namespace).filter(|_| is_local);
                    let root = self.crate_named(krate, name).map(Meaning::Module);
                    local.or(root).unwrap_or(Meaning::Other)
                }
            };
        }
        let is_module = matches!(meaning, Meaning::Module(_));
        (last == Namespace::Types || !is_module).then_some(meaning)
    }

    /// Returns the inlined crate that the crate `user` knows by `name`.
    fn crate_named(&self, user: usize, name: &str) -> Option<usize> {
        let index = self.crates[user].dependencies.get(name).copied();
        let inlined = index.filter(|&index| !self.crates[index].is_provided);
        inlined.or((name == "self").then_some(user))
    }

    fn module_around(&self, mut scope: ScopeId) -> ScopeId {
        while self.is_block(scope) {
            scope = self.scopes[scope].parent.expect("a block is in a module");
        }
        scope
    }

    fn is_block(&self, scope: ScopeId) -> bool {
        self.scopes[scope].kind == ScopeKind::Block
    }

    fn is_within(&self, inner: ScopeId, outer: ScopeId) -> bool {
        successors(Some(inner), |&id| self.scopes[id].parent).any(|id| id == outer)
    }
}

impl Binding<'_> {
    /// Tells whether this is an import whose path starts with this very `token` of the text.
    fn is_import_starting_at(&self, token: &Token) -> bool {
        let start = self.import.as_ref().and_then(|it| it.path.first());
        start.is_some_and(|start| std::ptr::eq(start.text, token.text))
    }
}
