//! Finding the scopes of a crate, and the names that each declares or imports.

use super::{Binding, Meaning, Namespace, Scope, ScopeId, Scopes};
use crate::syntax::{imports, Item, ItemKind, Kind, Token, Tokens};

impl<'t> Scopes<'t> {
    pub(super) fn declare(&mut self, tokens: &'t [Token<'t>], scope: ScopeId) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let may_start_item = token.kind == Kind::Keyword || token.text == "#";
            let item = may_start_item.then(|| Item::starting(&tokens[at..]));
            if let Some(item) = item.flatten().filter(|item| self.declare_item(item, scope)) {
                at += item.tokens.len();
                continue;
            }
            let has_items = || token.inner.iter().any(|it| starts_declaration(it.text));
            let inside = match token.word() == "{" && has_items() {
                true => self.open(scope, token, true),
                false => scope,
            };
            self.declare(&token.inner, inside);
            at += 1;
        }
    }

    /// Tells whether nothing more is to be found in the item.
    fn declare_item(&mut self, item: &Item<'t>, scope: ScopeId) -> bool {
        let krate = self.scopes[scope].krate;
        let visible_in = match (item.is_public(), item.declaration.word(1)) {
            (false, _) => Some(self.module_around(scope)),
            (true, "(") => Some(krate),
            (true, _) => None,
        };
        let binding = |meaning| Binding {
            scope,
            visible_in,
            meanings: [meaning, None],
            import: None,
        };
        match (item.kind, item.body()) {
            (ItemKind::Module, Some(body)) => {
                let module = self.open(scope, body, false);
                self.bind(item.word(), binding(Some(Meaning::Module(module))));
                self.declare(&body.inner, module);
            }
            (ItemKind::Use, _) => imports(item).into_iter().for_each(|import| {
                let (name, mut binding) = (import.name().unwrap_or("*"), binding(None));
                binding.import = Some(import);
                self.bind(name, binding);
            }),
            (ItemKind::ExternCrate, _) => {
                let root = self.crate_named(krate, item.word());
                self.bind(item.crate_alias(), binding(root.map(Meaning::Module)));
            }
            (ItemKind::Type | ItemKind::Alias | ItemKind::Trait, _) => {
                self.bind(item.word(), binding(Some(Meaning::Other)));
                self.declare(&item.from_keyword[1..], scope);
            }
            (ItemKind::MacroRules, _) if item.attribute("macro_export").is_some() => {
                let mut export = binding(None);
                (export.scope, export.visible_in) = (krate, None);
                export.meanings[Namespace::Macros as usize] = Some(Meaning::MacroOf(krate));
                self.bind(item.word(), export);
                self.declare(item.from_keyword, scope);
            }
            _ => return false,
        }
        true
    }

    fn open(&mut self, parent: ScopeId, brace: &Token, is_block: bool) -> ScopeId {
        let (krate, id) = (self.scopes[parent].krate, self.scopes.len());
        self.at_braces.insert((krate, brace.start), id);
        self.scopes.push(Scope {
            krate,
            parent: Some(parent),
            is_block,
            ..Scope::default()
        });
        id
    }

    fn bind(&mut self, name: &'t str, binding: Binding<'t>) {
        let names = &mut self.scopes[binding.scope].names;
        names.entry(name).or_default().push(self.bindings.len());
        self.bindings.push(binding);
    }
}

fn starts_declaration(word: &str) -> bool {
    matches!(
        word,
        "mod" | "use" | "extern" | "struct" | "enum" | "union" | "type" | "trait"
    )
}
