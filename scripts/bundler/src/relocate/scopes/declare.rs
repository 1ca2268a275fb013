//! Finding the scopes of a crate, and the names that each declares or imports.

use super::{Binding, Meaning, Scope, ScopeId, ScopeKind, Scopes};
use crate::syntax::{imports, Item, ItemKind, Kind, Token, Tokens};

impl<'t> Scopes<'t> {
    /// Adds the names and the inner scopes in `tokens`, which stand in `scope`.
    pub(super) fn declare(&mut self, tokens: &'t [Token<'t>], scope: ScopeId) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if token.kind == Kind::Keyword || token.text == "#" {
                let item = Item::starting(&tokens[at..]);
                if let Some(item) = item.filter(|item| self.declare_item(item, scope)) {
                    at += item.tokens.len();
                    continue;
                }
            }
            let is_scope = token.word() == "{" && token.inner.iter().any(starts_declaration);
            let inside = if is_scope {
                self.open(scope, token, ScopeKind::Block)
            } else {
                scope
            };
            self.declare(&token.inner, inside);
            at += 1;
        }
    }

    /// Adds a module, an import, a type or an exported macro, with all that is in it. Returns
    /// `false` for any other item, whose tokens are yet to be searched.
    fn declare_item(&mut self, item: &Item<'t>, scope: ScopeId) -> bool {
        let krate = self.scopes[scope].krate;
        let visible_in = if !item.is_public() {
            Some(self.module_around(scope))
        } else if item.declaration.word(1) == "(" {
            Some(krate)
        } else {
            None
        };
        let binding = |meaning| Binding {
            scope,
            visible_in,
            meanings: [meaning, None],
            import: None,
        };
        match (item.kind, item.body()) {
            (ItemKind::Module, Some(body)) => {
                let module = self.open(scope, body, ScopeKind::Module);
                self.bind(item.word(), binding(Some(Meaning::Module(module))));
                self.declare(&body.inner, module);
            }
            (ItemKind::Use, _) => {
                for import in imports(item) {
                    let name = import.name().unwrap_or("*");
                    let import = Some(import);
                    self.bind(
                        name,
                        Binding {
                            import,
                            ..binding(None)
                        },
                    );
                }
            }
            (ItemKind::ExternCrate, _) => {
                let root = self.crate_named(krate, item.word());
                self.bind(item.crate_alias(), binding(root.map(Meaning::Module)));
            }
            (ItemKind::Type | ItemKind::Alias | ItemKind::Trait, _) => {
                self.bind(item.word(), binding(Some(Meaning::Other)));
                self.declare(&item.from_keyword[1..], scope);
            }
            (ItemKind::MacroRules, _) if item.attribute("macro_export").is_some() => {
                let export = Binding {
                    scope: krate,
                    visible_in: None,
                    meanings: [None, Some(Meaning::MacroOf(krate))],
                    import: None,
                };
                self.bind(item.word(), export);
                self.declare(item.from_keyword, scope);
            }
            _ => return false,
        }
        true
    }

    /// Adds the scope between a pair of braces.
    fn open(&mut self, parent: ScopeId, brace: &Token, kind: ScopeKind) -> ScopeId {
        let krate = self.scopes[parent].krate;
        let id = self.scopes.len();
        self.at_braces.insert((krate, brace.start), id);
        self.scopes.push(Scope {
            krate,
            parent: Some(parent),
            kind,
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

fn starts_declaration(token: &Token) -> bool {
    matches!(
        token.text,
        "mod" | "use" | "extern" | "struct" | "enum" | "union" | "type" | "trait"
    )
}
