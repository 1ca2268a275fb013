//! The pass over one crate that rewrites the start of each path.

mod imports;
mod macros;

use std::collections::HashMap;

use cargo_metadata::Edition;

use super::names::Address;
use super::scopes::{Meaning, Namespace, ScopeId};
use super::Survey;
use crate::find::Crate;
use crate::syntax::{items, Edits, Item, ItemKind, Kind, Token, Tokens};

pub struct Rewriter<'a> {
    survey: &'a Survey<'a>,
    index: usize,
    krate: &'a Crate<'a>,
    own: &'a Address<'a>,
    /// The path in the bundle for each crate name that needs one.
    crate_paths: HashMap<&'a str, String>,
    /// The `macro_rules!` in textual scope, latest last, and whether each is exported.
    textual_macros: Vec<(&'a str, bool)>,
    /// Each `#[macro_use]` crate, with the names that are chosen (none for all).
    macro_uses: Vec<(usize, &'a [Token<'a>])>,
    pub edits: Edits,
    pub links: Vec<usize>,
    /// Items that rustc allows only in the bundle's root.
    pub for_the_root: Vec<String>,
}

/// Where a token stands.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    is_in_root_module: bool,
    expansion: Expansion,
    /// The library that `crate` means here. It is `None` where that word stays as it is, and so
    /// means the solution.
    library: Option<usize>,
}

/// Where a token may be expanded: where it stands, anywhere in its crate, or in any crate.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Expansion {
    Code,
    Macro,
    ExportedMacro,
    /// With `local_inner_macros`.
    ExportedMacroWithLocalCalls,
}

