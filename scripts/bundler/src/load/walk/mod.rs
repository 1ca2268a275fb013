//! The pass over one file that makes this stage's edits, and follows it into other files.

mod files;
mod macros;

use anyhow::Result;
use cargo_metadata::Edition;

use super::attributes::{existence, rewritten, Attribute};
use super::cfg::Condition;
use super::file::File;
use super::modules::Folders;
use super::reading::Environment;
use crate::syntax::{attribute_at, Edits, Item, ItemKind, Kind, Token, Tokens, TracedText};

/// Returns the text of `file` with everything that it names inlined.
pub fn inline(file: &File, folders: &Folders) -> Result<TracedText> {
    let tokens = file.tokens()?;
    // syn no longer knows all of the older editions' syntax.
    let is_older_library = file.krate.is_library() && file.krate.target.edition < Edition::E2021;
    if file.krate.is_ours && !is_older_library {
        file.check_syntax(&tokens)?;
    }
    let mut inliner = Inliner {
        file,
        own_macros: Vec::new(),
        edits: Edits::default(),
    };
    let context = Context {
        folders,
        enclosure: Enclosure::Code,
        cfg_of: file.reading.own,
    };
    inliner.tokens(&tokens, context)?;
    Ok(inliner.edits.apply(&file.text))
}

/// The kind of code around a token. Each variant allows fewer removals than the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Enclosure {
    Code,
    /// The rules of a `macro_rules!`. Attributes stay, because they may be patterns.
    MacroRules,
    /// A `$(..)*` in such rules. Disabled items stay too, because it needs their metavariables.
    Repetition,
    /// The arguments of a macro call. Doc comments stay too, because the macro's pattern may expect
    /// them.
    MacroArguments,
}

/// What the walk knows about the place of a token.
#[derive(Clone, Copy)]
struct Context<'a> {
    folders: &'a Folders,
    enclosure: Enclosure,
    /// The crate whose features and variables apply.
    cfg_of: Environment<'a>,
}

impl Context<'_> {
    fn within(self, enclosure: Enclosure) -> Self {
        Self {
            enclosure: self.enclosure.max(enclosure),
            ..self
        }
    }
}

/// Collects the edits for one file.
struct Inliner<'a> {
    file: &'a File<'a>,
    /// The macros that the file has defined so far, which hide those of `std`.
    own_macros: Vec<String>,
    edits: Edits,
}

impl Inliner<'_> {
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

    /// Handles `item` as a whole if it needs that. Returns whether it did.
    fn item(&mut self, item: &Item, context: Context) -> Result<bool> {
        let attributes = Attribute::on(item, self.file, context.cfg_of);
        if context.enclosure <= Enclosure::MacroRules && existence(&attributes) == Condition::NEVER
        {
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
                self.own_macros.push(item.word().to_owned());
                // A `cfg` in a macro is decided where the macro is called.
                let is_exported = item.attribute("macro_export").is_some();
                let cfg_of = if is_exported {
                    self.file.reading.solution
                } else {
                    context.cfg_of
                };
                let inside = context.within(Enclosure::MacroRules);
                self.tokens(&body.inner, Context { cfg_of, ..inside })?;
            }
            _ => return Ok(false),
        }
        self.tokens(item.attribute_tokens(), context)?;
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
        if context.enclosure != Enclosure::Code
            && token.text == "feature"
            && tokens.word(at + 1) == "="
        {
            return self.loose_feature(&tokens[at..], context);
        }
        let loses_docs =
            self.file.krate.is_library() && context.enclosure != Enclosure::MacroArguments;
        if token.kind == Kind::DocComment && loses_docs {
            self.edits.remove(token.range());
        }
        let inside = if tokens.word_before(at) == "$" {
            context.within(Enclosure::Repetition)
        } else {
            context
        };
        self.tokens(&token.inner, inside)?;
        Ok(1)
    }

    /// Rewrites `attribute`, with which `rest` starts. Returns the number of tokens that it has
    /// handled, which is all of `rest` if an inner `cfg` switches that off.
    fn attribute(
        &mut self,
        attribute: &[Token],
        rest: &[Token],
        context: Context,
    ) -> Result<usize> {
        let content = attribute.inner(attribute.len() - 1);
        if context.enclosure != Enclosure::Code {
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
}
