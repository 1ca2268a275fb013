//! The pass over one file that makes this stage's edits, and follows it into other files.

use std::path::Path;

use anyhow::Result;

use super::attributes::{existence, Attribute};
use super::cfg::Condition;
use super::file::File;
use super::includes::{included_path, literal_for};
use super::modules::Folders;
use crate::cargo::Crate;
use crate::syntax::{attribute_at, Edits, Item, ItemKind, Kind, Token, Tokens};

/// The text of `file` with everything that it names inlined.
pub fn inline(file: &File, folders: &Folders, solution: &Crate) -> Result<String> {
    let tokens = file.tokens()?;
    if file.krate.is_ours {
        file.check_syntax()?;
    }
    let mut walk = Walk {
        file,
        solution,
        edits: Edits::default(),
    };
    let context = Context {
        folders,
        place: Place::Code,
        cfg_of: file.krate,
    };
    walk.tokens(&tokens, context)?;
    Ok(walk.edits.apply(&file.text))
}

/// Deeper in a macro, less may be removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Code,
    /// Attributes stay, because they may be patterns.
    MacroRules,
    /// Disabled items stay too: `$(..)*` needs the metavariables in them.
    Repetition,
    /// Doc comments stay too: the macro's pattern may count on them.
    MacroArguments,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    folders: &'a Folders,
    place: Place,
    /// The crate whose features apply.
    cfg_of: &'a Crate<'a>,
}

impl Context<'_> {
    fn within(self, place: Place) -> Self {
        Self {
            place: self.place.max(place),
            ..self
        }
    }
}

struct Walk<'a> {
    file: &'a File<'a>,
    solution: &'a Crate<'a>,
    edits: Edits,
}