/// Walks over `tokens`, which are those of the crate with this index.
pub fn rewrite<'a>(survey: &'a Survey<'a>, index: usize, tokens: &'a [Token<'a>]) -> Rewriter<'a> {
    let mut rewriter = Rewriter {
        survey,
        index,
        krate: &survey.crates[index],
        own: &survey.addresses[index],
        crate_paths: HashMap::new(),
        textual_macros: Vec::new(),
        macro_uses: Vec::new(),
        edits: Edits::default(),
        links: Vec::new(),
        for_the_root: Vec::new(),
    };
    for (name, &to) in &rewriter.krate.dependencies {
        if !rewriter.judge_has_as(to, name) {
            rewriter
                .crate_paths
                .insert(name, survey.addresses[to].path.clone());
        }
    }
    for item in items(tokens)
        .iter()
        .filter(|it| it.kind == ItemKind::ExternCrate)
    {
        rewriter.root_extern_crate(item);
    }
    let context = Context {
        scope: index,
        is_in_root_module: true,
        expansion: Expansion::Code,
        library: (index != 0).then_some(index),
    };
    rewriter.tokens(tokens, context);
    rewriter
}

impl<'a> Rewriter<'a> {
    fn tokens(&mut self, tokens: &'a [Token<'a>], context: Context) {
        let mut at = 0;
        while at < tokens.len() {
            at += match Item::starting(&tokens[at..]) {
                Some(item) if self.item(&item, context) => item.tokens.len(),
                _ => self.step(tokens, at, context),
            };
        }
    }

    /// Walks into brackets. Braces end the scope of the macros that are defined in them.
    fn group(&mut self, group: &'a Token<'a>, context: Context, ends_macros: bool) {
        let scope = self.survey.scopes.inside(context.scope, group);
        let macros_before = self.textual_macros.len();
        self.tokens(&group.inner, Context { scope, ..context });
        if ends_macros {
            self.textual_macros.truncate(macros_before);
        }
    }

    /// Handles the items that need it as a whole, and tells whether this was one.
    fn item(&mut self, item: &Item<'a>, context: Context) -> bool {
        let has_repetition = || {
            item.from_keyword
                .flattened()
                .iter()
                .any(|it| it.text == "$")
        };
        match (item.kind, item.body()) {
            (ItemKind::Module, Some(body)) => {
                let keeps_macros = item.attribute("macro_use").is_some()
                    || body.inner.inner(2).word(0) == "macro_use";
                let is_in_root_module = false;
                self.group(
                    body,
                    Context {
                        is_in_root_module,
                        ..context
                    },
                    !keeps_macros,
                );
            }
            (ItemKind::MacroRules, _) => self.macro_rules(item, context),
            (ItemKind::ExternCrate, _) => {
                self.extern_crate(item, context);
                return true; // Its attributes may be cut, so they are not walked.
            }
            (ItemKind::Use, _) if !has_repetition() => self.use_tree(item, context),
            _ => return false,
        }
        self.tokens(
            &item.tokens[..item.tokens.len() - item.from_keyword.len()],
            context,
        );
        true
    }

    /// Handles what starts at `at`, and returns the number of tokens that it has.
    fn step(&mut self, tokens: &'a [Token<'a>], at: usize, context: Context) -> usize {
        let token = &tokens[at];
        if token.text == "pub" && matches!(tokens.inner(at + 1), [.., last] if last.text == "crate")
        {
            // Left as it is, this would be visible to the solution, and could shadow its names.
            if let Some(library) = context.library {
                let restriction = format!("(in {})", self.survey.addresses[library].path);
                self.edits.replace(tokens[at + 1].range(), restriction);
            }
            return 2;
        }
        if tokens.is_macro_call(at) {
            if tokens.word_before(at) != "::" {
                self.macro_name(token, context);
            }
            if token.text != "stringify" {
                self.group(&tokens[at + 2], context, false);
            }
            return 3;
        }
        let starts_path = tokens.word(at + 1) == "::" && tokens.word(at + 2) != "<";
        if token.text == "$crate" || starts_path && !tokens.continues_path(at) {
            let colons = tokens[..at].last().filter(|before| before.text == "::");
            // After `<T>::` comes a member of `T`.
            let is_absolute = colons.is_some() && tokens.word_before(at - 1) != ">";
            self.path_start(colons, token, is_absolute, context);
        } else if token.kind == Kind::Group {
            if tokens.word_before(at) == "#" {
                self.attribute(&token.inner, context);
            }
            self.group(token, context, token.word() == "{");
        }
        1
    }

    /// Rewrites the first segment of a path, and returns the name that it ends in now.
    /// With `is_absolute`, edition 2015 reads the path from the crate root.
    fn path_start(
        &mut self,
        colons: Option<&Token>,
        first: &Token,
        is_absolute: bool,
        context: Context,
    ) -> Option<String> {
        let (name, own) = (first.word(), &self.own.path);
        let is_from_root = is_absolute && self.krate.target.edition == Edition::E2015;
        let path = match (name, self.crate_paths.get(name)) {
            ("$crate", _) => format!("${own}"),
            ("crate", _) => self.survey.addresses[context.library.unwrap_or(0)]
                .path
                .clone(),
            (_, Some(path)) if colons.is_some() || !self.is_hidden(first, context) => path.clone(),
            ("self" | "super" | "std" | "core", _) => return None,
            _ if is_from_root && first.kind == Kind::Name => format!("{own}::{}", first.text),
            _ => return None,
        };
        // The solution's own text stays as it is wherever it can.
        let is_module_itself = path.strip_prefix("crate::") == Some(name);
        if is_module_itself && colons.is_none() && self.is_beside_modules(context) {
            return None;
        }
        let last = path.rsplit("::").next().map(str::to_owned);
        if let Some(colons) = colons {
            self.edits.remove(colons.range());
        }
        self.edits.replace(first.range(), path);
        last
    }

    /// Whether something in scope comes before the crate of this name.
    fn is_hidden(&self, name: &Token, context: Context) -> bool {
        match self
            .survey
            .scopes
            .look_up(context.scope, name, Namespace::Types)
        {
            Some(Meaning::Module(module)) => {
                let address = self.survey.addresses.get(module);
                address.map(|it| &it.path) != self.crate_paths.get(name.word())
            }
            meaning => meaning.is_some(),
        }
    }

    fn is_beside_modules(&self, context: Context) -> bool {
        self.index == 0 && context.is_in_root_module && context.expansion == Expansion::Code
    }

    fn judge_has_as(&self, index: usize, name: &str) -> bool {
        let library = &self.survey.crates[index];
        library.is_provided && library.name() == name
    }
}
