//! The pass over one crate that rewrites the start of each path.

mod imports;
mod macros;

use std::collections::HashMap;

use cargo_metadata::Edition;

use super::names::Address;
use super::scopes::{Meaning, Namespace, ScopeId};
use super::{Survey, SOLUTION};
use crate::find::Crate;
use crate::syntax::{items, Edits, Item, ItemKind, Kind, Token, Tokens};
use macros::{MacroInScope, MacroUse};

/// The state of the walk over one crate. Its public fields are the result.
pub struct Rewriter<'a> {
    survey: &'a Survey<'a>,
    /// The index of the crate.
    index: usize,
    krate: &'a Crate<'a>,
    address: &'a Address<'a>,
    /// The path in the bundle for each crate name that needs one.
    crate_paths: HashMap<&'a str, String>,
    /// The `macro_rules!` that are in scope, the latest last.
    macros_in_scope: Vec<MacroInScope<'a>>,
    macro_uses: Vec<MacroUse<'a>>,
    pub edits: Edits,
    /// The crates that this one names as a whole.
    pub links: Vec<usize>,
    /// Items that rustc allows only in the bundle's root.
    pub for_the_root: Vec<String>,
}

/// What is around a token.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    is_in_root_module: bool,
    expansion: Expansion,
    /// The crate that the word `crate` means here.
    krate: usize,
}

/// Where a token may be expanded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Expansion {
    /// Only where it stands.
    Code,
    /// Anywhere in its crate.
    Macro,
    /// In any crate.
    ExportedMacro,
    /// In any crate, but with `local_inner_macros`, so that its calls mean macros of its own crate.
    ExportedMacroWithLocalCalls,
}

/// Walks over `tokens`, which are those of the crate with this index.
pub fn rewrite<'a>(survey: &'a Survey<'a>, index: usize, tokens: &'a [Token<'a>]) -> Rewriter<'a> {
    let mut rewriter = Rewriter {
        survey,
        index,
        krate: &survey.crates[index],
        address: &survey.addresses[index],
        crate_paths: HashMap::new(),
        macros_in_scope: Vec::new(),
        macro_uses: Vec::new(),
        edits: Edits::default(),
        links: Vec::new(),
        for_the_root: Vec::new(),
    };
    for (name, &dependency) in &rewriter.krate.dependencies {
        if !rewriter.judge_has_as(dependency, name) {
            let path = survey.addresses[dependency].path.clone();
            rewriter.crate_paths.insert(name, path);
        }
    }
    for item in items(tokens) {
        if item.kind == ItemKind::ExternCrate {
            rewriter.root_extern_crate(&item);
        }
    }
    let context = Context {
        scope: index,
        is_in_root_module: true,
        expansion: Expansion::Code,
        krate: index,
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

    /// Walks into brackets. The macros that are defined in them stay in scope.
    fn group(&mut self, group: &'a Token<'a>, context: Context) {
        let scope = self.survey.scopes.inside(context.scope, group);
        self.tokens(&group.inner, Context { scope, ..context });
    }

    /// Walks into braces, which end the scope of the macros that are defined in them.
    fn block(&mut self, block: &'a Token<'a>, context: Context) {
        let macros_before = self.macros_in_scope.len();
        self.group(block, context);
        self.macros_in_scope.truncate(macros_before);
    }

    /// Handles an item that must be seen as a whole. Returns `false` for any other item, which is
    /// then walked token by token.
    fn item(&mut self, item: &Item<'a>, context: Context) -> bool {
        match (item.kind, item.body()) {
            (ItemKind::Module, Some(body)) => self.module(item, body, context),
            (ItemKind::MacroRules, _) => self.macro_rules(item, context),
            (ItemKind::ExternCrate, _) => {
                self.extern_crate(item, context);
                return true; // Its attributes may be cut, so they are not walked.
            }
            (ItemKind::Use, _) if !has_repetition(item) => self.use_tree(item, context),
            _ => return false,
        }
        let before_keyword = &item.tokens[..item.tokens.len() - item.from_keyword.len()];
        self.tokens(before_keyword, context);
        true
    }

    fn module(&mut self, item: &Item<'a>, body: &'a Token<'a>, context: Context) {
        let inside = Context {
            is_in_root_module: false,
            ..context
        };
        let inner_attribute = body.inner.inner(2).word(0);
        if item.attribute("macro_use").is_some() || inner_attribute == "macro_use" {
            self.group(body, inside);
        } else {
            self.block(body, inside);
        }
    }

    /// Handles what starts at `at`, and returns the number of tokens that it has.
    fn step(&mut self, tokens: &'a [Token<'a>], at: usize, context: Context) -> usize {
        let token = &tokens[at];
        let is_pub_crate = token.text == "pub"
            && matches!(tokens.inner(at + 1), [.., last] if last.text == "crate");
        if is_pub_crate {
            // Left as it is, this would be visible to the solution, and could shadow its names.
            if context.krate != SOLUTION {
                let restriction = format!("(in {})", self.survey.addresses[context.krate].path);
                self.edits.replace(tokens[at + 1].range(), restriction);
            }
            return 2;
        }
        if tokens.is_macro_call(at) {
            if tokens.word_before(at) != "::" {
                self.macro_name(token, context);
            }
            if token.text != "stringify" {
                self.group(&tokens[at + 2], context);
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
            if token.word() == "{" {
                self.block(token, context);
            } else {
                self.group(token, context);
            }
        }
        1
    }

    /// Rewrites the `first` segment of a path, which may have `colons` before it. Returns the name
    /// that the new start ends in, or `None` if the path stays as it is.
    ///
    /// If the path `is_absolute`, edition 2015 reads it from the crate root.
    fn path_start(
        &mut self,
        colons: Option<&Token>,
        first: &Token,
        is_absolute: bool,
        context: Context,
    ) -> Option<String> {
        let name = first.word();
        let own_path = &self.address.path;
        let is_from_root = is_absolute && self.krate.target.edition == Edition::E2015;
        let path = match (name, self.crate_paths.get(name)) {
            ("$crate", _) => format!("${own_path}"),
            ("crate", _) => self.survey.addresses[context.krate].path.clone(),
            (_, Some(path)) if colons.is_some() || !self.is_hidden(first, context) => path.clone(),
            ("self" | "super" | "std" | "core", _) => return None,
            _ if is_from_root && first.kind == Kind::Name => format!("{own_path}::{}", first.text),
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

    /// Tells whether something in scope shadows the crate of this name.
    fn is_hidden(&self, name: &Token, context: Context) -> bool {
        let scopes = &self.survey.scopes;
        match scopes.look_up(context.scope, name, Namespace::Types) {
            Some(Meaning::Module(module)) => {
                // Only the root of a crate has an address, and it may be that very crate.
                let address = self.survey.addresses.get(module);
                address.map(|it| &it.path) != self.crate_paths.get(name.word())
            }
            meaning => meaning.is_some(),
        }
    }

    /// Tells whether code stands in the solution's root, where the libraries' modules are too.
    fn is_beside_modules(&self, context: Context) -> bool {
        self.index == SOLUTION && context.is_in_root_module && context.expansion == Expansion::Code
    }

    /// Tells whether the judge provides the crate of this `index` under this `name`.
    fn judge_has_as(&self, index: usize, name: &str) -> bool {
        let library = &self.survey.crates[index];
        library.is_provided && library.name() == name
    }
}

/// Tells whether `item`, which may be in a macro's rules, has a `$(..)`.
fn has_repetition(item: &Item) -> bool {
    let tokens = item.from_keyword.flattened();
    tokens.iter().any(|token| token.text == "$")
}
