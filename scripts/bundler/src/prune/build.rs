//! Building the index from the bundle's tokens.

use std::collections::{HashMap, HashSet};

use anyhow::{ensure, Result};

use super::index::{Id, Index, LibraryModule, Names, Node, Role, ROOT};
use super::macro_calls::{definitions, macros_defined, Definitions};
use crate::syntax::{imports, items, Item, ItemKind, Kind, Token, Tokens};

pub fn index<'t>(tokens: &'t [Token<'t>], libraries: &'t [LibraryModule<'t>]) -> Result<Index<'t>> {
    let all = tokens.flattened();
    let calls = all
        .windows(3)
        .filter(|it| it[1].text == "!" && it[2].kind == Kind::Group);
    let mut index = Index {
        nodes: Vec::new(),
        scopes: HashMap::from([(ROOT, Names::default())]),
        targets: Vec::new(),
        sources: Vec::new(),
        textual_macros: HashMap::new(),
        macro_names: macro_names(&all),
        called_macros: calls.map(|call| call[0].word()).collect(),
        library_roots: Vec::new(),
        libraries,
    };
    index.nodes.push(Node {
        role: Role::Module,
        item: Item::unknown(&[]),
        parent: ROOT,
        module: ROOT,
        crate_root: ROOT,
        own_tokens: Vec::new(),
    });
    let items = items(tokens);
    let (solution, modules) = items.split_at(items.len().saturating_sub(libraries.len()));
    ensure!(
        modules
            .iter()
            .map(Item::word)
            .eq(libraries.iter().map(|library| library.name)),
        "the solution has an item in a syntax that the bundler does not know"
    );
    for &item in solution {
        index.add_item(item, ROOT, ROOT);
    }
    for (&module, library) in modules.iter().zip(libraries) {
        let id = index.nodes.len();
        index.library_roots.push(id);
        index.add_item(module, ROOT, id);
        if library.is_unread {
            index.add_item(Item::unknown(&[]), id, id);
        }
    }
    // Imports lead to macros, whose calls define names, to which other imports lead.
    index.link_imports();
    index.name_macro_calls();
    index.link_imports();
    Ok(index)
}

impl<'t> Index<'t> {
    fn add_item(&mut self, item: Item<'t>, module: Id, crate_root: Id) {
        let id = self.nodes.len();
        let node = |role, own_tokens| Node {
            role,
            item,
            parent: module,
            module,
            crate_root,
            own_tokens,
        };
        let header = &item.tokens[..item.tokens.len().saturating_sub(1)];
        match item.kind {
            ItemKind::Module => {
                self.nodes.push(node(Role::Module, Vec::new()));
                self.scopes.insert(id, Names::default());
                for child in items(item.content()) {
                    self.add_item(child, id, crate_root);
                }
            }
            ItemKind::Use => {
                for import in imports(&item) {
                    self.bind(module, import.name(), self.nodes.len());
                    self.nodes.push(node(Role::Import(import), Vec::new()));
                }
            }
            ItemKind::Impl | ItemKind::Trait => {
                self.nodes.push(node(Role::Plain, vec![header]));
                self.add_members(id);
            }
            ItemKind::Other => {
                self.nodes.push(node(Role::Opaque, vec![item.tokens]));
                self.bind(module, None, id);
            }
            ItemKind::MacroRules => {
                self.nodes.push(node(Role::Plain, Vec::new()));
                self.textual_macros
                    .entry((crate_root, item.word()))
                    .or_default()
                    .push(id);
                if item.attribute("macro_export").is_some() {
                    self.bind(ROOT, Some(item.word()), id);
                }
                return;
            }
            _ => self.nodes.push(node(Role::Plain, vec![item.tokens])),
        }
        if item.name.is_some() {
            self.bind(module, Some(item.word()), id);
        }
    }

    fn add_members(&mut self, owner: Id) {
        let Node {
            item,
            module,
            crate_root,
            ..
        } = self.nodes[owner];
        if item
            .impl_header()
            .is_some_and(|header| header.trait_path.is_some())
        {
            // An override is called without being named, so a trait's impl stays whole.
            self.nodes[owner].own_tokens = vec![item.tokens];
            return;
        }
        for member in items(item.content()) {
            let has_default_body = member.kind == ItemKind::Function && member.body().is_some();
            if item.kind == ItemKind::Trait && !has_default_body {
                self.nodes[owner].own_tokens.push(member.tokens);
                continue;
            }
            let own_tokens = vec![member.tokens];
            self.nodes.push(Node {
                role: Role::Member,
                item: member,
                parent: owner,
                module,
                crate_root,
                own_tokens,
            });
        }
    }

    fn name_macro_calls(&mut self) {
        for id in self.ids() {
            let Node {
                item,
                module,
                crate_root,
                ref role,
                ..
            } = self.nodes[id];
            if item.kind != ItemKind::MacroCall || matches!(role, Role::Member) {
                continue;
            }
            let macros = macros_defined(self, &item, module);
            let definitions = definitions(self, &item, module).filter(|_| macros.is_empty());
            for name in macros {
                self.textual_macros
                    .entry((crate_root, name))
                    .or_default()
                    .push(id);
                self.bind(ROOT, Some(name), id); // In case it is exported.
            }
            self.nodes[id].role = match definitions {
                Some(Definitions { names, has_traits }) => {
                    names
                        .into_iter()
                        .for_each(|name| self.bind(module, Some(name), id));
                    Role::MacroCall {
                        defines_traits: has_traits,
                    }
                }
                None => {
                    self.bind(module, None, id);
                    Role::Opaque
                }
            };
        }
    }

    fn bind(&mut self, module: Id, name: Option<&'t str>, id: Id) {
        let scope = self.scopes.entry(module).or_default();
        match name {
            Some(name) => scope.named.entry(name).or_default().push(id),
            None => scope.unnamed.push(id),
        }
    }
}

fn macro_names<'t>(all: &[&Token<'t>]) -> HashSet<&'t str> {
    let names = all
        .windows(3)
        .filter(|window| window[0].text == "macro_rules" || window[1].text == "as");
    names.map(|window| window[2].word()).collect()
}
