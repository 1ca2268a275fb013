//! Works out which macro a bare `name!` means, while a crate is read from top to bottom.

use super::{Context, Expansion, Rewriter};
use crate::relocate::scopes::{Meaning, Namespace};
use crate::relocate::SOLUTION;
use crate::syntax::{Item, Kind, Token, Tokens};

/// A `macro_rules!` whose definition the walk has passed.
pub struct MacroInScope<'a> {
    name: &'a str,
    is_exported: bool,
}

/// A `#[macro_use] extern crate`.
pub struct MacroUse<'a> {
    pub krate: usize,
    /// The macros that the attribute lists. If it lists none, it takes all.
    pub chosen: &'a [Token<'a>],
}

impl<'a> Rewriter<'a> {
    /// Renames a macro if it is exported, and walks its rules.
    pub(super) fn macro_rules(&mut self, item: &Item<'a>, context: Context) {
        let Some(name) = item.name else { return };
        let is_renamed = self.address.exported_macros.contains_key(name.text);
        let export = item.attribute("macro_export").filter(|_| is_renamed);
        self.macros_in_scope.push(MacroInScope {
            name: name.text,
            is_exported: export.is_some(),
        });
        let mut inside = context;
        if let Some(attribute) = export {
            self.rename_exported_macro(item, name);
            inside.krate = self.crate_that_calls(item);
            inside.expansion = if attribute.len() > 1 {
                Expansion::ExportedMacroWithLocalCalls
            } else {
                Expansion::ExportedMacro
            };
        } else {
            inside.expansion = Expansion::Macro.max(context.expansion);
        }
        self.tokens(&item.from_keyword[3..], inside);
    }

    /// Gives an exported macro its name in the bundle. If the solution has another macro of the old
    /// name, it also adds a `macro_rules!` of that name which forwards to the new one.
    fn rename_exported_macro(&mut self, item: &Item, name: &Token) {
        let new_name = self.address.exported_name(name.text);
        if self.solution_has_another(name) {
            // Calls in exported macros stay bare, so this crate needs the old name in scope.
            let old_name = name.text;
            let call = format!("$crate::{new_name}! {{ $($t)* }}");
            let alias = format!("\nmacro_rules! {old_name} {{ ($($t:tt)*) => {{ {call} }} }}");
            self.edits.insert(item.tokens.range().end, alias);
        }
        self.edits.replace(name.range(), new_name);
    }

    /// Returns the crate that the word `crate` is to mean in an exported macro. That is the
    /// solution, unless a single library makes all the calls.
    fn crate_that_calls(&self, definition: &Item) -> usize {
        let rules = definition.content().flattened();
        if !rules.iter().any(|token| token.text == "crate") {
            return SOLUTION;
        }
        let caller = self.survey.only_caller(definition.word(), self.index);
        caller.unwrap_or(SOLUTION)
    }

    /// Puts a path before the name of a macro, if it would mean something else without one.
    pub(super) fn macro_name(&mut self, name: &Token, context: Context) {
        if let Some(krate) = self.crate_to_name(name, context) {
            let path = &self.survey.addresses[krate].path;
            self.edits.insert(name.start, format!("{path}::"));
        }
    }

    /// Puts a path before each procedural macro in the `content` of an attribute, if it needs one.
    pub(super) fn attribute(&mut self, content: &[Token], context: Context) {
        let mut names = Vec::from_iter(content.first());
        if content.word(0) == "derive" {
            names.extend(content.inner(1));
        }
        for name in names {
            if name.kind == Kind::Name && self.may_be_procedural(name) {
                self.macro_name(name, context);
            }
        }
    }

    /// Tells whether `#[macro_use]` may bring in a procedural macro of this name.
    fn may_be_procedural(&self, name: &Token) -> bool {
        match self.taken_by_macro_use(name) {
            Some((_, Meaning::MacroOf(owner))) => self.survey.crates[owner].target.is_proc_macro(),
            Some((_, meaning)) => meaning == Meaning::Unread,
            None => false,
        }
    }

    /// Returns the crate whose path the macro `name` needs, or `None` if it can stay bare.
    fn crate_to_name(&self, name: &Token, context: Context) -> Option<usize> {
        // A bare name in a macro is looked up where the macro is called.
        if context.expansion == Expansion::ExportedMacro && self.solution_has_another(name) {
            return None;
        }
        let scopes = &self.survey.scopes;
        let imported = scopes.look_up(context.scope, name, Namespace::Macros);
        if self.is_another_crates(imported) {
            return None;
        }
        if let Some(latest) = self.macros_in_scope.iter().rfind(|it| it.name == name.text) {
            return latest.is_exported.then_some(self.index);
        }
        // In a macro, the name may be that of an exported macro further down.
        let is_exported = self.address.exported_macros.contains_key(name.text);
        if is_exported && context.expansion != Expansion::Code {
            return Some(self.index);
        }
        if imported.is_some() {
            return None;
        }
        self.taken_by_macro_use(name).map(|(through, _)| through)
    }

    /// Returns the crate through which `#[macro_use]` brings `name` in, and what it means there.
    /// Of several, the last wins.
    fn taken_by_macro_use(&self, name: &Token) -> Option<(usize, Meaning)> {
        let scopes = &self.survey.scopes;
        self.macro_uses.iter().rev().find_map(|macro_use| {
            let &MacroUse { krate, chosen } = macro_use;
            if !chosen.is_empty() && chosen.iter().all(|it| it.text != name.text) {
                return None;
            }
            let meaning = scopes.member(krate, name.word(), Namespace::Macros, self.index, None)?;
            Some((krate, meaning))
        })
    }

    /// Tells whether the solution defines or imports a macro of this name that is not this crate's.
    fn solution_has_another(&self, name: &Token) -> bool {
        let scopes = &self.survey.scopes;
        let imported = scopes.member(SOLUTION, name.word(), Namespace::Macros, SOLUTION, None);
        self.survey.solution_macros.contains(name.word()) || self.is_another_crates(imported)
    }

    fn is_another_crates(&self, meaning: Option<Meaning>) -> bool {
        matches!(meaning, Some(Meaning::MacroOf(owner)) if owner != self.index)
    }
}
