//! Handles macro calls, and the `cfg` predicates inside macros.

use anyhow::Result;

use super::{Context, Enclosure, Inliner};
use crate::load::cfg::Condition;
use crate::load::includes::{call_with_full_path, included_path, variable_literal};
use crate::syntax::{Kind, Token, Tokens};

impl Inliner<'_> {
    /// Settles the first of the arguments of a `cfg`, `cfg_attr` or `cfg!`.
    pub(super) fn predicate(&mut self, arguments: &[Token], context: Context) -> Result<()> {
        let length = arguments
            .iter()
            .take_while(|token| token.text != ",")
            .count();
        let (predicate, others) = arguments.split_at(length);
        match Condition::of(predicate, &self.file.text, context.cfg_of) {
            // A metavariable hides its structure, so each `feature = ".."` is settled alone.
            Condition::Open(text) if text.contains('$') => self.tokens(predicate, context)?,
            condition if length > 0 => self.edits.replace(predicate.range(), condition.to_string()),
            _ => {}
        }
        self.tokens(others, context)
    }

    /// Settles a `feature = "name"` that a macro passes on to a `cfg`. Returns the number of tokens
    /// that it has handled.
    pub(super) fn loose_feature(&mut self, rest: &[Token], context: Context) -> Result<usize> {
        let declared = &context.cfg_of.krate.package.features;
        let Some(value) = rest.get(2) else {
            return Ok(1);
        };
        let name = value.string();
        if name.is_some_and(|name| declared.contains_key(&name)) {
            self.predicate(&rest[..3], context)?;
            return Ok(3);
        }
        if value.kind == Kind::Metavariable && !context.cfg_of.krate.features.is_empty() {
            let problem = "a macro's argument picks the feature to test";
            return Err(self.file.error_at(value.start, problem));
        }
        Ok(1)
    }

    /// Handles the macro call whose name is at `at`. Returns the number of tokens that it has
    /// handled, counted from that name.
    pub(super) fn macro_call(
        &mut self,
        tokens: &[Token],
        at: usize,
        context: Context,
    ) -> Result<usize> {
        let call = &tokens[at..at + 3];
        let is_from_std =
            tokens.continues_path(at) && matches!(tokens.word(at - 2), "std" | "core");
        let is_own = self.own_macros.iter().any(|own| own == call.word(0));
        let is_builtin = is_from_std || !tokens.continues_path(at) && !is_own;
        let mut path_at = if is_from_std { at - 2 } else { at };
        path_at -= usize::from(tokens.word_before(path_at) == "::");
        let inside = context.within(Enclosure::MacroArguments);

        let replacement = match call.word(0) {
            _ if !is_builtin => None,
            "stringify" => return Ok(3),
            "cfg" => return self.predicate(call.inner(2), inside).map(|()| 3),
            "include" | "include_str" | "include_bytes" => {
                match included_path(call, self.file, context.cfg_of) {
                    Some(path) if call.word(0) == "include" && path.is_file() => {
                        return self.include(&path, &tokens[path_at..], at - path_at)
                    }
                    path => Some(call_with_full_path(call, path, self.file)),
                }
            }
            "env" | "option_env" => variable_literal(call, self.file, context.cfg_of),
            _ => None,
        };
        match replacement {
            Some(text) => self.edits.replace(tokens[path_at..at + 3].range(), text),
            None => self.tokens(call.inner(2), inside)?,
        }
        Ok(3)
    }
}
