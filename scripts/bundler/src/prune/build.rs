//! Building the index from the bundle's tokens.

use std::collections::{HashMap, HashSet};

use anyhow::{ensure, Result};

use super::globs::KnownWays;
use super::index::{Id, Index, LibraryModule, Names, Node, Role, ROOT};
use super::macro_rules::TokenStore;
use crate::syntax::{imports, items, Item, ItemKind, Token, Tokens};

/// Where a new node goes. The fields are those of a [`Node`].
#[derive(Clone, Copy)]
pub struct Home {
    pub parent: Id,
    pub module: Id,
    pub crate_root: Id,
    pub maker: Option<Id>,
}

/// Indexes `tokens`, which are those of the solution followed by those of `libraries`.
pub fn index<'t>(
    tokens: &'t [Token<'t>],
    libraries: &'t [LibraryModule<'t>],
    token_store: &'t TokenStore<'t>,
) -> Result<Index<'t>> {
    let items = items(tokens);
    let (solution, modules) = items.split_at(items.len().saturating_sub(libraries.len()));
    let expected_names = libraries.iter().map(|library| library.name);
    ensure!(
        modules.iter().map(Item::word).eq(expected_names),
        "the solution has an item in a syntax that the bundler does not know"
    );

    let mut index = Index {
        nodes: Vec::new(),
        scopes: HashMap::new(),
        bound_names: HashSet::new(),
        targets: Vec::new(),
        sources: Vec::new(),
        known_ways: KnownWays::default(),
        has_unlinked_names: false,
        macro_definitions: HashMap::new(),
        macro_names: macro_names(tokens),
        library_roots: Vec::new(),
        libraries,
        token_store,
    };
    let root = Home {
        parent: ROOT,
        module: ROOT,
        crate_root: ROOT,
        maker: None,
    };
    index.add_module(Item::unknown(&[]), root);
    for &item in solution {
        index.add_item(item, root);
    }
    for (&module, library) in modules.iter().zip(libraries) {
        let crate_root = index.nodes.len();
        let home = Home { crate_root, ..root };
        index.library_roots.push(crate_root);
        index.add_item(module, home);
        if library.is_unread {
            index.add_item(Item::unknown(&[]), home.inside_module(crate_root));
        }
    }
    for id in index.ids() {
        index.add_macros_exported_from(id);
    }
    index.expand_macro_calls();
    index.link_imports();
    Ok(index)
}

impl Home {
    /// Returns the home for the nodes that `maker` makes. They get the same parent as `maker`.
    pub fn for_products_of(index: &Index, maker: Id) -> Self {
        let node = &index.nodes[maker];
        Self {
            parent: node.parent,
            module: node.module,
            crate_root: node.crate_root,
            maker: Some(maker),
        }
    }

    fn inside_module(self, module: Id) -> Self {
        Self {
            parent: module,
            module,
            ..self
        }
    }
}

impl<'t> Index<'t> {
    /// Adds the nodes for an item of a module, and binds its names.
    pub(super) fn add_item(&mut self, item: Item<'t>, home: Home) {
        let id = self.nodes.len();
        match item.kind {
            ItemKind::Module => self.add_module(item, home),
            ItemKind::Use => {
                for import in imports(&item) {
                    let name = import.name();
                    let leaf = self.add_node(Role::Import(import), item, home, &[]);
                    self.bind(home.module, name, leaf);
                }
            }
            ItemKind::Impl | ItemKind::Trait => self.add_impl_or_trait(item, home),
            ItemKind::Other => {
                self.add_node(Role::Opaque, item, home, item.tokens);
                self.bind(home.module, None, id);
            }
            ItemKind::MacroRules => {
                self.add_node(Role::Plain, item, home, &[]);
                self.define_macro(item.word(), id);
                if item.attribute("macro_export").is_some() {
                    self.bind(ROOT, Some(item.word()), id);
                }
            }
            _ => {
                self.add_node(Role::Plain, item, home, item.tokens);
            }
        }
        if item.name.is_some() && item.kind != ItemKind::MacroRules {
            self.bind(home.module, Some(item.word()), id);
        }
    }

