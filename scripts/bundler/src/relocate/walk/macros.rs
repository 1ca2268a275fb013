//! The walk at macros: which one a bare `name!` means, while a crate is read from top to bottom.

use super::{Context, Expansion, Rewriter};
use crate::relocate::scopes::{Meaning, Namespace};
use crate::syntax::{Item, Kind, Token, Tokens};

impl<'a> Rewriter<'a> {
    pub(super) fn macro_rules(&mut self, item: &Item<'a>, context: Context) {
        let Some(name) = item.name else { return };
        let export = (item.attribute("macro_export"))
            .filter(|_| self.own.exported_macros.contains_key(name.text));
        if export.is_some() {
            let new_name = self.own.exported_name(name.text);
            if self.solution_has_another(name) {
                // Calls in exported macros stay bare, so this crate needs the old name in scope.
                let (name, rule) = (name.text, format!("$crate::{new_name}! {{ $($t)* }}"));
                let alias = format!("\nmacro_rules! {name} {{ ($($t:tt)*) => {{ {rule} }} }}");
                self.edits.insert(item.tokens.range().end, alias);
            }
            self.edits.replace(name.range(), new_name);
        }
        self.textual_macros.push((name.text, export.is_some()));
        let expansion = match export {
            Some(attribute) if attribute.len() > 1 => Expansion::ExportedMacroWithLocalCalls,
            Some(_) => Expansion::ExportedMacro,
            None => Expansion::Macro.max(context.expansion),
        };
        let library = match export {
            Some(_) => self.library_that_calls(item),
            None => context.library,
        };
        let inside = Context {
            expansion,
            library,
            ..context
        };
        self.tokens(&item.from_keyword[3..], inside);
    }

    /// Returns the library that `crate` means in an exported macro, if no other crate calls it.
    fn library_that_calls(&self, definition: &Item) -> Option<usize> {
        let rules = definition.content().flattened();
        if !rules.iter().any(|token| token.text == "crate") {
            return None;
        }
        let caller = self.survey.only_caller(definition.word(), self.index);
        caller.filter(|&krate| krate != 0)
    }

    /// Puts a path before the name of a macro, if it would mean something else without one.
    pub(super) fn macro_name(&mut self, name: &Token, context: Context) {
        if let Some(krate) = self.crate_to_name(name, context) {
            let path = &self.survey.addresses[krate].path;
            self.edits.insert(name.start, format!("{path}::"));
        }
    }

    /// The same for the procedural macros in the content of an attribute.
    pub(super) fn attribute(&mut self, content: &[Token], context: Context) {
        let derived = content
            .inner(1)
            .iter()
            .filter(|_| content.word(0) == "derive");
        for name in content
            .iter()
            .take(1)
            .chain(derived)
            .filter(|it| it.kind == Kind::Name)
        {
            let may_be_procedural = |(_, meaning)| match meaning {
                Meaning::MacroOf(owner) => self.survey.crates[owner].target.is_proc_macro(),
                meaning => meaning == Meaning::Unread,
            };
            if self.taken_by_macro_use(name).is_some_and(may_be_procedural) {
                self.macro_name(name, context);
            }
        }
    }

    fn crate_to_name(&self, name: &Token, context: Context) -> Option<usize> {
        // A bare name in a macro is looked up where the macro is called.
        if context.expansion == Expansion::ExportedMacro && self.solution_has_another(name) {
            return None;
        }
        let imported = self
            .survey
            .scopes
            .look_up(context.scope, name, Namespace::Macros);
        let is_another = matches!(imported, Some(Meaning::MacroOf(owner)) if owner != self.index);
        let mut textual = self.textual_macros.iter().rev();
        match textual.find(|(defined, _)| *defined == name.text) {
            _ if is_another => None,
            Some(&(_, is_exported)) => is_exported.then_some(self.index),
            None if context.expansion != Expansion::Code
                && self.own.exported_macros.contains_key(name.text) =>
            {
                Some(self.index)
            }
            None if imported.is_some() => None,
            None => self.taken_by_macro_use(name).map(|(through, _)| through),
        }
    }

    /// The crate through which `#[macro_use]` brings `name` in, and what it means there.
    /// Of several, the last wins.
    fn taken_by_macro_use(&self, name: &Token) -> Option<(usize, Meaning)> {
        self.macro_uses.iter().rev().find_map(|&(krate, chosen)| {
            let is_chosen = chosen.is_empty() || chosen.iter().any(|it| it.text == name.text);
            let scopes = &self.survey.scopes;
            let meaning = scopes.member(krate, name.word(), Namespace::Macros, self.index, None);
            Some((krate, meaning.filter(|_| is_chosen)?))
        })
    }

    /// Whether the solution defines or imports a macro of this name that is not this crate's.
    fn solution_has_another(&self, name: &Token) -> bool {
        let imported = self
            .survey
            .scopes
            .member(0, name.word(), Namespace::Macros, 0, None);
        self.survey.solution_macros.contains(name.word())
            || matches!(imported, Some(Meaning::MacroOf(owner)) if owner != self.index)
    }
}