impl Walk<'_> {
    fn tokens(&mut self, tokens: &[Token], context: Context) -> Result<()> {
        let mut at = 0;
        while at < tokens.len() {
            at += match Item::starting(&tokens[at..]) {
                Some(item) if self.item(&item, context)? => item.tokens.len(),
                _ => self.step(tokens, at, context)?,
            };
        }
        Ok(())
    }

    /// Handles the items that need it as a whole, and tells whether this was one.
    fn item(&mut self, item: &Item, context: Context) -> Result<bool> {
        let attributes = Attribute::on(item, self.file, context.cfg_of);
        if context.place <= Place::MacroRules && existence(&attributes) == Condition::NEVER {
            self.edits.remove(item.tokens.range());
            return Ok(true);
        }
        match (item.kind, item.body()) {
            (ItemKind::Module, None) => self.module_file(item, &attributes, context)?,
            (ItemKind::Module, Some(body)) => {
                let folders = &context.folders.inline(item.word(), &attributes);
                self.tokens(&body.inner, Context { folders, ..context })?;
            }
            (ItemKind::MacroRules, Some(body)) => {
                // A `cfg` in a macro is decided where the macro is called.
                let is_exported = item.attribute("macro_export").is_some();
                let cfg_of = if is_exported {
                    self.solution
                } else {
                    context.cfg_of
                };
                self.tokens(
                    &body.inner,
                    Context {
                        cfg_of,
                        ..context.within(Place::MacroRules)
                    },
                )?;
            }
            _ => return Ok(false),
        }
        self.tokens(
            &item.tokens[..item.tokens.len() - item.declaration.len()],
            context,
        )?;
        Ok(true)
    }

    /// Handles what starts at `at`, and returns the number of tokens that it has.
    fn step(&mut self, tokens: &[Token], at: usize, context: Context) -> Result<usize> {
        let token = &tokens[at];
        if let Some(attribute) = attribute_at(tokens, at) {
            return self.attribute(attribute, &tokens[at..], context);
        }
        if tokens.is_macro_call(at) {
            return self.macro_call(tokens, at, context);
        }
        if context.place != Place::Code && token.text == "feature" && tokens.word(at + 1) == "=" {
            return self.loose_feature(&tokens[at..], context);
        }
        let loses_docs = self.file.krate.is_library() && context.place != Place::MacroArguments;
        if token.kind == Kind::DocComment && loses_docs {
            self.edits.remove(token.range());
        }
        let is_repetition = tokens.word_before(at) == "$";
        self.tokens(
            &token.inner,
            if is_repetition {
                context.within(Place::Repetition)
            } else {
                context
            },
        )?;
        Ok(1)
    }

    fn attribute(
        &mut self,
        attribute: &[Token],
        rest: &[Token],
        context: Context,
    ) -> Result<usize> {
        let content = attribute.inner(attribute.len() - 1);
        if context.place != Place::Code {
            match content.word(0) {
                "cfg" | "cfg_attr" => self.predicate(content.inner(1), context)?,
                _ => self.tokens(content, context)?,
            }
            return Ok(attribute.len());
        }
        let hash = if attribute.word(1) == "!" { "#!" } else { "#" };
        let unfolded = Attribute::unfolded(content, self.file, context.cfg_of);
        if hash == "#!" && existence(&unfolded) == Condition::NEVER {
            self.edits
                .replace(rest.range(), format!("#![cfg({})]", Condition::NEVER));
            return Ok(rest.len());
        }
        self.edits
            .replace(attribute.range(), rewritten(&unfolded, hash));
        Ok(attribute.len())
    }

    /// Settles the first of the arguments of a `cfg`, `cfg_attr` or `cfg!`.
    fn predicate(&mut self, arguments: &[Token], context: Context) -> Result<()> {
        let length = arguments
            .iter()
            .take_while(|token| token.text != ",")
            .count();
        let (predicate, others) = arguments.split_at(length);
        match Condition::of(predicate, &self.file.text, context.cfg_of) {
            // Its features are not plain to see, so look at each.
            Condition::Open(text) if text.contains('$') => self.tokens(predicate, context)?,
            condition if length > 0 => self.edits.replace(predicate.range(), condition.to_string()),
            _ => {}
        }
        self.tokens(others, context)
    }

    /// `feature = "name"` in a macro, on its way into a `cfg`.
    fn loose_feature(&mut self, rest: &[Token], context: Context) -> Result<usize> {
        let declared = &context.cfg_of.package.features;
        let Some(value) = rest.get(2) else {
            return Ok(1);
        };
        if value
            .string()
            .is_some_and(|name| declared.contains_key(&name))
        {
            self.predicate(&rest[..3], context)?;
            return Ok(3);
        }
        if value.kind == Kind::Metavariable && !context.cfg_of.features.is_empty() {
            return Err(self
                .file
                .error_at(value.start, "a macro's argument picks the feature to test"));
        }
        Ok(1)
    }

    fn macro_call(&mut self, tokens: &[Token], at: usize, context: Context) -> Result<usize> {
        let call = &tokens[at..at + 3];
        let is_from_std =
            tokens.continues_path(at) && matches!(tokens.word(at - 2), "std" | "core");
        let is_builtin = is_from_std || !tokens.continues_path(at);
        let mut path_at = if is_from_std { at - 2 } else { at };
        path_at -= usize::from(tokens.word_before(path_at) == "::");
        let inside = context.within(Place::MacroArguments);

        let replacement = match call.word(0) {
            _ if !is_builtin => None,
            "stringify" => return Ok(3),
            "cfg" => return self.predicate(call.inner(2), inside).map(|()| 3),
            "include" => match included_path(call, self.file)? {
                Some(path) => return self.include(&path, &tokens[path_at..], at - path_at),
                None => None,
            },
            _ => literal_for(call, self.file)?,
        };
        match replacement {
            Some(literal) => self.edits.replace(tokens[path_at..at + 3].range(), literal),
            None => self.tokens(call.inner(2), inside)?,
        }
        Ok(3)
    }

    /// `rest` starts with the macro's path, and `name_at` is the index of `include` in it.
    fn include(&mut self, path: &Path, rest: &[Token], name_at: usize) -> Result<usize> {
        let file = File::read(path, self.file.krate, Some(self.file))?;
        let text = inline(&file, &Folders::beside(path), self.solution)?;
        let (text, length) = match file.is_expression() {
            true => (format!("({text})"), 3),
            false => (text, 3 + usize::from(rest.word(name_at + 3) == ";")),
        };
        self.edits.replace(rest[..name_at + length].range(), text);
        Ok(length)
    }

    /// Turns `mod name;` into `mod name { .. }`.
    fn module_file(
        &mut self,
        item: &Item,
        attributes: &[Attribute],
        context: Context,
    ) -> Result<()> {
        let (name, range) = (item.word(), item.declaration.range());
        let header = &self.file.text[range.start..range.end - 1];
        let is_certain = context.place == Place::Code && existence(attributes) == Condition::ALWAYS;
        let mut versions = Vec::new();
        for module in context.folders.files(name, attributes) {
            let guard = match module.when {
                Condition::Open(predicate) => format!("#[cfg({predicate})]\n"),
                Condition::Settled(_) => String::new(),
            };
            if module.path.exists() {
                let file = File::read(&module.path, self.file.krate, Some(self.file))?;
                let text = inline(&file, &module.folders, self.solution)?;
                versions.push(format!("{guard}{header} {{\n{text}}}"));
            } else if is_certain && guard.is_empty() {
                let problem = format!("module `{name}` has no file");
                return Err(self.file.error_at(item.rest[0].start, problem));
            } else {
                versions.push(format!("{guard}{header};")); // Like rustc: no error unless it is on.
            }
        }
        let mut text = versions.join(&format!("\n{}", rewritten(attributes, "#")));
        if self.file.text[range.end..].starts_with('\n') {
            text += &format!(" // mod {name}");
        }
        self.edits.replace(range, text);
        Ok(())
    }
}

fn rewritten(attributes: &[Attribute], hash: &str) -> String {
    let kept: Vec<String> = attributes
        .iter()
        .filter_map(|it| it.rewritten(hash))
        .collect();
    kept.join(" ")
}