    /// Adds one node, which needs `own_tokens` whenever it stays.
    pub(super) fn add_node(
        &mut self,
        role: Role<'t>,
        item: Item<'t>,
        home: Home,
        own_tokens: &'t [Token<'t>],
    ) -> Id {
        let id = self.nodes.len();
        self.nodes.push(Node {
            role,
            item,
            parent: home.parent,
            module: home.module,
            crate_root: home.crate_root,
            own_tokens: vec![own_tokens],
            maker: home.maker,
            products: Vec::new(),
        });
        self.targets.push(Vec::new());
        self.sources.push(Vec::new());
        if let Some(maker) = home.maker {
            self.nodes[maker].products.push(id);
        }
        id
    }

    /// Makes `name` in `module` lead to `id`. Without a name, any name may lead there.
    pub(super) fn bind(&mut self, module: Id, name: Option<&'t str>, id: Id) {
        let scope = self.scopes.entry(module).or_default();
        match name {
            Some(name) => scope.named.entry(name).or_default().push(id),
            None => scope.unnamed.push(id),
        }
        self.bound_names.extend(name);
        self.has_unlinked_names = true;
    }

    /// Notes that the node `id` defines a `macro_rules!` of this name.
    pub(super) fn define_macro(&mut self, name: &'t str, id: Id) {
        let key = (self.nodes[id].crate_root, name);
        self.macro_definitions.entry(key).or_default().push(id);
        self.macro_names.insert(name);
        self.bound_names.insert(name);
        self.has_unlinked_names = true;
    }

    /// Adds the macros that the node `id` exports from a function's body. Each counts as a product
    /// of the node, so the two stay or go together.
    fn add_macros_exported_from(&mut self, id: Id) {
        let node = &self.nodes[id];
        if node.item.kind == ItemKind::MacroCall {
            return;
        }
        let mut macros = Vec::new();
        for tokens in &node.own_tokens {
            find_exported_macros(tokens, &mut macros);
        }
        let home = Home::for_products_of(self, id);
        for item in macros {
            let definition = self.add_node(Role::Plain, item, home, &[]);
            self.bind(ROOT, Some(item.word()), definition);
        }
    }

    fn add_module(&mut self, item: Item<'t>, home: Home) {
        let id = self.add_node(Role::Module, item, home, &[]);
        self.scopes.insert(id, Names::default());
        self.sources[id].push(id);
        for child in items(item.content()) {
            self.add_item(child, home.inside_module(id));
        }
    }

    fn add_impl_or_trait(&mut self, item: Item<'t>, home: Home) {
        if item.impl_header().is_some_and(|it| it.trait_path.is_some()) {
            // An override is called without being named, so a trait's impl stays whole.
            self.add_node(Role::Plain, item, home, item.tokens);
            return;
        }
        let header = &item.tokens[..item.tokens.len() - 1];
        let parent = self.add_node(Role::Plain, item, home, header);
        for member in items(item.content()) {
            let has_default_body = member.kind == ItemKind::Function && member.body().is_some();
            if item.kind == ItemKind::Trait && !has_default_body {
                self.nodes[parent].own_tokens.push(member.tokens);
            } else {
                self.add_node(Role::Member, member, Home { parent, ..home }, member.tokens);
            }
        }
    }
}

fn find_exported_macros<'t>(tokens: &'t [Token<'t>], found: &mut Vec<Item<'t>>) {
    for (at, token) in tokens.iter().enumerate() {
        if token.text == "#" && tokens.inner(at + 1).word(0) == "macro_export" {
            let item = Item::starting(&tokens[at..]);
            found.extend(item.filter(|it| it.kind == ItemKind::MacroRules));
        }
        find_exported_macros(&token.inner, found);
    }
}

/// Returns the name of each `macro_rules!`, and each name that an `as` gives to anything.
fn macro_names<'t>(tokens: &'t [Token<'t>]) -> HashSet<&'t str> {
    let mut names = HashSet::new();
    for window in tokens.flattened().windows(3) {
        if window[0].text == "macro_rules" || window[1].text == "as" {
            names.insert(window[2].word());
        }
    }
    names
}
