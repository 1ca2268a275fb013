//! What a macro call defines, judged from the macro's rules without expanding them.

use std::collections::BTreeSet;

use super::index::{Id, Index};
use super::macro_rules::{bodies_for, items_of};
use crate::syntax::{Item, ItemKind, Kind, Token, Tokens};

/// The code that a call can stand for: the right-hand side of each rule that might match, and of
/// the macros that those call in turn.
#[derive(Default)]
pub struct Expansions<'t> {
    pub bodies: Vec<&'t [Token<'t>]>,
    /// Every name passed to any of these macros. A metavariable can stand for any of them.
    pub arguments: BTreeSet<&'t str>,
}

impl<'t> Expansions<'t> {
    /// Adds the call whose name is `tokens[at]`, and tells whether its macro's rules are known.
    pub fn add_call(
        &mut self,
        index: &Index<'t>,
        module: Id,
        tokens: &'t [Token<'t>],
        at: usize,
    ) -> bool {
        let names = tokens
            .inner(at + 2)
            .flattened()
            .into_iter()
            .filter(|it| it.kind == Kind::Name);
        self.arguments.extend(names.map(Token::word));
        let mut macros = index.resolve(module, &tokens.path_ending_at(at)).targets;
        macros.retain(|&id| index.nodes[id].item.kind == ItemKind::MacroRules);
        for &id in &macros {
            for body in bodies_for(index.nodes[id].item.content(), tokens.inner(at + 2)) {
                if !self.bodies.iter().any(|&known| std::ptr::eq(known, body)) {
                    self.bodies.push(body);
                }
            }
        }
        !macros.is_empty()
    }

    /// Adds every call in `tokens`, and in the bodies that this brings in.
    pub fn add_calls_within(&mut self, index: &Index<'t>, module: Id, tokens: &'t [Token<'t>]) {
        for (at, token) in tokens.iter().enumerate() {
            self.add_calls_within(index, module, &token.inner);
            if tokens.is_macro_call(at) && index.macro_names.contains(token.word()) {
                let known = self.bodies.len();
                self.add_call(index, module, tokens, at);
                for new in known..self.bodies.len() {
                    self.add_calls_within(index, module, self.bodies[new]);
                }
            }
        }
    }
}

pub struct Definitions<'t> {
    pub names: Vec<&'t str>,
    pub has_traits: bool,
}

/// What an item-level `call` can define; `None` if it is too free-form to tell.
pub fn definitions<'t>(index: &Index<'t>, call: &Item<'t>, module: Id) -> Option<Definitions<'t>> {
    let mut expansions = Expansions::default();
    let mut pending = vec![*call];
    let mut definitions = Vec::new();
    while let Some(item) = pending.pop() {
        match item.kind {
            _ if item.acts_unnamed() => return None,
            ItemKind::MacroCall => {
                let known = expansions.bodies.len();
                let name_at = item
                    .from_keyword
                    .iter()
                    .position(|token| token.text == "!")?
                    - 1;
                if expansions.add_call(index, module, item.from_keyword, name_at) {
                    for body in &expansions.bodies[known..] {
                        pending.extend(items_of(body)?);
                    }
                } else if item.from_keyword.word(name_at) == "thread_local" {
                    let statics = item
                        .content()
                        .windows(2)
                        .filter(|pair| pair[0].text == "static");
                    definitions.extend(statics.map(|pair| (ItemKind::Constant, &pair[1])));
                } else {
                    return None;
                }
            }
            ItemKind::Module | ItemKind::Use | ItemKind::ExternCrate | ItemKind::Other => {
                return None
            }
            ItemKind::Impl => {}
            _ => definitions.push((item.kind, item.name?)),
        }
    }
    let has_traits = definitions.iter().any(|&(kind, _)| kind == ItemKind::Trait);
    let mut names = Vec::new();
    for (kind, name) in definitions {
        match name.kind {
            Kind::Metavariable => names.extend(candidates(kind, &expansions.arguments)),
            _ => names.push(name.word()),
        }
    }
    names.sort_unstable();
    names.dedup();
    Some(Definitions { names, has_traits })
}

/// The macros that an item-level `call` can define.
pub fn macros_defined<'t>(index: &Index<'t>, call: &Item<'t>, module: Id) -> Vec<&'t str> {
    let mut expansions = Expansions::default();
    expansions.add_calls_within(index, module, call.from_keyword);
    let mut defined = Vec::new();
    for body in expansions.bodies.iter().chain([&call.from_keyword]) {
        find_macro_rules(body, &mut defined);
    }
    // Of all the arguments, only one that is called somewhere can matter as a macro.
    expansions
        .arguments
        .retain(|it| index.called_macros.contains(it));
    let names = |name: &Token<'t>| match name.kind {
        Kind::Metavariable => Vec::from_iter(expansions.arguments.iter().copied()),
        _ => vec![name.word()],
    };
    defined.into_iter().flat_map(names).collect()
}

/// The names of the `macro_rules!` at any depth, except those local to a function or impl.
fn find_macro_rules<'t>(tokens: &'t [Token<'t>], names: &mut Vec<&'t Token<'t>>) {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        match Item::starting(&tokens[at..]) {
            Some(item) if matches!(item.kind, ItemKind::Function | ItemKind::Impl) => {
                at += item.tokens.len() - 1
            }
            Some(item) if token.text == "macro_rules" => names.extend(item.name),
            _ => find_macro_rules(&token.inner, names),
        }
        at += 1;
    }
}

/// The arguments that can name an item of this kind.
/// If some are capitalised, a type is one of those.
fn candidates<'t>(kind: ItemKind, arguments: &BTreeSet<&'t str>) -> Vec<&'t str> {
    let is_type = matches!(kind, ItemKind::Type | ItemKind::Trait);
    let (capitalised, others): (Vec<&str>, Vec<&str>) = arguments
        .iter()
        .partition(|name| name.starts_with(char::is_uppercase));
    match is_type && !capitalised.is_empty() {
        true => capitalised,
        false => [capitalised, others].concat(),
    }
}
